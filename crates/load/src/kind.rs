//! What a file is, by its name and by its first bytes.

use crate::has_extension;
use farlands_goldsrc::plain_text;
use farlands_modkit::audit::Source;
use std::path::Path;

/// A kind of file that Farlands reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`FileKind::name` says what each one is")]
pub enum FileKind {
    Map,
    EditorFile,
    Bsp,
    Wad,
    TextureLights,
    Grid,
    ForeignGrid,
    City,
    Universe,
    Png,
    Save,
    Trajectory,
    Obj,
    Delta,
    Code,
    Portals,
    LeakPath,
    Log,
    Steps,
    Fgd,
    Program,
}

use FileKind::*;

/// In the order of [`FileKind`], each with its name and its extensions.
#[rustfmt::skip]
const TABLE: [(FileKind, &str, &[&str]); 21] = [
    (Map, "a map's source", &["map"]),
    (EditorFile, "an editor's project", &["jmf", "jmx", "rmf", "rmx"]),
    (Bsp, "a BSP", &["bsp"]),
    (Wad, "a WAD", &["wad"]),
    (TextureLights, "a list of texture lights", &["rad"]),
    (Grid, "a grid", &["grid"]),
    (ForeignGrid, "a Tiled or cub3D level", &["tmx", "tsx", "cub"]),
    (City, "a city's file", &["cmp", "g24", "gry", "ini"]),
    (Universe, "a universe or an input script", &["toml"]),
    (Png, "a PNG picture", &["png"]),
    (Save, "a save", &["save"]),
    (Trajectory, "a CSV table", &["csv"]),
    (Obj, "an OBJ model", &["obj"]),
    (Delta, "a delta.lst", &["lst"]),
    (Code, "C or C++", Source::EXTENSIONS),
    (Portals, "a portal file", &["prt"]),
    (LeakPath, "a leak's path", &["pts", "lin"]),
    (Log, "a log", &["log"]),
    (Steps, "a record of steps", &["steps"]),
    (Fgd, "an FGD", &["fgd"]),
    (Program, "a program", &["exe"]),
];

impl FileKind {
    /// The bytes at a file's start that its kind is told from.
    pub(crate) const HEAD_BYTES: u64 = 64 << 10;

    /// For a message, with its article.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// The kind that a path's extension stands for.
    pub fn named(path: &Path) -> Option<Self> {
        let row = TABLE.iter().find(|row| has_extension(path, row.2))?;
        Some(row.0)
    }

    /// Whether commands tell it by its name alone, and would misread anything else named so.
    pub(crate) fn owns_its_names(self) -> bool {
        self as usize <= Universe as usize
    }

    /// The kind of an existing file: what its start shows, or else what its name says.
    pub(crate) fn of(path: &Path, head: &[u8]) -> Option<Self> {
        let text = plain_text(head);
        let holds = |words: &[u8]| text.windows(words.len()).any(|own| own == words);
        let is_text = !text.contains(&0);
        Some(match head {
            [29..=31, 0, 0, 0, ..] | [b'B', b'S', b'P', b'2', ..] => Bsp,
            [b'W', b'A', b'D', b'2' | b'3', ..] => Wad,
            [0x89, b'P', b'N', b'G', ..] => Png,
            [b'J', b'H', b'M', b'F', ..] | [_, _, _, 0x3F | 0x40, b'R', b'M', b'F', ..] => {
                EditorFile
            }
            _ if head.starts_with(b"farlands save\n") => Save,
            _ if text.starts_with(b"farlands grid ") => Grid,
            _ if text.starts_with(b"tick,name,x,y,z") => Trajectory,
            _ if text.starts_with(b"# Hull ") => Obj,
            _ => match Self::named(path) {
                // Wolfenstein 3D's palette, for one, is a compiler's `.OBJ`.
                Some(Map | Grid | Trajectory | Obj | Delta) if !is_text => return None,
                Some(own @ (Code | Log | Steps | Fgd)) => own,
                _ if is_text && holds(b"\"classname\" \"worldspawn\"") => Map,
                _ if is_text && holds(b"DEFINE_DELTA") => Delta,
                own => own?,
            },
        })
    }

    /// Whether a file is a leak's path or a portal file as compilers write them: only numbers.
    /// Every compile of a map outdates these, whichever compiler made them.
    pub fn is_compiler_trace(file: &[u8]) -> bool {
        let numbers = file.strip_prefix(b"PRT1").unwrap_or(file);
        let belongs = |byte: &u8| b"0123456789+-.e() \r\n".contains(byte);
        numbers.iter().all(belongs)
    }
}
