//! Leaks, broken brushes and absurd values.

use crate::support::*;
use farlands_compile::{CompileError, Leak, Problem};
use farlands_goldsrc::DVec3;
use farlands_goldsrc::map::Brush;
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, Point, block, carved};

fn holed(holes: &[[Point; 2]]) -> Level {
    let holes = [&[[[-512, -256, 0], [512, 256, 256]]], holes].concat();
    Level::default()
        .with(carved([-528, -272, -16], [528, 272, 272], &holes, "WALL"))
        .point("info_player_start", [300, 0, 64], &[])
}

fn leak(level: &Level) -> Leak {
    match plain(level).result {
        Err(CompileError::Leak(leak)) => *leak,
        other => panic!("no leak: {:?}", other.map(drop)),
    }
}

const NEAR_HOLE: [Point; 2] = [[512, 100, 100], [528, 116, 116]];

#[test]
fn a_leak_takes_the_shortest_way_out() {
    let level = holed(&[[[-528, -32, 32], [-512, 32, 96]], NEAR_HOLE]);
    let leak = leak(&level);
    assert_eq!(
        (leak.hull, leak.entity.to_string()),
        (0, "entity 1 (info_player_start)".into())
    );
    assert!(
        leak.exit.distance(DVec3::new(520.0, 108.0, 108.0)) < 16.0,
        "{leak}"
    );
    let unfilled = with(&level, |options| options.allow_leaks = true);
    assert!(unfilled.warns("leak in hull 0"));
    let bsp = unfilled.bsp();
    assert!(leak.path.windows(2).all(|ends| {
        bsp.hull(0, 0)
            .unwrap()
            .trace(ends[0].to_array(), ends[1].to_array())
            .fraction
            == 1.0
    }));
    assert!(
        leak.path
            .windows(2)
            .map(|ends| ends[0].distance(ends[1]))
            .sum::<f64>()
            < 360.0
    );
    assert_eq!(leak.line_file().lines().count(), leak.path.len() - 1);
    assert!(
        leak.point_file()
            .starts_with("300.000000 0.000000 65.000000\n")
    );
}

#[test]
fn only_world_brushes_seal() {
    let plug = |texture: &str| block(NEAR_HOLE[0], NEAR_HOLE[1], texture);
    assert!(
        plain(&holed(&[NEAR_HOLE]).with([plug("sky")]))
            .result
            .is_ok()
    );
    assert_eq!(leak(&holed(&[NEAR_HOLE]).with([plug("!water")])).hull, 0);
    assert_eq!(
        leak(&holed(&[NEAR_HOLE]).entity("func_detail", &[("zhlt_detaillevel", "1")], [plug("A")]))
            .hull,
        0
    );
    let door @ [low, high] = [[512, -24, 0], [528, 24, 40]];
    assert_eq!(
        leak(&holed(&[door]).with([block(low, high, "NOCLIP")])).hull,
        3
    );
}

#[test]
fn a_gap_leaks_unless_rounding_could_have_left_it() {
    let with_gap = |gap: f64| {
        let plug = block(NEAR_HOLE[0], NEAR_HOLE[1], "WALL").moved(|point| point + DVec3::Y * gap);
        plain(&holed(&[NEAR_HOLE]).with([plug])).result.is_ok()
    };
    assert_eq!([0.02, 0.08, 0.125].map(with_gap), [true, true, false]);
}

#[test]
fn an_entity_outside_is_named() {
    assert!(
        plain(&room().point("light", [900, 0, 0], &[]))
            .error()
            .contains("entity 2 (light): leak in hull 0: the entity at (900 0 1) is outside")
    );
}

#[test]
fn a_broken_brush_is_mended_or_dropped_with_its_place() {
    let spoiled = |spoil: fn(&mut Brush)| {
        let mut brush = cube("A");
        spoil(&mut brush);
        let outcome = plain(&room().with([brush]));
        let [warning] = &outcome.warnings[..] else {
            panic!("{:?}", outcome.warnings)
        };
        assert!(
            warning
                .place
                .to_string()
                .starts_with("entity 0 (worldspawn), brush 6 at (0 0 ")
                && (55..63).contains(&warning.place.line),
            "{warning:?}"
        );
        (
            warning.problem.clone(),
            solid_at(&outcome.bsp(), 0, IN_CUBE)[0],
        )
    };
    assert_eq!(
        spoiled(|brush| brush.sides.push(brush.sides[0].clone())),
        (Problem::RepeatedPlane, true)
    );
    assert_eq!(
        spoiled(|brush| brush
            .sides
            .push(block([0; 3], [500; 3], "A").sides[1].clone())),
        (Problem::UselessPlane, true)
    );
    assert_eq!(
        spoiled(|brush| brush.sides[5]
            .points
            .iter_mut()
            .for_each(|point| point.z = 96.0)),
        (Problem::NoVolume, false)
    );
    assert_eq!(
        spoiled(|brush| brush.sides.truncate(5)),
        (Problem::OpenBrush, false)
    );
}

#[test]
fn a_map_that_makes_no_sense_is_told_why() {
    let cases = [
        (Level::default(), "the world has no brushes"),
        (
            room().with([cube("ORIGIN")]),
            "ORIGIN brush is not allowed in the world",
        ),
        (
            room().with([cube("A").faced(DVec3::Z, "!water")]),
            "different contents",
        ),
        (
            room().entity("func_wall", &[], [cube("sky")]),
            "sky brush is not allowed in an entity",
        ),
        (
            room().entity("func_wall", &[("zhlt_usemodel", "nobody")], [cube("A")]),
            "the targetname of an entity",
        ),
        (
            room().point("light", [0; 3], &[("origin", "nan 0 0")]),
            "finite numbers",
        ),
        (room().with([cube("A").scaled(1e-7)]), "finely scaled"),
    ];
    for (level, words) in cases {
        let error = plain(&level).error();
        assert!(error.contains(words), "{error}");
    }
}
