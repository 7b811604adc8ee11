//! Brushes and their entities.

use crate::studio;
use farlands_compile::{ListedWad, Options, compile};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Texture, Wad};
use farlands_sim::{Frame, MAP_UNIT, Motion, Plan, Position, Universe};
use farlands_view::{Depth, Scene, Studio, camera};
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use glam::DVec3;

const SIZE: [u32; 2] = [160, 120];

fn built(level: &Level, is_lit: bool) -> Bsp {
    let plain = [
        ("WALL", [0, 100, 0]),
        ("PANE", [200, 0, 0]),
        ("+0SIGN", [200, 0, 0]),
        ("+1SIGN", [0, 0, 200]),
        ("sky", [0; 3]),
        ("AAATRIGGER", [255; 3]),
        ("!WATER", [0, 0, 200]),
    ];
    let mut textures = Vec::from(
        plain.map(|(name, colour)| Texture::paint(name.as_bytes(), 64, 64, |_, _| colour)),
    );
    textures.push(Texture::paint_with_holes(b"{BARS", 64, 64, |x, _| {
        (x % 32 < 16).then_some([200, 0, 0])
    }));
    let mut options = Options::quick();
    options.no_light = !is_lit;
    compile(
        &level.map(),
        &[ListedWad::new(
            "level.wad".into(),
            Wad::read(Wad::write(&textures)).ok(),
        )],
        &options,
        |_| {},
    )
    .unwrap()
    .bsp
}

fn picture(studio: &mut Studio, bsp: Bsp, eye: [f64; 3], yaw: f64, seconds: f64) -> Vec<[u8; 3]> {
    let moment = Universe::new(Plan::of_map("map", bsp)).unwrap().moment(0.0);
    let mut scene = Scene::new(
        &moment,
        Motion::at(
            Frame::Site(0),
            Position::ORIGIN
                .offset(DVec3::from(eye) * MAP_UNIT)
                .unwrap(),
        ),
    );
    (scene.eye.rotation, scene.seconds) = (camera::looking(yaw, 0.0), seconds);
    studio.picture(&scene, SIZE).unwrap()
}

/// Along the middle of the picture.
fn row(studio: &mut Studio, bsp: Bsp, seconds: f64) -> Vec<[u8; 3]> {
    picture(studio, bsp, [0.0, 0.0, 128.0], 0.0, seconds)[60 * 160..][40..120].to_vec()
}

fn screened(class: &str, keys: &[(&str, &str)], texture: &str) -> Bsp {
    built(
        &Level::room(256, 256).entity(
            class,
            keys,
            [block([100, -200, 20], [104, 200, 240], texture)],
        ),
        false,
    )
}

fn is_near(pixel: [u8; 3], expected: [u8; 3]) -> bool {
    (0..3).all(|channel| pixel[channel].abs_diff(expected[channel]) <= 3)
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn each_render_mode_mixes_as_in_the_game() {
    let mut studio = studio(Depth::Reversed);
    let cases = [
        ("func_wall", "0", "0", [200, 0, 0]),
        ("func_wall", "2", "102", [80, 60, 0]),
        ("func_wall", "5", "102", [80, 100, 0]),
        ("func_wall", "2", "0", [0, 100, 0]),
        ("trigger_once", "0", "0", [0, 100, 0]),
    ];
    for (class, mode, amount, expected) in cases {
        let row = row(
            &mut studio,
            screened(
                class,
                &[("rendermode", mode), ("renderamt", amount)],
                "PANE",
            ),
            0.0,
        );
        assert!(
            row.iter().all(|&pixel| is_near(pixel, expected)),
            "{class} {mode} {amount}: {:?}",
            row[0]
        );
    }
    let bars = row(
        &mut studio,
        screened(
            "func_wall",
            &[("rendermode", "4"), ("renderamt", "255")],
            "{BARS",
        ),
        0.0,
    );
    let counts = [[200, 0, 0], [0, 100, 0]]
        .map(|colour| bars.iter().filter(|&&pixel| is_near(pixel, colour)).count());
    assert!(
        counts[0] + counts[1] == bars.len() && counts[0].min(counts[1]) > 25,
        "{counts:?}"
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn textures_and_light_styles_change_with_time() {
    let mut studio = studio(Depth::Reversed);
    let sign = screened("func_wall", &[], "+0SIGN");
    assert!(
        is_near(row(&mut studio, sign.clone(), 0.05)[0], [200, 0, 0])
            && is_near(row(&mut studio, sign, 0.15)[0], [0, 0, 200])
    );
    let mut green = |keys: &[(&str, &str)], seconds: f64| {
        let level = Level::room(256, 256).point(
            "light",
            [100, 0, 128],
            &[&[("_light", "255 255 255 200")], keys].concat(),
        );
        row(&mut studio, built(&level, true), seconds)[40][1]
    };
    let steady = green(&[], 0.0);
    assert!(
        steady > 40
            && green(&[("style", "4")], 0.05).abs_diff(steady) < 20
            && green(&[("style", "4")], 0.15) == 0
    );
    assert!(
        green(&[("targetname", "lamp")], 0.0) > 30
            && green(&[("targetname", "lamp"), ("spawnflags", "1")], 0.0) == 0
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn sky_water_and_missing_textures_are_drawn() {
    let mut studio = studio(Depth::Reversed);
    let sky = row(
        &mut studio,
        built(
            &Level::room(256, 256).with([block([100, -256, 0], [120, 256, 256], "sky")]),
            false,
        ),
        0.0,
    );
    assert!(sky.iter().all(|&[red, _, blue]| blue > 200 && red > 150));
    let flooded = row(
        &mut studio,
        built(
            &Level::room(256, 256).with([block([-256, -256, 0], [256, 256, 200], "!WATER")]),
            false,
        ),
        0.0,
    );
    assert!(
        flooded
            .iter()
            .all(|&[_, green, blue]| (20..100).contains(&blue) && green < 95)
    );
    let mut bare = screened("func_wall", &[], "PANE");
    bare.textures.iter_mut().flatten().for_each(|texture| {
        texture
            .pixels
            .iter_mut()
            .for_each(|pixels| pixels.mips[0].truncate(5))
    });
    let placeholder = row(&mut studio, bare, 0.0);
    assert!(
        placeholder.iter().any(|pixel| pixel[2] > 180)
            && placeholder.iter().any(|pixel| pixel[2] < 120)
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn vis_hides_what_it_says_and_changes_no_picture() {
    let mut studio = studio(Depth::Reversed);
    let walls = [-200, 0, 200].map(|x| {
        block(
            [x, if x == 0 { -400 } else { -512 }, 0],
            [x + 16, if x == 0 { 512 } else { 400 }, 128],
            "PANE",
        )
    });
    let level = Level::room(512, 128)
        .with(walls)
        .entity(
            "func_wall",
            &[],
            [block([300, 0, 0], [340, 40, 64], "+0SIGN")],
        )
        .point("light", [0, -450, 100], &[]);
    let (bsp, mut rng) = (built(&level, true), fastrand::Rng::with_seed(1));
    let (mut unculled, mut blind) = (bsp.clone(), bsp.clone());
    unculled.visibility.clear();
    blind.visibility.fill(0);
    for x in [-400.0, -100.0, 100.0, 450.0] {
        let (eye, yaw) = ([x, 900.0 * rng.f64() - 450.0, 64.0], 360.0 * rng.f64());
        let [culled, whole, nothing] =
            [&bsp, &unculled, &blind].map(|bsp| picture(&mut studio, bsp.clone(), eye, yaw, 0.0));
        assert!(
            culled == whole
                && nothing.iter().all(|&pixel| pixel == nothing[0])
                && culled != nothing
        );
    }
}
