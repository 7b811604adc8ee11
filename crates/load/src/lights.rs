//! Finds and reads the `.rad` files that say which textures give off light.

use crate::error::LoadError;
use crate::file;
use crate::folders::Folders;
use farlands_compile::{Diagnostic, TextureLights};
use std::path::{Path, PathBuf};

/// A `.rad` file that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RadFile {
    /// Where it was found.
    pub path: PathBuf,
    /// How many textures it names.
    pub textures: usize,
    /// One for each line that is left out.
    pub warnings: Vec<Diagnostic>,
}

/// Reads the first `lights.rad` beside the map, in `program_folder` or in the working folder; then
/// the `.rad` named like the map; then each of `named`. A later file wins.
///
/// One of `named` may also be in any of those folders, and may lack its extension. Letter case
/// never matters.
pub fn load_texture_lights(
    map_path: &Path,
    program_folder: Option<&Path>,
    named: &[PathBuf],
) -> Result<(TextureLights, Vec<RadFile>), LoadError> {
    let here = Path::new(".");
    let home = map_path
        .parent()
        .filter(|home| !home.as_os_str().is_empty())
        .unwrap_or(here);
    let roots = [Some(home), program_folder, Some(here)];
    let mut folders = Folders::default();
    let own = map_path.with_extension("rad");
    let own = own
        .file_name()
        .and_then(|name| folders.follow(home, &name.to_string_lossy()));
    let mut find = |name: &str| {
        roots
            .iter()
            .flatten()
            .find_map(|root| folders.follow(root, name))
    };
    let mut paths: Vec<PathBuf> = find("lights.rad").into_iter().chain(own).collect();
    for path in named {
        let written = path.to_string_lossy().replace('\\', "/");
        let spellings = [written.clone(), written + ".rad"];
        let as_given = spellings
            .iter()
            .map(PathBuf::from)
            .find(|path| path.is_file());
        let found = as_given.or_else(|| spellings.iter().find_map(|name| find(name)));
        paths.push(found.unwrap_or_else(|| path.clone()));
    }
    let (mut lights, mut files) = (TextureLights::default(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        if !paths[index + 1..].contains(path) {
            let mut own = TextureLights::default();
            files.push(RadFile {
                path: path.clone(),
                warnings: own.read(&file::read(path, TextureLights::MAX_BYTES)?),
                textures: own.count(),
            });
            lights.extend(own);
        }
    }
    Ok((lights, files))
}
