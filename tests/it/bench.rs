//! What `play` shows of a map, in pictures.

use crate::support::*;
use farlands_workshop::brushes::{block, shell};
use farlands_workshop::editor_files::{Project, sprite};
use farlands_workshop::{Level, grove};
use image::{Rgb, RgbImage};

const VIEW: &str = "--size 320x240 --eye -200,0,64";

/// With what was printed.
fn shoot(desk: &Desk, line: &str) -> (RgbImage, String) {
    let out = desk
        .run(&format!("play {line} --screenshot a.png"))
        .ok()
        .out;
    (image::open(desk.path("a.png")).unwrap().to_rgb8(), out)
}

fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == colour).count()
}

fn furnished() -> Level {
    lit_room()
        .with([
            block([0, 100, 0], [32, 132, 64], "CLIP"),
            block([100, -160, 0], [132, -128, 64], "LAMP"),
        ])
        .entity(
            "func_door",
            &[("targetname", "gate")],
            [block([64, -32, 0], [72, 32, 128], "DOOR")],
        )
        .entity(
            "trigger_once",
            &[("target", "gate")],
            [block([-32, -130, 0], [0, -90, 40], "AAATRIGGER")],
        )
        .point("trigger_relay", [0, 64, 100], &[("target", "gaet")])
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_source_looks_as_its_compiled_bsp_does_with_any_options() {
    let level = furnished();
    let desk = Desk::with(&level);
    desk.write("b.jmf", Project::of(level.map()).jmf(122));
    desk.write("lights.rad", "LAMP 255 40 40 900");
    desk.write("more.rad", "DOOR 40 40 255 300");
    let mut pictures = Vec::new();
    for flags in [
        "",
        "--fast",
        "--lights more.rad --ao --gamma 0.7",
        "--map-scale 1.5 --no-light --embed-textures",
    ] {
        desk.run(&format!("compile a.map {flags}")).ok();
        let shipped = shoot(&desk, &format!("a.bsp {VIEW}")).0;
        for source in ["a.map", "b.jmf"] {
            assert!(
                shoot(&desk, &format!("{source} {VIEW} {flags}")).0 == shipped,
                "{source} {flags}"
            );
        }
        assert!(!pictures.contains(&shipped), "{flags}");
        pictures.push(shipped);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn each_overlay_shows_in_its_own_colour_and_only_when_asked() {
    let desk = Desk::with(&furnished());
    desk.run("compile a.map --fast").ok();
    for file in ["a.map --fast", "a.bsp"] {
        let plain = shoot(&desk, &format!("{file} {VIEW}")).0;
        for (overlay, colour) in [
            ("entities", [230, 120, 255]),
            ("triggers", [255, 190, 40]),
            ("clips", [190, 70, 255]),
            ("links", [255, 240, 60]),
            ("findings", [255, 40, 40]),
            ("wireframe", [90, 255, 140]),
            ("aim", [40, 255, 255]),
            ("hull3", [40, 220, 255]),
        ] {
            let picture = shoot(
                &desk,
                &format!("{file} --size 640x480 --eye -200,0,64 --show {overlay}"),
            )
            .0;
            let is_near = |pixel: &&Rgb<u8>| (0..3).all(|at| pixel[at].abs_diff(colour[at]) < 40);
            assert!(
                picture.pixels().filter(is_near).count() > 10 && count(&plain, colour) == 0,
                "{file}: {overlay}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_hull_takes_in_the_brush_entities_that_are_solid() {
    let hull = |class: &str| {
        let desk =
            Desk::with(&lit_room().entity(class, &[], [block([0, -32, 0], [8, 32, 128], "WALL")]));
        shoot(&desk, &format!("a.map --no-light {VIEW} --show hull1")).0
    };
    assert!(
        hull("func_door") == hull("func_wall") && hull("func_wall") != hull("func_illusionary")
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn aiming_gives_the_texture_and_the_side_in_the_file() {
    let desk = Desk::with(&furnished());
    let text = String::from_utf8(desk.read("a.map")).unwrap();
    for (look, words, side) in [
        (
            "0,0",
            "DOOR at (64 0 64)\nentity 3 (func_door), brush 0, line ",
            "( 64 ",
        ),
        (
            "-26,-4",
            "LAMP at (100 -146 41)\nentity 0 (worldspawn), brush 7, line ",
            "( 100 ",
        ),
    ] {
        let out = shoot(
            &desk,
            &format!("a.map --no-light {VIEW} --look {look} --show aim"),
        )
        .1;
        let line: usize = out
            .strip_prefix(words)
            .expect(&out)
            .lines()
            .next()
            .unwrap()
            .parse()
            .unwrap();
        assert_eq!(
            text.lines().nth(line - 1).unwrap().matches(side).count(),
            3,
            "{out}"
        );
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_frozen_pvs_draws_and_counts_what_is_seen_from_its_own_place() {
    let other = shell([1000, -256, 0], [1512, 256, 256], "WALL");
    let desk = Desk::with(&lit_room().with(other).point(
        "light",
        [1200, 0, 200],
        &[("_light", "200")],
    ));
    let (own, counted) = shoot(&desk, &format!("a.map {VIEW} --show wpoly"));
    let (frozen, out) = shoot(
        &desk,
        &format!("a.map {VIEW} --show wpoly --freeze-pvs 1200,0,64"),
    );
    let numbers: Vec<usize> = counted
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect();
    let report = desk.run("inspect a.map --wpoly --json").json();
    assert!(
        numbers[0] < numbers[1]
            && report["wpoly"]["worst"]
                .as_array()
                .unwrap()
                .iter()
                .any(|own| own["faces"] == numbers[1]),
        "{counted} {report}"
    );
    let void = |picture: &RgbImage| count(picture, [13, 14, 18]);
    assert!(
        out.contains("PVS frozen") && void(&own) == 0 && void(&frozen) > 50_000,
        "{out}"
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn models_sprites_and_the_sky_come_from_the_mod() {
    let level = Level::default()
        .with(shell([-256; 3], [256; 3], "sky"))
        .key("skyname", "own");
    let level = level.point(
        "env_sprite",
        [0, 0, 64],
        &[("model", "sprites/a.spr"), ("scale", "2"), ("frame", "1")],
    );
    let desk = Desk::with(&level.point("monster_gman", [0, -100, -50], &[]));
    let sides = [
        ("rt", "0,0"),
        ("bk", "90,0"),
        ("lf", "180,0"),
        ("ft", "270,0"),
        ("up", "0,89"),
        ("dn", "0,-89"),
    ];
    desk.write("mod/sprites/a.spr", sprite(32, &[[1, 2, 3], [200, 0, 200]]));
    desk.write("mod/gfx/env/readme.txt", "");
    for (number, (side, _)) in (1..).zip(sides) {
        // Red in its top left quarter.
        let paint = |x, y| Rgb([if x < 8 && y < 8 { 255 } else { 0 }, 0, 30 * number]);
        RgbImage::from_fn(16, 16, paint)
            .save(desk.path(&format!("mod/gfx/env/own{side}.tga")))
            .unwrap();
    }
    for (number, (side, look)) in (1..).zip(sides) {
        let sky = shoot(
            &desk,
            &format!("a.map {VIEW} --mod mod --hide models --look {look}"),
        )
        .0;
        assert_eq!(
            [sky[(80, 60)].0, sky[(240, 180)].0],
            [[255, 0, 30 * number], [0, 0, 30 * number]],
            "{side}"
        );
    }
    let bare = shoot(&desk, &format!("a.map {VIEW} --mod mod")).0;
    // The sprite's own top left quarter is a hole.
    assert_eq!(
        [bare[(170, 110)].0, bare[(150, 130)].0, bare[(140, 100)].0],
        [[200, 0, 200], [200, 0, 200], [255, 0, 30]]
    );
    desk.write("valve/models/gman.mdl", grove::palm().write());
    let dressed = shoot(&desk, &format!("a.map {VIEW} --mod mod")).0;
    let changed = dressed
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| *pixel != bare[(x, y)]);
    assert!(changed.filter(|&(x, ..)| x > 200).count() > 300);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_map_that_would_not_compile_is_still_shown() {
    let desk = Desk::with(&lit_room().key("message", "x".repeat(2000)));
    desk.run("play a.map --screenshot a.png -o a.bsp")
        .fails(0, &["compile stops on this", "--output does nothing"]);
}
