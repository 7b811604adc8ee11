//! Textures from pictures, by the conventions that their names stand for.

use crate::image::Image;
use crate::palette::{self, Nearest};
use crate::texture::{Pixels, Texture};
use crate::texture_kind::TextureKind;

/// The entry that a `{` texture does not draw, and the colour that editors know it by.
const HOLE: u8 = 255;
const BLUE: [u8; 3] = [0, 0, 255];
/// A liquid's entries: the colour of its fog, and in red its density.
const FOG: [u8; 2] = [3, 4];

type Level = Vec<Option<[u8; 3]>>;

impl Texture {
    /// Pixels along a picture that is made a texture.
    pub const LONGEST_PICTURE: u32 = 4096;

    /// Whether a picture of this size can be a texture.
    pub fn is_fit_size(size: [u32; 2]) -> bool {
        let fits =
            |side: &u32| (16..=Self::LONGEST_PICTURE).contains(side) && side.is_multiple_of(16);
        size.iter().all(fits)
    }

    /// With a palette chosen for it; `None` unless [`Texture::is_fit_size`].
    ///
    /// If the name starts with `{`, pixels that are under half opaque become holes, or if there are
    /// none, those of pure blue. A liquid gets a fog of its mean colour, the denser the darker.
    pub fn from_image(name: &[u8], image: &Image) -> Option<Self> {
        let (kind, size) = (
            TextureKind::of(name),
            Some(image.size()).filter(|&own| Self::is_fit_size(own))?,
        );
        let has_alpha = image.pixels().iter().any(|pixel| pixel[3] < 128);
        let colour = |&[red, green, blue, alpha]: &[u8; 4]| {
            let is_hole = if has_alpha {
                alpha < 128
            } else {
                [red, green, blue] == BLUE
            };
            (!(kind.is_masked && is_hole)).then_some([red, green, blue])
        };
        let levels = levels(image.pixels().iter().map(colour).collect(), size[0]);
        let solid: Vec<[u8; 3]> = levels[0].iter().flatten().copied().collect();
        let free: Vec<u8> = free_entries(kind).collect();
        let mut colours = palette::refined(&solid, free.len());
        // Entries that are left over serve the blends of the smaller levels.
        if colours.len() < free.len() {
            let blends = levels[1..].iter().flatten().flatten().copied();
            let blends: Vec<[u8; 3]> = blends.filter(|own| !colours.contains(own)).collect();
            colours.extend(palette::refined(&blends, free.len() - colours.len()));
        }
        let mut palette = vec![[0; 3]; 256];
        for (&entry, colour) in free.iter().zip(colours) {
            palette[usize::from(entry)] = colour;
        }
        if kind.is_masked {
            palette[usize::from(HOLE)] = BLUE;
        } else if kind.is_turbulent {
            let mean = palette::refined(&solid, 1)[0];
            let brightness = mean.map(u32::from).iter().sum::<u32>() / 3;
            palette[usize::from(FOG[0])] = mean;
            palette[usize::from(FOG[1])] = [255 - brightness as u8, 0, 0];
        }
        let nearest = nearest(kind, &palette);
        let mips = levels.map(|level| mapped(&level, &nearest));
        Some(Self::of(name, size, Pixels { mips, palette }))
    }

    /// With the picture's own palette and indices, so that entries keep their meaning; `None` unless
    /// [`Texture::is_fit_size`] and the indices fill that size.
    pub fn from_indexed(
        name: &[u8],
        size: [u32; 2],
        indices: Vec<u8>,
        colours: &[[u8; 3]],
    ) -> Option<Self> {
        if !Self::is_fit_size(size) || indices.len() != (size[0] * size[1]) as usize {
            return None;
        }
        let (kind, mut palette) = (TextureKind::of(name), colours.to_vec());
        palette.resize(256, [0; 3]);
        let colour =
            |&index: &u8| (!(kind.is_masked && index == HOLE)).then(|| palette[usize::from(index)]);
        let [_, smaller @ ..] = levels(indices.iter().map(colour).collect(), size[0]);
        let nearest = nearest(kind, &palette);
        let [half, quarter, eighth] = smaller.map(|level| mapped(&level, &nearest));
        let mips = [indices, half, quarter, eighth];
        Some(Self::of(name, size, Pixels { mips, palette }))
    }

    fn of(name: &[u8], [width, height]: [u32; 2], pixels: Pixels) -> Self {
        Self {
            name: name.into(),
            width,
            height,
            pixels: Some(pixels),
        }
    }
}

/// The entries that mean only their colour.
fn free_entries(kind: TextureKind) -> impl Iterator<Item = u8> {
    let is_taken = move |entry: &u8| {
        (kind.is_masked && *entry == HOLE) || (kind.is_turbulent && FOG.contains(entry))
    };
    (0..=u8::MAX).filter(move |entry| !is_taken(entry))
}

fn nearest(kind: TextureKind, palette: &[[u8; 3]]) -> Nearest {
    Nearest::new(free_entries(kind).map(|entry| (palette[usize::from(entry)], entry)))
}

/// The four levels in full colour, so that the palette's errors do not add up.
fn levels(first: Level, width: u32) -> [Level; 4] {
    let mut levels = [first, Vec::new(), Vec::new(), Vec::new()];
    for level in 0..3 {
        levels[level + 1] = palette::halved(&levels[level], (width >> level) as usize);
    }
    levels
}

fn mapped(level: &Level, nearest: &Nearest) -> Vec<u8> {
    let entry = |pixel: &Option<[u8; 3]>| pixel.map_or(HOLE, |colour| nearest.entry(colour));
    level.iter().map(entry).collect()
}
