//! What can be wrong with a grid's file.

use crate::sizes::{MAX_CELLS, MAX_SIDE};
use farlands_goldsrc::printable;
use std::fmt;

/// A problem and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridError {
    /// From 1; 0 if it has none.
    pub line: u32,
    /// In characters from 1; 0 if it has none.
    pub column: u32,
    /// Its cause and cure.
    pub problem: Problem,
}

/// Shows the column; the line belongs beside the file's name.
impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.column > 0 {
            write!(f, "line {}, column {}: ", self.line, self.column)?;
        }
        self.problem.fmt(f)
    }
}

impl std::error::Error for GridError {}

impl From<Problem> for GridError {
    fn from(problem: Problem) -> Self {
        problem.at(0, 0)
    }
}

/// Why a file is no grid. Text taken from the file is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Problem {
    #[error(
        "a grid of {width} x {height} cells is not possible; it needs at least one, and may have {} along a side and {} in all",
        MAX_SIDE,
        MAX_CELLS
    )]
    Size { width: usize, height: usize },
    #[error("it has over {most} {what}; split the level, or check that this is the right file")]
    TooMany { what: &'static str, most: usize },
    #[error("the file ends {0}; it is cut short, so save or copy it again")]
    CutShort(&'static str),
    #[error("no cell has room for the player to stand; leave one without a wall")]
    NoRoom,
    #[error("there is no start; put one of N, S, E and W on a floor cell")]
    NoSpawn,
    #[error("this is a second start, after the one on line {line}, column {column}; keep only one")]
    SecondSpawn { line: u32, column: u32 },
    #[error("the floor here is open to the {0}; close it with a wall, `1`")]
    Open(&'static str),
    #[error("`{found}` is no cell; {cure}")]
    UnknownCell { found: String, cure: &'static str },
    #[error("`{found}` is not {expected}")]
    Unexpected {
        found: String,
        expected: &'static str,
    },
    #[error("{what} must follow `{after}`")]
    Missing { after: String, what: &'static str },
    #[error("{what} is given twice, first on line {first}; keep only one")]
    Twice { what: String, first: u32 },
    #[error(
        "{0} must come before the map; a .cub needs NO, SO, WE and EA with paths, and F and C with colours"
    )]
    MissingElements(String),
    #[error("this comes after the map, which must be last; move it up")]
    AfterTheMap,
    #[error("there is no map; draw it at the end of the file")]
    NoMap,
    #[error("this is no grid of ours; its first line must be `farlands grid 1`")]
    NoHeader,
    #[error("it is version {0} of the format, and only 1 is known; update Farlands")]
    Version(String),
    #[error("the map is {0}, and only square cells make a grid; set its orientation to orthogonal")]
    NotOrthogonal(String),
    #[error("it cannot be read as Tiled's XML ({0}); open it in Tiled and save it again")]
    Xml(String),
    #[error(
        "the tiles of layer \"{layer}\" cannot be read ({cause}); open it in Tiled and save it again"
    )]
    LayerData { layer: String, cause: String },
    #[error("{key} has the number `{found}`, which gives no place or size; correct it")]
    BadNumber { key: String, found: String },
    #[error("it has no layer \"{name}\"; its layers are {layers}")]
    NoSuchLayer { name: String, layers: String },
    #[error("it has no level {name}; its levels are {levels}")]
    NoSuchLevel { name: String, levels: String },
    #[error("{file} is damaged or cut short ({cause}); copy it from the game again")]
    Damaged { file: &'static str, cause: String },
    #[error(
        "this is no palette; give 768 bytes of red, green and blue, a JASC .pal or GAMEPAL.OBJ"
    )]
    Palette,
}

impl Problem {
    pub(crate) fn at(self, line: u32, column: usize) -> GridError {
        GridError {
            line,
            column: column as u32,
            problem: self,
        }
    }

    pub(crate) fn unexpected(found: &str, expected: &'static str) -> Self {
        Self::Unexpected {
            found: shown(found),
            expected,
        }
    }
}

/// A file's text, made safe to print.
pub(crate) fn shown(text: &str) -> String {
    printable(text.as_bytes())
}

/// Something that was missing, guessed or left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// From 1; 0 if it has none.
    pub line: u32,
    /// Safe to print.
    pub message: String,
}

/// Warnings, without repeats, and no more than anyone would read.
#[derive(Default)]
pub(crate) struct Warnings(pub Vec<Warning>);

impl Warnings {
    pub fn add(&mut self, line: u32, message: impl Into<String>) {
        const MOST: usize = 100;
        let message = match self.0.len() {
            ..MOST => message.into(),
            MOST => "there are more warnings, which are left out".into(),
            _ => return,
        };
        if self.0.iter().all(|warning| warning.message != message) {
            self.0.push(Warning { line, message });
        }
    }
}
