//! Temporary files, none of which outlasts an interrupted run for good.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

const PREFIX: &str = ".farlands-";
const SUFFIX: &str = ".tmp";
/// Far longer than a run takes between making its temporary file and locking it.
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

pub(super) fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|own| !own.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Writes a file under a hidden name beside its target, and renames it.
pub(super) fn replace(
    target: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    // Opened here, it has a new file's usual permissions, and not the private ones of a temporary.
    let mut own = tempfile::Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder_of(target), |path| File::create_new(path))?;
    // A file system with no locks has no sweep either.
    _ = own.as_file().try_lock();
    let old = fs::metadata(target).ok();
    if let Some(old) = old.as_ref().filter(|_| cfg!(unix)) {
        own.as_file().set_permissions(old.permissions())?;
    }
    write(own.as_file_mut())?;
    if old.is_some() {
        // Otherwise a power cut could leave neither the old file nor the new.
        own.as_file().sync_data()?;
    }
    own.persist(target).map(drop).map_err(|error| error.error)
}

/// Checks that a folder can be written in, and removes what killed runs have left there.
pub(super) fn prepare(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder)?;
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(PREFIX) && name.ends_with(SUFFIX) && is_abandoned(&entry) {
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

/// A living run locks its file before it writes to it.
fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let is_begun = |about: fs::Metadata| {
        let age = about.modified().ok().and_then(|time| time.elapsed().ok());
        about.is_file() && (about.len() > 0 || age > Some(TIME_TO_LOCK))
    };
    entry.metadata().is_ok_and(is_begun)
        && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}
