//! Warnings about a file that can be used.

use std::path::{Path, PathBuf};

/// Something about a file that its user should know, though it can be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// The file.
    pub path: PathBuf,
    /// From 1; 0 if it has none.
    pub line: u32,
    /// What was found, and what was done about it.
    pub message: String,
}

impl Notice {
    pub(crate) fn new(path: &Path, line: u32, message: impl ToString) -> Self {
        Self {
            path: path.into(),
            line,
            message: message.to_string(),
        }
    }
}
