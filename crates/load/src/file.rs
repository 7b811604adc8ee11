use crate::{Cause, LoadError};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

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
    let failed = |error: io::Error| LoadError::new(path, Cause::Write(error));
    // Renaming would replace a link or a device, not write through it.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if fs::metadata(&target).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(&target, bytes).map_err(failed);
    }
    let draft = target.with_file_name(format!(
        ".farlands-{}-{:?}.tmp",
        std::process::id(),
        std::thread::current().id()
    ));
    let written = File::create(&draft)
        .and_then(|mut file| file.write_all(bytes))
        .and_then(|()| match fs::metadata(&target) {
            Ok(old) if cfg!(unix) => fs::set_permissions(&draft, old.permissions()),
            _ => Ok(()),
        })
        .and_then(|()| fs::rename(&draft, &target));
    written.map_err(|error| {
        _ = fs::remove_file(&draft);
        failed(error)
    })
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
