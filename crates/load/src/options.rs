//! How a source is read, and where the files are that go with it.

use crate::city::CityOptions;
use crate::error::{Cause, LoadError};
use crate::grid::GridOptions;
use crate::lists::WadChoice;
use std::path::PathBuf;

/// Choices for [`load_source`](crate::load_source).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SourceOptions {
    /// WADs that go before those that a map lists.
    pub wads: Vec<PathBuf>,
    /// More folders to look for a map's WADs in.
    pub wad_dirs: Vec<PathBuf>,
    /// A list that takes the place of the map's.
    pub wad_config: WadChoice,
    /// Each WAD whose path holds one of these texts is embedded.
    pub embed_wads: Vec<String>,
    /// The mod whose WADs, models, sprites and skies the map may use.
    pub mod_folder: Option<PathBuf>,
    /// Where the program is, beside which `lights.rad` and `wad.cfg` may be.
    pub program_folder: Option<PathBuf>,
    /// More `.rad` files.
    pub lights: Vec<PathBuf>,
    /// A list of the brush entities that get no faces.
    pub null_file: Option<PathBuf>,
    /// Leave out what an editor's file has hidden.
    pub skip_hidden: bool,
    /// Makes the whole map this many times as large.
    pub map_scale: Option<f64>,
    /// Map units to a grid's cell or a city's cube; `None` for a size that fits the player.
    pub scale: Option<f64>,
    /// For a grid.
    pub grid: GridOptions,
    /// For a city.
    pub city: CityOptions,
}

impl SourceOptions {
    /// Refuses a folder that is not there, in which nothing would ever be found.
    pub fn check_folders(&self) -> Result<(), LoadError> {
        let wads = self.wad_dirs.iter();
        let wads = wads.map(|folder| (folder, "--wad-dir the folder that holds the WADs"));
        let game = self.mod_folder.iter();
        let game = game.map(|folder| (folder, "--mod the mod's folder, which stands beside valve"));
        let absent = wads.chain(game).find(|(folder, _)| !folder.is_dir());
        absent.map_or(Ok(()), |(folder, cure)| {
            Err(LoadError::new(folder, Cause::NotAFolder(cure)))
        })
    }
}
