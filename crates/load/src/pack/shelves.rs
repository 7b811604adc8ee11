//! The folders that a release is taken from, and those whose files every player has.

use crate::error::LoadError;
use crate::folders::Folders;
use crate::mods::{bases, check_folder, games_above};
use farlands_release::shipping::is_stock;
use std::path::{Path, PathBuf};

pub struct Shelves {
    /// The mod's, in the order in which the game looks.
    own: Vec<PathBuf>,
    base: Vec<PathBuf>,
    /// Whether the mod is Half-Life itself, with no clean copy to tell Valve's files by.
    pub is_mixed: bool,
    folders: Folders,
}

/// Where a file is.
pub enum Whereabouts {
    /// In the mod alone, with its path as the disk spells it.
    Own(PathBuf, String),
    /// In the base game, and if these are given, as two files there and in the mod.
    Base(Option<[PathBuf; 2]>),
    /// Behind a link that leaves the mod's folders.
    Outside,
    Nowhere,
}

impl Shelves {
    pub fn new(mod_folder: &Path, clean: &[PathBuf]) -> Result<Self, LoadError> {
        check_folder(mod_folder)?;
        clean.iter().try_for_each(|folder| check_folder(folder))?;
        let game = std::path::absolute(mod_folder).unwrap_or_else(|_| mod_folder.into());
        let game = game
            .file_name()
            .map_or_else(|| game.canonicalize().ok(), |_| None)
            .unwrap_or(game);
        let (name, mut folders) = (
            game.file_name().unwrap_or_default().to_string_lossy(),
            Folders::default(),
        );
        // Mappers keep their own files apart in these, and may name one for the mod.
        let mut ends = ["_addon", "_downloads"].into_iter();
        let name = ends.find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
        let above = games_above(&game);
        let whole = folders.reach(&above, name).unwrap_or_else(|| game.clone());
        let mut names = bases(&whole, &mut folders)?;
        let mut sibling = |name: String| folders.reach(&above, &name);
        let others = ["_addon", "_downloads"].map(|end| sibling(format!("{name}{end}")));
        let own = [Some(game.clone())]
            .into_iter()
            .chain(others)
            .flatten()
            .collect();
        names.push(name.into());
        let base = names
            .into_iter()
            .filter_map(sibling)
            .filter(|own| *own != game);
        Ok(Self {
            base: clean.iter().cloned().chain(base).collect(),
            is_mixed: clean.is_empty() && name.eq_ignore_ascii_case("valve") && whole == game,
            own,
            folders,
        })
    }

    /// `path` has passed [`inner_path`](farlands_release::shipping::inner_path).
    pub fn find(&mut self, path: &str) -> Whereabouts {
        let Self {
            own, base, folders, ..
        } = self;
        let found = own.iter().find_map(|root| folders.spell(root, path));
        let stock = base.iter().find_map(|root| folders.follow(root, path));
        if stock.is_some() || is_stock(path) {
            return Whereabouts::Base(stock.zip(found).map(|(stock, (found, _))| [stock, found]));
        }
        let Some((file, spelling)) = found else {
            return Whereabouts::Nowhere;
        };
        let mut roots = own.iter().filter_map(|root| root.canonicalize().ok());
        // A link may also give a configuration the name of a sound.
        let is_inside = |real: PathBuf| {
            let [end, real_end] =
                [&file, &real].map(|own| own.extension().map(|end| end.to_ascii_lowercase()));
            end == real_end && roots.any(|root| real.starts_with(root))
        };
        match file.canonicalize().is_ok_and(is_inside) {
            true => Whereabouts::Own(file, spelling),
            false => Whereabouts::Outside,
        }
    }
}
