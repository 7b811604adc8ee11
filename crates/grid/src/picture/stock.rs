//! The pictures that need no file.

use super::Picture;
use std::hash::{Hash, Hasher};

const SIDE: u32 = 64;

/// From 0 to 1, the same for the same numbers.
fn noise(x: u32, y: u32) -> f32 {
    let mixed = (x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA6B)).wrapping_add(0x1234567);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D);
    (mixed >> 24) as f32 / 255.0
}

fn lit(colour: [u8; 3], light: f32) -> [u8; 4] {
    let [r, g, b] = colour.map(|value| (f32::from(value) * light) as u8);
    [r, g, b, 255]
}

/// Slabs of a size, each row shifted against the last.
fn masonry(name: &str, colour: [u8; 3], [width, height]: [u32; 2], shift: u32) -> Picture {
    Picture::paint(name, [SIDE; 2], |x, y| {
        let (row, down) = (y / height, y % height);
        let along = (x + row * shift) % SIDE;
        let across = along % width;
        let relief = match (across, down) {
            (0, _) | (_, 0) => 0.55,
            (1, _) | (_, 1) => 1.12,
            _ if across == width - 1 || down == height - 1 => 0.82,
            _ => 1.0,
        };
        let grain = 0.86 + 0.16 * noise(along / width + 99, row) + 0.1 * noise(x, y);
        lit(colour, relief * grain)
    })
}

fn door() -> Picture {
    Picture::paint("stock-door", [SIDE; 2], |x, y| match (x, y) {
        (_, 10..14 | 50..54) => lit([78, 80, 88], if x % 8 == 4 { 1.5 } else { 1.0 }),
        (7..11 | 53..57, 29..35) => lit([214, 176, 80], 1.0),
        _ if x % 8 == 0 => lit([140, 96, 54], 0.55),
        _ => lit([140, 96, 54], 0.85 + 0.25 * noise(x, y / 9)),
    })
}

impl Picture {
    /// In the order of [`PictureId::STOCK`](super::PictureId::STOCK).
    pub(crate) fn stock() -> [Self; 4] {
        [
            masonry("stock-wall", [158, 150, 138], [32, 16], 16),
            masonry("stock-floor", [122, 116, 106], [32, 32], 0),
            masonry("stock-ceiling", [176, 172, 164], [64, 64], 0),
            door(),
        ]
    }

    /// Stands in for a missing picture: bricks, in a colour that the name decides.
    pub(crate) fn placeholder(name: &str) -> Self {
        let mut hasher = rustc_hash::FxHasher::default();
        name.hash(&mut hasher);
        let seed = hasher.finish() as u32;
        let colour = [0, 1, 2].map(|channel| (110.0 + 90.0 * noise(seed, channel)) as u8);
        masonry(name, colour, [16, 8], 8)
    }

    /// Stands in for a missing sprite: a low post of those bricks.
    pub(crate) fn marker(name: &str) -> Self {
        let bricks = Self::placeholder(name);
        Self::paint(name, [SIDE; 2], |x, y| match (x, y) {
            (24..40, 40..) => bricks.at(x, y),
            _ => [0; 4],
        })
    }

    /// The sky of a grid that names none.
    pub(crate) fn blue_sky() -> Self {
        Self::paint("sky", [1, 256], |_, y| {
            let haze = (y as f32 / 255.0).powi(3);
            let mix = |high: f32, low: f32| (high + (low - high) * haze) as u8;
            [mix(62.0, 196.0), mix(112.0, 216.0), mix(196.0, 234.0), 255]
        })
    }
}
