//! Finds and reads the studio models that cast shadows.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::mods::{bases, games_above};
use farlands_compile::StudioModels;
use farlands_goldsrc::studio::{Companion, StudioModel};
use farlands_goldsrc::{Entity, printable};
use std::path::{Path, PathBuf};

/// Reads the models that these entities cast shadows with. Why one cannot be read is kept for the
/// compiler's warning.
///
/// A model is looked for in `mod_folder`; then above each of `files`, a map or a BSP that is taken
/// to be in a mod's `maps`; then beside each. A mod is followed by its `_addon` and `_downloads`, and
/// by the games that it falls back on. Letter case never matters.
pub fn load_models<'a>(
    entities: impl IntoIterator<Item = &'a Entity>,
    mod_folder: Option<&Path>,
    files: &[&Path],
) -> StudioModels {
    let (wanted, mut models) = (StudioModels::wanted(entities), StudioModels::default());
    if !wanted.is_empty() {
        let mut search = Search::new(mod_folder, files);
        for (path, sequences) in wanted {
            let model = search.model(&path, &sequences);
            models.set(path, model);
        }
    }
    models
}

struct Search {
    /// Each a folder, and a path below it in any letter case.
    roots: Vec<(PathBuf, String)>,
    folders: Folders,
}

impl Search {
    fn new(mod_folder: Option<&Path>, files: &[&Path]) -> Self {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        let homes: Vec<PathBuf> = files
            .iter()
            .filter_map(|file| Some(whole(file).parent()?.into()))
            .collect();
        let (mut roots, mut folders) = (Vec::new(), Folders::default());
        for game in mod_folder
            .map(whole)
            .into_iter()
            .chain(homes.iter().map(|home| games_above(home)))
        {
            let own = game
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            // A description that cannot be read only leaves fewer places to look.
            let bases = bases(&game, &mut folders).unwrap_or_default();
            roots.push((game.clone(), String::new()));
            for name in [own].into_iter().chain(bases) {
                roots.extend(
                    ["", "_addon", "_downloads"]
                        .map(|end| (games_above(&game), format!("{name}{end}"))),
                );
            }
        }
        roots.extend(homes.into_iter().map(|home| (home, String::new())));
        Self { roots, folders }
    }

    fn find(&mut self, path: &str) -> Option<PathBuf> {
        let mut roots = self.roots.iter();
        roots.find_map(|(root, below)| self.folders.follow(root, &format!("{below}/{path}")))
    }

    fn model(&mut self, path: &str, sequences: &[usize]) -> Result<StudioModel, String> {
        let found = self.find(path).ok_or_else(|| {
            let first = self.roots.first().map(|root| root.0.display().to_string());
            format!("it is not in {}, a game that this falls back on, or the map's folder; give --mod the folder of its mod", first.unwrap_or_default())
        })?;
        let damaged = |path: &Path, error| LoadError::new(path, Cause::Damaged(error)).to_string();
        let bytes = |path: &Path| {
            file::read(path, StudioModel::MAX_BYTES).map_err(|error| error.to_string())
        };
        let mut model =
            StudioModel::read(bytes(&found)?).map_err(|error| damaged(&found, error))?;
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        for &sequence in sequences {
            for companion in model.lacks(sequence) {
                let name = format!("{stem}{}.mdl", companion.suffix());
                let beside = found
                    .parent()
                    .and_then(|folder| self.folders.follow(folder, name.rsplit('/').next()?));
                match (beside.or_else(|| self.find(&name)), companion) {
                    (Some(other), _) => model
                        .add(companion, bytes(&other)?)
                        .map_err(|error| damaged(&other, error))?,
                    (None, Companion::Textures) => {
                        return Err(format!(
                            "its textures are in {}, which is missing; put that beside {}",
                            printable(name.as_bytes()),
                            found.display()
                        ));
                    }
                    // Only the entities that play this sequence are warned of.
                    (None, _) => {}
                }
            }
        }
        Ok(model)
    }
}
