//! The example level: a guardhouse in a walled yard.

use crate::Level;
use crate::brushes::{Edit, Point, block, carved, column, ramp};
use crate::textures::SIDE;
use farlands_goldsrc::map::Brush;
use glam::DVec3;

const YARD: [Point; 2] = [[-768, -640, 0], [768, 640, 512]];
const POOL: [Point; 2] = [[-608, -448, -96], [-288, -192, 0]];
const HALL: [Point; 2] = [[-48, 80, 0], [304, 496, 144]];
const STORE: [Point; 2] = [[320, 80, 0], [560, 496, 144]];
const FRONT_DOOR: [Point; 2] = [[96, 64, 0], [160, 80, 104]];
const STAIRWELL: [Point; 2] = [[16, 416, 144], [240, 496, 160]];
/// Sky seals it in the game. As a site in a universe it is the way out.
const GATE: [Point; 2] = [[32, -672, 0], [224, -640, 144]];
/// Too low to stand in, from the yard to the store.
const CRAWLWAY: [Point; 2] = [[560, 256, 0], [672, 320, 48]];

pub fn level() -> Level {
    let level = Level::default()
        .key("wad", "outpost.wad;../editor/farlands.wad")
        .key("message", "Outpost")
        .key("skyname", "desert")
        .with(yard())
        .with(guardhouse())
        .with(lookout())
        .point(
            "info_player_start",
            [-96, -480, 37],
            &[("angles", "0 70 0")],
        )
        .point(
            "info_player_deathmatch",
            [440, 400, 37],
            &[("angles", "0 250 0")],
        )
        .entity("func_detail", &[("zhlt_detaillevel", "1")], stairs())
        .entity("func_detail", &[("zhlt_detaillevel", "1")], trim())
        .entity("func_detail", &[("zhlt_detaillevel", "2")], stores())
        .entity(
            "func_water",
            &[
                ("skin", "-3"),
                ("rendermode", "2"),
                ("renderamt", "170"),
                ("WaveHeight", "1"),
            ],
            [block(POOL[0], [POOL[1][0], POOL[1][1], -12], "!WATER")],
        )
        .entity(
            "func_door",
            &[
                ("angles", "0 180 0"),
                ("speed", "120"),
                ("wait", "3"),
                ("lip", "4"),
                ("movesnd", "2"),
            ],
            [block([96, 68, 0], [160, 76, 104], "DOOR").fitted(SIDE.into())],
        );
    lit(level)
}

fn yard() -> Vec<Brush> {
    let paths = [
        [[80, -672, -128], [176, 64, 0]],
        [[-288, -368, -128], [80, -272, 0]],
    ];
    let basin = [[-624, -464, -128], [-272, -176, 0]];
    let footing = [[-64, 64, -128], [576, 512, 0]];
    let mut brushes = carved(
        [-800, -672, -128],
        [800, 672, 0],
        &[paths[0], paths[1], basin, footing],
        "GRASS",
    );
    brushes.extend(
        paths
            .into_iter()
            .flat_map(|[min, max]| carved(min, max, &[basin], "PAVING")),
    );
    brushes.extend(carved(basin[0], basin[1], &[POOL], "TILES"));
    brushes.push(block(footing[0], [312, 512, 0], "PLANKS").scaled(0.5));
    brushes.push(block([312, 64, -128], footing[1], "CONCRETE"));
    brushes.extend(carved(
        [-800, -672, 0],
        [800, 672, 192],
        &[YARD, GATE],
        "STONE",
    ));
    brushes.push(block(GATE[0], GATE[1], "sky"));
    brushes.extend(carved(
        [-800, -672, 192],
        [800, 672, 528],
        &[[[-784, -656, 192], [784, 656, 512]]],
        "sky",
    ));
    brushes
}

fn guardhouse() -> Vec<Brush> {
    let window = |x: i32| [[x, 64, 48], [x + 64, 80, 112]];
    let side_window = |y: i32| [[-64, y, 48], [-48, y + 80, 112]];
    let openings = [
        FRONT_DOOR,
        CRAWLWAY,
        window(-8),
        window(200),
        window(408),
        side_window(128),
        side_window(272),
    ];
    let walls = [
        ([-64, 64, 0], [576, 80, 144], DVec3::Y),
        ([-64, 496, 0], [576, 512, 144], -DVec3::Y),
        ([-64, 80, 0], [-48, 496, 144], DVec3::X),
        ([560, 80, 0], [576, 496, 144], -DVec3::X),
    ];
    let mut brushes = Vec::new();
    for (min, max, inwards) in walls {
        let pieces = carved(min, max, &openings, "BRICK").into_iter();
        brushes.extend(pieces.map(|piece| piece.faced(inwards, "PLASTER").scaled(0.5)));
    }
    brushes.extend(carved(
        [HALL[1][0], 80, 0],
        [STORE[0][0], 496, 144],
        &[[[304, 160, 0], [320, 240, 104]]],
        "PLASTER",
    ));
    let roof = carved([-80, 48, 144], [592, 528, 160], &[STAIRWELL], "CONCRETE").into_iter();
    brushes.extend(roof.map(|slab| slab.faced(DVec3::Z, "PAVING")));
    brushes.extend(carved([576, 248, 0], [672, 328, 56], &[CRAWLWAY], "PLATE"));
    brushes
}

/// A ramp along the north wall, to a deck that joins the roof.
fn lookout() -> Vec<Brush> {
    vec![
        ramp([-672, 512, 0], [-272, 640, 160], "STONE").faced(DVec3::Z, "PAVING"),
        block([-272, 512, 144], [-80, 640, 160], "PLANKS"),
        block([-272, 400, 144], [-80, 512, 160], "PLANKS"),
    ]
}

fn stairs() -> Vec<Brush> {
    let to_roof = (0..10).map(|step| {
        block(
            [216 - 24 * step, 416, 0],
            [240 - 24 * step, 496, 16 * (step + 1)],
            "CONCRETE",
        )
    });
    let from_pool = (0..5).map(|step| {
        block(
            [-312 - 24 * step, -368, -96],
            [-288 - 24 * step, -272, -16 * (step + 1)],
            "TILES",
        )
    });
    to_roof.chain(from_pool).collect()
}

fn trim() -> Vec<Brush> {
    let roof_inside = [[-72, 56, 160], [584, 520, 200]];
    let mut brushes = carved(
        [-80, 48, 160],
        [592, 528, 192],
        &[roof_inside, [[-80, 416, 160], [-72, 512, 200]]],
        "BRICK",
    );
    brushes
        .iter_mut()
        .for_each(|parapet| *parapet = parapet.clone().scaled(0.5).faced(DVec3::Z, "CONCRETE"));
    brushes.extend(carved(
        [88, 60, 0],
        [168, 64, 112],
        &[[[96, 60, 0], [160, 64, 104]]],
        "PLATE",
    ));
    brushes.push(block([64, 0, 116], [192, 64, 122], "PLATE"));
    brushes.extend([72, 184].map(|x| column([x, 8, 0], 5, 116, "PLATE")));
    brushes.extend([[-264, 408, 0], [-96, 408, 0]].map(|base| column(base, 8, 144, "PLANKS")));
    brushes.extend([-8, 200, 408].map(|x| block([x - 4, 58, 44], [x + 68, 64, 48], "CONCRETE")));
    brushes.extend([176, 336].map(|y| block([-48, y, 132], [304, y + 12, 144], "PLANKS")));
    for x in [-512, -256, 384, 640] {
        brushes.push(block([x - 16, -640, 0], [x + 16, -624, 176], "CONCRETE"));
    }
    brushes.extend(carved(
        [-624, -464, 0],
        [-272, -176, 6],
        &[
            [[-608, -448, 0], [-288, -192, 6]],
            [[-288, -368, 0], [-272, -272, 6]],
        ],
        "CONCRETE",
    ));
    let lamps = [[112, 248], [424, 160], [424, 384]];
    brushes.extend(lamps.map(|[x, y]| {
        block([x, y, 140], [x + 48, y + 24, 144], "PLATE")
            .faced(-DVec3::Z, "LAMP")
            .fitted(SIDE.into())
    }));
    brushes
}

fn stores() -> Vec<Brush> {
    let crates = [
        ([496, 432, 0], 64),
        ([504, 440, 64], 48),
        ([440, 448, 0], 48),
        ([328, 432, 0], 56),
        ([416, -256, 0], 64),
        ([484, -240, 0], 48),
        ([424, -248, 64], 48),
    ];
    let a_crate = |(corner, side): (Point, i32)| {
        block(corner, corner.map(|n| n + side), "CRATE").fitted(SIDE.into())
    };
    let drums = [[532, 108, 0], [492, 104, 0], [300, -40, 0], [344, -24, 0]];
    let mut brushes: Vec<Brush> = crates.map(a_crate).into();
    brushes.extend(drums.map(|base| column(base, 17, 48, "DRUM").faced(DVec3::Z, "PLATE")));
    brushes.push(block([-24, 200, 32], [40, 312, 36], "PLANKS").scaled(0.5));
    brushes.extend([208, 296].map(|y| block([-16, y, 0], [32, y + 8, 32], "PLANKS").scaled(0.5)));
    brushes
}

fn lit(level: Level) -> Level {
    level
        .point(
            "light_environment",
            [0, -200, 400],
            &[
                ("_light", "255 236 200 130"),
                ("_diffuse_light", "150 185 255 170"),
                ("pitch", "-42"),
                ("angles", "0 55 0"),
            ],
        )
        .point(
            "info_texlights",
            [0, -200, 360],
            &[("LAMP", "255 235 190 3500")],
        )
        .point("light", [128, 440, 200], &[("_light", "255 240 220 30")])
        .point("light", [616, 288, 40], &[("_light", "255 90 50 25")])
        .point(
            "light_spot",
            [128, 32, 110],
            &[
                ("_light", "255 210 140 120"),
                ("pitch", "-90"),
                ("_cone", "35"),
                ("_cone2", "60"),
            ],
        )
}
