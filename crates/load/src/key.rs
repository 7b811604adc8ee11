//! The file that holds a player's secret.

use crate::error::{Cause, LoadError};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

/// The secret's 32 bytes follow this.
const SIGNATURE: &[u8] = b"farlands key 1\n";

/// A secret that no other program can take from its file while this is kept.
pub struct KeyFile {
    /// Its bytes.
    pub secret: [u8; 32],
    _lock: File,
}

impl KeyFile {
    /// Opens one, or makes it with `fresh` for only this user to read. `None` if it is in use.
    pub fn open(path: &Path, fresh: [u8; 32]) -> Result<Option<Self>, LoadError> {
        if !path.exists() {
            create(path, &fresh).map_err(|error| LoadError::unwritten(path, error))?;
        }
        let unread = |error: io::Error| LoadError::new(path, Cause::Read(error));
        let file = File::open(path).map_err(unread)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        (&file).take(64).read_to_end(&mut bytes).map_err(unread)?;
        let secret = bytes
            .strip_prefix(SIGNATURE)
            .and_then(|own| own.try_into().ok());
        let secret = secret.ok_or_else(|| LoadError::new(path, Cause::NotAKey))?;
        Ok(Some(Self {
            secret,
            _lock: file,
        }))
    }
}

fn create(path: &Path, secret: &[u8]) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&[SIGNATURE, secret].concat())?;
    match draft.persist_noclobber(&path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}
