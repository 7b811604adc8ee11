//! The map's textures: their names, how fine each is, and their pixels.

use super::cuboid::{Cuboid, Skin};
use crate::grid::Grid;
use crate::picture::Picture;
use farlands_goldsrc::Texture;
use farlands_goldsrc::lightmap::LUXEL;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BinaryHeap};

/// Texels along a cell, before any coarsening. Light is as fine as the texture, so even a plain
/// colour gets the least.
const DENSITIES: [u32; 2] = [64, 128];
/// Texels. A texture's sides are multiples of this; a coarser picture is repeated to fill it.
const LEAST_SIDE: u32 = 16;
const LONGEST_NAME: usize = 15;

struct Entry {
    name: String,
    /// Texels along a cell, at first and now.
    finest: u32,
    density: u32,
    /// Square cells.
    area: f64,
}

impl Entry {
    fn luxels(&self) -> f64 {
        self.area * (f64::from(self.density) / LUXEL).powi(2)
    }
}

pub struct Textures<'a> {
    grid: &'a Grid,
    entries: BTreeMap<Skin, Entry>,
}

fn picture(grid: &Grid, skin: Skin) -> Option<&Picture> {
    match skin {
        Skin::Solid(id) | Skin::Masked(id) => Some(grid.picture(id)),
        _ => None,
    }
}

impl<'a> Textures<'a> {
    pub fn new<'b>(
        grid: &'a Grid,
        cuboids: impl Iterator<Item = &'b Cuboid>,
        most_luxels: Option<f64>,
    ) -> Self {
        let mut areas: BTreeMap<Skin, f64> = BTreeMap::new();
        for cuboid in cuboids {
            for (skin, area) in cuboid.skins.into_iter().zip(cuboid.areas) {
                *areas.entry(skin).or_default() += area / cuboid.stretch.element_product();
            }
        }
        let mut names = FxHashSet::default();
        let entry = |(number, (skin, area)): (usize, (Skin, f64))| {
            let picture = picture(grid, skin);
            let own = picture.map(|picture| picture.safe_name(LONGEST_NAME));
            // A prefix keeps a picture from being taken for a tool texture, the sky or water.
            let mut name = match skin {
                Skin::Hidden => "NULL".into(),
                Skin::Sky => "sky".into(),
                Skin::Clip => "CLIP".into(),
                Skin::Solid(_) => format!("g_{}", own.unwrap_or_default()),
                Skin::Masked(_) => format!("{{{}", own.unwrap_or_default()),
            };
            name.truncate(LONGEST_NAME);
            if !names.insert(name.clone()) {
                let suffix = format!("-{number}");
                name.truncate(LONGEST_NAME - suffix.len());
                name += &suffix;
            }
            let side = picture.map_or(0, |picture| picture.size()[0].max(picture.size()[1]));
            let finest = side.next_power_of_two().clamp(DENSITIES[0], DENSITIES[1]);
            let entry = Entry {
                name,
                finest,
                density: finest,
                area: picture.map_or(0.0, |_| area),
            };
            (skin, entry)
        };
        let entries = areas.into_iter().enumerate().map(entry).collect();
        let mut textures = Self { grid, entries };
        textures.coarsen(most_luxels.unwrap_or(f64::INFINITY));
        textures
    }

    /// Halves the texture that spends the most, again and again.
    fn coarsen(&mut self, most: f64) {
        let mut spent = self.luxels();
        let rank = |skin: Skin, entry: &Entry| (entry.luxels().to_bits(), skin);
        let ranked = self.entries.iter().map(|(&skin, entry)| rank(skin, entry));
        let mut queue: BinaryHeap<_> = ranked.collect();
        while let Some((_, skin)) = queue.pop().filter(|_| spent > most) {
            let entry = self.entries.get_mut(&skin);
            if let Some(entry) = entry.filter(|entry| entry.density > 1 && entry.area > 0.0) {
                spent -= 0.75 * entry.luxels();
                entry.density /= 2;
                queue.push(rank(skin, entry));
            }
        }
    }

    /// A skin's name, and its texels along a cell.
    pub fn of(&self, skin: Skin) -> (&[u8], f64) {
        let entry = &self.entries[&skin];
        (entry.name.as_bytes(), entry.density.into())
    }

    pub fn luxels(&self) -> f64 {
        self.entries.values().map(Entry::luxels).sum()
    }

    pub fn coarsened(&self) -> Vec<(String, u32)> {
        let coarse = self.entries.iter().filter(|(_, e)| e.density < e.finest);
        coarse
            .filter_map(|(&skin, e)| Some((picture(self.grid, skin)?.name.clone(), e.density)))
            .collect()
    }

    pub fn painted(&self) -> Vec<Texture> {
        let paint = |(&skin, entry): (&Skin, &Entry)| {
            let stock = match skin {
                Skin::Sky => Picture::blue_sky(),
                Skin::Clip => Picture::plain([150, 30, 40]),
                _ => Picture::plain([70, 110, 130]),
            };
            let sky = self.grid.sky.filter(|_| skin == Skin::Sky);
            let own = picture(self.grid, skin).or(sky.map(|id| self.grid.picture(id)));
            let (picture, density) = (own.unwrap_or(&stock), entry.density);
            let (square, side) = (picture.resized([density; 2]), density.max(LEAST_SIDE));
            let filling = (!matches!(skin, Skin::Masked(_))).then(|| picture.mean());
            Texture::paint_with_holes(entry.name.as_bytes(), side, side, |x, y| {
                match square.at(x % density, y % density) {
                    [_, _, _, 0] => filling,
                    [r, g, b, _] => Some([r, g, b]),
                }
            })
        };
        self.entries.par_iter().map(paint).collect()
    }
}
