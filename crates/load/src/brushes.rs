//! Opens any kind of world that can be made into brushes.

use crate::city::{CityOptions, load_city};
use crate::error::LoadError;
use crate::grid::{GridOptions, load_grid};
use crate::kind::FileKind;
use crate::maps::load_map;
use crate::source::Source;
use crate::wads::find_wads;
use std::path::{Path, PathBuf};

/// Choices for [`load_source`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SourceOptions {
    /// More folders to look for a map's WADs in.
    pub wad_dirs: Vec<PathBuf>,
    /// Map units to a grid's cell or a city's cube; `None` for a size that fits the player.
    pub scale: Option<f64>,
    /// For a grid.
    pub grid: GridOptions,
    /// For a city.
    pub city: CityOptions,
}

/// Reads a `.map`, a grid or a city as brushes.
pub fn load_source(path: &Path, options: &SourceOptions) -> Result<Source, LoadError> {
    match FileKind::named(path) {
        Some(FileKind::Grid(_)) => Ok(load_grid(path, &options.grid)?.source(options.scale, None)),
        Some(FileKind::City) => {
            let loaded = load_city(path, &options.city)?;
            Ok(loaded.source(loaded.frame(options.scale)?))
        }
        _ => {
            let map = load_map(path)?;
            let (wads, notices) = find_wads(&map, path, &options.wad_dirs)?;
            Ok(Source::new(map, wads, notices))
        }
    }
}
