//! Tiles as textures.

use crate::coords::STEPS;
use crate::style::{Picture, Shelf, Style};
use farlands_goldsrc::Texture;
use std::collections::BTreeSet;

/// The engine names an animation's frames `+0` to `+9`.
const MOST_FRAMES: usize = 10;
const BED: (&[u8], [u8; 3]) = (b"bed", [96, 92, 76]);
const SKY: (&[u8], [u8; 3]) = (b"sky", [132, 176, 224]);
const MISSING: [u8; 3] = [128; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Opaque,
    /// With holes at index 0.
    Masked,
    Water,
}

/// One of the textures that a tile can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Print {
    shelf: Shelf,
    tile: u8,
    shade: u8,
    finish: Finish,
}

/// What a texture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skin {
    Tile(Print),
    /// The floor of the world.
    Bed,
    Sky,
}

/// A skin, and how it lies on a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub skin: Skin,
    /// Quarters, clockwise.
    pub turns: u8,
    pub is_mirrored: bool,
}

impl Skin {
    pub fn tile(shelf: Shelf, tile: u8, shade: u8, finish: Finish) -> Self {
        Self::Tile(Print {
            shelf,
            tile,
            shade,
            finish,
        })
    }
}

impl Look {
    pub const BED: Self = Self {
        skin: Skin::Bed,
        turns: 0,
        is_mirrored: false,
    };

    /// A lid's look, for use on a wall.
    pub fn upright(self) -> Self {
        Self { turns: 0, ..self }
    }
}

/// Names skins, and paints those that were named.
pub struct Textures<'a> {
    style: &'a Style,
    used: BTreeSet<Skin>,
}

impl<'a> Textures<'a> {
    pub fn new(style: &'a Style) -> Self {
        Self {
            style,
            used: BTreeSet::new(),
        }
    }

    pub fn name(&mut self, skin: Skin) -> Vec<u8> {
        self.used.insert(skin);
        match skin {
            Skin::Tile(print) => self.frame_name(print, 0),
            Skin::Bed => BED.0.into(),
            Skin::Sky => SKY.0.into(),
        }
    }

    pub fn painted(&self) -> Vec<Texture> {
        let plain = |(name, colour)| vec![Texture::paint(name, 16, 16, |_, _| colour)];
        let textures = |&skin: &Skin| match skin {
            Skin::Tile(print) => self.frames(print),
            Skin::Bed => plain(BED),
            Skin::Sky => plain(SKY),
        };
        self.used.iter().flat_map(textures).collect()
    }

    /// The aux tiles that follow a tile. The engine moves no masked texture, and ripples water by
    /// itself.
    fn later_frames(&self, print: Print) -> &[u8] {
        let mut animations = self.style.animations.iter();
        animations
            .find(|it| {
                (it.shelf, it.tile, Finish::Opaque) == (print.shelf, print.tile, print.finish)
            })
            .map_or(&[], |it| &it.frames[..it.frames.len().min(MOST_FRAMES - 1)])
    }

    fn frame_name(&self, print: Print, frame: usize) -> Vec<u8> {
        let mark = match print.finish {
            Finish::Masked => "{".into(),
            Finish::Water => "!".into(),
            Finish::Opaque if self.later_frames(print).is_empty() => String::new(),
            Finish::Opaque => format!("+{frame}"),
        };
        let shade = ["", "_1", "_2", "_3"][usize::from(print.shade)];
        format!("{mark}{}{:03}{shade}", print.shelf.name(), print.tile).into()
    }

    fn frames(&self, print: Print) -> Vec<Texture> {
        let later = self.later_frames(print).iter().map(|&it| (Shelf::Aux, it));
        let frames = [(print.shelf, print.tile)].into_iter().chain(later);
        let texture = |(frame, (shelf, tile))| {
            let picture = self.style.picture(shelf, tile, print.shade);
            let (name, side) = (self.frame_name(print, frame), STEPS as u32);
            Texture::paint_with_holes(&name, side, side, |u, v| {
                pixel(picture, [u as usize, v as usize], print.finish)
            })
        };
        frames.enumerate().map(texture).collect()
    }
}

fn pixel(picture: Option<Picture>, at: [usize; 2], finish: Finish) -> Option<[u8; 3]> {
    match picture {
        Some(picture) if finish == Finish::Masked && picture.index(at) == 0 => None,
        Some(picture) => Some(picture.colour(at)),
        None => Some(MISSING),
    }
}
