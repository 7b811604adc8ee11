//! The example's shuttle and the station that it docks at. They share the station's WAD.

use crate::Level;
use crate::brushes::{Edit, Point, at, block, carved, convex};
use crate::textures::SIDE;
use farlands_goldsrc::map::Brush;
use glam::DVec3;

const GLASS: [(&str, &str); 2] = [("rendermode", "2"), ("renderamt", "40")];
const DOOR: [(&str, &str); 3] = [("speed", "200"), ("wait", "3"), ("lip", "4")];

/// With a lamp at each of some points, and the sun on its outside.
fn lit(level: Level, lamps: &[Point], brightness: &str) -> Level {
    let panel = |&[x, y, z]: &Point| {
        block([x - 16, y - 16, z - 4], [x + 16, y + 16, z], "LAMP").fitted(SIDE.into())
    };
    let sun = [
        ("_light", "255 244 225 150"),
        ("_diffuse_light", "170 195 255 150"),
        ("pitch", "-40"),
        ("angles", "0 50 0"),
    ];
    let level = level
        .key("wad", "orbit.wad")
        .entity("func_detail", &[], lamps.iter().map(panel))
        .point("light_environment", [0, 0, 64], &sun);
    lamps.iter().fold(level, |level, &[x, y, z]| {
        level.point("light", [x, y, z - 32], &[("_light", brightness)])
    })
}

/// Two leaves across x that part sideways.
fn hatch(level: Level, x: i32) -> Level {
    [("0 270 0", -40), ("0 90 0", 0)]
        .into_iter()
        .fold(level, |level, (angles, y)| {
            let keys = [&DOOR[..], &[("angles", angles)]].concat();
            level.entity(
                "func_door",
                &keys,
                [block([x, y, 0], [x + 8, y + 40, 96], "DOOR").fitted(SIDE.into())],
            )
        })
}

fn hull(min: Point, max: Point, holes: &[[Point; 2]]) -> impl Iterator<Item = Brush> {
    carved(min, max, holes, "PLASTER")
        .into_iter()
        .map(|brush| brush.faced(DVec3::Z, "PLATE"))
}

/// Its nose is along +x, and its hatch and port are at the back.
pub fn shuttle() -> Level {
    let [windscreen, left, right] = [
        [[160, -56, 40], [176, 56, 96]],
        [[-40, 72, 48], [120, 88, 88]],
        [[-40, -88, 48], [120, -72, 88]],
    ];
    let holes = [
        [[-160, -72, 0], [160, 72, 112]],
        [[-176, -40, 0], [-160, 40, 96]],
        windscreen,
        left,
        right,
    ];
    let solid = |points: &[Point], texture: &str| {
        convex(&points.iter().copied().map(at).collect::<Vec<_>>(), texture)
    };
    let wing = |side: i32| {
        let root = [
            [-176, 88, 8],
            [40, 88, 8],
            [-176, 88, 32],
            [40, 88, 16],
            [-176, 200, 16],
            [-128, 200, 16],
        ];
        solid(&root.map(|[x, y, z]| [x, side * y, z]), "DRUM")
    };
    let nose = [
        [176, -88, -8],
        [176, 88, -8],
        [176, -88, 40],
        [176, 88, 40],
        [272, -32, 8],
        [272, 32, 8],
    ];
    let level = Level::default()
        .key("message", "Shuttle")
        .with(hull([-176, -88, -8], [176, 88, 128], &holes))
        .with([
            wing(1),
            wing(-1),
            solid(&nose, "DRUM"),
            block([136, -72, 0], [160, 72, 32], "TILES"),
        ])
        .entity(
            "func_wall",
            &GLASS,
            [windscreen, left, right].map(|[min, max]| block(min, max, "HAZE")),
        )
        .point("info_dock", [-176, 0, 0], &[("angles", "0 180 0")])
        .point("info_seat", [104, 0, 37], &[])
        .point("info_seat", [0, 48, 37], &[])
        .point("info_seat", [0, -48, 37], &[]);
    lit(
        hatch(level, -172),
        &[[-80, 0, 112], [80, 0, 112]],
        "255 240 220 90",
    )
}

/// A hall with windows on the planet, and a tube to its port at -x.
pub fn station() -> Level {
    let windows = [
        [[64, -96, -16], [256, 96, 0]],
        [[320, -128, 32], [336, 128, 144]],
        [[-192, 192, 48], [192, 208, 128]],
        [[-192, -208, 48], [192, -192, 128]],
    ];
    let tube = [[-512, -40, 0], [-320, 40, 96]];
    let holes = [&[[[-320, -192, 0], [320, 192, 176]], tube], &windows[..]].concat();
    let array = |side: i32| {
        let span =
            |near: i32, far: i32| [(side * near).min(side * far), (side * near).max(side * far)];
        let ([a, b], [c, d]) = (span(208, 320), span(320, 832));
        [
            block([-8, a, 160], [8, b, 176], "DRUM"),
            block([-112, c, 164], [112, d, 172], "TILES").scaled(2.0),
        ]
    };
    let level = Level::default()
        .key("message", "Station")
        .with(hull([-336, -208, -16], [336, 208, 192], &holes))
        .with(hull([-512, -88, -16], [-336, 88, 112], &[tube]))
        .with([1, -1].into_iter().flat_map(array))
        .entity(
            "func_wall",
            &GLASS,
            windows.map(|[min, max]| block(min, max, "HAZE")),
        )
        .point("info_dock", [-512, 0, 0], &[("angles", "0 180 0")]);
    let lamps = [
        [-160, -96, 176],
        [-160, 96, 176],
        [160, -96, 176],
        [160, 96, 176],
        [-440, 0, 96],
    ];
    lit(hatch(level, -348), &lamps, "235 240 255 130")
}
