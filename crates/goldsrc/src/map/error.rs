use super::{EntityText, Map};
use crate::geometry::MAX_COORDINATE;

/// Why a map cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", if *.line > 0 { format!("line {}: ", .line) } else { String::new() })]
#[non_exhaustive]
pub struct MapError {
    /// From 1; 0 if the fault is in the file as a whole.
    pub line: u32,
    /// The cause and its cure.
    pub problem: SyntaxProblem,
}

/// A fault in a `.map`'s text, or in an editor's file. Quoted text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum SyntaxProblem {
    #[error("expected {expected}, found `{found}`; correct the line, or export the map again")]
    Unexpected {
        expected: &'static str,
        found: String,
    },
    #[error("the file ends where {0} should be; it is cut short, so save or export it again")]
    CutShort(&'static str),
    #[error("this text has no closing double quote; add one")]
    UnclosedQuote,
    #[error("this key has no value on its line; add one in double quotes, or delete the key")]
    NoValue,
    #[error("`{0}` is not a finite number; write it as digits with a decimal point, such as -12.5")]
    BadNumber(String),
    #[error(
        "{0} is absurdly large (coordinates end at {MAX_COORDINATE}); correct it or delete the brush"
    )]
    AbsurdNumber(String),
    #[error("this brush has over {} sides; cut it into several", Map::MAX_SIDES)]
    TooManySides,
    #[error("$include is not supported; paste that file's text here")]
    Include,
    #[error(
        "{place}, at byte {byte}: {cause}; the file is damaged, so save it again, or take the editor's backup (.rmx or .jmx)"
    )]
    DamagedEditorFile {
        place: String,
        byte: usize,
        cause: String,
    },
    #[error("this is {found}, and the versions that can be read are {known}; export it to .map")]
    EditorVersion { found: String, known: &'static str },
    #[error("{place}: {problem}")]
    InEditorFile { place: String, problem: Box<Self> },
    #[error("this is a curved patch, which Half-Life does not have; build it from brushes")]
    Patch,
    #[error("the file has no entities; a map starts with `{{` and the worldspawn's keys")]
    Empty,
    #[error("the file is over the {} MiB that a map may have; split the level", Map::MAX_BYTES >> 20)]
    TooLarge,
    #[error("the file is over the {} MiB that a list of entities may have; check that it is the right one", EntityText::MAX_BYTES >> 20)]
    LongEntityText,
}
