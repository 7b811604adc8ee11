//! Stand-ins for a style that is absent.

use super::{Palette, Style, Tile};
use crate::block::Kind;
use crate::city::City;
use std::array::from_fn;

/// For lids, in the order of [`Kind::ALL`]. Air lies on roofs.
const GROUNDS: [[u8; 3]; 7] = [
    [168, 128, 112],
    [56, 120, 184],
    [84, 84, 92],
    [184, 180, 164],
    [96, 148, 80],
    [168, 128, 112],
    [168, 128, 112],
];
const WALLS: [[u8; 3]; 5] = [
    [196, 176, 148],
    [164, 112, 96],
    [148, 156, 168],
    [184, 152, 112],
    [132, 128, 124],
];
/// Percent of a colour that each shade keeps.
const SHADES: [u16; 4] = [100, 86, 76, 66];

impl Style {
    /// Plain colours for a city that has no style. A lid is coloured by what mostly lies on it,
    /// and a flat is a lattice.
    pub fn plain(city: &City) -> Self {
        let palette = |colour: &[u8; 3], percent: u16| -> Palette {
            [colour.map(|part| (u16::from(part) * percent / 100) as u8); 256]
        };
        let colours = GROUNDS.iter().chain(&WALLS);
        let lattice = from_fn(|v| from_fn(|u| u8::from((u + 2) % 16 < 4 || (v + 2) % 16 < 4)));
        let tile = |colour: usize| Tile {
            pixels: Box::new(lattice),
            palettes: from_fn(|shade| (colour * SHADES.len() + shade) as u16),
        };
        let commonest = |uses: &[usize; 7]| {
            let kind = Kind::ALL
                .into_iter()
                .rev()
                .max_by_key(|&it| uses[it as usize]);
            kind.unwrap_or_default() as usize
        };
        let sides = (0..256).map(|number| tile(GROUNDS.len() + number % WALLS.len()));
        let uses = city.uses_of_lids();
        let lids = uses.iter().map(commonest).map(tile);
        Self {
            shelves: [sides.collect(), lids.collect(), Vec::new()],
            palettes: colours
                .flat_map(|colour| SHADES.map(|percent| palette(colour, percent)))
                .collect(),
            animations: Vec::new(),
        }
    }
}
