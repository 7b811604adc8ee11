//! Brushes that are awkward but sound.

use crate::support::*;
use farlands_goldsrc::DVec3;
use farlands_goldsrc::bsp::Bsp;
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, carved, convex, prism};
use glam::DVec2;

fn built(level: &Level) -> Bsp {
    let desk = Desk::with(level);
    desk.run("compile a.map --no-vis --no-light").ok();
    desk.bsp("a.bsp")
}

#[test]
fn an_entity_on_a_walls_outer_face_is_no_leak() {
    for origin in [
        [272, 0, 64],
        [-272, 0, 64],
        [0, 272, 64],
        [272, -272, 64],
        [0, 0, -17],
    ] {
        built(&lit_room().point("infodecal", origin, &[]));
    }
    let level = lit_room().point("infodecal", [273, 0, 64], &[]);
    Desk::with(&level).run("compile a.map").fails(1, &["leak"]);
}

#[test]
fn terrain_of_wedges_that_meet_only_at_their_edges_seals() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let heights: Vec<i32> = (0..49).map(|_| random.i32(0..8) * 3).collect();
        let corner = |x: usize, y: usize| {
            DVec3::new(
                x as f64 * 512.0,
                y as f64 * 512.0,
                heights[7 * y + x].into(),
            )
        };
        let wedges = (0..72).map(|i| {
            let (x, y, half) = (i / 2 % 6, i / 12, i % 2);
            let top = [
                corner(x, y),
                corner(x + 1, y + 1),
                corner(x + half, y + 1 - half),
            ];
            let keel = (top.iter().sum::<DVec3>() / 3.0 - DVec3::Z * 10.0).round();
            convex(&[top[0], top[1], top[2], keel], "ROCK")
        });
        let level = Level::default()
            .with(carved(
                [-16, -16, -64],
                [3088, 3088, 528],
                &[[[0, 0, -64], [3072, 3072, 512]]],
                "WALL",
            ))
            .with(wedges)
            .point("info_player_start", [1000, 1200, 256], &[]);
        let bsp = built(&level);
        for _ in 0..500 {
            let [x, y] = [(); 2].map(|()| 1.0 + 3070.0 * random.f64());
            let trace = bsp.hull(0, 0).unwrap().trace([x, y, 400.0], [x, y, -400.0]);
            assert!(
                (0.0..22.0).contains(&trace.end[2]),
                "seed {seed}: a hole at {x} {y}"
            );
        }
        let floor = bsp
            .faces
            .iter()
            .filter(|face| bsp.texture_of(face).unwrap().name == b"ROCK");
        let shadow: f64 = floor.map(|face| bsp.winding(face).area_vector().z).sum();
        assert!(
            (shadow / 3072.0_f64.powi(2) - 1.0).abs() < 1e-3,
            "seed {seed}: {shadow}"
        );
    }
}

#[test]
fn faces_beside_a_tiny_edge_are_not_merged_into_a_concave_one() {
    // Two slabs make an L, and a wedge's tip misses its inner corner by a rounding.
    let slab = |outline: &[[f64; 2]]| {
        let points: Vec<DVec2> = outline.iter().map(|&point| point.into()).collect();
        prism(&points, [32.0, 48.0], "TOP")
    };
    for [x, y] in [
        [0.004, 63.996],
        [0.008, 64.0],
        [0.002, 64.002],
        [-0.002, 64.002],
    ] {
        for drop in [16.0, 32.0] {
            let bsp = built(&lit_room().with([
                block([0, 0, 32], [64, 128, 48], "TOP"),
                block([-128, 64, 32], [0, 128, 48], "TOP"),
                slab(&[[x, y], [x + 48.0, y - drop], [x + 64.0, y - drop]]),
            ]));
            for polygon in bsp.faces.iter().map(|face| bsp.winding(face)) {
                let normal = polygon.area_vector().normalize();
                for (from, to) in polygon
                    .edges()
                    .filter(|(from, to)| from.distance(*to) > 8.0)
                {
                    let outwards = normal.cross(to - from).normalize();
                    let is_inside = |corner: &DVec3| outwards.dot(corner - from) < 1.0;
                    assert!(polygon.0.iter().all(is_inside), "{x} {y}: {polygon:?}");
                }
            }
        }
    }
}

#[test]
fn a_face_at_45_degrees_takes_its_texture_from_x_as_editors_show_it() {
    let desk = Desk::with(&lit_room());
    let brush = "{\n( 64 0 64 ) ( 0 64 64 ) ( 0 64 0 ) TILT 0 0 0 1 1\n\
        ( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) WALL 0 0 0 1 1\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) WALL 0 0 0 1 1\n\
        ( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) WALL 0 0 0 1 1\n( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) WALL 0 0 0 1 1\n}";
    desk.write(
        "a.map",
        [
            desk.read("a.map"),
            format!("{{\n\"classname\" \"func_wall\"\n{brush}\n}}").into(),
        ]
        .concat(),
    );
    desk.run("compile a.map --fast --allow-missing-textures")
        .ok();
    let bsp = desk.bsp("a.bsp");
    let face = bsp
        .faces
        .iter()
        .find(|face| bsp.texture_of(face).unwrap().name == b"TILT")
        .unwrap();
    assert_eq!(
        bsp.texinfos[face.texinfo as usize].axes[0][..3],
        [0.0, 1.0, 0.0]
    );
}

#[test]
fn axes_that_lie_flat_are_named_and_replaced_where_they_show() {
    let mut crate_ = block([0; 3], [64; 3], "WALL");
    // The top, and the bottom, which lies on the floor.
    for side in &mut crate_.sides[4..] {
        side.axes[1].direction = DVec3::NEG_Z;
    }
    let desk = Desk::with(&lit_room().with([crate_]));
    let run = desk.run("compile a.map --fast").fails(
        0,
        &["brush 6 at (32 32 32): texture WALL has an axis along"],
    );
    assert_eq!(run.err.lines().count(), 1);
    let bsp = desk.bsp("a.bsp");
    assert!(
        bsp.faces
            .iter()
            .all(|face| bsp.extents(face).size.iter().all(|&side| side > 1))
    );
}

#[test]
fn a_rotation_that_is_no_number_does_not_matter_in_valve_220() {
    let desk = Desk::with(&lit_room());
    desk.run("compile a.map --fast -o clean.bsp").ok();
    let clean = desk.read("a.map");
    for word in ["nan", "-nan(ind)", "1.#QNAN", "-1.#IND00", "inf"] {
        desk.write("a.map", &clean);
        desk.edit("a.map", "] 0 1 1", &format!("] {word} 1 1"));
        desk.run("compile a.map --fast").ok();
        assert!(desk.read("a.bsp") == desk.read("clean.bsp"), "{word}");
    }
}
