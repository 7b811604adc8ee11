//! Paints the pictures of `examples/keep/keep.grid` into the folder that is its argument.

use farlands_grid::Picture;
use std::f32::consts::TAU;
use std::path::PathBuf;

type Colour = [u8; 4];

const HOLE: Colour = [0; 4];
const IRON: [u8; 3] = [62, 64, 72];
const OAK: [u8; 3] = [146, 100, 58];
const GOLD: [u8; 3] = [232, 190, 78];

/// From 0 to 1, the same for the same numbers.
fn noise(x: i32, y: i32) -> f32 {
    fastrand::Rng::with_seed((x as u64) << 32 ^ y as u32 as u64).f32()
}

/// Smooth noise that repeats after `period` steps along x.
fn swell(x: f32, y: f32, period: i32) -> f32 {
    let ease = |t: f32| t.fract().powi(2) * (3.0 - 2.0 * t.fract());
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * ease(t);
    let row = |y: i32| {
        mix(
            noise(x as i32 % period, y),
            noise((x as i32 + 1) % period, y),
            x,
        )
    };
    mix(row(y as i32), row(y as i32 + 1), y)
}

fn lit(colour: [u8; 3], light: f32) -> Colour {
    let [r, g, b] = colour.map(|value| (f32::from(value) * light) as u8);
    [r, g, b, 255]
}

fn blocks(colour: [u8; 3], [width, height]: [i32; 2], shift: i32, x: i32, y: i32) -> Colour {
    let (row, down) = (y / height, y % height);
    let along = (x + row * shift) % 64;
    let edge = match (along % width, down) {
        (0, _) | (_, 0) => 0.58,
        (1, _) | (_, 1) => 1.13,
        (across, _) if across == width - 1 || down == height - 1 => 0.84,
        _ => 1.0,
    };
    lit(
        colour,
        edge * (0.82 + 0.22 * noise(along / width, row + 70) + 0.1 * noise(x, y)),
    )
}

fn stone(x: i32, y: i32) -> Colour {
    blocks([172, 164, 148], [32, 16], 16, x, y)
}

fn brick(x: i32, y: i32) -> Colour {
    blocks([176, 92, 68], [16, 8], 8, x, y)
}

fn planks(x: i32, y: i32) -> Colour {
    let gap = if x % 8 == 0 { 0.6 } else { 1.0 };
    lit(
        OAK,
        gap * (0.8 + 0.2 * noise(x / 8, 3) + 0.16 * noise(x, y / 8)),
    )
}

/// Its F reads wrongly in a mirror, so it shows a picture that is the wrong way round.
fn banner(x: i32, y: i32) -> Colour {
    let hem = 50 + (x - 32).abs() / 3;
    match (x, y) {
        (12..52, 5..8) => lit(IRON, 1.0),
        (24..29, 16..42) | (24..41, 16..21) | (24..37, 27..31) => lit(GOLD, 1.0),
        (16..48, 8..) if y < hem => lit([44, 70, 158], 0.9 + 0.12 * (x as f32 * 0.7).sin()),
        _ => stone(x, y),
    }
}

fn door(x: i32, y: i32) -> Colour {
    let ring = ((x - 50).pow(2) + (y - 34).pow(2)) as f32;
    match (x, y) {
        _ if (7.0..22.0).contains(&ring) => lit(GOLD, 0.9),
        (_, 10..15 | 50..55) => lit(IRON, if x % 8 == 4 && y % 10 == 2 { 2.2 } else { 1.0 }),
        _ => planks(x, y),
    }
}

fn bars(x: i32, y: i32) -> Colour {
    match (x % 8, y % 32) {
        (_, 0..2 | 26..28) => lit(IRON, 0.9),
        (3..5, _) => lit(IRON, 1.5 - 0.5 * (x % 2) as f32),
        _ => HOLE,
    }
}

fn barrel(x: i32, y: i32) -> Colour {
    let bulge = 24.0 + 7.0 * (y as f32 / 63.0 * TAU / 2.0).sin();
    let across = (x as f32 - 31.5) / bulge;
    let round = 1.1 - 0.6 * (across + 0.25).powi(2);
    match y {
        _ if across.abs() > 1.0 => HOLE,
        6..11 | 29..34 | 53..58 => lit(IRON, 1.3 * round),
        _ => lit(
            OAK,
            round
                * if (across * 4.0).fract().abs() < 0.14 {
                    0.65
                } else {
                    1.0
                },
        ),
    }
}

fn brazier(x: i32, y: i32) -> Colour {
    let off = (x as f32 - 31.5).abs();
    let flame = (y as f32 - 1.0) * 0.6 * (0.6 + 0.6 * noise(x / 2, 9)) - off;
    match y {
        0..24 if flame > 0.0 => [255, (110.0 + 16.0 * flame) as u8, (9.0 * flame) as u8, 255],
        24..33 if off < 20.0 - 1.6 * (y - 24) as f32 => lit(IRON, 1.4 - off / 30.0),
        33..60 if off < 3.0 => lit(IRON, 1.1),
        60.. if off < 14.0 => lit(IRON, 1.0),
        _ => HOLE,
    }
}

fn tree(x: i32, y: i32) -> Colour {
    let (off, tier) = ((x as f32 - 31.5).abs(), (y % 13) as f32);
    let reach = 0.38 * y as f32 + 0.9 * tier - 2.0 * noise(x, y);
    match y {
        0..52 if off < reach => lit(
            [52, 118, 62],
            1.15 - tier / 26.0 + 0.2 * noise(x, y) - x as f32 / 200.0,
        ),
        52.. if off < 3.0 => lit(OAK, 0.6),
        _ => HOLE,
    }
}

fn sky(x: u32, y: u32) -> Colour {
    let (turn, down) = (x as f32 / 1024.0, y as f32 / 256.0);
    let ridge = 0.99 - 0.07 * swell(turn * 14.0, 0.0, 14) - 0.02 * swell(turn * 60.0, 5.0, 60);
    if down > ridge {
        return lit([118, 140, 168], 1.0);
    }
    let puffs =
        0.65 * swell(turn * 16.0, down * 14.0, 16) + 0.35 * swell(turn * 48.0, down * 36.0, 48);
    let white = (down.powi(4) * 0.7 + (puffs - 0.55).max(0.0) * 3.5 * down).min(1.0);
    // Few shades keep the file small.
    let white = (white * 40.0).round() / 40.0;
    let [r, g, b] = [66.0, 120.0, 204.0].map(|blue: f32| (blue + (240.0 - blue) * white) as u8);
    [r, g, b, 255]
}

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("examples/keep".into()));
    type Painter = fn(i32, i32) -> Colour;
    let painters: [(&str, Painter); 13] = [
        ("stone", stone),
        ("brick", brick),
        ("planks", planks),
        ("banner", banner),
        ("door", door),
        ("bars", bars),
        ("barrel", barrel),
        ("brazier", brazier),
        ("tree", tree),
        ("flags", |x, y| blocks([150, 144, 134], [32, 32], 0, x, y)),
        ("frame", |x, y| {
            lit(
                IRON,
                if (28..36).contains(&x) {
                    0.5
                } else {
                    1.3 + 0.2 * noise(x, y)
                },
            )
        }),
        ("grass", |x, y| {
            lit(
                [92, 134, 62],
                0.78 + 0.2 * noise(x, y) + 0.16 * noise(x / 4, y / 4 + 99),
            )
        }),
        ("carpet", |x, y| {
            let is_pattern = (9..12).contains(&((x % 32 - 16).abs() + (y % 32 - 16).abs()));
            lit(
                if is_pattern { GOLD } else { [156, 40, 48] },
                0.8 + 0.12 * noise(x, y),
            )
        }),
    ];
    let painted = painters
        .map(|(name, painter)| Picture::paint(name, [64; 2], |x, y| painter(x as i32, y as i32)));
    for picture in painted
        .into_iter()
        .chain([Picture::paint("sky", [1024, 256], sky)])
    {
        std::fs::write(
            folder.join(&picture.name).with_extension("png"),
            picture.png(),
        )?;
    }
    Ok(())
}
