use crate::{Cause, LoadError};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// A file's bytes, unless it has more than `limit`.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, LoadError> {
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

/// Writes a file beside its target and renames it into place, so that a failed or interrupted
/// run leaves the old one whole.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), LoadError> {
    let mut draft = Draft::create(path)?;
    draft.write(bytes)?;
    draft.finish()
}

/// As [`save`], for a file that is written piece by piece. Dropping it leaves the target as it was.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    file: Option<BufWriter<File>>,
    /// Its own name and the target's, unless it is written in place.
    renaming: Option<[PathBuf; 2]>,
}

impl Draft {
    /// Starts one.
    pub fn create(path: &Path) -> Result<Self, LoadError> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        // Renaming would replace a link or a device, not write through it.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let is_plain = !fs::metadata(&target).is_ok_and(|existing| !existing.is_file());
        let name = format!(
            ".farlands-{}-{}.tmp",
            std::process::id(),
            DRAFTS.fetch_add(1, Ordering::Relaxed)
        );
        let own = if is_plain {
            target.with_file_name(name)
        } else {
            target.clone()
        };
        let file = File::create(&own).map_err(|error| LoadError::new(path, Cause::Write(error)))?;
        Ok(Self {
            path: path.into(),
            file: Some(BufWriter::new(file)),
            renaming: is_plain.then_some([own, target]),
        })
    }

    /// Appends to it.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let written = self
            .file
            .as_mut()
            .map_or(Ok(()), |file| file.write_all(bytes));
        written.map_err(|error| LoadError::new(&self.path, Cause::Write(error)))
    }

    /// Puts it in the target's place.
    pub fn finish(mut self) -> Result<(), LoadError> {
        let flushed = self.file.take().map_or(Ok(()), |mut file| file.flush());
        let renamed = flushed.and_then(|()| {
            let Some([own, target]) = &self.renaming else {
                return Ok(());
            };
            if let (Ok(old), true) = (fs::metadata(target), cfg!(unix)) {
                fs::set_permissions(own, old.permissions())?;
            }
            fs::rename(own, target)
        });
        renamed.map_err(|error| LoadError::new(&self.path, Cause::Write(error)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // Windows removes no file that is open.
        self.file = None;
        if let Some([own, _]) = &self.renaming {
            _ = fs::remove_file(own);
        }
    }
}

/// Writes a picture as a PNG, as [`save`] does. `pixels` are red, green and blue, row by row from
/// the top.
pub fn save_png(
    path: &Path,
    [width, height]: [u32; 2],
    pixels: &[[u8; 3]],
) -> Result<(), LoadError> {
    let failed = |error: io::Error| LoadError::new(path, Cause::Write(error));
    if pixels.len() as u64 != u64::from(width) * u64::from(height) {
        return Err(failed(io::Error::other(
            "the pixels do not fill the picture",
        )));
    }
    let mut file = Vec::new();
    PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive)
        .write_image(
            pixels.as_flattened(),
            width,
            height,
            ExtendedColorType::Rgb8,
        )
        .map_err(|error| failed(io::Error::other(error)))?;
    save(path, &file)
}
