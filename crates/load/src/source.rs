//! Any world that is made of brushes, ready to be compiled.

use crate::city::{self, CityOptions};
use crate::grid::{self, GridOptions};
use crate::write::seal;
use crate::{FileKind, Guard, LoadError, Output, find_wads, load_map};
use farlands_compile::ListedWad;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{Texture, Wad};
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

/// A map with its textures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The brushes and entities.
    pub map: Map,
    /// The WADs to compile it with.
    pub wads: Vec<ListedWad>,
    /// Warnings from reading it.
    pub notices: Vec<Notice>,
    /// The WAD of a map that was made here.
    wad_file: Option<Vec<u8>>,
}

impl Source {
    /// A map that comes from no `.map` file. Its textures are embedded when it is compiled.
    pub fn generated(mut map: Map, textures: &[Texture], notices: Vec<Notice>) -> Self {
        const WAD: &str = "generated.wad";
        if let Some(world) = map.entities.first_mut() {
            world.keys.set("wad", WAD);
        }
        let file = Wad::write(textures);
        let mut wad = ListedWad::new(WAD.into(), Wad::read(file.clone()).ok());
        wad.embedded = true;
        Self {
            map,
            wads: vec![wad],
            notices,
            wad_file: Some(file),
        }
    }

    /// Writes the map, and for a generated one a WAD of the same name, whose path is returned.
    pub fn save(mut self, output: &Output, guard: &Guard) -> Result<Option<PathBuf>, LoadError> {
        let wad_path = output.path().with_extension("wad");
        guard.recheck()?;
        if let (Some(file), Some(world)) = (&self.wad_file, self.map.entities.first_mut()) {
            let name = wad_path.file_name().unwrap_or_default().to_string_lossy();
            world.keys.set("wad", name.as_bytes());
            let (wad, file) = seal::claim(guard, &wad_path, FileKind::Wad, file)?;
            wad.save(&file)?;
        }
        output.save(&self.map.write())?;
        Ok(self.wad_file.map(|_| wad_path))
    }
}

/// Reads a `.map`, a grid or a city as brushes.
pub fn load_source(path: &Path, options: &SourceOptions) -> Result<Source, LoadError> {
    if grid::is_grid(path) {
        return grid::source(path, options);
    }
    if city::is_city(path) {
        return city::source(path, options);
    }
    let map = load_map(path)?;
    let (wads, notices) = find_wads(&map, path, &options.wad_dirs)?;
    Ok(Source {
        map,
        wads,
        notices,
        wad_file: None,
    })
}
