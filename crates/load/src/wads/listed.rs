//! Finds the WADs that a map lists, often by paths from another machine.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::file::{checksum, is_same_file};
use crate::folders::Folders;
use crate::notice::Notice;
use farlands_compile::ListedWad;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{Entity, Wad, printable};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// How many levels of folders below a WAD folder are searched.
const DEEPEST: usize = 4;

/// The key that lists a world's WADs, and its value.
pub(super) fn wad_key(world: &Entity) -> Option<(&'static str, &[u8])> {
    (["wad", "_wad"].into_iter()).find_map(|key| Some((key, world.get(key)?)))
}

/// Opens each WAD of the world's `wad` key, or notes that it is absent.
///
/// An entry is tried as written: from the map's folder, the working folder, each of `wad_dirs`,
/// and the folders above the map, where the game's may be. Then its file name is looked for beside
/// the map, in its own folder's namesake under `WADROOT`, and under each of `wad_dirs`; the file
/// whose path ends most like the entry wins, and a tie gets a notice. Letter case never matters,
/// and `.wad` may be left out.
pub fn find_wads(
    map: &Map,
    map_path: &Path,
    wad_dirs: &[PathBuf],
) -> Result<(Vec<ListedWad>, Vec<Notice>), LoadError> {
    let Some(world) = map.entities.first() else {
        return Ok(Default::default());
    };
    let (key, entries) = wad_key(&world.keys).unwrap_or_default();
    let line = world.line_of(key.as_bytes());
    open_entries(entries, (map_path, line), wad_dirs, &[])
}

/// The same for a list with `;` between its entries. What is found nowhere else may be in `games`.
pub(super) fn open_entries(
    entries: &[u8],
    (map_path, line): (&Path, u32),
    wad_dirs: &[PathBuf],
    games: &[PathBuf],
) -> Result<(Vec<ListedWad>, Vec<Notice>), LoadError> {
    let whole = std::path::absolute(map_path).unwrap_or_else(|_| map_path.into());
    let mut search = Search {
        home: whole.parent().unwrap_or(&whole),
        wad_dirs,
        games,
        folders: Folders::default(),
        below: OnceCell::new(),
    };
    let (mut listed, mut notices, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for entry in entries.split(|&b| b == b';').map(<[u8]>::trim_ascii) {
        let name = entry.rsplit(|b| b"/\\:".contains(b)).next();
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            continue;
        };
        let written = farlands_goldsrc::decode_text(entry).replace('\\', "/");
        let is_bare = !name.to_ascii_lowercase().ends_with(b".wad");
        let mut candidates = search.best(&(written.clone() + if is_bare { ".wad" } else { "" }));
        let mut name = name.to_vec();
        if is_bare && candidates.is_empty() {
            candidates = search.best(&written);
        }
        // The game looks for this name, and takes one with no extension for a `.wad`.
        if !name.contains(&b'.') {
            name.extend(b".wad");
        }
        let path = candidates.first();
        if !seen.insert((path.cloned(), name.to_ascii_lowercase())) {
            continue;
        }
        if let [first, rest @ ..] = &candidates[..]
            && let Some(other) = rest
                .iter()
                .find(|own| !is_same_file(first, own) && checksum(own) != checksum(first))
        {
            let message = format!(
                "{} may be {} or {}, which differ; the first is taken, so put more of the right one's path in the key, or give --wad-dir only its folder",
                printable(entry),
                first.display(),
                other.display()
            );
            notices.push(Notice::new(map_path, line, message));
        }
        let mut wad = ListedWad::new(name, path.map(|path| open(path)).transpose()?);
        (wad.entry, wad.path) = (entry.to_vec(), path.cloned());
        listed.push(wad);
    }
    Ok((listed, notices))
}

struct Search<'a> {
    /// The map's folder.
    home: &'a Path,
    wad_dirs: &'a [PathBuf],
    games: &'a [PathBuf],
    folders: Folders,
    /// Every file under each of `wad_dirs`, the shallowest first.
    below: OnceCell<Vec<PathBuf>>,
}

impl Search<'_> {
    /// The files that an entry fits best, in order of preference.
    fn best(&mut self, written: &str) -> Vec<PathBuf> {
        let Self {
            home,
            wad_dirs,
            games,
            folders,
            below,
        } = self;
        let parts: Vec<String> = written
            .rsplit(['/', ':'])
            .filter(|part| !part.is_empty())
            .map(str::to_lowercase)
            .collect();
        let roots = [*home, Path::new(".")].into_iter();
        let mut roots = roots
            .chain(wad_dirs.iter().map(PathBuf::as_path))
            .chain(home.ancestors().skip(1));
        let as_written = Some(PathBuf::from(written))
            .filter(|path| path.has_root() && path.is_file())
            .or_else(|| roots.find_map(|root| folders.follow(root, written)));
        if let Some(path) = as_written {
            return vec![path];
        }
        let Some(name) = parts.first() else {
            return Vec::new();
        };
        let in_root = std::env::var_os("WADROOT").and_then(|root| {
            let folder = parts.get(1).map_or("", String::as_str);
            folders.follow(Path::new(&root), &format!("{folder}/{name}"))
        });
        let likeness = |path: &PathBuf| {
            let whole = std::path::absolute(path).unwrap_or_default();
            let own = whole
                .iter()
                .rev()
                .map(|part| part.to_string_lossy().to_lowercase());
            own.zip(&parts)
                .take_while(|(own, part)| own == *part)
                .count()
        };
        let is_namesake = |path: &&PathBuf| {
            path.file_name()
                .is_some_and(|own| own.to_string_lossy().to_lowercase() == *name)
        };
        let below =
            below.get_or_init(|| wad_dirs.iter().flat_map(|root| files_below(root)).collect());
        let beside = folders.follow(home, name).into_iter().chain(in_root);
        let mut found: Vec<PathBuf> = beside
            .chain(below.iter().filter(is_namesake).cloned())
            .collect();
        let best = found.iter().map(likeness).max();
        found.retain(|path| Some(likeness(path)) == best);
        if found.is_empty() {
            found.extend(games.iter().find_map(|game| folders.follow(game, name)));
        }
        found
    }
}

pub(super) fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .max_depth(DEEPEST + 1);
    let mut files: Vec<_> = walk
        .into_iter()
        .flatten()
        .filter(|own| own.file_type().is_file())
        .collect();
    files.sort_by(|a, b| (a.depth(), a.path()).cmp(&(b.depth(), b.path())));
    files.into_iter().map(walkdir::DirEntry::into_path)
}

pub(super) fn open(path: &Path) -> Result<Wad, LoadError> {
    Wad::read(file::read(path, Wad::MAX_BYTES)?)
        .map_err(|error| LoadError::new(path, Cause::Damaged(error)))
}
