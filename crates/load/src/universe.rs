//! Universe files and input scripts, with the maps that they name.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::world::{Builder, World};
use farlands_goldsrc::printable;
use farlands_sim::{Script, Sim};
use farlands_universe::{FileError, MAX_BYTES, UniverseFile, read_script};
use std::path::{Path, PathBuf};

fn located(path: &Path, bytes: &[u8], error: FileError) -> LoadError {
    LoadError::new(path, Cause::Universe(error.message)).at_line(bytes, error.line)
}

pub(crate) fn load(path: &Path, mut builder: Builder) -> Result<World, LoadError> {
    let bytes = file::read(path, MAX_BYTES)?;
    let error = |error: FileError| located(path, &bytes, error);
    let mut file = UniverseFile::read(&bytes).map_err(error)?;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let (folder, mut folders) = (folder.unwrap_or(Path::new(".")), Folders::default());
    let find = |(site, map): (usize, &String)| {
        let found = Some(PathBuf::from(map)).filter(|path| path.has_root() && path.is_file());
        found
            .or_else(|| folders.follow(folder, map))
            .ok_or_else(|| {
                let map = printable(map.as_bytes());
                error(file.map_error(
                    site,
                    &format!("there is no file `{map}`; give its path from this file's folder"),
                ))
            })
    };
    let maps: Vec<PathBuf> = file
        .maps()
        .iter()
        .enumerate()
        .map(find)
        .collect::<Result<_, _>>()?;
    for (site, map) in file.plan.sites.iter_mut().zip(maps) {
        (site.bsp, site.is_open) = builder.site(&map, true)?;
    }
    builder.shift(&mut file.plan)?;
    let (sim, script) = file.start().map_err(error)?;
    Ok(World {
        script,
        ..builder.finish(sim)
    })
}

/// Reads a file of `[[input]]` tables for the bodies of a simulation.
pub fn load_script(path: &Path, sim: &Sim) -> Result<Script, LoadError> {
    let bytes = file::read(path, MAX_BYTES)?;
    read_script(&bytes, sim).map_err(|error| located(path, &bytes, error))
}
