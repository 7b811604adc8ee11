//! Keys and values as the engine's parser can read them.

use super::keys::Source;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use farlands_goldsrc::limits::{LONGEST_WORD, Target};
use farlands_goldsrc::map::RepairKind;
use farlands_goldsrc::{Entity, printable, without_folders};

/// Bytes. Engines cut a longer key.
const LONGEST_KEY: usize = 255;
/// Bytes. Xash3D cuts a longer value.
const LONGEST_IN_XASH3D: usize = 2047;
const MOST_KEYS: usize = 256;
/// The ends of the files that keys name.
const FILE_ENDS: &str = "mdl spr wav mp3 ogg flac mid txt cfg tga bmp bsp wad avi gmr gsr as";

/// Tells of what reading the map made of an entity's keys.
pub fn report_repairs(source: Source, findings: &Findings) {
    for repair in source
        .entity
        .repairs
        .iter()
        .filter(|own| !is_for_editors(&own.key))
    {
        let [key, value] = [&repair.key, &repair.value].map(|text| printable(text).into());
        let problem = match &repair.kind {
            RepairKind::Replaced => Problem::RepeatedKey { key, value },
            RepairKind::DecimalComma => Problem::DecimalComma { key, value },
            RepairKind::Renamed(name) => Problem::RepeatedTarget {
                key,
                name: printable(name).into(),
            },
        };
        findings.warn(Diagnostic::new(
            source.place().on_line(repair.line),
            problem,
        ));
    }
}

fn is_for_editors(key: &[u8]) -> bool {
    key.starts_with(b"_tb_") || key == b"_generator"
}

/// Makes an entity's keys what the BSP holds.
pub fn make_fit(
    source: Source,
    keys: &mut Entity,
    target: Option<Target>,
    findings: &mut Findings,
) {
    // The world's `wad` is written anew, and one that came in a prefab means nothing.
    keys.pairs
        .retain(|(key, _)| !is_for_editors(key) && key != b"wad" && key != b"_wad");
    // Games act on keys in order, and maps are tuned to SDHLT's builds, which reverse them.
    keys.pairs.reverse();
    make_readable(source, keys, target, findings);
}

/// Mends what the engine would misread, and tells of what it cannot mend.
pub fn make_readable(
    source: Source,
    keys: &mut Entity,
    target: Option<Target>,
    findings: &mut Findings,
) {
    let class = keys.class().to_vec();
    if class.is_empty() {
        findings.warn(Diagnostic::new(source.place(), Problem::NoClass));
    }
    if keys.pairs.len() > MOST_KEYS {
        findings.warn(Diagnostic::new(
            source.place(),
            Problem::ManyKeys(keys.pairs.len()),
        ));
    }
    check_angles(source, keys, findings);
    for (key, value) in keys.pairs.iter_mut().rev() {
        let mut pair = Pair {
            source,
            written: key.clone(),
            target,
            findings,
        };
        pair.spell(key);
        pair.spell(value);
        pair.check(key, value, &class);
    }
    keys.pairs.retain(|(_, value)| !value.is_empty());
}

/// The engine rewrites `angle` as `angles`, so the later of the two wins.
fn check_angles(source: Source, keys: &Entity, findings: &Findings) {
    let (Some(&angle), Some(angles)) = (keys.numbers("angle").first(), keys.vector("angles"))
    else {
        return;
    };
    let is_angle = |(key, _): &&(Vec<u8>, Vec<u8>)| key == b"angle" || key == b"angles";
    let angle_wins = keys
        .pairs
        .iter()
        .rfind(is_angle)
        .is_some_and(|pair| pair.0 == b"angle");
    let (meant, actual) = match angle {
        -1.0 => (-90.0, angles.x),
        -2.0 => (90.0, angles.x),
        yaw => (yaw, angles.y),
    };
    // A lamp's direction is the compiler's business, which takes `angle` unless that is 0.
    if (meant - actual).rem_euclid(360.0) != 0.0 && !keys.class().starts_with(b"light") {
        let [angle, angles] =
            ["angle", "angles"].map(|key| printable(keys.get(key).unwrap_or_default()).into());
        let winner = if angle_wins { "angle" } else { "angles" };
        findings.warn(source.at_key(
            b"angle",
            Problem::TwoAngles {
                angle,
                angles,
                winner,
            },
        ));
    }
}

struct Pair<'a, 'f> {
    source: Source<'a>,
    /// The key as the map has it.
    written: Vec<u8>,
    target: Option<Target>,
    findings: &'a mut Findings<'f>,
}

impl Pair<'_, '_> {
    fn add(&mut self, is_fatal: bool, problem: impl FnOnce(Box<str>) -> Problem) {
        let problem = problem(printable(&self.written).into());
        self.findings
            .add(is_fatal, self.source.at_key(&self.written, problem));
    }

    fn warn(&mut self, fault: &'static str) {
        self.add(false, |key| Problem::BadPair { key, fault });
    }

    /// Gives a key or a value a spelling that is safe to ship and to parse.
    fn spell(&mut self, text: &mut Vec<u8>) {
        if let Some(public) = without_folders(text) {
            *text = public;
            let kept = printable(text).into();
            self.add(false, |key| Problem::PrivatePath { key, kept });
        }
        if is_file_name(text) {
            text.iter_mut()
                .filter(|byte| **byte == b'\\')
                .for_each(|byte| *byte = b'/');
        }
        if text.starts_with(b"}") {
            text.insert(0, b' ');
            self.warn("starts with `}`, which the engine takes for the entity's end; it is written with a space in front, so do that in the map");
        }
        if text.ends_with(b"\\") {
            text.push(b' ');
            self.warn("ends with a backslash, after which Xash3D misses the closing quote; it is written with a space behind, so do that in the map");
        }
    }

    fn check(&mut self, key: &[u8], value: &[u8], class: &[u8]) {
        if value.contains(&b'"') {
            self.add(false, |key| Problem::QuoteInValue(key.into()));
        }
        let is_stock = self.target == Some(Target::GoldSrc);
        let is_xash3d = self.target.is_some_and(Target::is_xash3d);
        let longest_value = if is_xash3d {
            LONGEST_IN_XASH3D
        } else {
            LONGEST_WORD
        };
        for (part, text, most) in [("key", key, LONGEST_KEY), ("value", value, longest_value)] {
            let (length, is_fatal) = (text.len(), is_stock && text.len() > LONGEST_WORD);
            if length > most {
                self.add(is_fatal, |key| Problem::LongPair {
                    key,
                    part,
                    length,
                    most,
                    is_fatal,
                });
            }
        }
        // The rest are the stock engine's ways with keys that the game reads.
        if is_xash3d || key.starts_with(b"_") || key.starts_with(b"zhlt_") || key == b"convertfrom"
        {
            return;
        }
        if value
            .windows(2)
            .any(|pair| pair[0] == b'\\' && !b"n \\".contains(&pair[1]))
        {
            self.warn("has a backslash, after which the stock engine drops a character unless that is the n of a line break; delete it, or write a path with /");
        }
        if value == class && key != b"classname" {
            self.warn("has the entity's classname for its value, and the stock engine drops such a key; choose another value");
        }
    }
}

fn is_file_name(text: &[u8]) -> bool {
    let end = text
        .rsplit(|&byte| byte == b'.')
        .next()
        .filter(|end| end.len() < text.len());
    end.is_some_and(|end| {
        FILE_ENDS
            .split(' ')
            .any(|own| end.eq_ignore_ascii_case(own.as_bytes()))
    })
}
