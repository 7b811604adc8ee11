//! Temporary files, none of which outlasts an interrupted run for good.

use super::{Output, fault};
use crate::LoadError;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::time::Duration;

const PREFIX: &str = ".farlands-";
const SUFFIX: &str = ".tmp";
/// Far longer than a run takes between making its temporary file and locking it.
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

/// A file that is written piece by piece. Until it is finished it has no name, so the system
/// removes it however the run ends, and its target stays as it was.
#[derive(Debug)]
pub struct Draft {
    output: Output,
    file: BufWriter<File>,
}

impl Draft {
    pub(super) fn new(output: Output) -> Result<Self, LoadError> {
        let file = match &output.target {
            Some(target) => tempfile::tempfile_in(folder_of(target)),
            None => File::create(output.path()),
        };
        let file = BufWriter::new(file.map_err(|error| fault(output.path(), error))?);
        Ok(Self { output, file })
    }

    /// Appends to it.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let written = self.file.write_all(bytes);
        written.map_err(|error| fault(self.output.path(), error))
    }

    /// Puts it in the target's place.
    pub fn finish(self) -> Result<(), LoadError> {
        let Self { output, file } = self;
        let flushed = file.into_inner();
        let mut own = flushed.map_err(|error| fault(output.path(), error.into_error()))?;
        if output.target.is_none() {
            return Ok(());
        }
        output.fill(|file| {
            own.rewind()
                .and_then(|()| io::copy(&mut own, file).map(drop))
        })
    }
}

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
