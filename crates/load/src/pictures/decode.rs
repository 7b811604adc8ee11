//! From a picture's file to a texture.

use farlands_goldsrc::{Image, Texture, TextureKind};
use image::codecs::bmp::BmpDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;

/// A picture with a palette of its own.
struct Indexed {
    indices: Vec<u8>,
    palette: Vec<[u8; 3]>,
    /// Of the first entries, if the file states any.
    opacities: Option<Vec<u8>>,
}

/// The texture, and whether the picture has holes that it cannot show. An error is the cause and its cure.
pub fn texture(name: &[u8], file: &[u8], named: ImageFormat) -> Result<(Texture, bool), String> {
    let damaged = |error| format!("it cannot be read as a picture ({error}); save it again");
    let format = image::guess_format(file).unwrap_or(named);
    let mut decoder = ImageReader::with_format(Cursor::new(file), format)
        .into_decoder()
        .map_err(damaged)?;
    let size: [u32; 2] = decoder.dimensions().into();
    let misfit = || {
        let ([width, height], most) = (size, Texture::LONGEST_PICTURE);
        let [fit_width, fit_height] = size.map(|side| (side.clamp(16, most) + 8) / 16 * 16);
        format!(
            "it is {width} x {height} pixels, and a texture's sides are multiples of 16 up to {most}; resize it, as to {fit_width} x {fit_height}"
        )
    };
    if !Texture::is_fit_size(size) {
        return Err(misfit());
    }
    let turn = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(turn);
    let (picture, is_masked) = (picture.into_rgba8(), TextureKind::of(name).is_masked);
    let pixels: Vec<[u8; 4]> = picture.pixels().map(|own| own.0).collect();
    let loses_holes = !is_masked && pixels.iter().any(|pixel| pixel[3] < 128);
    let indexed = match format {
        ImageFormat::Png => indexed_png(file),
        ImageFormat::Bmp => indexed_bmp(file),
        _ => None,
    };
    let texture = match indexed.filter(|own| !is_masked || own.has_its_hole_last()) {
        Some(own) => Texture::from_indexed(name, size, own.indices, &own.palette),
        None => Image::new(picture.dimensions().into(), pixels)
            .and_then(|image| Texture::from_image(name, &image)),
    };
    Ok((texture.ok_or_else(misfit)?, loses_holes))
}

impl Indexed {
    /// Whether the engine would see through just what was meant, by its opacity or else by its blue.
    fn has_its_hole_last(&self) -> bool {
        let Some(opacities) = &self.opacities else {
            let is_blue = |&index: &u8| self.palette.get(usize::from(index)) == Some(&[0, 0, 255]);
            return self.indices.contains(&255) || !self.indices.iter().any(is_blue);
        };
        let is_hole = |index: u8| {
            opacities
                .get(usize::from(index))
                .is_some_and(|&own| own < 128)
        };
        self.indices
            .iter()
            .all(|&index| is_hole(index) == (index == 255))
    }
}

/// `image` gives a PNG's colours, and never its indices.
fn indexed_png(file: &[u8]) -> Option<Indexed> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    if reader.output_color_type() != (png::ColorType::Indexed, png::BitDepth::Eight) {
        return None;
    }
    let mut indices = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut indices).ok()?;
    Some(Indexed {
        palette: reader.info().palette.as_ref()?.as_chunks().0.to_vec(),
        opacities: reader.info().trns.as_deref().map(Vec::from),
        indices,
    })
}

fn indexed_bmp(file: &[u8]) -> Option<Indexed> {
    let mut decoder = BmpDecoder::new(Cursor::new(file)).ok()?;
    let palette = decoder.get_palette()?.to_vec();
    decoder.set_indexed_color(true);
    // Indices of fewer bits, or in runs, are given as colours all the same.
    let is_plain = file.get(28..34)? == [8, 0, 0, 0, 0, 0];
    let mut indices = vec![0; is_plain.then(|| decoder.total_bytes())? as usize];
    decoder.read_image(&mut indices).ok()?;
    Some(Indexed {
        indices,
        palette,
        opacities: None,
    })
}
