//! From a path to a map, a BSP, a grid, a city, a universe or a mod's files, and from bytes to a file.
//!
//! This is the only library that touches the file system.

pub mod city;
mod file;
mod folders;
pub mod grid;
mod kind;
mod lights;
mod mods;
mod source;
mod universe;
mod wads;
mod world;
mod write;

pub use file::{checksum, is_same_file};
pub use kind::FileKind;
pub use lights::{RadFile, load_texture_lights};
pub use mods::{find_delta, load_delta, load_sources};
pub use source::{Notice, Source, SourceOptions, load_source};
pub use universe::load_script;
pub use wads::find_wads;
pub use world::{World, WorldOptions, load_save, load_world};
pub use write::{Draft, Guard, Output, WriteFault};

use farlands_compile::{CompileError, Diagnostic, HullSizes};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{Map, MapError};
use farlands_goldsrc::{FormatError, plain_text, printable};
use farlands_modkit::delta::DeltaError;
use farlands_sim::SimError;
use std::path::{Path, PathBuf};

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", .path.display(), if *.line > 0 { format!(":{}", .line) } else { String::new() })]
#[non_exhaustive]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// From 1; 0 if the fault has none.
    pub line: u32,
    /// That line's text, safe to print.
    pub excerpt: Option<String>,
    /// What is wrong, and its cure.
    pub cause: Box<Cause>,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Cause {
    #[error("cannot read it ({0}); check the path")]
    Read(std::io::Error),
    #[error(transparent)]
    Write(WriteFault),
    #[error("it is over the {} MiB that such a file may have; check that it is the right one", .0 >> 20)]
    TooLarge(usize),
    #[error("{}", .0.problem)]
    Syntax(MapError),
    #[error("{0}; the file is damaged or of another kind, so replace it")]
    Damaged(FormatError),
    #[error(transparent)]
    HullFile(Diagnostic),
    #[error("this is an editor's own project file; export to .map and compile that")]
    EditorFile,
    #[error("this is a compiled BSP; give the .map that it was made from")]
    NotAMap,
    #[error("this is a map's source; compile it first, and give the .bsp")]
    NotABsp,
    #[error(transparent)]
    Delta(DeltaError),
    #[error(
        "neither this folder nor a game that it falls back on has a delta.lst; give the mod's folder, which stands beside valve"
    )]
    NoDelta,
    #[error("there is no C or C++ here; give the folder of the mod's source")]
    NoSources,
    #[error(transparent)]
    Grid(grid::GridFault),
    #[error(transparent)]
    City(city::CityFault),
    #[error("{0}")]
    Universe(String),
    #[error(transparent)]
    Compile(CompileError),
    #[error(transparent)]
    Sim(SimError),
}

impl LoadError {
    fn new(path: &Path, cause: Cause) -> Self {
        Self {
            path: path.into(),
            line: 0,
            excerpt: None,
            cause: Box::new(cause),
        }
    }

    fn at_line(self, file: &[u8], line: u32) -> Self {
        Self {
            line,
            excerpt: excerpt(file, line),
            ..self
        }
    }
}

fn excerpt(file: &[u8], line: u32) -> Option<String> {
    let text = plain_text(file);
    let lines = text.split(|&b| b == b'\n').flat_map(|line| {
        line.strip_suffix(b"\r")
            .unwrap_or(line)
            .split(|&b| b == b'\r')
    });
    lines
        .skip(line.checked_sub(1)? as usize)
        .map(printable)
        .next()
}

/// Whether a path ends in one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

/// Reads a `.map`.
pub fn load_map(path: &Path) -> Result<Map, LoadError> {
    if FileKind::named(path) == Some(FileKind::EditorFile) {
        return Err(LoadError::new(path, Cause::EditorFile));
    }
    let file = file::read(path, Map::MAX_BYTES)?;
    if file.starts_with(&30_i32.to_le_bytes()) {
        return Err(LoadError::new(path, Cause::NotAMap));
    }
    Map::read(&file).map_err(|error| {
        LoadError::new(path, Cause::Syntax(error.clone())).at_line(&file, error.line)
    })
}

/// Reads a BSP version 30.
pub fn load_bsp(path: &Path) -> Result<Bsp, LoadError> {
    let file = file::read(path, Bsp::MAX_BYTES)?;
    let cause = |error: FormatError| {
        if has_extension(path, &["map"]) {
            Cause::NotABsp
        } else {
            Cause::Damaged(error)
        }
    };
    Bsp::read(&file).map_err(|error| LoadError::new(path, cause(error)))
}

/// Reads a hull file. A relative path that names no file is also tried beside the map.
pub fn load_hull_sizes(path: &Path, map_path: &Path) -> Result<HullSizes, LoadError> {
    let beside = map_path.with_file_name("").join(path);
    let path = if !path.exists() && beside.exists() {
        &beside
    } else {
        path
    };
    let file = file::read(path, HullSizes::MAX_BYTES)?;
    HullSizes::read(&file).map_err(|error| {
        LoadError::new(path, Cause::HullFile(error.clone())).at_line(&file, error.place.line)
    })
}
