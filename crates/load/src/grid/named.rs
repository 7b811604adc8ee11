//! Finds the files that a grid names, often by paths from another machine.

use crate::file;
use crate::folders::Folders;
use farlands_grid::read::MAX_BYTES;
use std::path::{Path, PathBuf};

pub struct Named {
    /// The grid's folder first.
    roots: Vec<PathBuf>,
    folders: Folders,
}

impl Named {
    pub fn new(grid: &Path, tries_parents: bool) -> Self {
        let grid = std::path::absolute(grid).unwrap_or_else(|_| grid.into());
        let above = grid.ancestors().skip(1).map(PathBuf::from);
        Self {
            roots: if tries_parents {
                above.chain([".".into()]).collect()
            } else {
                above.take(1).collect()
            },
            folders: Folders::default(),
        }
    }

    /// A path is tried as written, and then by its file name beside the grid, in any letter case.
    pub fn find(&mut self, written: &str) -> Option<PathBuf> {
        let name = written.rsplit(['/', ':']).next()?;
        // Asking after a path such as //host/share would reach out to that host.
        let is_local = !written.starts_with("//");
        Some(PathBuf::from(written))
            .filter(|path| is_local && path.has_root() && path.is_file())
            .or_else(|| {
                self.roots
                    .iter()
                    .find_map(|root| self.folders.follow(root, written))
            })
            .or_else(|| self.folders.follow(self.roots.first()?, name))
    }

    pub fn open(&mut self, written: &str) -> Result<Vec<u8>, String> {
        let path = self.find(written).ok_or("there is no such file")?;
        file::read(&path, MAX_BYTES).map_err(|error| error.cause.to_string())
    }
}
