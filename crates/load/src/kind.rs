//! What a file is, by its name and by its first bytes. Nothing else tells kinds of file apart.

use farlands_goldsrc::map::is_editor_file;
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
    Grid(GridFormat),
    Tileset,
    City,
    CityStyle,
    Missions,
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
    Entities,
    Resources,
    Zip,
}

/// How a grid is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridFormat {
    /// Our own `.grid`.
    Text,
    /// cub3D's `.cub`.
    Cub,
    /// Tiled's `.tmx`.
    Tiled,
    /// Wolfenstein 3D's `GAMEMAPS` or `MAPHEAD`, with the extension of its game or mod.
    Wolfenstein,
}

use FileKind::*;
use GridFormat::*;

#[rustfmt::skip]
const EXTENSIONS: &[(FileKind, &[&str])] = &[
    (Map, &["map"]),
    (EditorFile, &["jmf", "jmx", "rmf", "rmx"]),
    (Bsp, &["bsp"]),
    (Wad, &["wad"]),
    (TextureLights, &["rad"]),
    (Grid(Text), &["grid"]),
    (Grid(Cub), &["cub"]),
    (Grid(Tiled), &["tmx"]),
    (Tileset, &["tsx"]),
    (City, &["cmp"]),
    (CityStyle, &["g24", "gry"]),
    (Missions, &["ini"]),
    (Universe, &["toml"]),
    (Png, &["png"]),
    (Save, &["save"]),
    (Trajectory, &["csv"]),
    (Obj, &["obj"]),
    (Delta, &["lst"]),
    (Code, Source::EXTENSIONS),
    (Portals, &["prt"]),
    (LeakPath, &["pts", "lin"]),
    (Log, &["log"]),
    (Steps, &["steps"]),
    (Fgd, &["fgd"]),
    (Program, &["exe"]),
    (Entities, &["ent"]),
    (Resources, &["res"]),
    (Zip, &["zip"]),
];

impl FileKind {
    /// The bytes at a file's start that its kind is told from.
    pub(crate) const HEAD_BYTES: u64 = 64 << 10;

    /// For a message, with its article.
    pub fn name(self) -> &'static str {
        match self {
            Map => "a map's source",
            EditorFile => "an editor's project",
            Bsp => "a BSP",
            Wad => "a WAD",
            TextureLights => "a list of texture lights",
            Grid(Text | Wolfenstein) => "a grid",
            Grid(Cub | Tiled) | Tileset => "a Tiled or cub3D level",
            City | CityStyle | Missions => "a city's file",
            Universe => "a universe or an input script",
            Png => "a PNG picture",
            Save => "a save",
            Trajectory => "a CSV table",
            Obj => "an OBJ model",
            Delta => "a delta.lst",
            Code => "C or C++",
            Portals => "a portal file",
            LeakPath => "a leak's path",
            Log => "a log",
            Steps => "a record of steps",
            Fgd => "an FGD",
            Program => "a program",
            Entities => "a list of entities",
            Resources => "a list of a map's files",
            Zip => "a zip archive",
        }
    }

    /// The kind that a path's name stands for, in any letter case.
    pub fn named(path: &Path) -> Option<Self> {
        let stem = path.file_stem()?.to_ascii_uppercase();
        let kind = Self::by_extension(path);
        // Every game and mod has an extension of its own, but `GAMEMAPS.bsp` is one that we made.
        let is_ours = kind.is_some_and(|kind| kind.owns_its_names() || kind == Png);
        if (stem == "GAMEMAPS" || stem == "MAPHEAD") && !is_ours {
            return Some(Grid(Wolfenstein));
        }
        kind
    }

    /// Whether a path is named like this kind.
    pub fn names(self, path: &Path) -> bool {
        Self::named(path) == Some(self)
    }

    /// Whether a path is named like a mapper's brushes: a `.map`, or an editor's own file.
    pub fn names_a_source(path: &Path) -> bool {
        matches!(Self::named(path), Some(Map | EditorFile))
    }

    /// Whether a path is named like a grid or a city, whose brushes are made here.
    pub fn names_a_generated(path: &Path) -> bool {
        matches!(Self::named(path), Some(Grid(_) | City))
    }

    pub(crate) fn by_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let is_it = |own: &&str| extension.eq_ignore_ascii_case(own);
        let row = EXTENSIONS.iter().find(|row| row.1.iter().any(is_it))?;
        Some(row.0)
    }

    /// Whether commands tell it by its name alone, and would misread anything else named so.
    pub(crate) fn owns_its_names(self) -> bool {
        matches!(
            self,
            Map | EditorFile
                | Bsp
                | Wad
                | TextureLights
                | Grid(_)
                | Tileset
                | City
                | CityStyle
                | Missions
                | Universe
        )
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
            [b'P', b'K', 3, 4, ..] => Zip,
            _ if is_editor_file(head) => EditorFile,
            _ if head.starts_with(b"farlands save\n") => Save,
            _ if text.starts_with(b"farlands grid ") => Grid(Text),
            _ if text.starts_with(b"tick,name,x,y,z") => Trajectory,
            _ if text.starts_with(b"# Hull ") => Obj,
            _ => match Self::by_extension(path) {
                // Wolfenstein 3D's palette, for one, is a compiler's `.OBJ`.
                Some(Map | Grid(Text) | Trajectory | Obj | Delta) if !is_text => return None,
                Some(own @ (Code | Log | Steps | Fgd | Entities | Resources)) => own,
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
