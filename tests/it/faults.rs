//! One run names all of a map's faults, each with its place and its cause.

use crate::support::*;
use farlands_goldsrc::DVec3;
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, block, carved};

#[test]
fn faults_of_every_kind_come_in_one_run() {
    let at = |x: i32, texture: &str| block([x, 0, 0], [x + 32, 32, 32], texture);
    let level = lit_room()
        .with([0, 64].map(|x| at(x, "WALL").faced(DVec3::Z, "!WATER")))
        .with([at(128, "ORIGIN")])
        .entity(
            "func_wall",
            &[("zhlt_usemodel", "nobody")],
            [at(-64, "WALL")],
        )
        .point("game_text", [0, 0, 64], &[("message", &"x".repeat(2000))]);
    let level = [900, 1000, 1100]
        .into_iter()
        .fold(level, |level, x| level.point("light", [x, 0, 0], &[]));
    let desk = Desk::with(&level);
    desk.write("a.map", level.with([at(-128, "NOPE")]).map().write());
    let words = [
        "brush 6 at (16 16 16): textures",
        "brush 7 at (80 16 16): textures",
        "brush 8 at (144 16 16): this ORIGIN brush",
        "\"nobody\"",
        "2000 bytes",
        "texture NOPE",
        "(900 0 1) is outside",
        "(1000 0 0) is outside",
        "(1100 0 0) is outside",
    ];
    let run = desk.run("compile a.map --json").fails(1, &words);
    assert_eq!(run.err.matches("error: a.map:").count(), words.len());
    assert!(
        words
            .iter()
            .all(|own| run.json()["error"].as_str().unwrap().contains(own))
    );
}

#[test]
fn like_warnings_are_folded_and_each_brush_has_its_coordinates() {
    let flat = |i: i32| {
        let mut brush = block([8 * i - 200, 0, 64], [8 * i - 196, 16, 80], "WALL");
        brush.sides[5]
            .points
            .iter_mut()
            .for_each(|point| point.z = 64.0);
        brush
    };
    let desk = Desk::with(&lit_room().with((0..50).map(flat)));
    let run = desk.run("compile a.map --fast --json").fails(
        0,
        &[
            "brush 6 at (-198 8 64)",
            "47 more faults like \"the brush has no volume",
        ],
    );
    assert_eq!(run.err.lines().count(), 4);
    assert_eq!(
        run.json()["warnings"][49]["position"],
        serde_json::json!([194, 8, 64])
    );
    assert_eq!(
        desk.run("compile a.map --fast --all-warnings")
            .err
            .lines()
            .count(),
        50
    );
}

#[test]
fn a_leak_names_what_stands_in_its_hole_and_whoever_else_is_outside() {
    let hole @ [low, high] = [[256, -32, 32], [272, 32, 96]];
    let holed = Level::default()
        .with(carved(
            [-272, -272, -16],
            [272; 3],
            &[[[-256, -256, 0], [256; 3]], hole],
            "WALL",
        ))
        .point("info_player_start", [0, 0, 64], &[])
        .point("info_target", [0, 900, 0], &[])
        .entity(
            "trigger_once",
            &[],
            [block([200, -64, 0], [300, 64, 128], "AAATRIGGER")],
        );
    for (class, keys) in [
        ("func_wall", &[][..]),
        ("func_detail", &[("zhlt_detaillevel", "1")]),
    ] {
        let level = holed
            .clone()
            .entity(class, keys, [block(low, high, "WALL")]);
        let through = format!("goes through entity 4 ({class}), brush 0 at (264 0 64)");
        Desk::with(&level)
            .run("compile a.map")
            .fails(1, &[&through, "(0 900 0) is outside the map too"]);
    }
    assert!(
        !Desk::with(&holed)
            .run("compile a.map")
            .err
            .contains("goes through")
    );
}

#[test]
fn a_sun_without_sky_is_told_so() {
    let level = Level::room(128, 128).point(
        "light_environment",
        [0, 0, 64],
        &[("_light", "200"), ("pitch", "-60")],
    );
    let run = Desk::with(&level)
        .run("compile a.map --fast")
        .fails(0, &["(light_environment): no sky face", "fullbright"]);
    assert_eq!(run.err.lines().count(), 1);
}

#[test]
fn one_brush_that_fills_the_lightmap_pages_is_named() {
    let level = lit_room().with([block([0; 3], [128; 3], "WALL").scaled(0.015)]);
    Desk::with(&level).run("compile a.map").fails(
        1,
        &["start with entity 0 (worldspawn), brush 6 at (64 64 64), line"],
    );
}
