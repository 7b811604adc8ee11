//! Each kind of light is as bright as its formula says.

use super::*;
use farlands_compile::{LightQuality, TextureLights};
use farlands_goldsrc::{Texture, Wad};
use farlands_workshop::brushes::{Edit, shell};

#[test]
fn a_lamp_a_sun_and_a_least_light_give_the_bytes_that_sdhlt_gives() {
    for &quality in LightQuality::ALL {
        let at_floor = |level: &Level| {
            red(
                &lit_with(level, |light| light.quality = Some(quality)).bsp(),
                FLOOR,
            )
        };
        assert_near(at_floor(&lamp(&[])), 150, 1);
        assert_eq!(at_floor(&yard(&[("_diffuse_light", "0")])), 153);
    }
    let level = lamp(&[]).entity("func_wall", &[("_minlight", "0.2")], [slab("A")]);
    assert_eq!(red(&lit(&level), [0, 0, 64]), 105);
}

#[test]
fn a_lamp_weakens_with_distance_slant_and_fade() {
    let expected = |x: f64| 200.0_f64.powi(3) / 10.0 * 127.5 / x.hypot(127.5).powi(3);
    assert_near(red(&lit(&lamp(&[])), [160, 0, 0]), byte(expected(160.0)), 1);
    assert_near(
        red(&lit(&lamp(&[("_fade", "4")])), FLOOR),
        byte(expected(0.0) / 4.0),
        1,
    );
    assert_eq!(
        colour(&lit(&lamp(&[("_light", "200 0 0")])), FLOOR, 0)[1..],
        [0, 0]
    );
}

#[test]
fn a_spot_lights_its_cone_whichever_way_it_is_aimed() {
    let spot = |keys: &[(&str, &str)]| {
        let keys = [
            &[("_light", "200"), ("_cone", "20"), ("_cone2", "30")],
            keys,
        ]
        .concat();
        let level = room().point("light_spot", [0, 0, 128], &keys).point(
            "info_null",
            [256, 0, 128],
            &[("targetname", "east")],
        );
        let bsp = lit(&level);
        [FLOOR, [128, 0, 0], [256, 0, 128], [0, 256, 128]].map(|point| red(&bsp, point) > 0)
    };
    assert_eq!(spot(&[("pitch", "-90")]), [true, false, false, false]);
    assert_eq!(spot(&[("angle", "-2")]), [true, false, false, false]);
    assert_eq!(spot(&[("angles", "0 90 0")]), [false, false, false, true]);
    assert_eq!(
        spot(&[("pitch", "-90"), ("target", "east")]),
        [false, false, true, false]
    );
}

#[test]
fn an_open_floor_gets_an_eighth_of_the_skys_light() {
    let open = Level::default()
        .with(shell([-256, -256, -32], [256, 256, 256], "sky"))
        .with([block([-256, -256, -32], [256, 256, 0], "FLOOR")]);
    let sky = |keys: &[(&str, &str)]| {
        let keys = [
            &[("_light", "0"), ("pitch", "-90"), ("_diffuse_light", "400")],
            keys,
        ]
        .concat();
        red(
            &lit(&open.clone().point("light_environment", [0, 0, 64], &keys)),
            FLOOR,
        )
    };
    assert_eq!(sky(&[]), byte(50.0));
    // The mean cosine of what a floor sees is 2/3, so a sixth of its sky is the far colour.
    assert_near(sky(&[("_diffuse_light2", "0")]), byte(50.0 * 5.0 / 6.0), 1);
}

#[test]
fn a_sun_needs_sky_and_its_spread_softens_shadows() {
    let indoors = room().point(
        "light_environment",
        [0, 0, 200],
        &[("_light", "50"), ("pitch", "-90")],
    );
    assert!(lit_with(&indoors, |_| {}).warns("fullbright"));
    let beside_shadow = |spread: &str| {
        red(
            &lit(&yard(&[("_diffuse_light", "0"), ("_spread", spread)]).with([slab("A")])),
            [16, 0, 0],
        )
    };
    assert!(beside_shadow("0") == 0 && beside_shadow("60") > 40);
    let fake = yard(&[("_diffuse_light", "0")]).point(
        "info_sunlight",
        [0, 0, 100],
        &[("_light", "500"), ("pitch", "-90")],
    );
    assert_eq!(red(&lit(&fake), FLOOR), 153);
}

/// A glowing square, 128 units across and 128 above the floor.
fn panel() -> Level {
    let mut panel = block([-64, -64, 128], [64, 64, 136], "NULL");
    let underside = panel
        .sides
        .iter_mut()
        .find(|side| side.points.iter().all(|point| point.z == 128.0));
    underside.unwrap().texture = "~Glow".into();
    room().with([panel])
}

/// What the middle of the floor gets from it: it fills 0.2395 of the view there.
fn from_panel(brightness: f64) -> i32 {
    byte(0.2395 * brightness * reflectivity())
}

#[test]
fn a_texture_light_comes_from_an_entity_a_file_or_a_surface_light_in_rising_rank() {
    let listed = panel().point(
        "info_texlights",
        [0, 0, 32],
        &[("~GLOW", "255 255 255 400")],
    );
    assert_near(red(&lit(&listed), FLOOR), from_panel(400.0), 1);
    assert_eq!(red(&lit(&listed), [0, 0, 128]), 255);
    let from_file = |level: &Level| {
        red(
            &lit_with(level, |light| {
                assert!(light.texture_lights.read(b"~glow 800").is_empty())
            })
            .bsp(),
            FLOOR,
        )
    };
    assert_near(from_file(&listed), from_panel(800.0), 1);
    let surface = listed.point(
        "light_surface",
        [0, 0, 32],
        &[("_tex", "~glow"), ("_light", "200")],
    );
    assert_near(from_file(&surface), from_panel(200.0), 1);
    let faint = panel().point("info_texlights", [0, 0, 32], &[("~GLOW", "20")]);
    assert_near(red(&lit(&faint), FLOOR), from_panel(20.0), 2);
}

#[test]
fn a_surface_lights_keys_filter_and_shape_it() {
    let shone = |keys: &[(&str, &str)], point: Point| {
        let keys = [&[("_tex", "~glow"), ("_light", "400")], keys].concat();
        let level = panel().point("light_surface", [0, 0, 32], &keys).point(
            "light",
            [200, 200, 200],
            &[("_light", "1")],
        );
        let bsp = lit(&level);
        if bsp.lighting.is_empty() {
            0
        } else {
            red(&bsp, point)
        }
    };
    for filter in [
        ("_frange", "90"),
        ("_fdist", "90"),
        ("_fclass", "func_wall"),
        ("_fname", "other"),
    ] {
        assert_eq!(shone(&[filter], FLOOR), 0, "{filter:?}");
    }
    assert_near(
        shone(&[("_frange", "100"), ("_fclass", "worldspawn")], FLOOR),
        from_panel(400.0),
        1,
    );
    assert_near(shone(&[("_scale", "2")], FLOOR), from_panel(800.0), 1);
    assert_near(
        shone(&[("_texcolor", "255 255 255")], FLOOR),
        byte(0.2395 * 400.0 * 0.7),
        1,
    );
    assert!(
        shone(&[], [208, 0, 0]) > 20
            && shone(&[("_cone", "30"), ("_cone2", "35")], [208, 0, 0]) == 0
    );
    assert!(shone(&[], [256, 0, 64]) > 20 && shone(&[("_texlightgap", "100")], [256, 0, 64]) == 0);
}

#[test]
fn a_rad_file_reads_the_same_however_it_is_saved_and_names_its_bad_lines() {
    let read = |file: &[u8]| {
        let mut lights = TextureLights::default();
        let lines: Vec<u32> = lights
            .read(file)
            .iter()
            .map(|warning| warning.place.line)
            .collect();
        (lights, lines)
    };
    let clean = read(b"A 255 0 0 510\nB 20\n");
    assert_eq!(
        read(b"\xEF\xBB\xBF// lights\r\n\r\n a\t510 0 0 // red\r\nb 1\rB 20 20 20\r\n\x1a"),
        clean
    );
    assert_eq!(
        read(b"A 255 0 0 510\nC 1 2\nD\nE nan\nB 20\nF 1e30"),
        (clean.0, vec![2, 3, 4, 6])
    );
}

#[test]
fn in_a_closed_room_that_glows_each_bounce_adds_its_share() {
    let level = room().point("info_texlights", [0, 0, 32], &[("WALL", "50")]);
    for bounces in [0, 1, 8] {
        let total: f64 = (0..bounces + 2)
            .map(|power| 50.0 * reflectivity().powi(power))
            .sum();
        let bsp = lit_with(&level, |light| light.bounces = Some(bounces as u32)).bsp();
        for point in [FLOOR, [256, 100, 50], [-200, 200, 256]] {
            assert_near(red(&bsp, point), byte(total), 1);
        }
    }
}

#[test]
fn bounced_light_takes_the_colour_of_textures_that_are_not_embedded() {
    let level = room().with([block([-256, -256, 0], [256, 256, 8], "RED")]);
    let level = level.point(
        "light_spot",
        [0, 0, 128],
        &[("_light", "300"), ("pitch", "-90"), ("_cone", "50")],
    );
    let paint = |name: &[u8], rgb: [u8; 3]| Texture::paint(name, 16, 16, |_, _| rgb);
    let wad = listed(
        "level.wad",
        Wad::write(&[paint(b"RED", [255, 0, 0]), paint(b"WALL", [128; 3])]),
    );
    let bsp = with_wads(&level, &[wad], |options| options.no_light = false).bsp();
    let [r, g, b] = colour(&bsp, [0, 0, 256], 0);
    assert!(r > 50 && (g, b) == (0, 0), "{r} {g} {b}");
    assert!(
        bsp.textures
            .iter()
            .flatten()
            .all(|texture| texture.pixels.is_none())
    );
}

#[test]
fn the_limiter_caps_the_brightest_channel_and_keeps_the_hue() {
    for limit in [255, 188] {
        let bsp = lit_with(&lamp(&[("_light", "255 128 0 2000")]), |light| {
            light.limiter = limit as f32
        })
        .bsp();
        let green = (f64::from(limit) * (128.0_f64 / 255.0).powf(0.55)).round() as i32;
        assert_eq!(colour(&bsp, FLOOR, 0), [limit, green, 0]);
        assert_eq!(bsp.lighting.iter().max(), Some(&(limit as u8)));
    }
}

#[test]
fn a_map_with_no_light_is_fullbright_and_a_bad_light_is_named_with_its_line() {
    let dark = lit_with(&room(), |_| {});
    assert!(dark.warns("fullbright") && dark.bsp().lighting.is_empty());
    for bad in ["255 255", "bright", "nan", "1e39"] {
        let level = lamp(&[]).point("light", [0, 0, 200], &[("_light", bad)]);
        let outcome = lit_with(&level, |_| {});
        let text = String::from_utf8(level.map().write()).unwrap();
        let line = text
            .lines()
            .nth(outcome.warnings[0].place.line as usize - 1)
            .unwrap();
        assert!(
            outcome.warns("entity 3 (light): \"_light\" is") && line.contains(bad),
            "{bad}"
        );
        assert_near(red(&outcome.bsp(), FLOOR), 150, 1);
    }
    assert!(
        lit_with(
            &room().point("light", [0, 0, -8], &[("_light", "200")]),
            |_| {}
        )
        .warns("inside a wall")
    );
    assert!(lit_with(&room().point("light", [0, 0, 8], &[]), |_| {}).warns("no \"_light\" key"));
}

#[test]
fn the_map_may_set_light_options_unless_the_caller_does() {
    let level = lamp(&[]).point(
        "info_compile_parameters",
        [0, 0, 32],
        &[("dscale", "0.5"), ("ambient", "0 0.25 0")],
    );
    let direct = 200.0_f64.powi(3) / 10.0 / 128.0_f64.powi(2);
    let [r, g, _] = colour(&lit(&level), FLOOR, 0);
    assert_near(r, byte(direct / 2.0), 1);
    assert_near(g, byte(direct / 2.0 + 32.0), 1);
    assert_near(
        red(
            &lit_with(&level, |light| light.direct_scale = Some(1.0)).bsp(),
            FLOOR,
        ),
        150,
        1,
    );
}

#[test]
fn many_small_texture_lights_give_what_one_large_one_does_and_stay_in_their_room() {
    let glowing = |glow: &str| {
        Level::room(512, 512)
            .point("info_texlights", [0, 0, 32], &[("LAMP", glow)])
            .with([block([96, -512, 0], [112, 500, 512], "WALL")])
    };
    let lamp = |[x, y]: [i32; 2], side: i32| {
        block([x, y, 508], [x + side, y + side, 512], "NULL").faced(DVec3::NEG_Z, "LAMP")
    };
    let small = (0..1024).map(|index| lamp([index % 32 * 8 - 254, index / 32 * 8 - 126], 4));
    let (many, one) = (
        lit(&glowing("4000").with(small)),
        lit(&glowing("1000").with([lamp([-256, -128], 256)])),
    );
    for point in [
        [-128, 0, 0],
        [-480, 400, 0],
        [-512, 0, 256],
        [96, -300, 100],
    ] {
        assert!(red(&one, point) > 40);
        assert_near(red(&many, point), red(&one, point), 2);
    }
    assert_eq!([red(&many, [160, 0, 0]), red(&many, [512, 0, 300])], [0, 0]);
}
