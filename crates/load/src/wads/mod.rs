//! The WADs that a map is compiled with: those that are given, those that it lists, and for an editor's
//! file, which lists none, those that have its textures.

mod listed;
mod unlisted;

pub use listed::find_wads;

use crate::error::LoadError;
use crate::file::is_same_file;
use crate::game::GameFolders;
use crate::kind::FileKind;
use crate::notice::Notice;
use crate::options::SourceOptions;
use farlands_compile::ListedWad;
use farlands_goldsrc::map::Map;
use std::path::{Path, PathBuf};

/// A map's WADs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Wads {
    /// In the order in which they are searched.
    pub listed: Vec<ListedWad>,
    /// Warnings from finding them.
    pub notices: Vec<Notice>,
    /// For a file that lists none: a sentence that says where they came from.
    pub provenance: Option<String>,
}

/// Opens [`SourceOptions::wads`], and after them those of the map's `wad` key, as [`find_wads`] does.
///
/// An editor's file has no such key. If no WAD is given either, it takes the key of the `.map` or else
/// the BSP of its name beside it. Textures that are still missing are looked for in the WADs beside it,
/// in the mod and under [`SourceOptions::wad_dirs`].
pub fn load_wads(map: &Map, path: &Path, options: &SourceOptions) -> Result<Wads, LoadError> {
    let games = GameFolders::new(options.mod_folder.as_deref(), &[]).of_mod();
    let mut wads = Wads::default();
    for given in &options.wads {
        wads.listed.push(opened(given)?);
    }
    let world = map.entities.first();
    let key = world.and_then(|world| listed::wad_key(&world.keys));
    let is_unlisted = key.is_none() && FileKind::EditorFile.names(path);
    let record = (is_unlisted && options.wads.is_empty())
        .then(|| unlisted::record(path))
        .flatten();
    let entries = key
        .map(|key| key.1)
        .or(record.as_ref().map(|own| &own.1[..]));
    let line = world
        .zip(key)
        .map_or(0, |(world, key)| world.line_of(key.0.as_bytes()));
    let mut listed;
    (listed, wads.notices) = listed::open_entries(
        entries.unwrap_or_default(),
        (path, line),
        &options.wad_dirs,
        &games,
    )?;
    listed.retain(|own| {
        !(wads.listed.iter()).any(|given| given.name.eq_ignore_ascii_case(&own.name))
    });
    wads.listed.extend(listed);
    if is_unlisted && options.wads.is_empty() {
        let mut candidates = unlisted::candidates(path, &games, &options.wad_dirs);
        let known = || wads.listed.iter().filter_map(|own| own.path.as_ref());
        candidates.retain(|own| !known().any(|known| is_same_file(own, known)));
        let more = unlisted::holders(map, &wads.listed, candidates);
        wads.provenance = Some(provenance(record.map(|own| own.0), &more));
        for found in more {
            wads.listed.push(opened(&found)?);
        }
    } else if is_unlisted {
        wads.provenance = Some("The WADs are those of --wad.".into());
    }
    Ok(wads)
}

fn opened(path: &Path) -> Result<ListedWad, LoadError> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let mut wad = ListedWad::new(name.into(), Some(listed::open(path)?));
    (wad.entry, wad.path) = (
        path.as_os_str().as_encoded_bytes().into(),
        Some(path.into()),
    );
    Ok(wad)
}

fn provenance(record: Option<PathBuf>, found: &[PathBuf]) -> String {
    let names = found.iter().filter_map(|path| path.file_name());
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    match (record, names.join(", ")) {
        (Some(record), _) if found.is_empty() => format!("The WADs are those that {} lists.", record.display()),
        (Some(record), names) => format!(
            "The WADs are those that {} lists, and {names}, found by their textures.",
            record.display()
        ),
        (None, _) if found.is_empty() => {
            "An editor's file lists no WAD, and none was found; give --wad, or --mod or --wad-dir to search.".into()
        }
        (None, names) => format!("The WADs were found by their textures: {names}."),
    }
}
