//! Finds files by paths that were typed on another machine, in any letter case.

use crate::file::is_same_file;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Folders' entries by lower-case name, each folder read once.
#[derive(Default)]
pub(crate) struct Folders(BTreeMap<PathBuf, BTreeMap<String, PathBuf>>);

impl Folders {
    fn entries(&mut self, folder: &Path) -> &BTreeMap<String, PathBuf> {
        self.0.entry(folder.into()).or_insert_with(|| {
            let mut paths: Vec<PathBuf> = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .collect();
            paths.sort();
            paths
                .into_iter()
                .filter_map(|path| Some((path.file_name()?.to_string_lossy().to_lowercase(), path)))
                .collect()
        })
    }

    /// The file at a relative path, in any letter case.
    pub fn follow(&mut self, root: &Path, relative: &str) -> Option<PathBuf> {
        self.reach(root, relative).filter(|path| path.is_file())
    }

    /// The same, with that path as the disk spells it.
    pub fn spell(&mut self, root: &Path, relative: &str) -> Option<(PathBuf, String)> {
        let (mut path, mut parts) = (root.to_path_buf(), Vec::new());
        for part in relative.split('/') {
            let (exact, listed) = (
                path.join(part),
                self.entries(&path).get(&part.to_lowercase())?,
            );
            // Where names have no case, the exact one is there whatever its spelling.
            let is_apart = exact.exists() && !is_same_file(&exact, listed);
            path = if is_apart { exact } else { listed.clone() };
            parts.push(path.file_name()?.to_str()?.to_owned());
        }
        path.is_file().then(|| (path, parts.join("/")))
    }

    /// As [`Folders::follow`], for a file or a folder.
    pub fn reach(&mut self, root: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = root.to_path_buf();
        for part in relative.split('/').filter(|part| !part.is_empty()) {
            let exact = path.join(part);
            path = if exact.exists() {
                exact
            } else {
                self.entries(&path).get(&part.to_lowercase())?.clone()
            };
        }
        Some(path)
    }
}
