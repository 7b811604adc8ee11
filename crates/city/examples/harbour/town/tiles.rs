//! The town's tiles, painted from formulas.

use farlands_city::{Animation, Shelf, Style, Tile};
use std::array::from_fn;

type Colour = [u8; 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wall {
    Quay = 1,
    Brick,
    Plaster,
    Glass,
    Shed,
    Shop,
    Far,
    Lands,
    Lamp,
    Railing,
    Inn,
}

#[derive(Clone, Copy)]
pub enum Lid {
    Water = 1,
    Asphalt,
    /// With the road's middle line along its north edge.
    Lane,
    Arrow,
    Slabs,
    /// Along its north edge.
    Kerb,
    Grass,
    Roof,
    Tiles,
    Grating,
}

/// `None` is a hole.
type Painter = fn(usize, usize) -> Option<Colour>;

const WHITE: Colour = [232, 228, 216];
const IRON: Colour = [52, 60, 64];
const NAVY: Colour = [28, 52, 100];
const PANE: Colour = [72, 108, 140];

/// In the order of [`Wall`], after a tile that no block can name.
const WALLS: [Painter; 12] = [
    |_, _| None,
    |u, v| Some(courses(u, v, [32, 16], [124, 120, 112])),
    |u, v| window(u, v).or(Some(courses(u, v, [8, 4], [160, 84, 64]))),
    |u, v| {
        window(u, v).or(Some(grainy(
            u,
            v,
            if v < 3 { WHITE } else { [216, 192, 140] },
        )))
    },
    |u, v| {
        Some(if u % 16 < 2 || v > 50 {
            [164, 172, 180]
        } else {
            lighter(PANE, v as i16 / 12 * 6)
        })
    },
    |u, _| Some(lighter([88, 128, 120], [0, 10, 0, -14][u / 2 % 4])),
    |u, v| Some(shop(u, v)),
    |u, v| Some(name_board(u, v)),
    |u, v| Some(name_board(u + 64, v)),
    |u, v| Some(lamp(u, v, [220, 60, 40])),
    |u, v| (v >= 40 && (u % 8 < 2 || v < 43 || (58..60).contains(&v))).then_some(IRON),
    inn,
];

/// In the order of [`Lid`].
const LIDS: [Painter; 11] = [
    |_, _| None,
    |u, v| {
        Some(lighter(
            [44, 108, 152],
            if (v + (u % 32).abs_diff(16) / 4) % 16 < 2 {
                20
            } else {
                0
            },
        ))
    },
    |u, v| Some(lane(u, v, false)),
    |u, v| Some(lane(u, v, v < 1 && (16..48).contains(&u))),
    |u, v| {
        let reach = if u < 40 {
            2
        } else {
            52_usize.saturating_sub(u) * 2 / 3
        };
        Some(lane(
            u,
            v,
            (u > 12 && v.abs_diff(32) < reach) || (v < 1 && (16..48).contains(&u)),
        ))
    },
    |u, v| Some(slabs(u, v)),
    |u, v| {
        Some(if v < 5 {
            lighter([208, 204, 196], -12 * (v as i16 / 4))
        } else {
            slabs(u, v)
        })
    },
    |u, v| Some(grainy(u, v / 2, [88, 140, 68])),
    |u, v| Some(courses(u, v, [64, 32], [140, 144, 148])),
    |u, v| Some(courses(u, v, [8, 8], [176, 104, 76])),
    |u, v| (u % 8 < 3 || v % 8 < 2 || v > 60).then_some(IRON),
];

fn lighter(colour: Colour, by: i16) -> Colour {
    colour.map(|part| (i16::from(part) + by).clamp(0, 255) as u8)
}

fn grainy(u: usize, v: usize, colour: Colour) -> Colour {
    let hash = (u as u32 * 73 + v as u32 * 9151).wrapping_mul(0x9e37_79b1);
    lighter(
        colour,
        ((hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b) >> 30) as i16 * 3 - 4,
    )
}

/// Stones of this size, each row set off by half a stone.
fn courses(u: usize, v: usize, [width, height]: [usize; 2], colour: Colour) -> Colour {
    let along = u + v / height % 2 * width / 2;
    match along.is_multiple_of(width) || v.is_multiple_of(height) {
        true => lighter(colour, -26),
        false => grainy(along / width % (64 / width), v / height, colour),
    }
}

fn slabs(u: usize, v: usize) -> Colour {
    courses(u, v, [16, 16], [180, 172, 156])
}

fn lane(u: usize, v: usize, is_painted: bool) -> Colour {
    if is_painted {
        WHITE
    } else {
        grainy(u, v, [76, 76, 84])
    }
}

fn window(u: usize, v: usize) -> Option<Colour> {
    let (across, down) = ((u % 32).abs_diff(16), v.abs_diff(32));
    let is_frame = across.is_multiple_of(8) || down == 15 || v == 28;
    (across <= 8 && down <= 15).then_some(if is_frame { WHITE } else { PANE })
}

fn shop(u: usize, v: usize) -> Colour {
    match (u, v) {
        (_, 8..16) if (u / 4).is_multiple_of(2) => [48, 120, 84],
        (_, 8..16) => WHITE,
        (6..36, 22..54) | (45..57, 26..42) => PANE,
        (42..60, 22..) => [96, 60, 40],
        _ => courses(u, v, [16, 8], [188, 176, 156]),
    }
}

fn lamp(u: usize, v: usize, colour: Colour) -> Colour {
    let is_lit = u.abs_diff(32).pow(2) + v.abs_diff(32).pow(2) < 300;
    if is_lit { colour } else { IRON }
}

/// Whether a pixel of a line of letters is inked. Each is 3 by 5 dots, and a dot 3 pixels.
fn is_inked(text: &str, u: usize, v: usize) -> bool {
    let dots: u16 = match text.as_bytes().get(u / 12) {
        Some(b'A') => 0o25755,
        Some(b'D') => 0o65556,
        Some(b'F') => 0o74644,
        Some(b'I') => 0o72227,
        Some(b'L') => 0o44447,
        Some(b'N') => 0o65555,
        Some(b'R') => 0o65655,
        Some(b'S') => 0o34216,
        _ => 0,
    };
    let (column, row) = (u % 12 / 3, v / 3);
    column < 3 && row < 5 && dots >> (14 - 3 * row - column) & 1 != 0
}

fn name_board(u: usize, v: usize) -> Colour {
    match (u, v) {
        (17.., 24..) if is_inked("FARLANDS", u - 17, v - 24) => WHITE,
        (8..120, 16..48) => NAVY,
        _ => courses(u, v, [8, 4], [160, 84, 64]),
    }
}

/// A board that hangs from a wall on its left.
fn inn(u: usize, v: usize) -> Option<Colour> {
    match (u, v) {
        (13.., 32..) if is_inked("INN", u - 13, v - 32) => Some([244, 200, 72]),
        (8..52, 26..54) => Some([120, 36, 40]),
        (..54, 18..21) | (14 | 45, 21..26) => Some(IRON),
        _ => None,
    }
}

pub fn style() -> Style {
    // One palette serves all tiles, and its first colour is the hole.
    let mut colours: Vec<Option<Colour>> = vec![None];
    let mut paint = |painter: Painter| {
        let mut index = |colour| {
            if !colours.contains(&colour) {
                colours.push(colour);
            }
            let index = colours.iter().position(|&known| known == colour);
            index
                .and_then(|it| it.try_into().ok())
                .expect("256 colours are enough")
        };
        Tile {
            pixels: Box::new(from_fn(|v| from_fn(|u| index(painter(u, v))))),
            palettes: [0, 1, 2, 3],
        }
    };
    let green_lamp: Painter = |u, v| Some(lamp(u, v, [60, 200, 80]));
    let shelves = [&WALLS[..], &LIDS, &[green_lamp]]
        .map(|painters| painters.iter().map(|&it| paint(it)).collect());
    let colour = |index: usize| colours.get(index).copied().flatten().unwrap_or_default();
    Style {
        shelves,
        palettes: [0, -10, -20, -30]
            .map(|by| from_fn(|index| lighter(colour(index), by)))
            .into(),
        animations: vec![Animation {
            shelf: Shelf::Side,
            tile: Wall::Lamp as u8,
            pace: 10,
            frames: vec![0],
        }],
    }
}
