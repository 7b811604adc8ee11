//! `play` without a window.

use crate::support::*;
use farlands_workshop::Level;

#[test]
fn a_wrong_call_is_refused() {
    let desk = Desk::with(&Level::room(256, 128));
    for line in [
        "play",
        "play a.map --connect :1",
        "play a.map --size 0x5",
        "play a.map --in x",
        "play a.map --renderer raycast",
    ] {
        desk.run(line).fails(2, &[]);
    }
}

#[test]
#[cfg(not(feature = "viewer"))]
fn a_build_without_the_viewer_says_so() {
    Desk::with(&Level::room(256, 128))
        .run("play a.map")
        .fails(2, &["`viewer`"]);
}

#[cfg(feature = "viewer")]
mod pictures {
    use crate::corpus::{compile, shared};
    use crate::simulate::FAR;
    use crate::support::*;
    use farlands_workshop::Level;
    use image::RgbImage;
    use std::collections::HashSet;

    fn shoot(desk: &Desk, world: &str, flags: &str) -> RgbImage {
        let arguments = ["play", world, "--screenshot", "a.png"]
            .into_iter()
            .chain(flags.split_whitespace());
        desk.start(FARLANDS, &arguments.collect::<Vec<_>>(), "")
            .ok();
        image::open(desk.path("a.png")).unwrap().to_rgb8()
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_missing_display_or_driver_is_named_with_its_cure() {
        let desk = Desk::with(&Level::room(256, 128));
        desk.start("env", &["-u", "DISPLAY", FARLANDS, "play", "a.map"], "")
            .fails(1, &["cannot open a window", "xvfb-run"]);
        let arguments = [
            "WGPU_BACKEND=metal",
            FARLANDS,
            "play",
            "a.map",
            "--screenshot",
            "a.png",
        ];
        desk.start("env", &arguments, "")
            .fails(1, &["no GPU", "mesa-vulkan-drivers"]);
    }

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn the_example_looks_the_same_anywhere_pixel_for_pixel() {
        let (desk, system) = (Desk::new(), rooted("examples/system.toml"));
        let views = [
            "",
            "--in outpost --eye -900,-2000,150 --look 35,10 --ticks 300 --depth sliced",
            "--eye -1990000,-3000,2000 --look 160,-10 --fov 50",
        ];
        for view in views {
            let home = shoot(&desk, &system, &format!("--size 640x360 {view}"));
            assert!(
                home == shoot(&desk, &system, &format!("--size 640x360 {view} --at {FAR}")),
                "{view}"
            );
            let share = |test: fn([u8; 3]) -> bool| {
                home.pixels().filter(|pixel| test(pixel.0)).count() as f64 / (640.0 * 360.0)
            };
            let (green, blue) = (
                share(|[r, g, b]| g > r && g > b.saturating_add(10)),
                share(|[r, g, b]| b > g && g > r.saturating_add(10)),
            );
            assert!(
                green > 0.02 && blue > 0.02 && home.pixels().collect::<HashSet<_>>().len() > 5000,
                "{view}: {green} {blue}"
            );
        }
    }

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn a_leak_is_drawn_in_red() {
        let mut level = Level::room(256, 128);
        let red = |level: &Level| {
            let picture = shoot(
                &Desk::with(level),
                "a.map",
                "--eye 100,100,60 --look 225,0 --size 320x240",
            );
            picture
                .pixels()
                .filter(|pixel| pixel[0] > pixel[1].saturating_add(80))
                .count()
        };
        assert_eq!(red(&level), 0);
        level.entities[0].brushes.pop();
        assert!(red(&level) > 5);
    }

    /// Of the brightness of blocks of 8 by 8 pixels.
    fn correlation(a: &RgbImage, b: &RgbImage) -> f64 {
        let [a, b] = [a, b].map(|picture| {
            let blocks = image::imageops::thumbnail(picture, 100, 75);
            let greys: Vec<f64> = blocks
                .pixels()
                .map(|pixel| pixel.0.iter().map(|&channel| f64::from(channel)).sum())
                .collect();
            let mean = greys.iter().sum::<f64>() / greys.len() as f64;
            greys
                .into_iter()
                .map(|grey| grey - mean)
                .collect::<Vec<_>>()
        });
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
    }

    #[test]
    #[ignore = "needs ../shared, DarkPlaces and lavapipe"]
    fn real_maps_look_as_they_do_in_darkplaces() {
        let desk = Desk::new();
        for (name, eye, yaw) in SPOTS {
            compile(
                &desk,
                &shared(&format!("corpus/maps/{name}.map")),
                "--embed-textures",
            )
            .ok();
            let ours = shoot(
                &desk,
                "a.bsp",
                &format!("--size 800x600 --eye {} --look {yaw},0", eye.join(",")),
            );
            let arguments = ["a.bsp", eye[0], eye[1], eye[2], "0", yaw, "theirs.png"];
            desk.start(shared("tools/darkplaces/shot"), &arguments, "")
                .ok();
            let theirs = image::open(desk.path("theirs.png")).unwrap().to_rgb8();
            let [same, mirrored] = [&theirs, &image::imageops::flip_horizontal(&theirs)]
                .map(|theirs| correlation(&ours, theirs));
            println!("{name}: {same:.3}, mirrored {mirrored:.3}");
            assert!(
                same > 0.95 && mirrored < 0.9,
                "{name}: {same}, mirrored {mirrored}"
            );
        }
    }

    /// A map, an eye and a yaw. All are indoors, as DarkPlaces draws the sky black.
    const SPOTS: [(&str, [&str; 3], &str); 5] = [
        ("hlu_technology_demonstration", ["-3776", "0", "64"], "30"),
        ("hangar", ["1088", "-256", "100"], "150"),
        ("nzp_warehouse2", ["-132", "-874", "368"], "60"),
        ("c1a0", ["0", "304", "16"], "60"),
        ("zoo_npcs", ["0", "1792", "-64"], "120"),
    ];
}
