//! Reads FGDs, with those that they include.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::notice::Notice;
use farlands_goldsrc::printable;
use farlands_release::Fgd;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The classes of some FGDs. An included file is looked for from the folder of the one that names it,
/// in any letter case, and is read once.
pub fn load_fgd(paths: &[PathBuf]) -> Result<(Fgd, Vec<Notice>), LoadError> {
    let (mut fgd, mut notices) = (Fgd::default(), Vec::new());
    let (mut todo, mut seen, mut folders) = (paths.to_vec(), BTreeSet::new(), Folders::default());
    while let Some(path) = todo.pop() {
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            continue;
        }
        let bytes = file::read(&path, Fgd::MAX_BYTES)?;
        let outline =
            (fgd.add(&bytes)).map_err(|error| LoadError::new(&path, Cause::Fgd(error)))?;
        let message = "this class has no `= name`, so it is left out; give it one";
        notices.extend(
            outline
                .broken
                .iter()
                .map(|&line| Notice::new(&path, line, message)),
        );
        let home = Path::new(".").join(&path).with_file_name("");
        for (line, name) in outline.includes {
            let written = name.replace('\\', "/");
            let beside = || written.rsplit('/').next().unwrap_or_default();
            let found = folders
                .follow(&home, &written)
                .or_else(|| folders.follow(&home, beside()));
            let absent = || LoadError::new(&path, Cause::NoInclude(printable(name.as_bytes())));
            todo.push(found.ok_or_else(|| absent().at_line(&bytes, line))?);
        }
    }
    Ok((fgd, notices))
}
