//! Tiles as textures.

use crate::{Picture, STEPS, Shelf, Style};
use farlands_goldsrc::Texture;
use std::collections::BTreeSet;

/// The engine names an animation's frames `+0` to `+9`.
const MOST_FRAMES: usize = 10;
const MISSING: [u8; 3] = [128; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Opaque,
    /// With holes at index 0.
    Masked,
    Water,
}

/// What a texture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skin {
    Tile {
        shelf: Shelf,
        tile: u8,
        shade: u8,
        finish: Finish,
    },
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
        Self::Tile {
            shelf,
            tile,
            shade,
            finish,
        }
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
        self.frame_name(skin, 0)
    }

    pub fn painted(&self) -> Vec<Texture> {
        self.used.iter().flat_map(|&it| self.paint(it)).collect()
    }

    /// The aux tiles that follow a skin's own. The engine moves no masked texture, and ripples
    /// water by itself.
    fn later_frames(&self, skin: Skin) -> &[u8] {
        let Skin::Tile {
            shelf,
            tile,
            finish: Finish::Opaque,
            ..
        } = skin
        else {
            return &[];
        };
        let mut animations = self.style.animations.iter();
        let animation = animations.find(|it| (it.shelf, it.tile) == (shelf, tile));
        animation.map_or(&[], |it| &it.frames[..it.frames.len().min(MOST_FRAMES - 1)])
    }

    fn frame_name(&self, skin: Skin, frame: usize) -> Vec<u8> {
        let Skin::Tile {
            shelf,
            tile,
            shade,
            finish,
        } = skin
        else {
            return if skin == Skin::Sky { "sky" } else { "bed" }.into();
        };
        let mark = match finish {
            Finish::Masked => "{".into(),
            Finish::Water => "!".into(),
            Finish::Opaque if self.later_frames(skin).is_empty() => String::new(),
            Finish::Opaque => format!("+{frame}"),
        };
        let shade = ["", "_1", "_2", "_3"][usize::from(shade)];
        format!("{mark}{}{tile:03}{shade}", shelf.name()).into()
    }

    fn paint(&self, skin: Skin) -> Vec<Texture> {
        let Skin::Tile {
            shelf,
            tile,
            shade,
            finish,
        } = skin
        else {
            let colour = if skin == Skin::Sky {
                [132, 176, 224]
            } else {
                [96, 92, 76]
            };
            return vec![Texture::paint(&self.frame_name(skin, 0), 16, 16, |_, _| {
                colour
            })];
        };
        let later = self.later_frames(skin).iter().map(|&it| (Shelf::Aux, it));
        let frames = [(shelf, tile)].into_iter().chain(later).enumerate();
        let texture = |(frame, (shelf, tile))| {
            let picture = self.style.picture(shelf, tile, shade);
            let (name, side) = (self.frame_name(skin, frame), STEPS as u32);
            Texture::paint_with_holes(&name, side, side, |u, v| {
                pixel(picture, [u as usize, v as usize], finish)
            })
        };
        frames.map(texture).collect()
    }
}

fn pixel(picture: Option<Picture>, at: [usize; 2], finish: Finish) -> Option<[u8; 3]> {
    match picture {
        Some(picture) if finish == Finish::Masked && picture.index(at) == 0 => None,
        Some(picture) => Some(picture.colour(at)),
        None => Some(MISSING),
    }
}
