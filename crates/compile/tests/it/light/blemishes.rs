//! No dark or stray luxels, and no blotches.

use super::*;
use farlands_compile::LightQuality;
use farlands_workshop::brushes::carved;

const OPAQUE: [(&str, &str); 1] = [("zhlt_lightflags", "2")];

/// The lamp's room, with a closed door in a niche that is one luxel deep and off the grid.
fn doorway(side: i32) -> Level {
    let part = |from: i32, to: i32| [(side * from).min(side * to), (side * from).max(side * to)];
    let ([near, far], [front, back], [first, last]) =
        (part(200, 256), part(200, 216), part(204, 212));
    let wall = carved(
        [near, -256, 0],
        [far, 256, 256],
        &[[[front, -32, 0], [back, 32, 112]]],
        "WALL",
    );
    lamp(&[]).with(wall).entity(
        "func_door",
        &OPAQUE,
        [block([first, -32, 0], [last, 32, 112], "DOOR")],
    )
}

#[test]
fn both_jambs_of_a_door_are_lit_whichever_way_it_faces() {
    for side in [1, -1] {
        let bsp = bounced(&doorway(side));
        let open = bounced(&{
            let mut level = doorway(side);
            level.entities.pop();
            level
        });
        for point in [[202, 32, 60], [202, -32, 60], [202, 0, 0], [203, 0, 112]] {
            let point = [side * point[0], point[1], point[2]];
            assert!(4 * red(&bsp, point) > 3 * red(&open, point), "{point:?}");
        }
    }
}

#[test]
fn a_thin_door_or_wall_between_two_rooms_lets_no_light_through() {
    for (class, keys) in [
        ("func_door", OPAQUE),
        ("func_wall", OPAQUE),
        ("func_detail", [("zhlt_detaillevel", "1")]),
    ] {
        // The wall covers a row of luxels, which is nearer to its dark side.
        let bsp = bounced(&lamp(&[]).entity(
            class,
            &keys,
            [block([58, -256, 0], [66, 256, 256], "DOOR")],
        ));
        for point in [[68, 0, 0], [72, 256, 100], [80, 40, 256]] {
            assert_eq!(red(&bsp, point), 0, "{class} at {point:?}");
        }
    }
}

#[test]
fn thin_trim_and_the_sunken_sides_of_a_lift_are_lit() {
    let trim = block([-40, 252, 100], [40, 256, 101], "TRIM");
    let lift = block([100, -32, -8], [164, 32, 16], "LIFT");
    let bsp = bounced(
        &lamp(&[])
            .entity("func_wall", &[], [trim])
            .entity("func_plat", &[], [lift]),
    );
    let front = DVec3::new(0.0, 252.0, 100.5);
    let trim = light_on(&bsp, faces_at(&bsp, front).next().unwrap(), front, 0)[0];
    assert_near(trim as i32, red(&bsp, [0, 256, 140]), 8);
    assert!(red(&bsp, [100, 0, -6]) > 60 && red(&bsp, [130, 0, -8]) > 10);
}

#[test]
fn light_neither_crosses_a_liquids_surface_nor_stops_short_of_it() {
    for depth in [50, 56, 63, 64] {
        let pool = [block([-256, -256, 0], [100, 256, depth], "!WATER")];
        let (wet, dry) = (lit(&lamp(&[]).with(pool.clone())), lit(&lamp(&[])));
        assert_near(
            red(&wet, [0, 256, depth + 1]),
            red(&dry, [0, 256, depth + 1]),
            4,
        );
        let bsp = bounced(&lamp(&[]).with(pool));
        for point in [
            [0, 256, depth - 1],
            [-256, 0, depth - 1],
            [99, 0, 0],
            [99, 256, 20],
        ] {
            assert_eq!(red(&bsp, point), 0, "{point:?}");
        }
    }
}

/// A room whose only light is the sky's, through a small window from a yard.
fn windowed() -> Level {
    let wall = carved(
        [96, -256, 0],
        [112, 256, 256],
        &[[[96, -24, 104], [112, 24, 152]]],
        "WALL",
    );
    let sky = [
        block([112, -256, 248], [256, 256, 256], "sky"),
        block([248, -256, 0], [256, 256, 248], "sky"),
    ];
    let sun = [
        ("_light", "0"),
        ("_diffuse_light", "255 255 255 3000"),
        ("pitch", "-60"),
    ];
    room()
        .with(wall)
        .with(sky)
        .point("light_environment", [200, 0, 200], &sun)
}

#[test]
fn a_room_that_the_sky_lights_through_a_small_window_has_no_blotches() {
    let level = windowed();
    let build = |quality: LightQuality| {
        lit_with(&level, |light| {
            (light.quality, light.bounces) = (Some(quality), Some(8))
        })
        .bsp()
    };
    let best = build(LightQuality::Extra);
    let places = (-15..6).flat_map(|x| (-15..16).map(move |y| [16 * x, 16 * y, 0]));
    for (quality, most) in [(LightQuality::Normal, 0.12), (LightQuality::Fast, 0.25)] {
        let bsp = build(quality);
        let is_off = |&point: &Point| {
            let wanted = f64::from(red(&best, point));
            (f64::from(red(&bsp, point)) - wanted).abs() > (most * wanted).max(3.0)
        };
        let off = places.clone().filter(is_off).count();
        assert!(
            red(&best, [-100, 0, 0]) > 12 && 50 * off < places.clone().count(),
            "{quality:?}: {off}"
        );
    }
}
