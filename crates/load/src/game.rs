//! The folders in which a game looks for its files.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::mods::{bases, games_above};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::studio::{Companion, StudioModel};
use farlands_goldsrc::{Entity, Sprite, printable};
use farlands_release::{Asset, Game, Lack};
use std::cell::RefCell;
use std::path::{Path, PathBuf};

/// A mod, followed by its `_addon`, `_downloads` and `_hd`, and by the games that it falls back on.
/// Letter case never matters.
pub(crate) struct GameFolders {
    /// Each a folder, and a path below it in any letter case.
    roots: Vec<(PathBuf, String)>,
    /// How many of those belong to the mod that was named.
    named: usize,
    folders: RefCell<Folders>,
}

impl GameFolders {
    /// `mod_folder` comes first; then the folder above each of `files`, a map or a BSP that is taken to
    /// be in a mod's `maps`; then the folder of each.
    pub fn new(mod_folder: Option<&Path>, files: &[&Path]) -> Self {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        let homes: Vec<PathBuf> = files
            .iter()
            .filter_map(|file| Some(whole(file).parent()?.into()))
            .collect();
        let mut folders = Folders::default();
        let mut roots_of = |game: PathBuf| {
            let own = game.file_name().unwrap_or_default().to_string_lossy();
            // A description that cannot be read only leaves fewer places to look.
            let bases = bases(&game, &mut folders).unwrap_or_default();
            let mut roots = vec![(game.clone(), String::new())];
            for name in [own.into_owned()].into_iter().chain(bases) {
                roots.extend(
                    ["", "_addon", "_downloads", "_hd"]
                        .map(|end| (games_above(&game), format!("{name}{end}"))),
                );
            }
            roots
        };
        let mut roots = mod_folder.map(whole).map(&mut roots_of).unwrap_or_default();
        let named = roots.len();
        roots.extend(homes.iter().flat_map(|home| roots_of(games_above(home))));
        roots.extend(homes.into_iter().map(|home| (home, String::new())));
        Self {
            roots,
            named,
            folders: folders.into(),
        }
    }

    /// The file at a path from the game's folder.
    pub fn find(&self, path: &str) -> Option<PathBuf> {
        let (mut roots, mut folders) = (self.roots.iter(), self.folders.borrow_mut());
        roots.find_map(|(root, below)| folders.follow(root, &format!("{below}/{path}")))
    }

    /// The folders of the mod that was named, as far as they are there.
    pub fn of_mod(&self) -> Vec<PathBuf> {
        let mut folders = self.folders.borrow_mut();
        let roots = self.roots[..self.named].iter();
        let mut found: Vec<PathBuf> = roots
            .filter_map(|(root, below)| folders.reach(root, below))
            .collect();
        found.dedup();
        found
    }

    /// The picture at a path that lacks its extension.
    pub fn find_sky(&self, path: &str) -> Option<PathBuf> {
        (["tga", "bmp"].into_iter()).find_map(|end| self.find(&format!("{path}.{end}")))
    }

    /// The name of a file that belongs to the model at a path, and where it is.
    fn companion(
        &self,
        path: &str,
        found: &Path,
        companion: Companion,
    ) -> (String, Option<PathBuf>) {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let name = format!("{stem}{}.mdl", companion.suffix());
        let beside = found.parent().and_then(|folder| {
            let mut folders = self.folders.borrow_mut();
            folders.follow(folder, name.rsplit('/').next()?)
        });
        let found = beside.or_else(|| self.find(&name));
        (name, found)
    }

    /// Reads a model, with the files that those of its sequences need which `choose` returns. An
    /// error is the reason, for a warning.
    pub fn model(
        &self,
        path: &str,
        choose: impl FnOnce(&StudioModel) -> Vec<usize>,
    ) -> Result<StudioModel, String> {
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
        for sequence in choose(&model) {
            for companion in model.lacks(sequence) {
                match (self.companion(path, &found, companion), companion) {
                    ((_, Some(other)), _) => model
                        .add(companion, bytes(&other)?)
                        .map_err(|error| damaged(&other, error))?,
                    ((name, None), Companion::Textures) => {
                        return Err(format!(
                            "its textures are in {}, which is missing; put that beside {}",
                            printable(name.as_bytes()),
                            found.display()
                        ));
                    }
                    // Only the entities that play this sequence are warned of.
                    _ => {}
                }
            }
        }
        Ok(model)
    }

    fn absent(&self, path: String) -> Lack {
        match self.find("pak0.pak") {
            Some(_) => Lack::Unseen(path),
            None => Lack::Absent(path),
        }
    }

    fn lack_of_model(&self, path: &str, found: &Path) -> Option<Lack> {
        let bytes = match file::read(found, StudioModel::MAX_BYTES) {
            Ok(bytes) => bytes,
            Err(error) => return Some(Lack::Damaged(error.cause.to_string())),
        };
        // The engine tells them apart by their first bytes, and takes a BSP for a model too.
        let model = match bytes.first_chunk() {
            Some(b"IDSP") => Sprite::read(&bytes, usize::MAX).map(|_| None),
            Some([30, 0, 0, 0]) => Ok(None),
            _ => StudioModel::read(bytes).map(Some),
        };
        let companions = match model {
            Ok(model) => model?.companions().into_iter(),
            Err(error) => return Some(Lack::Damaged(error.to_string())),
        };
        let mut companions = companions.map(|own| self.companion(path, found, own));
        let (name, _) = companions.find(|(_, found)| found.is_none())?;
        Some(self.absent(name))
    }
}

impl Game for GameFolders {
    fn lack(&self, asset: Asset, path: &str) -> Option<Lack> {
        match (asset, self.find(path)) {
            (Asset::Sky, _) => {
                (self.find_sky(path).is_none()).then(|| self.absent(format!("{path}.tga")))
            }
            (_, None) => Some(self.absent(path.into())),
            (Asset::Model, Some(found)) => self.lack_of_model(path, &found),
            _ => None,
        }
    }

    fn entities_of(&self, map: &str) -> Option<Vec<Entity>> {
        let name = format!("{map}.bsp");
        let path = self
            .find(&format!("maps/{name}"))
            .or_else(|| self.find(&name))?;
        // It may be this run's own output.
        let bytes = file::peek(&path, Bsp::MAX_BYTES).ok()?;
        Some(Bsp::read(&bytes).ok()?.entities)
    }
}
