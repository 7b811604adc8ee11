//! Sprites (`.spr`, version 2).

use crate::binary::{Fields, FormatError, span};
use crate::image::Image;

const VERSION: u32 = 2;
const HEADER: usize = 42;
const INDEX_IS_OPACITY: u32 = 2;
const LAST_IS_HOLE: u32 = 3;

/// One frame of a sprite.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sprite {
    /// How it turns to the eye.
    pub facing: Facing,
    /// Pixels from the entity's origin to the picture's left edge, and up to its top.
    pub corner: [i32; 2],
    /// At scale 1, a pixel is a map unit.
    pub image: Image,
}

/// How a sprite is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// It stands upright, and turns about that axis.
    Upright,
    /// It lies in the plane of the picture.
    Parallel,
    /// It has its entity's angles.
    Oriented,
}

impl Sprite {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads a frame, or the last one if there are fewer.
    pub fn read(file: &[u8], frame: usize) -> Result<Self, FormatError> {
        let fault = |cause: String| Err(FormatError::new("header", cause));
        if file.len() > Self::MAX_BYTES {
            return fault(format!("the file is over {} MiB", Self::MAX_BYTES >> 20));
        }
        if !file.starts_with(b"IDSP") {
            return fault("it does not start with IDSP".into());
        }
        let mut offset = 0;
        let mut take = |length: usize, place: &str| {
            let bytes = span(file, offset, length);
            offset = offset.saturating_add(length);
            bytes.ok_or_else(|| FormatError::new(place, "the file ends too soon"))
        };
        let mut header = Fields(&take(HEADER, "header")?[4..]);
        let (version, kind, format) = (header.u32(), header.u32(), header.u32());
        let (_size, frames, _timing) = (header.bytes::<12>(), header.u32(), header.bytes::<8>());
        if version != VERSION {
            return fault(format!(
                "its version is {version}, and Half-Life's is {VERSION}"
            ));
        }
        let (palette, _) = take(3 * header.u16() as usize, "palette")?.as_chunks::<3>();
        let mut chosen = None;
        for number in (0..frames as usize).take(frame.saturating_add(1)) {
            let place = "frames";
            // A group is its count, their times, and frames that take turns as one.
            let mut members = 1;
            if Fields(take(4, place)?).u32() != 0 {
                members = Fields(take(4, place)?).u32() as usize;
                take(members.saturating_mul(4), place)?;
            }
            for member in 0..members {
                let mut fields = Fields(take(16, place)?);
                let (corner, size) = ([fields.i32(), fields.i32()], [fields.u32(), fields.u32()]);
                let indices = take((size[0] as usize).saturating_mul(size[1] as usize), place)?;
                if member == 0 {
                    chosen = Some((number, corner, size, indices));
                }
            }
        }
        let Some((number, corner, size, indices)) = chosen else {
            return fault("it has no frame".into());
        };
        let image = if format == INDEX_IS_OPACITY {
            let [red, green, blue] = palette.last().copied().unwrap_or_default();
            let pixels = indices.iter().map(|&index| [red, green, blue, index]);
            Image::new(size, pixels.collect())
        } else {
            Image::indexed(size, indices, palette, format == LAST_IS_HOLE)
        };
        Ok(Self {
            facing: match kind {
                0 | 1 => Facing::Upright,
                3 => Facing::Oriented,
                _ => Facing::Parallel,
            },
            corner,
            image: image
                .ok_or_else(|| FormatError::new(format!("frame {number}"), "it has no pixels"))?,
        })
    }
}
