//! What a run may replace.

use super::output::Output;
use super::temporary;
use crate::error::LoadError;
use crate::error::write::WriteFault;
use crate::file;
use crate::kind::FileKind;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Bytes. Nothing that we write unasked is larger.
const LARGEST_OWN: usize = 1 << 30;

/// The only source of an [`Output`]. A run claims each of its files here before it starts work.
///
/// It may replace the file that its user named, if that is of the kind that it writes, and a file
/// that an earlier run made and nobody has edited. Forcing lifts those conditions. A file that the
/// process has read, or that the run has claimed already, is refused even then.
#[derive(Debug)]
pub struct Guard {
    is_forced: bool,
    claims: Mutex<Claims>,
}

#[derive(Debug, Default)]
struct Claims {
    /// By canonical path, in lower case where file names have no case.
    outputs: BTreeMap<PathBuf, (FileKind, Output)>,
    /// Those that have been found writable, and swept.
    folders: BTreeSet<PathBuf>,
}

impl Guard {
    /// For one run.
    pub fn new(is_forced: bool) -> Self {
        Self {
            is_forced,
            claims: Mutex::default(),
        }
    }

    /// Says that a file is about to be read, so that a claim on it is refused as one on an input.
    pub fn spare(&self, input: &Path) {
        file::remember(input);
    }

    /// Claims the output that the user named, or its default.
    pub fn named(&self, path: &Path, kind: FileKind) -> Result<Output, LoadError> {
        self.claim(path, kind, false, || kind_fault(path, kind))
    }

    /// Claims a file that the user asked to have read and written back.
    pub fn in_place(&self, path: &Path, kind: FileKind) -> Result<Output, LoadError> {
        // Its reader refuses any other kind.
        self.claim(path, kind, true, || Ok(None))
    }

    /// Claims a file that the user did not name. `is_ours` knows the bytes of an earlier run.
    pub fn unnamed(
        &self,
        path: &Path,
        kind: FileKind,
        is_ours: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Output, LoadError> {
        self.claim(path, kind, false, || Ok(owner_fault(path, kind, is_ours)))
    }

    /// As [`Guard::unnamed`], for a file that the run reads in order to change it.
    pub fn unnamed_in_place(
        &self,
        path: &Path,
        kind: FileKind,
        is_ours: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Output, LoadError> {
        self.claim(path, kind, true, || Ok(owner_fault(path, kind, is_ours)))
    }

    /// Opens a log, to append to it.
    pub fn log(&self, path: &Path) -> Result<File, LoadError> {
        self.named(path, FileKind::Log)?;
        let file = File::options().create(true).append(true).open(path);
        file.map_err(|error| LoadError::unwritten(path, error))
    }

    /// Makes a folder for outputs, and those above it.
    pub fn make_folder(&self, path: &Path) -> Result<(), LoadError> {
        fs::create_dir_all(path).map_err(|error| LoadError::unwritten(path, error))
    }

    /// Removes a file that this run outdates, if an earlier one made it. Any other stays.
    pub fn remove_stale(&self, path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) {
        let is_spare = |real: PathBuf| !file::is_input(&real);
        if path.is_file() && path.canonicalize().is_ok_and(is_spare) && is_own(path, is_ours) {
            _ = fs::remove_file(path);
        }
    }

    /// Refuses an output that has been read since it was claimed. Writing it does so too, but
    /// only once the work is done.
    pub fn recheck(&self) -> Result<(), LoadError> {
        let claims = self.claims();
        let mut outputs = claims.outputs.values();
        outputs.try_for_each(|(_, output)| output.check())
    }

    fn claims(&self) -> MutexGuard<'_, Claims> {
        self.claims.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claim(
        &self,
        path: &Path,
        kind: FileKind,
        is_in_place: bool,
        objection: impl FnOnce() -> io::Result<Option<WriteFault>>,
    ) -> Result<Output, LoadError> {
        let failed = |error: io::Error| LoadError::unwritten(path, error);
        match fs::metadata(path) {
            Ok(about) if about.is_dir() => {
                return Err(LoadError::unwritten(path, WriteFault::IsFolder));
            }
            Ok(about) if !about.is_file() => return Ok(Output::device(path)),
            _ => {}
        }
        let target = resolved(path).map_err(|cause| LoadError::unwritten(path, cause))?;
        let output = Output::file(path, target.clone(), is_in_place);
        output.check()?;
        // Several programs may be links to one, and each link is replaced by itself.
        let own = if kind == FileKind::Program {
            path
        } else {
            &target
        };
        let key: PathBuf = if cfg!(any(windows, target_os = "macos")) {
            own.to_string_lossy().to_lowercase().into()
        } else {
            own.into()
        };
        let mut claims = self.claims();
        if let Some(&(earlier, _)) = claims.outputs.get(&key) {
            return Err(LoadError::unwritten(path, WriteFault::Twice(earlier, kind)));
        }
        if !self.is_forced
            && let Some(cause) = objection().map_err(failed)?
        {
            return Err(LoadError::unwritten(path, cause));
        }
        let folder = temporary::folder_of(own);
        if !claims.folders.contains(folder) {
            temporary::prepare(folder).map_err(failed)?;
            claims.folders.insert(folder.into());
        }
        claims.outputs.insert(key, (kind, output.clone()));
        Ok(output)
    }
}

/// Where a path leads, through any link, whether or not a file is there.
fn resolved(path: &Path) -> Result<PathBuf, WriteFault> {
    if let Ok(real) = path.canonicalize() {
        return Ok(real);
    }
    let folder = temporary::folder_of(path);
    let real = folder.canonicalize().ok().filter(|real| real.is_dir());
    let real = real.ok_or_else(|| WriteFault::NoFolder(folder.into()))?;
    Ok(real.join(path.file_name().ok_or(WriteFault::IsFolder)?))
}

fn kind_fault(path: &Path, written: FileKind) -> io::Result<Option<WriteFault>> {
    let mut head = Vec::new();
    if path.exists() {
        let mut start = File::open(path)?.take(FileKind::HEAD_BYTES);
        start.read_to_end(&mut head)?;
    }
    let found = FileKind::of(path, &head);
    if !head.is_empty() && found != Some(written) {
        return Ok(Some(WriteFault::OtherKind { written, found }));
    }
    let named =
        FileKind::by_extension(path).filter(|&named| named != written && named.owns_its_names());
    Ok(named.map(|named| WriteFault::OtherName { written, named }))
}

fn owner_fault(
    path: &Path,
    kind: FileKind,
    is_ours: impl FnOnce(&[u8]) -> bool,
) -> Option<WriteFault> {
    (path.exists() && !is_own(path, is_ours)).then_some(WriteFault::NotOurs(kind))
}

fn is_own(path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> bool {
    file::peek(path, LARGEST_OWN).is_ok_and(|bytes| bytes.is_empty() || is_ours(&bytes))
}
