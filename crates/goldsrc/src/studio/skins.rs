//! A model's textures: what they hide, and how they look.

use super::Cover;
use super::records::{Record, Table};
use crate::binary::FormatError;
use crate::image::Image;
use glam::Vec2;
use std::collections::BTreeMap;

/// Where a header has its count of textures.
pub const TEXTURES: usize = 180;
const FULLBRIGHT: usize = 0x04;
const CHROME: usize = 0x02;
const ADDITIVE: usize = 0x20;
const MASKED: usize = 0x40;
/// The palette index at which a masked texture is see-through.
const HOLE: usize = 255;

/// The holes of a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    /// Neither is 0.
    size: [usize; 2],
    holes: Vec<bool>,
}

impl Mask {
    /// Whether a texel is see-through. The texture repeats.
    #[inline]
    pub fn has_hole(&self, texel: Vec2) -> bool {
        let [s, t] = [0, 1]
            .map(|axis| (texel[axis].floor() as i64).rem_euclid(self.size[axis] as i64) as usize);
        self.holes[t * self.size[0] + s]
    }
}

/// One of a model's textures.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Paint {
    /// With its holes.
    pub image: Image,
    /// Whether it is laid on by the way that a surface faces, and not by the corners' texels.
    pub is_chrome: bool,
    /// Whether it only adds light.
    pub is_additive: bool,
    /// Whether it is as bright in the dark.
    pub is_fullbright: bool,
}

/// All the textures of a file.
pub fn paints(header: Record) -> Result<Vec<Paint>, FormatError> {
    let mut spare_bytes = header.file.len();
    let paint = |(number, texture): (usize, Record)| {
        let (name, flags) = (format!("texture {number}"), texture.size(64));
        let indices = indices(texture, &name, &mut spare_bytes)?;
        let start = texture.size(76) + indices.len();
        Record::at(texture.file, start, 768, &name)?;
        let (palette, _) = texture.file[start..start + 768].as_chunks();
        let size = [68, 72].map(|at| texture.size(at) as u32);
        let image = Image::indexed(size, indices, palette, flags & MASKED != 0);
        Ok(Paint {
            image: image.ok_or_else(|| FormatError::new(name, "its size is wrong"))?,
            is_chrome: flags & CHROME != 0,
            is_additive: flags & ADDITIVE != 0,
            is_fullbright: flags & FULLBRIGHT != 0,
        })
    };
    let textures = header.table([TEXTURES, TEXTURES + 4], 80, "textures")?;
    textures.iter().enumerate().map(paint).collect()
}

/// A texture's pixels. Textures do not overlap, so all together are no larger than their file.
fn indices<'a>(
    texture: Record<'a>,
    name: &str,
    spare_bytes: &mut usize,
) -> Result<&'a [u8], FormatError> {
    let (start, count) = (
        texture.size(76),
        texture.size(68).saturating_mul(texture.size(72)),
    );
    Record::at(texture.file, start, count, name)?;
    let rest = spare_bytes.checked_sub(count).filter(|_| count > 0);
    *spare_bytes = rest.ok_or_else(|| FormatError::new(name, "its size is wrong"))?;
    Ok(&texture.file[start..start + count])
}

/// One family of a model's textures.
pub struct Skin<'a> {
    textures: Table<'a>,
    /// For each slot, its texture.
    slots: Table<'a>,
    /// By texture.
    known: BTreeMap<usize, Cover>,
    pub masks: Vec<Mask>,
    spare_bytes: usize,
}

impl<'a> Skin<'a> {
    pub fn new(header: Record<'a>, family: usize) -> Result<Self, FormatError> {
        let textures = header.table([TEXTURES, TEXTURES + 4], 80, "textures")?;
        let slots = if textures.count == 0 {
            0
        } else {
            header.size(192)
        };
        let family = if family < header.size(196) { family } else { 0 };
        let start = family
            .saturating_mul(slots)
            .saturating_mul(2)
            .saturating_add(header.size(200));
        Ok(Self {
            textures,
            slots: Table::at(header.file, start, slots, 2, "skins")?,
            known: BTreeMap::new(),
            masks: Vec::new(),
            spare_bytes: header.file.len(),
        })
    }

    /// The number of the texture in a slot.
    pub fn texture(&self, slot: usize) -> Option<usize> {
        let number = self.slots.get(slot).map(|entry| entry.u16(0));
        number.filter(|&number| number < self.textures.count)
    }

    pub fn cover(&mut self, slot: usize) -> Result<Cover, FormatError> {
        let number = self.texture(slot);
        let Some((number, texture)) =
            number.and_then(|number| Some((number, self.textures.get(number)?)))
        else {
            return Ok(Cover::Opaque);
        };
        if let Some(&cover) = self.known.get(&number) {
            return Ok(cover);
        }
        let cover = match texture.size(64) {
            flags if flags & ADDITIVE != 0 => Cover::Additive,
            // Chrome is not laid on by the corners' texels.
            flags if flags & (MASKED | CHROME) == MASKED => {
                self.add_mask(texture, &format!("texture {number}"))?
            }
            _ => Cover::Opaque,
        };
        self.known.insert(number, cover);
        Ok(cover)
    }

    fn add_mask(&mut self, texture: Record, name: &str) -> Result<Cover, FormatError> {
        let size = [texture.size(68), texture.size(72)];
        let indices = indices(texture, name, &mut self.spare_bytes)?.iter();
        let holes = indices.map(|&index| usize::from(index) == HOLE).collect();
        self.masks.push(Mask { size, holes });
        Ok(Cover::Masked(self.masks.len() - 1))
    }
}
