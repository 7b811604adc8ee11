//! What numbers and the stock game cannot hold far out, and what a mapper is told of it.

use super::{FAR, plus, rooms, stock};
use crate::support::*;
use farlands_compile::{ListedWad, Needs};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{DVec3, Entity};
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, Point, at, block, ramp, shell};

#[test]
fn texture_coordinates_stay_in_16_bits_and_the_picture_stays_put() {
    let outcome = with(
        &rooms([[131_072 - 256, -131_072 + 256, 131_072 - 256]]),
        stock,
    );
    assert_eq!(outcome.warnings, []);
    let bsp = outcome.bsp();
    for face in &bsp.faces {
        assert!(
            bsp.extents(face)
                .first
                .iter()
                .all(|luxel| (16 * luxel).abs() < 32768)
        );
        let shifts = bsp.texinfos[face.texinfo as usize].axes.map(|axis| axis[3]);
        assert!(shifts.iter().all(|shift| shift % 64.0 == 0.0), "{shifts:?}");
    }
    let unknown = with_wads(
        &rooms([FAR]),
        &[ListedWad::new("level.wad".into(), None)],
        stock,
    );
    assert!(
        unknown.warns("texture PILLAR lies over 32767 texels")
            && unknown.warns("likewise 1 more texture")
    );
}

#[test]
fn far_slopes_are_exact_and_warned_of() {
    let sloped = |place: Point| {
        rooms([place]).with([ramp(
            plus(place, [-200, 100, 0]),
            plus(place, [0, 200, 130]),
            "RAMP",
        )])
    };
    assert_eq!(with(&sloped([30_000, 0, -31_000]), stock).warnings, []);
    let outcome = with(&sloped(FAR), stock);
    assert!(outcome.warns("brush 7 at (") && outcome.warns("a slope this far out"));
    let bsp = outcome.bsp();
    let face = faces_of(&bsp, "RAMP")
        .find(|face| bsp.planes[face.plane as usize].kind > 2)
        .unwrap();
    let plane = bsp.planes[face.plane as usize].widened();
    for corner in [[-200, 100, 0], [0, 200, 130]] {
        assert!(plane.distance(at(plus(FAR, corner))).abs() < 1e-3);
    }
}

#[test]
fn a_brush_past_what_floats_hold_is_refused() {
    assert!(with(&rooms([[524_000, 0, 0]]), stock).result.is_ok());
    let error = with(&rooms([[0, 0, 0], [0, -524_200, 0]]), stock).error();
    assert!(
        error.contains("brush 7") && error.contains("1/32"),
        "{error}"
    );
}

#[test]
fn a_map_past_4096_gets_a_view_distance_that_spans_it() {
    let view = |level: &Level| plain(level).bsp().entities[0].integer("MaxRange");
    let long = rooms([[0, 0, 0], [20_000, 0, 0]]);
    assert_eq!(view(&rooms([[-3840, 0, 0], [3840, 0, 0]])), 0);
    assert_eq!(view(&rooms([FAR])), 4096);
    assert_eq!(
        view(&long),
        DVec3::new(20_512.0, 512.0, 256.0).length().ceil() as i32
    );
    let (short, enough) = (
        long.clone().key("MaxRange", "4096"),
        long.key("MaxRange", "32768"),
    );
    assert!(plain(&short).warns("\"MaxRange\" is 4096") && plain(&enough).warnings.is_empty());
    assert_eq!((view(&short), view(&enough)), (4096, 32768));
}

#[test]
fn needs_name_what_the_stock_game_would_get_wrong() {
    let place = [9000, 0, 0];
    let level = rooms([[0, 0, 0], place])
        .point("monster_barney", [0, 100, 8], &[])
        .point(
            "monster_scientist",
            plus(place, [0, 100, 8]),
            &[("targetname", "doc")],
        )
        .point("ambient_generic", plus(place, [0, 0, 64]), &[])
        .point("env_shooter", plus(place, [0, 0, 64]), &[])
        .entity(
            "func_breakable",
            &[],
            [block(
                plus(place, [-64, -64, 0]),
                plus(place, [-32, -32, 32]),
                "WALL",
            )],
        );
    let bsp = with(&level, stock).bsp();
    let needs = Needs::of(&bsp);
    let classes = [&needs.lost, &needs.sounds, &needs.effects]
        .map(|list| list.iter().map(|own| &own.class[..]).collect::<Vec<_>>());
    assert_eq!(
        classes,
        [
            &["monster_scientist"][..],
            &["ambient_generic"],
            &["env_shooter", "func_breakable"]
        ]
    );
    assert_eq!(
        (needs.reach, needs.range(), needs.lost[0].name.as_deref()),
        (9256.0, 16384.0, Some("doc"))
    );
    assert!(Needs::of(&plain(&Level::room(4096, 256)).bsp()).fits_stock_game());

    let far = with(&rooms([FAR]), stock).bsp();
    assert_eq!(
        Needs::of(&Bsp::read(&far.write().unwrap()).unwrap()),
        Needs::of(&far)
    );
    let mut bare = Bsp::default();
    bare.entities.push(Entity::default());
    assert!(Needs::of(&bare).fits_stock_game());
}

#[test]
fn the_scale_that_is_advised_for_huge_surfaces_fits_and_is_not_wasteful() {
    // Over lightmap pages, over faces as well, and too large to be cut up at all.
    for half in [8000, 30_000, 131_072] {
        let level = |scale: f64| {
            let walls = shell([-half, -half, 0], [half, half, 512], "sky").into_iter();
            let ground = walls.map(|wall| wall.faced(DVec3::Z, "GRASS").scaled(scale));
            Level::default()
                .with(ground)
                .with([block([0, 0, 0], [64, 64, 64], "CRATE")])
                .point("info_null", [-99, 0, 40], &[])
        };
        let advice = match with(&level(1.0), stock).result.unwrap_err() {
            farlands_compile::CompileError::Limit(overflow) => {
                overflow.budget.cures[0].advice.clone()
            }
            other => other.to_string(),
        };
        assert!(!advice.contains("CRATE"), "{advice}");
        let scale: f64 = advice
            .split("GRASS (from 1 to ")
            .nth(1)
            .expect(&advice)
            .split(')')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        assert!(with(&level(scale), stock).result.is_ok(), "{advice}");
        assert!(with(&level(scale / 2.0), stock).result.is_err(), "{advice}");
    }
}
