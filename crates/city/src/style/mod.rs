//! A city's tiles, from a `.G24` or a `.GRY`.

mod plain;
mod read;
mod write;

use crate::block::Block;
use crate::city::City;
use crate::coords::{Cube, STEPS};
use crate::region::Region;

const TILE_BYTES: usize = STEPS * STEPS;
/// Tiles lie this many abreast in a file.
const ABREAST: usize = 4;
const G24_VERSION: usize = 336;
/// A `.G24` interleaves its palettes in pages of this many.
const PAGE_PALETTES: usize = 64;
const PAGE_BYTES: usize = PAGE_PALETTES * 256 * 4;

/// Red, green and blue for each index.
pub type Palette = [[u8; 3]; 256];

/// What a tile is for. Each shelf numbers its tiles from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shelf {
    /// Walls.
    Side,
    /// Floors and roofs.
    Lid,
    /// Frames of animations.
    Aux,
}

/// A picture of 64 × 64 pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Palette indices, by rows from the top or the north. On a flat, 0 is see-through.
    pub pixels: Box<[[u8; STEPS]; STEPS]>,
    /// For each [`Block::shade`], an index into [`Style::palettes`].
    pub palettes: [u16; 4],
}

/// A tile that moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    /// [`Shelf::Side`] or [`Shelf::Lid`].
    pub shelf: Shelf,
    /// The tile, which shows first.
    pub tile: u8,
    /// Game cycles to a frame.
    pub pace: u8,
    /// The aux tiles that follow it.
    pub frames: Vec<u8>,
}

/// The tiles of a style file. Its sprites and cars are not read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// In the order of [`Shelf`].
    pub shelves: [Vec<Tile>; 3],
    /// The tiles' colours.
    pub palettes: Vec<Palette>,
    /// The tiles that move.
    pub animations: Vec<Animation>,
}

/// A tile in one shade.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    tile: &'a Tile,
    palette: &'a Palette,
}

/// A face whose tile the style lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cube {cube} shows {} tile {tile}, and the style has {count}, numbered from 0",
    .shelf.name()
)]
#[non_exhaustive]
pub struct MissingTile {
    /// The first cube with such a face.
    pub cube: Cube,
    /// Where the tile should be.
    pub shelf: Shelf,
    /// Its number.
    pub tile: u8,
    /// How many tiles that shelf has.
    pub count: usize,
}

impl Shelf {
    /// Every shelf, in the order of a file.
    pub const ALL: [Self; 3] = [Self::Side, Self::Lid, Self::Aux];

    /// Its name in reports and in the names of textures.
    pub fn name(self) -> &'static str {
        ["side", "lid", "aux"][self as usize]
    }
}

impl Picture<'_> {
    /// The colour `u` pixels from the left and `v` from the top. The picture repeats.
    pub fn colour(&self, at: [usize; 2]) -> [u8; 3] {
        self.palette[usize::from(self.index(at))]
    }

    /// The palette index there. On a flat, 0 is see-through.
    pub fn index(&self, [u, v]: [usize; 2]) -> u8 {
        self.tile.pixels[v % STEPS][u % STEPS]
    }
}

impl Style {
    /// A tile in one of its four shades, if the style has it.
    pub fn picture(&self, shelf: Shelf, tile: u8, shade: u8) -> Option<Picture<'_>> {
        let tile = self.shelves[shelf as usize].get(usize::from(tile))?;
        let number = *tile.palettes.get(usize::from(shade))?;
        let palette = self.palettes.get(usize::from(number))?;
        Some(Picture { tile, palette })
    }

    /// Checks that it has every tile that a city shows.
    pub fn covers(&self, city: &City) -> Result<(), MissingTile> {
        for cube in Region::WORLD.columns().flat_map(Cube::stack) {
            let Block { sides, lid, .. } = city[cube];
            let side = sides.into_iter().max().unwrap_or(0);
            for (shelf, tile) in [(Shelf::Side, side), (Shelf::Lid, lid)] {
                let count = self.shelves[shelf as usize].len();
                if tile != 0 && usize::from(tile) >= count {
                    return Err(MissingTile {
                        cube,
                        shelf,
                        tile,
                        count,
                    });
                }
            }
        }
        Ok(())
    }
}

/// Where a row of a tile starts among a file's tiles.
fn row_start(tile: usize, row: usize) -> usize {
    (tile / ABREAST * STEPS + row) * ABREAST * STEPS + tile % ABREAST * STEPS
}

/// Where a colour starts among a `.G24`'s palettes.
fn colour_start(palette: usize, index: usize) -> usize {
    palette / PAGE_PALETTES * PAGE_BYTES + (index * PAGE_PALETTES + palette % PAGE_PALETTES) * 4
}
