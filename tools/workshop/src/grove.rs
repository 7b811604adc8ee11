//! The example of props: a walled yard with palms, which are studio models, and the palm itself.

use crate::Level;
use crate::brushes::{block, column, shell};
use crate::studio::{MASKED, Mesh, Model};
use farlands_goldsrc::Texture;
use glam::{Vec2, Vec3};

const HEIGHT: f32 = 176.0;
/// Unit vectors at each eighth of a turn, in numbers that are the same on every machine.
const WAYS: [[f32; 2]; 8] = [
    [1.0, 0.0],
    [0.7, 0.7],
    [0.0, 1.0],
    [-0.7, 0.7],
    [-1.0, 0.0],
    [-0.7, -0.7],
    [0.0, -1.0],
    [0.7, -0.7],
];

/// A trunk, and fronds with holes in their texture.
pub fn palm() -> Model {
    let way = |eighth: usize| Vec2::from(WAYS[eighth % 8]).extend(0.0);
    let plank = |side: usize| {
        let corner = |eighth: usize, is_top: bool| {
            let (radius, height, t) = if is_top {
                (7.0, HEIGHT, 0)
            } else {
                (14.0, 0.0, 63)
            };
            (
                way(eighth) * radius + Vec3::Z * height,
                [7 * eighth as i16, t],
            )
        };
        vec![
            corner(side, false),
            corner(side, true),
            corner(side + 1, true),
            corner(side + 1, false),
        ]
    };
    let frond = |eighth: usize| {
        let (out, across) = (way(eighth), way(eighth + 2) * 28.0);
        let rib = [(0.0, 0.0, 0), (72.0, 20.0, 32), (144.0, -12.0, 63)];
        let rib = rib.map(|(along, rise, t)| (out * along + Vec3::Z * (HEIGHT + rise), t));
        // The game draws one side of a polygon.
        [(0, 1.0), (1, 1.0), (0, -1.0), (1, -1.0)].map(|(piece, hand): (usize, f32)| {
            let corner = |joint: usize, side: f32| {
                (
                    rib[joint].0 + across * side * hand,
                    [if side < 0.0 { 0 } else { 63 }, rib[joint].1],
                )
            };
            vec![
                corner(piece, -1.0),
                corner(piece, 1.0),
                corner(piece + 1, 1.0),
                corner(piece + 1, -1.0),
            ]
        })
    };
    let bark = Texture::paint(b"bark", 64, 64, |x, y| {
        [96, 72, 48].map(|base| base + 4 * ((y + x / 8 % 2 * 3) % 8) as u8)
    });
    let leaf = Texture::paint_with_holes(b"frond", 64, 64, |x, y| {
        let (off_rib, width) = (x.abs_diff(32), y * (72 - y) / 42);
        (off_rib < 2 || (off_rib < width && (y + 64 - off_rib / 2) % 8 > 0)).then_some([
            48,
            104 + 2 * off_rib as u8,
            40,
        ])
    });
    Model {
        bodies: vec![vec![
            Mesh {
                slot: 0,
                polygons: (0..8).map(plank).collect(),
            },
            Mesh {
                slot: 1,
                polygons: (0..8).flat_map(frond).collect(),
            },
        ]],
        textures: vec![(bark, 0), (leaf, MASKED)],
        skins: vec![vec![0, 1]],
        sequences: vec![vec![[0; 6]]],
    }
}

/// The yard.
pub fn level() -> Level {
    let palms = [
        ([-150, 130], "0 0 0"),
        ([190, -40], "0 20 0"),
        ([-60, -220], "6 50 0"),
    ];
    let yard = Level::default()
        .key("wad", "grove.wad")
        .with(shell([-448, -448, -16], [448, 448, 384], "sky"))
        .with([block([-448, -448, -16], [448, 448, 0], "PAVING")])
        .with(
            [
                [-448, 416, 448, 448],
                [-448, -448, 448, -416],
                [-448, -416, -416, 416],
                [416, -416, 448, 416],
            ]
            .map(|[x0, y0, x1, y1]| block([x0, y0, 0], [x1, y1, 160], "STONE")),
        )
        .with([block([-128, 288, 112], [256, 416, 128], "STONE")])
        .entity(
            "func_detail",
            &[("zhlt_detaillevel", "1")],
            [-112, 64, 240].map(|x| column([x, 304, 0], 12, 112, "STONE")),
        )
        .with([
            block([288, 320, 0], [352, 384, 64], "BRICK"),
            block([-64, 384, 0], [192, 416, 24], "BRICK"),
        ])
        .point(
            "info_player_start",
            [-340, -340, 40],
            &[("angles", "0 45 0")],
        )
        .point(
            "light_environment",
            [0, 0, 320],
            &[
                ("_light", "255 240 208 110"),
                ("_diffuse_light", "170 200 255 130"),
                ("pitch", "-62"),
                ("angles", "0 20 0"),
            ],
        );
    palms.into_iter().fold(yard, |yard, ([x, y], angles)| {
        yard.point(
            "cycler_sprite",
            [x, y, 0],
            &[
                ("model", "models/palm.mdl"),
                ("angles", angles),
                ("zhlt_studioshadow", "1"),
            ],
        )
    })
}
