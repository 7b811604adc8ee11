//! Grid worlds: their files, a software raycaster, and brushes.

use crate::{Cause, LoadError, Source, SourceOptions};
use std::path::Path;

/// Choices for reading a grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GridOptions {}

/// What is wrong with a grid's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GridFault {}

/// Whether a path is named like a grid.
pub fn is_grid(_path: &Path) -> bool {
    false
}

pub(crate) fn source(path: &Path, _options: &SourceOptions) -> Result<Source, LoadError> {
    Err(LoadError::new(path, Cause::NotAMap))
}
