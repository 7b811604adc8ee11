//! An output that is written piece by piece.

use super::output::Output;
use super::temporary::folder_of;
use crate::error::LoadError;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

/// A file that is written piece by piece. Until it is finished it has no name, so the system
/// removes it however the run ends, and its target stays as it was.
#[derive(Debug)]
pub struct Draft {
    output: Output,
    file: BufWriter<File>,
}

impl Draft {
    /// Begins an empty one.
    pub fn new(output: Output) -> Result<Self, LoadError> {
        let file = match &output.target {
            Some(target) => tempfile::tempfile_in(folder_of(target)),
            None => File::create(output.path()),
        };
        let file =
            BufWriter::new(file.map_err(|error| LoadError::unwritten(output.path(), error))?);
        Ok(Self { output, file })
    }

    /// Appends to it.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let written = self.file.write_all(bytes);
        written.map_err(|error| LoadError::unwritten(self.output.path(), error))
    }

    /// Puts it in the target's place.
    pub fn finish(self) -> Result<(), LoadError> {
        let Self { output, file } = self;
        let flushed = file.into_inner();
        let mut own =
            flushed.map_err(|error| LoadError::unwritten(output.path(), error.into_error()))?;
        if output.target.is_none() {
            return Ok(());
        }
        output.fill(|file| {
            own.rewind()
                .and_then(|()| io::copy(&mut own, file).map(drop))
        })
    }
}
