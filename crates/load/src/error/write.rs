//! The faults of an output.

use crate::kind::FileKind;
use std::io;
use std::path::PathBuf;

/// Why a file is not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum WriteFault {
    #[error(
        "this run reads this file, and writing would replace it; choose another name, as not even --force replaces an input"
    )]
    IsInput,
    #[error(
        "this run would write both {} and {} here; give each a name of its own, as --force cannot keep both", .0.name(), .1.name()
    )]
    Twice(FileKind, FileKind),
    #[error(
        "{} would replace this file, which is {}; choose another name, or pass --force", .written.name(), .found.map_or("of another kind", FileKind::name)
    )]
    OtherKind {
        written: FileKind,
        found: Option<FileKind>,
    },
    #[error(
        "this is named like {}, but would hold {}; choose another name, or pass --force", .named.name(), .written.name()
    )]
    OtherName { written: FileKind, named: FileKind },
    #[error(
        "{} would replace this file, which Farlands did not write or which has been edited since; move it away, write elsewhere, or pass --force", .0.name()
    )]
    NotOurs(FileKind),
    #[error("cannot write it, as there is no folder {}; make that, or choose another place", .0.display())]
    NoFolder(PathBuf),
    #[error("cannot write it, as it is a folder; give the name of a file")]
    IsFolder,
    #[error("cannot write it, as the disk is full; free some space, or choose another disk")]
    DiskFull,
    #[error("cannot write it ({0}); check that you may write there and that no program holds it")]
    Other(io::Error),
}

impl From<io::Error> for WriteFault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Other(error),
        }
    }
}
