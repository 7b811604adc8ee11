//! A folder of pictures as textures.

use super::{decode, names};
use crate::error::{Cause, LoadError};
use crate::file;
use crate::notice::Notice;
use farlands_goldsrc::limits::{Resource, Target};
use farlands_goldsrc::{Texture, Wad};
use image::ImageFormat;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Of one picture's file.
const MAX_BYTES: usize = 256 << 20;

/// What a WAD is made from.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct WadSource {
    /// In the order of their names.
    pub textures: Vec<Texture>,
    /// Warnings.
    pub notices: Vec<Notice>,
    /// One for each picture that cannot be a texture.
    pub faults: Vec<LoadError>,
}

impl WadSource {
    /// Reads each PNG, BMP, JPEG and TGA in a folder, but none in the folders below it.
    pub fn load(folder: &Path) -> Result<Self, LoadError> {
        let mut source = Self::default();
        let files = source.list(folder)?;
        if files.is_empty() && source.faults.is_empty() {
            return Err(LoadError::new(folder, Cause::NoPictures));
        }
        let bytes = AtomicUsize::new(0);
        let is_full = || bytes.load(Ordering::Relaxed) > Wad::MAX_BYTES;
        let read = |(name, path, format): &(Vec<u8>, PathBuf, ImageFormat)| {
            let made = decode::texture(name, &file::read(path, MAX_BYTES)?, *format);
            let (texture, loses_holes) =
                made.map_err(|cause| LoadError::new(path, Cause::Picture(cause)))?;
            bytes.fetch_add(texture.stored_size() + 32, Ordering::Relaxed);
            Ok((texture, loses_holes))
        };
        let made: Vec<Result<(Texture, bool), LoadError>> =
            files.par_iter().filter(|_| !is_full()).map(read).collect();
        if is_full() {
            return Err(LoadError::new(folder, Cause::TooLarge(Wad::MAX_BYTES)));
        }
        for (made, (_, path, _)) in made.into_iter().zip(&files) {
            match made {
                Ok((texture, loses_holes)) => source.add(path, texture, loses_holes),
                Err(fault) => source.faults.push(fault),
            }
        }
        Ok(source)
    }

    fn list(&mut self, folder: &Path) -> Result<Vec<(Vec<u8>, PathBuf, ImageFormat)>, LoadError> {
        let entries = folder
            .read_dir()
            .and_then(|all| all.map(|own| Ok(own?.path())).collect());
        let mut paths: Vec<PathBuf> =
            entries.map_err(|error| LoadError::new(folder, Cause::Read(error)))?;
        paths.sort();
        let mut files: BTreeMap<Vec<u8>, (Vec<u8>, PathBuf, ImageFormat)> = BTreeMap::new();
        for path in paths {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let format = ImageFormat::from_path(&path).ok();
            let Some(format) = format.filter(|_| path.is_file() && !stem.starts_with('.')) else {
                continue;
            };
            let name = names::of_file(&stem).and_then(|name| match files.get(&name.to_ascii_uppercase()) {
                Some((_, first, _)) => Err(format!("{} makes a texture of the same name, as letter case does not count; rename or remove one", first.display())),
                None => Ok(name),
            });
            match name {
                _ if !format.reading_enabled() => self.notices.push(Notice::new(
                    &path,
                    0,
                    "this kind of picture is not read, and is left out; save it as a PNG",
                )),
                Ok(name) => _ = files.insert(name.to_ascii_uppercase(), (name, path, format)),
                Err(cause) => self
                    .faults
                    .push(LoadError::new(&path, Cause::Picture(cause))),
            }
        }
        Ok(files.into_values().collect())
    }

    fn add(&mut self, path: &Path, texture: Texture, loses_holes: bool) {
        let mut warn = |message: &str| self.notices.push(Notice::new(path, 0, message));
        if loses_holes {
            warn("it has clear pixels, which become opaque; start its name with { to keep them");
        }
        if (texture.width * texture.height) as usize
            > Target::GoldSrc.limit(Resource::TexturePixels)
        {
            warn(
                "it has more pixels than 512 x 512, which stock clients may refuse; shrink it, unless it is for Sven Co-op or Xash3D",
            );
        }
        self.textures.push(texture);
    }
}
