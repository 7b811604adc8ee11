//! Ambient occlusion, and the other options that SDHLT's users ask for.

use super::*;
use farlands_compile::Occlusion;

/// The light of a byte.
fn light(byte: i32) -> f64 {
    128.0 * (f64::from(byte) / 256.0).powf(1.0 / 0.55)
}

fn occluded(level: &Level, choose: impl FnOnce(&mut Occlusion)) -> Bsp {
    let mut occlusion = Occlusion::default();
    choose(&mut occlusion);
    lit_with(level, |light| {
        (light.occlusion, light.bounces) = (Some(occlusion), None)
    })
    .bsp()
}

#[test]
fn a_floor_by_a_tall_wall_loses_the_share_of_its_view_that_the_wall_takes() {
    let glowing = room()
        .point("info_texlights", [0, 0, 32], &[("LAMP", "255 255 255 400")])
        .with([block([-128, -128, 240], [128, 128, 256], "LAMP")]);
    // The second has only a texture light, and the third only light that has bounced.
    let shaded = lamp(&[("_light", "255 255 255 380")]).with([block(
        [-64, -64, 100],
        [64, 64, 108],
        "WALL",
    )]);
    for level in [lamp(&[("_light", "255 255 255 330")]), glowing, shaded] {
        let plain = bounced(&level);
        for distance in [32.0, 64.0] {
            let bsp = occluded(&level, |own| own.distance = distance);
            for (h, wanted) in [(0.0, 0.5), (0.5, 0.196), (1.0, 0.0)] {
                let point = [256 - (h * distance) as i32, 0, 0];
                let found = 1.0 - light(red(&bsp, point)) / light(red(&plain, point));
                assert!(
                    (found - wanted).abs() < 0.03,
                    "{found} at {h} of {distance}"
                );
            }
        }
    }
}

#[test]
fn gain_opacity_and_colour_shape_it_and_the_sky_blocks_nothing() {
    let (level, corner) = (lamp(&[("_light", "255 255 255 330")]), [256, 0, 0]);
    let whole = light(red(&bounced(&level), corner));
    assert_near(
        red(&occluded(&level, |own| own.gain = 2.0), corner),
        byte(0.75 * whole),
        3,
    );
    assert_near(
        red(&occluded(&level, |own| own.opacity = 0.2), corner),
        byte(0.9 * whole),
        2,
    );
    let [r, g, _] = colour(
        &occluded(&level, |own| own.colour = [100.0, 0.0, 0.0]),
        corner,
        0,
    );
    assert_near(r, byte(0.5 * whole + 50.0), 4);
    assert_near(g, byte(0.5 * whole), 3);
    let under_the_sky = [256, 0, 240];
    let sunny = yard(&[("pitch", "-45")]);
    assert_near(
        red(&occluded(&sunny, |_| {}), under_the_sky),
        red(&bounced(&sunny), under_the_sky),
        1,
    );
}

#[test]
fn a_tinted_pane_dims_or_tints_bounced_light_only_when_asked() {
    // The lamp's light reaches the far side of the pane only by bouncing.
    let level = room()
        .point(
            "light_spot",
            [-128, 0, 200],
            &[
                ("_light", "255 255 255 800"),
                ("pitch", "-90"),
                ("_cone2", "25"),
            ],
        )
        .entity(
            "func_wall",
            &[
                ("zhlt_lightflags", "2"),
                ("zhlt_customshadow", "0.8 0.3 0.1"),
            ],
            [block([0, -256, 0], [4, 256, 256], "GLASS")],
        );
    let beyond = |filter: bool, tint: bool| {
        let bsp = lit_with(&level, |light| {
            (light.bounces, light.filter_bounce, light.tint_bounce) =
                (Some(1), Some(filter), Some(tint))
        })
        .bsp();
        colour(&bsp, [256, 0, 200], 0).map(light)
    };
    let whole = beyond(false, false)[0];
    for (found, shares) in [
        (beyond(false, true), [1.0; 3]),
        (beyond(true, false), [0.4; 3]),
        (beyond(true, true), [0.8, 0.3, 0.1]),
    ] {
        assert!(
            (0..3).all(|channel| (found[channel] / whole - shares[channel]).abs() < 0.05),
            "{found:?} of {whole}"
        );
    }
}

#[test]
fn a_local_sun_lights_only_its_own_yard() {
    let level = yard(&[])
        .with([block([32, -256, 0], [48, 256, 256], "WALL")])
        .point("info_null", [200, 0, 64], &[]);
    let local = lit_with(&level, |light| light.local_suns = true).bsp();
    assert!(red(&lit(&level), [160, 0, 0]) > 150);
    assert_eq!(
        [red(&local, [160, 0, 0]), red(&local, [-96, 0, 0])],
        [0, red(&lit(&level), [-96, 0, 0])]
    );
}

#[test]
fn jitter_keeps_within_its_span() {
    let plain = lit(&lamp(&[])).lighting;
    let noisy = lit_with(&lamp(&[]), |light| light.jitter = [10.0, 10.0, 0.0])
        .bsp()
        .lighting;
    let changes: Vec<i32> = noisy
        .iter()
        .zip(&plain)
        .map(|(&new, &old)| i32::from(new) - i32::from(old))
        .collect();
    assert!(
        changes
            .chunks(3)
            .all(|rgb| rgb[0] == rgb[1] && rgb[0].abs() <= 5 && rgb[2] == 0)
    );
    assert!(changes.contains(&-4) && changes.contains(&4));
}

#[test]
fn a_style_is_dropped_where_it_is_under_its_coring() {
    let faces_with_it = |keys: &[(&str, &str)]| {
        let bsp = lit(&lamp(&[&[("style", "5")], keys].concat()));
        assert!(colour(&bsp, FLOOR, 5)[0] > 140);
        bsp.faces
            .iter()
            .filter(|face| face.styles.contains(&5))
            .count()
    };
    assert!(2 * faces_with_it(&[("zhlt_stylecoring", "30")]) <= faces_with_it(&[]));
}
