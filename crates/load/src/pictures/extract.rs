//! The textures of a WAD or a BSP as pictures.

use super::names;
use crate::error::{Cause, LoadError};
use crate::file;
use crate::kind::FileKind;
use crate::notice::Notice;
use crate::write::{Guard, Output, seal};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{FormatError, Pixels, Texture, Wad, WadQuirk, printable};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io;
use std::path::Path;

/// What has been taken from a file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Extraction {
    /// How many pictures have been written.
    pub pictures: usize,
    /// Warnings of what has been left out.
    pub notices: Vec<Notice>,
    /// One for each texture that is damaged.
    pub faults: Vec<LoadError>,
}

/// Writes each texture of a WAD, or each that a BSP embeds, into a folder as a PNG with its own
/// palette. No picture is written unless all may be.
pub fn extract_textures(
    path: &Path,
    folder: &Path,
    guard: &Guard,
) -> Result<Extraction, LoadError> {
    let (file, mut extraction) = (file::read(path, Wad::MAX_BYTES)?, Extraction::default());
    let textures = match FileKind::of(path, &file[..file.len().min(4)]) {
        Some(FileKind::Bsp) => extraction.of_bsp(path, &file),
        _ => extraction.of_wad(path, file),
    };
    let mut textures = textures.map_err(|error| LoadError::new(path, Cause::Damaged(error)))?;
    let mut seen = BTreeSet::new();
    for texture in textures.extract_if(.., |own| {
        own.name.is_empty() || !seen.insert(own.name.to_ascii_uppercase())
    }) {
        extraction.warn(
            path,
            &texture.name,
            "has no name of its own, and is left out",
        );
    }
    if textures.is_empty() {
        let fault = extraction.faults.pop();
        return Err(fault.unwrap_or_else(|| LoadError::new(path, Cause::NoTextures)));
    }
    let encode = |texture: &Texture| Some(png(texture, texture.pixels.as_ref()?));
    let encoded: Vec<_> = textures.par_iter().filter_map(encode).collect();
    guard.make_folder(folder)?;
    let mut claims: Vec<(Output, Vec<u8>)> = Vec::new();
    for (texture, bytes) in textures.iter().zip(encoded) {
        let path = folder.join(names::of_texture(&texture.name) + ".png");
        let bytes = bytes.map_err(|error| LoadError::unwritten(&path, io::Error::other(error)))?;
        claims.push(seal::claim(guard, &path, FileKind::Png, &bytes)?);
    }
    claims
        .iter()
        .try_for_each(|(output, bytes)| output.save(bytes))?;
    extraction.pictures = claims.len();
    Ok(extraction)
}

impl Extraction {
    fn warn(&mut self, path: &Path, name: &[u8], message: &str) {
        let message = format!("\"{}\" {message}", printable(name));
        self.notices.push(Notice::new(path, 0, message));
    }

    fn of_bsp(&mut self, path: &Path, file: &[u8]) -> Result<Vec<Texture>, FormatError> {
        let textures = Bsp::read(file)?.textures.into_iter().flatten();
        let (own, others): (Vec<Texture>, Vec<Texture>) =
            textures.partition(|own| own.pixels.is_some());
        if !others.is_empty() {
            let message = format!(
                "{} of its textures are in its WADs, and not in it; extract those too",
                others.len()
            );
            self.notices.push(Notice::new(path, 0, message));
        }
        Ok(own)
    }

    fn of_wad(&mut self, path: &Path, file: Vec<u8>) -> Result<Vec<Texture>, FormatError> {
        // Entries may share pixels, but not so often that a small file fills the disk.
        let mut allowance = 4 * file.len();
        let (wad, mut textures) = (Wad::read(file)?, Vec::new());
        for name in wad.names() {
            match wad.texture(name) {
                _ if wad.is_for_menus(name) => {
                    self.warn(path, name, "is a font or a menu's picture, and is left out")
                }
                Ok(texture) => {
                    let left =
                        allowance.checked_sub(texture.as_ref().map_or(0, Texture::stored_size));
                    allowance = left
                        .ok_or_else(|| FormatError::new("textures", "they overlap one another"))?;
                    textures.extend(texture);
                    if wad.quirk(name) == Some(WadQuirk::Namesake) {
                        self.warn(
                            path,
                            name,
                            "names several pictures, and only the first is written",
                        );
                    }
                }
                Err(error) => self
                    .faults
                    .push(LoadError::new(path, Cause::Damaged(error))),
            }
        }
        Ok(textures)
    }
}

fn png(texture: &Texture, pixels: &Pixels) -> Result<Vec<u8>, png::EncodingError> {
    let (mut file, mut palette) = (Vec::new(), pixels.palette.clone());
    palette.resize(256, [0; 3]);
    let mut encoder = png::Encoder::new(&mut file, texture.width, texture.height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    if texture.kind().is_masked {
        encoder.set_trns([&[255; 255][..], &[0]].concat());
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.mips[0])?;
    writer.finish()?;
    Ok(file)
}
