//! Why a file cannot be read or written.

pub(crate) mod city;
pub(crate) mod grid;
pub(crate) mod write;

use city::CityFault;
use farlands_compile::{CompileError, Diagnostic};
use farlands_goldsrc::map::MapError;
use farlands_goldsrc::wad_config::WadConfigError;
use farlands_goldsrc::{FormatError, plain_text, printable};
use farlands_modkit::delta::DeltaError;
use farlands_release::FgdError;
use farlands_sim::SimError;
use grid::GridFault;
use std::path::{Path, PathBuf};
use write::WriteFault;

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
    #[error(transparent)]
    WadConfig(WadConfigError),
    #[error(
        "this does not start as an .rmf or a .jmf does; give the editor's own file, or name an export .map"
    )]
    NotAnEditorFile,
    #[error(transparent)]
    Fgd(FgdError),
    #[error("it includes {0}, which is not there; put that beside it")]
    NoInclude(String),
    #[error("this is not a folder; give {0}")]
    NotAFolder(&'static str),
    #[error("this is a compiled BSP; give the .map that it was made from")]
    NotAMap,
    #[error("this is a map's source; compile it first, and give the .bsp")]
    NotABsp,
    #[error("this is not a player's key; give the file that `play` made, or a new name")]
    NotAKey,
    #[error(transparent)]
    Delta(DeltaError),
    #[error(
        "neither this folder nor a game that it falls back on has a delta.lst; give the mod's folder, which stands beside valve"
    )]
    NoDelta,
    #[error("there is no C or C++ here; give the folder of the mod's source")]
    NoSources,
    #[error("{0}")]
    Picture(String),
    #[error("there is no PNG, BMP, JPEG or TGA here; give the folder that holds the pictures")]
    NoPictures,
    #[error("it holds no texture with pixels; if it is a BSP, extract those of its WADs")]
    NoTextures,
    #[error("its name has a character that not every system allows; rename it")]
    UnfitName,
    #[error(transparent)]
    Grid(GridFault),
    #[error(transparent)]
    City(CityFault),
    #[error("{0}")]
    Universe(String),
    #[error(transparent)]
    Compile(CompileError),
    #[error(transparent)]
    Sim(SimError),
}

impl LoadError {
    pub(crate) fn new(path: &Path, cause: Cause) -> Self {
        Self {
            path: path.into(),
            line: 0,
            excerpt: None,
            cause: Box::new(cause),
        }
    }

    pub(crate) fn unwritten(path: &Path, fault: impl Into<WriteFault>) -> Self {
        Self::new(path, Cause::Write(fault.into()))
    }

    pub(crate) fn at_line(self, file: &[u8], line: u32) -> Self {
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
