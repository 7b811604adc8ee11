//! Every read of a file. Each is remembered, so that no output can take its place.

use crate::error::{Cause, LoadError};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// By canonical path. It is kept here, and not by each reader, so that no new reader can forget it.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// The bytes of an input, unless it has more than `limit`.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, LoadError> {
    remember(path);
    peek(path, limit)
}

/// Counts a file among the inputs.
pub(crate) fn remember(path: &Path) {
    let mut inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.extend(path.canonicalize());
}

/// Whether this process has read the file at a canonical path.
pub(crate) fn is_input(path: &Path) -> bool {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.contains(path)
}

/// The bytes of a file, unless it has more than `limit`. It does not count as an input, so the run
/// may still replace it.
pub fn peek(path: &Path, limit: usize) -> Result<Vec<u8>, LoadError> {
    let failed = |error: io::Error| LoadError::new(path, Cause::Read(error));
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    let mut bytes = Vec::new();
    if size <= limit as u64 {
        bytes.reserve(size as usize + 1);
        // A pipe states no size, so the limit is kept while reading too.
        file.take(limit as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > limit as u64 {
        return Err(LoadError::new(path, Cause::TooLarge(limit)));
    }
    Ok(bytes)
}

/// The CRC-32 of a plain file of up to 1 GiB, to tell later whether it has changed.
pub fn checksum(path: &Path) -> Option<u32> {
    let bytes = path.is_file().then(|| peek(path, 1 << 30).ok())??;
    Some(crc32fast::hash(&bytes))
}

/// Whether two paths lead to one file that is there.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
