//! Works out the WADs of an editor's file.

use super::listed::{files_below, wad_key};
use crate::file;
use crate::folders::Folders;
use crate::kind::FileKind;
use farlands_compile::ListedWad;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{TextureKind, Wad};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// Bytes of a directory that are read: room for half a million textures.
const LONGEST_DIRECTORY: u64 = 16 << 20;
/// The game's own WADs that hold no walls, though some have walls' names.
const NO_WALLS: [&str; 4] = [
    "decals.wad",
    "spraypaint.wad",
    "tempdecal.wad",
    "pldecal.wad",
];

fn home(path: &Path) -> PathBuf {
    let home = path.parent().filter(|home| !home.as_os_str().is_empty());
    home.unwrap_or(Path::new(".")).into()
}

/// The export or the BSP beside an editor's file that lists WADs, with that list. Either may be this
/// run's output, so neither counts as an input.
pub fn record(path: &Path) -> Option<(PathBuf, Vec<u8>)> {
    ["map", "bsp"].into_iter().find_map(|extension| {
        let name = path.with_extension(extension);
        let found = Folders::default().follow(&home(path), &name.file_name()?.to_string_lossy())?;
        let bytes = file::peek(&found, Map::MAX_BYTES).ok()?;
        let world = match extension {
            "map" => Map::read(&bytes).ok()?.entities.into_iter().next()?.keys,
            _ => Bsp::read(&bytes).ok()?.entities.into_iter().next()?,
        };
        let (_, entries) = wad_key(&world).filter(|(_, entries)| !entries.is_empty())?;
        Some((
            found.strip_prefix(".").unwrap_or(&found).into(),
            entries.into(),
        ))
    })
}

/// The WADs beside a file, in a game's folders and anywhere under `wad_dirs`, in that order.
pub fn candidates(path: &Path, games: &[PathBuf], wad_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let within = |folder: &PathBuf| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect::<BTreeSet<_>>()
    };
    let near = [home(path)]
        .iter()
        .chain(games)
        .flat_map(within)
        .collect::<Vec<_>>();
    let all = near
        .into_iter()
        .chain(wad_dirs.iter().flat_map(|root| files_below(root)));
    let holds_walls = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default();
        FileKind::Wad.names(path)
            && path.is_file()
            && !NO_WALLS.iter().any(|own| name.eq_ignore_ascii_case(own))
    };
    all.filter(holds_walls).collect()
}

/// Few of the candidates that have the textures which `listed` lack: again and again, the first of
/// those that have most.
pub fn holders(map: &Map, listed: &[ListedWad], candidates: Vec<PathBuf>) -> Vec<PathBuf> {
    let brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
    let spellings: BTreeSet<&[u8]> = (brushes
        .flat_map(|own| &own.sides)
        .map(|side| &side.texture[..]))
    .collect();
    let drawn = spellings
        .into_iter()
        .filter(|name| TextureKind::of(name).tool.is_none());
    let mut wanted: BTreeSet<Vec<u8>> = drawn.map(<[u8]>::to_ascii_uppercase).collect();
    for name in listed
        .iter()
        .filter_map(|own| own.wad.as_ref())
        .flat_map(Wad::names)
    {
        wanted.remove(name);
    }
    let offer = |path: PathBuf| {
        let directory = (!wanted.is_empty()).then(|| directory(&path))??;
        let names = Wad::names_in(&directory).filter(|name| wanted.contains(name));
        Some((path, names.collect()))
    };
    let mut offers: Vec<(PathBuf, BTreeSet<Vec<u8>>)> =
        candidates.into_iter().filter_map(offer).collect();
    let mut chosen = Vec::new();
    loop {
        offers.retain(|(_, names)| !names.is_empty());
        let Some(best) = (0..offers.len())
            .rev()
            .max_by_key(|&index| offers[index].1.len())
        else {
            return chosen;
        };
        let (path, taken) = offers.remove(best);
        // The game finds a WAD by its name alone, so it cannot have two of one name.
        let name = |path: &Path| path.file_name().map(|name| name.to_ascii_lowercase());
        offers.retain(|(other, _)| name(other) != name(&path));
        offers
            .iter_mut()
            .for_each(|(_, names)| names.retain(|own| !taken.contains(own)));
        chosen.push(path);
    }
}

/// A folder may hold gigabytes of WADs, so only this much of each is read.
fn directory(path: &Path) -> Option<Vec<u8>> {
    let (mut file, mut header, mut bytes) = (File::open(path).ok()?, [0; 12], Vec::new());
    file.read_exact(&mut header).ok()?;
    let place = Wad::directory(&header).ok()?;
    file.seek(SeekFrom::Start(place.start as u64)).ok()?;
    let mut part = file.take((place.len() as u64).min(LONGEST_DIRECTORY));
    part.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
