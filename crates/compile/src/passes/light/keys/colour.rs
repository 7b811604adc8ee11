//! Colours of light, as `_light` keys and `.rad` files spell them.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::Place;
use farlands_goldsrc::{plain_text, printable};
use glam::Vec3A;
use std::collections::BTreeMap;

/// Far past any use, and small enough that its cube is finite in `f32`.
const BRIGHTEST: f32 = 1e8;

/// `v`, `r g b` or `r g b brightness`; `None` for anything else. Further numbers are ignored.
pub fn colour(text: &[u8]) -> Option<Vec3A> {
    let words = text.split(u8::is_ascii_whitespace);
    let numbers: Option<Vec<f32>> = words
        .filter(|word| !word.is_empty())
        .take(4)
        .map(|word| str::from_utf8(word).ok()?.parse().ok())
        .collect();
    let colour = match numbers?[..] {
        [grey] => Vec3A::splat(grey),
        [r, g, b] => Vec3A::new(r, g, b),
        [r, g, b, brightness] => Vec3A::new(r, g, b) * (brightness / 255.0),
        _ => return None,
    };
    let is_sane = colour.abs().cmple(Vec3A::splat(BRIGHTEST)).all();
    is_sane.then_some(colour)
}

/// The light that textures give off, by name in any letter case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextureLights(BTreeMap<Vec<u8>, Vec3A>);

impl TextureLights {
    /// The largest `.rad` file that is read, in bytes.
    pub const MAX_BYTES: usize = 16 << 20;
    const MOST_WARNINGS: usize = 100;

    /// Adds the lines of a `.rad` file, which replace earlier ones for the same texture.
    /// Returns a warning for each of the first hundred lines that are left out.
    pub fn read(&mut self, file: &[u8]) -> Vec<Diagnostic> {
        let fault = |line: u32, text: String| {
            Diagnostic::new(Place::line(line), Problem::BadTextureLight(text))
        };
        if file.len() > Self::MAX_BYTES {
            return vec![fault(0, "a file of over 16 MiB".into())];
        }
        let text = plain_text(file);
        let lines = text.split(|&b| b == b'\n').flat_map(|line| {
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            line.split(|&b| b == b'\r')
        });
        let mut warnings = Vec::new();
        for (number, line) in (1..).zip(lines) {
            let code = line.windows(2).position(|pair| pair == b"//");
            let code = without_padding(&line[..code.unwrap_or(line.len())]);
            let name = code.split(u8::is_ascii_whitespace).next().unwrap_or(code);
            match colour(&code[name.len()..]) {
                Some(colour) => _ = self.0.insert(name.to_ascii_uppercase(), colour),
                None if code.is_empty() || warnings.len() >= Self::MOST_WARNINGS => {}
                None => warnings.push(fault(number, format!("`{}`", printable(code)))),
            }
        }
        warnings
    }

    /// How many textures it names.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Adds another's, which replace its own for the same texture.
    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub(crate) fn get(&self, name: &[u8]) -> Option<Vec3A> {
        self.0.get(&name.to_ascii_uppercase()).copied()
    }
}

/// Joined files have a byte order mark in the middle, and old ones end in a control code.
fn without_padding(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(line);
    let is_text = |&byte: &u8| byte > b' ';
    match (
        line.iter().position(is_text),
        line.iter().rposition(is_text),
    ) {
        (Some(first), Some(last)) => &line[first..=last],
        _ => &[],
    }
}
