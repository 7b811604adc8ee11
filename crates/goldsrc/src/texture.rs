//! Textures, as WADs and BSPs both store them.

use crate::binary::{Fields, FormatError, name_field, span};
use crate::palette::{self, Palette};
use crate::printable;
use crate::texture_kind::TextureKind;

const HEADER: usize = 40;
/// Pixels. Far past what any engine loads.
const LONGEST_SIDE: u32 = 16384;

/// A named picture of palette indices.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Texture {
    /// At most 15 bytes. Engines match it without regard to case.
    pub name: Vec<u8>,
    /// Pixels; engines need a multiple of 16.
    pub width: u32,
    /// Pixels; engines need a multiple of 16.
    pub height: u32,
    /// `None` where a BSP leaves the game to find the name in its WADs.
    pub pixels: Option<Pixels>,
}

/// A texture's picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pixels {
    /// Palette indices by rows from the top; each level has half the sides of the one before.
    pub mips: [Vec<u8>; 4],
    /// Up to 256 RGB colours.
    pub palette: Vec<[u8; 3]>,
}

impl Texture {
    /// Paints a texture from the RGB colour at each `(x, y)`, with sides rounded up to multiples
    /// of 16. Index 255 stays unused, since `{` textures are see-through there.
    pub fn paint(
        name: &[u8],
        width: u32,
        height: u32,
        colour: impl Fn(u32, u32) -> [u8; 3],
    ) -> Self {
        Self::paint_with_holes(name, width, height, |x, y| Some(colour(x, y)))
    }

    /// As [`Texture::paint`], with index 255 where there is no colour.
    pub fn paint_with_holes(
        name: &[u8],
        width: u32,
        height: u32,
        colour: impl Fn(u32, u32) -> Option<[u8; 3]>,
    ) -> Self {
        let [width, height] =
            [width, height].map(|side| side.clamp(1, LONGEST_SIDE).next_multiple_of(16));
        let rows = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let mut level: Vec<Option<[u8; 3]>> = rows.map(|(x, y)| colour(x, y)).collect();
        let palette = Palette::new(level.iter().flatten().copied(), 255);
        let mips = [0, 1, 2, 3].map(|halvings: u32| {
            let entry = |pixel: &Option<[u8; 3]>| pixel.map_or(255, |colour| palette.entry(colour));
            let mip = level.iter().map(entry).collect();
            level = palette::halved(&level, (width >> halvings) as usize);
            mip
        });
        let mut palette = palette.colours;
        palette.resize(256, [0, 0, 255]);
        Self {
            name: name.to_vec(),
            width,
            height,
            pixels: Some(Pixels { mips, palette }),
        }
    }

    /// What its name means.
    pub fn kind(&self) -> TextureKind {
        TextureKind::of(&self.name)
    }

    /// Reads the texture that starts `data`.
    pub(crate) fn read(data: &[u8]) -> Result<Self, FormatError> {
        let header = span(data, 0, HEADER)
            .ok_or_else(|| FormatError::new("a texture", "its header is cut short"))?;
        let mut fields = Fields(header);
        let (name, width, height) = (fields.name(), fields.u32(), fields.u32());
        let offsets = [(); 4].map(|()| fields.u32() as usize);
        let fault =
            |cause: String| FormatError::new(format!("texture {}", printable(&name)), cause);
        if offsets[0] == 0 {
            return Ok(Self {
                name,
                width,
                height,
                pixels: None,
            });
        }
        if ![width, height]
            .iter()
            .all(|side| (1..=LONGEST_SIDE).contains(side))
        {
            return Err(fault(format!(
                "{width} x {height} pixels is no possible size"
            )));
        }
        let cut_short = || fault("its pixels are cut short".into());
        let mut mips: [Vec<u8>; 4] = Default::default();
        for (level, mip) in mips.iter_mut().enumerate() {
            let size = ((width >> level) * (height >> level)) as usize;
            *mip = span(data, offsets[level], size)
                .ok_or_else(cut_short)?
                .to_vec();
        }
        let palette_at = offsets[3] + mips[3].len();
        let colours = Fields(span(data, palette_at, 2).ok_or_else(cut_short)?)
            .u16()
            .min(256);
        let palette = span(data, palette_at + 2, 3 * colours as usize).ok_or_else(cut_short)?;
        let palette = palette
            .chunks_exact(3)
            .map(|c| [c[0], c[1], c[2]])
            .collect();
        Ok(Self {
            name,
            width,
            height,
            pixels: Some(Pixels { mips, palette }),
        })
    }

    /// The bytes that it takes in a file.
    pub fn stored_size(&self) -> usize {
        let body =
            |p: &Pixels| p.mips.iter().map(Vec::len).sum::<usize>() + 2 + 3 * p.palette.len();
        (HEADER + self.pixels.as_ref().map_or(0, body)).next_multiple_of(4)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.stored_size();
        out.extend(name_field(&self.name));
        out.extend(self.width.to_le_bytes());
        out.extend(self.height.to_le_bytes());
        if let Some(Pixels { mips, palette }) = &self.pixels {
            let mut offset = HEADER;
            for mip in mips {
                out.extend((offset as u32).to_le_bytes());
                offset += mip.len();
            }
            mips.iter().for_each(|mip| out.extend(mip));
            out.extend((palette.len() as u16).to_le_bytes());
            out.extend(palette.as_flattened());
        }
        out.resize(end, 0);
    }
}
