//! GTA block cities: their files, coordinates and missions, and brushes.

use crate::{Cause, LoadError, Source, SourceOptions};
use std::path::Path;

/// Choices for reading a city.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CityOptions {}

/// What is wrong with a city's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CityFault {}

/// Whether a path is named like a city.
pub fn is_city(_path: &Path) -> bool {
    false
}

pub(crate) fn source(path: &Path, _options: &SourceOptions) -> Result<Source, LoadError> {
    Err(LoadError::new(path, Cause::NotAMap))
}
