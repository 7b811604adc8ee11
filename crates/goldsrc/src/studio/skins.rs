//! What a model's textures hide.

use super::Cover;
use super::records::{Record, Table};
use crate::binary::FormatError;
use glam::Vec2;
use std::collections::BTreeMap;

/// Where a header has its count of textures.
pub const TEXTURES: usize = 180;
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

/// One family of a model's textures.
pub struct Skin<'a> {
    textures: Table<'a>,
    /// For each slot, its texture.
    slots: Table<'a>,
    /// By texture.
    known: BTreeMap<usize, Cover>,
    pub masks: Vec<Mask>,
    /// Textures do not overlap, so all together are no larger than their file.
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

    pub fn cover(&mut self, slot: usize) -> Result<Cover, FormatError> {
        let number = self.slots.get(slot).map(|entry| entry.u16(0));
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
        let pixels = Table::at(
            texture.file,
            texture.size(76),
            size[0].saturating_mul(size[1]),
            1,
            name,
        )?;
        let rest = self
            .spare_bytes
            .checked_sub(pixels.count)
            .filter(|_| pixels.count > 0);
        self.spare_bytes = rest.ok_or_else(|| FormatError::new(name, "its size is wrong"))?;
        let holes = pixels.iter().map(|pixel| pixel.u8(0) == HOLE).collect();
        self.masks.push(Mask { size, holes });
        Ok(Cover::Masked(self.masks.len() - 1))
    }
}
