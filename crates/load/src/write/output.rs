//! A file that the guard has let a run write.

use super::temporary;
use crate::error::LoadError;
use crate::error::write::WriteFault;
use crate::file;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Leave to write one file, from a [`Guard`](super::Guard).
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    /// Canonical; `None` for a device or a pipe, which is written to and never replaced.
    pub(super) target: Option<PathBuf>,
    is_in_place: bool,
}

impl Output {
    pub(super) fn file(path: &Path, target: PathBuf, is_in_place: bool) -> Self {
        Self {
            target: Some(target),
            is_in_place,
            ..Self::device(path)
        }
    }

    pub(super) fn device(path: &Path) -> Self {
        Self {
            path: path.into(),
            target: None,
            is_in_place: false,
        }
    }

    /// As it was claimed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn check(&self) -> Result<(), LoadError> {
        match &self.target {
            Some(target) if !self.is_in_place && file::is_input(target) => {
                Err(LoadError::unwritten(&self.path, WriteFault::IsInput))
            }
            _ => Ok(()),
        }
    }

    /// Writes the file beside its target and renames it into place, so that a failed or
    /// interrupted run leaves the old one whole.
    pub fn save(&self, bytes: &[u8]) -> Result<(), LoadError> {
        self.fill(|file| file.write_all(bytes))
    }

    /// As [`Output::save`], for a copy of a program. A link is replaced, and not what it leads to.
    pub fn save_program(&self, program: &Path) -> Result<(), LoadError> {
        let copy = |file: &mut File| {
            io::copy(&mut File::open(program)?, file)?;
            file.set_permissions(fs::metadata(program)?.permissions())
        };
        self.check()?;
        temporary::replace(&self.path, copy)
            .map_err(|error| LoadError::unwritten(&self.path, error))
    }

    /// As [`Output::save`], for a picture. `pixels` are red, green and blue, row by row from the top.
    pub fn save_png(&self, [width, height]: [u32; 2], pixels: &[[u8; 3]]) -> Result<(), LoadError> {
        if pixels.len() as u64 != u64::from(width) * u64::from(height) {
            let error = io::Error::other("the pixels do not fill the picture");
            return Err(LoadError::unwritten(&self.path, error));
        }
        let mut file = Vec::new();
        PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive)
            .write_image(
                pixels.as_flattened(),
                width,
                height,
                ExtendedColorType::Rgb8,
            )
            .map_err(|error| LoadError::unwritten(&self.path, io::Error::other(error)))?;
        self.save(&file)
    }

    pub(crate) fn fill(
        &self,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), LoadError> {
        self.check()?;
        let written = match &self.target {
            Some(target) => temporary::replace(target, write),
            None => File::create(&self.path).and_then(|mut device| write(&mut device)),
        };
        written.map_err(|error| LoadError::unwritten(&self.path, error))
    }
}
