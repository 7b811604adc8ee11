//! The choices that shape the clip hulls.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::Place;
use farlands_goldsrc::bsp::HULL_HALF_SIZES;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{plain_text, printable};
use glam::DVec3;

/// How far a slanted side moves out in the clip hulls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipType {
    /// As `Simple`, without edge bevels: sharp edges stick out.
    Smallest,
    /// Less than the box's reach, so the box sinks into slopes; with edge bevels.
    Normalized,
    /// Exactly the box's reach.
    #[default]
    Simple,
    /// As `Simple`, but on floors the middle of the box's base touches the ground.
    Precise,
    /// As `Normalized`, without edge bevels.
    Legacy,
}

impl ClipType {
    /// Every type, in the order that `info_compile_parameters` numbers them.
    pub const ALL: &[Self] = &[
        Self::Smallest,
        Self::Normalized,
        Self::Simple,
        Self::Precise,
        Self::Legacy,
    ];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        ["smallest", "normalized", "simple", "precise", "legacy"][self as usize]
    }
}

/// The boxes of hulls 1 to 3. The default is the engine's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullSizes(pub(crate) [Bounds; 3]);

impl Default for HullSizes {
    fn default() -> Self {
        Self([1, 2, 3].map(|hull| centred(DVec3::from_array(HULL_HALF_SIZES[hull]))))
    }
}

fn centred(half: DVec3) -> Bounds {
    Bounds {
        min: -half,
        max: half,
    }
}

impl HullSizes {
    /// The largest hull file that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;
    const LONGEST_SIDE: f64 = 8192.0;

    /// Reads a hull file: three lines `x y z` with the full sizes of hulls 1 to 3, or four lines
    /// `( min ) ( max )` for hulls 0 to 3.
    pub fn read(file: &[u8]) -> Result<Self, Diagnostic> {
        let fault = |line: usize, found: String| {
            Diagnostic::new(Place::line(line as u32), Problem::BadHullFile(found))
        };
        if file.len() > Self::MAX_BYTES {
            return Err(fault(0, "the file is over 1 MiB".into()));
        }
        let text = String::from_utf8_lossy(&plain_text(file)).replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(|line| {
            let code = line
                .split("//")
                .next()
                .and_then(|line| line.split('#').next());
            code.unwrap_or_default()
                .trim_matches(|c: char| c <= ' ' || c.is_whitespace())
        });
        let lines: Vec<(usize, &str)> = (1..)
            .zip(lines)
            .filter(|(_, line)| !line.is_empty())
            .collect();
        let has_corners = lines.first().is_some_and(|(_, line)| line.starts_with('('));
        let mut boxes = Vec::new();
        for &(number, line) in &lines {
            let words = line
                .split(|c: char| c.is_whitespace() || c == '(' || c == ')')
                .filter(|word| !word.is_empty());
            let numbers: Option<Vec<f64>> = words
                .map(|word| {
                    word.parse()
                        .ok()
                        .filter(|n: &f64| n.abs() <= Self::LONGEST_SIDE)
                })
                .collect();
            let bounds = match (numbers.as_deref(), has_corners) {
                (Some(size @ [_, _, _]), false) => centred(DVec3::from_slice(size) / 2.0),
                (Some(ends @ [_, _, _, _, _, _]), true) => Bounds {
                    min: DVec3::from_slice(ends),
                    max: DVec3::from_slice(&ends[3..]),
                },
                _ => Bounds::EMPTY,
            };
            if bounds.is_empty() {
                return Err(fault(
                    number,
                    format!("`{}` is no box", printable(line.as_bytes())),
                ));
            }
            boxes.push(bounds);
        }
        let boxes = boxes[usize::from(has_corners)..].try_into();
        boxes
            .map(Self)
            .map_err(|_| fault(0, format!("the file has {} lines of sizes", lines.len())))
    }
}

/// The hull options, with nothing left open.
#[derive(Clone, Copy, Debug)]
pub struct HullRules {
    pub built: [bool; 3],
    pub clip_type: ClipType,
    pub economy: bool,
    pub sky_clip: bool,
    pub open: bool,
    pub sizes: HullSizes,
    pub kept: Kept,
}

/// What is usually left out of a level, and is to stay.
#[derive(Clone, Copy, Debug)]
pub struct Kept {
    /// The faces of these two tool textures.
    pub null: bool,
    pub triggers: bool,
    pub light_names: bool,
    pub pockets: bool,
}
