//! `compile --fit`, on maps that are over a limit.

use crate::support::*;
use farlands_compile::{Options, compile};
use farlands_goldsrc::bsp::Bsp;
use farlands_workshop::brushes::block;
use farlands_workshop::{Level, stress};

const GEOMETRY: &str = "compile a.map --no-vis --no-light";

fn unlimited(level: &Level) -> Bsp {
    let mut options = Options::quick();
    (options.no_vis, options.no_light) = (true, true);
    compile(&level.map(), &[], &options, |_| {}).unwrap().bsp
}

/// A room with 625 small brush entities.
fn crowded(entity: impl Fn(i32) -> (&'static str, Vec<(&'static str, String)>)) -> Level {
    (0..625).fold(Level::room(1400, 128), |level, index| {
        let ([x, y], (class, keys)) = (
            [index % 25, index / 25].map(|own| 100 * own - 1200),
            entity(index),
        );
        let keys: Vec<(&str, &str)> = keys.iter().map(|(key, value)| (*key, &value[..])).collect();
        level.entity(
            class,
            &keys,
            [block([x, y, 0], [x + 24, y + 24, 30 + index % 7], "WALL")],
        )
    })
}

#[test]
fn scenery_that_is_alike_is_joined_until_the_models_fit() {
    let level = crowded(|index| match index % 10 {
        0 => ("func_wall", vec![("targetname", "lid".into())]),
        1 => ("func_illusionary", vec![("skin", "-3".into())]),
        2 => ("func_breakable", vec![]),
        3 => (
            "func_wall",
            vec![("rendermode", "2".into()), ("renderamt", "90".into())],
        ),
        4..7 => ("func_illusionary", vec![]),
        7 => ("func_wall", vec![("rendercolor", "0 0 0".into())]),
        _ => ("func_wall", vec![]),
    });
    let desk = Desk::with(&level);
    desk.run(GEOMETRY)
        .fails(1, &["too many models", "--fit makes it fit", "joining"]);
    let run = desk.run(&format!("{GEOMETRY} --fit --strict")).ok();
    assert!(
        run.out.contains("made to fit by") && !run.out.contains("hull 2"),
        "{run:?}"
    );
    let (whole, fitted) = (unlimited(&level), desk.bsp("a.bsp"));
    assert!((400..=429).contains(&fitted.models.len()) && fitted.faces.len() == whole.faces.len());
    for hull in 0..4 {
        assert!(
            collision(&whole, hull) == collision(&fitted, hull),
            "hull {hull}"
        );
    }
    let apart = |bsp: &Bsp| -> Vec<_> {
        let keys = ["targetname", "skin", "rendermode"];
        let is_apart = |own: &&farlands_goldsrc::Entity| {
            own.class() == b"func_breakable" || keys.iter().any(|key| own.get(key).is_some())
        };
        bsp.entities
            .iter()
            .filter(is_apart)
            .map(|own| bsp.bounds_of(own))
            .collect()
    };
    assert_eq!(apart(&whole), apart(&fitted));
    assert!(
        fitted.models[1..]
            .iter()
            .all(|own| (own.bounds[1] - own.bounds[0]).max_element() <= 256.0)
    );
    desk.run("compile a.map --only-entities")
        .fails(1, &["in full"]);
}

#[test]
fn what_cannot_be_cured_is_told_with_what_was_tried() {
    let door = || ("func_door", vec![]);
    let desk = Desk::with(&crowded(|_| door()));
    let run = desk.run(GEOMETRY).fails(1, &["too many models"]);
    assert!(!run.err.contains("--fit makes"), "{run:?}");
    desk.run(&format!("{GEOMETRY} --fit"))
        .fails(1, &["too many models: 626", "None of the cures"]);
    let desk = Desk::with(&crowded(|index| {
        if index < 10 {
            ("func_wall", vec![])
        } else {
            door()
        }
    }));
    desk.run(&format!("{GEOMETRY} --fit"))
        .fails(1, &["too many models: 617", "joining 10", "into 1"]);
    assert!(!desk.path("a.bsp").exists());
}

#[test]
fn a_map_that_fits_is_built_as_it_is() {
    let desk = Desk::with(&lit_room());
    desk.run("compile a.map").ok();
    assert_eq!(
        desk.run("compile a.map --fit -o b.bsp --json").ok().json()["fit"],
        serde_json::json!([])
    );
    assert!(desk.read("a.bsp") == desk.read("b.bsp"));
}

#[test]
fn hull_2_goes_only_if_nothing_could_move_in_it() {
    let level = stress::pillars(3025);
    let desk = Desk::with(&level);
    let out = desk.run(&format!("{GEOMETRY} --fit")).ok().out;
    assert!(out.contains("dropping hull 2"), "{out}");
    let (whole, fitted) = (unlimited(&level), desk.bsp("a.bsp"));
    assert!(whole.clipnodes.len() > 32767);
    for hull in [0, 1, 3] {
        assert!(
            collision(&whole, hull) == collision(&fitted, hull),
            "hull {hull}"
        );
    }
    for (class, keys) in [
        ("monstermaker", &[("monstertype", "monster_gargantua")][..]),
        ("mymod_dragon", &[]),
    ] {
        let desk = Desk::with(&level.clone().point(class, [0, 0, 100], keys));
        desk.run(&format!("{GEOMETRY} --fit"))
            .fails(1, &["too many clipnodes", "None of the cures"]);
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn the_longer_search_comes_first_as_it_keeps_every_hull() {
    let level = stress::hills(7744);
    let desk = Desk::with(&level);
    let out = desk.run(&format!("{GEOMETRY} --fit")).ok().out;
    assert!(
        out.contains("searching longer") && !out.contains("dropping"),
        "{out}"
    );
    let (whole, fitted) = (unlimited(&level), desk.bsp("a.bsp"));
    for hull in 0..4 {
        assert!(
            collision(&whole, hull) == collision(&fitted, hull),
            "hull {hull}"
        );
    }
}
