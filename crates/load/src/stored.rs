//! Anyone's BSP with its bytes, to be written back with no more changed than need be.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::kind::FileKind;
use farlands_goldsrc::FormatError;
use farlands_goldsrc::bsp::{Bsp, BspFile};
use farlands_goldsrc::map::EntityText;
use std::path::{Path, PathBuf};

/// A BSP as it is on the disk.
#[derive(Clone, Debug)]
pub struct StoredBsp {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl StoredBsp {
    /// Reads its bytes; each method checks as much of them as it needs.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        Ok(Self {
            bytes: file::read(path, Bsp::MAX_BYTES)?,
            path: path.into(),
        })
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn with_file<'a, T>(
        &'a self,
        work: impl FnOnce(BspFile<'a>) -> Result<T, FormatError>,
    ) -> Result<T, LoadError> {
        let cause = |error: FormatError| match FileKind::names_a_source(&self.path) {
            true => Cause::NotABsp,
            false => Cause::Damaged(error),
        };
        let outcome = BspFile::read(&self.bytes).and_then(work);
        outcome.map_err(|error| LoadError::new(&self.path, cause(error)))
    }

    /// What it holds.
    pub fn level(&self) -> Result<Bsp, LoadError> {
        self.with_file(|file| file.level())
    }

    /// As [`StoredBsp::level`], with a bare world in place of entities that cannot be read.
    pub fn level_to_mend(&self) -> Result<Bsp, LoadError> {
        const WORLD: &[u8] = b"{\"classname\" \"worldspawn\"}";
        let bare = |file: BspFile| Bsp::read(&file.with_entity_text(WORLD)?);
        self.with_file(|file| file.level().or_else(|_| bare(file)))
    }

    /// As [`BspFile::entity_text`].
    pub fn entity_text(&self) -> Result<&[u8], LoadError> {
        self.with_file(|file| Ok(file.entity_text()))
    }

    /// As [`BspFile::with_entity_text`].
    pub fn with_entity_text(&self, text: &[u8]) -> Result<Vec<u8>, LoadError> {
        self.with_file(|file| file.with_entity_text(text))
    }

    /// As [`BspFile::with_level`].
    pub fn with_level(&self, level: &Bsp) -> Result<Vec<u8>, LoadError> {
        self.with_file(|file| file.with_level(level))
    }
}

/// Reads an `.ent` file.
pub fn load_entities(path: &Path) -> Result<Vec<EntityText>, LoadError> {
    let file = file::read(path, EntityText::MAX_BYTES)?;
    EntityText::read(&file).map_err(|error| {
        LoadError::new(path, Cause::Syntax(error.clone())).at_line(&file, error.line)
    })
}
