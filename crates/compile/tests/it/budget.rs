//! Limits, and what spends them.

use crate::support::*;
use farlands_compile::{Budget, CompileError, Options, Overflow};
use farlands_goldsrc::limits::{Resource, Target};
use farlands_workshop::brushes::{Edit, column, shell};
use farlands_workshop::{Level, stress};

fn furnished() -> Level {
    room()
        .entity(
            "func_wall",
            &[("targetname", "statue")],
            [
                column([0, 0, 0], 40, 60, "A"),
                column([10, 0, 60], 20, 60, "A"),
            ],
        )
        .entity(
            "func_illusionary",
            &[],
            [column([100, 100, 0], 30, 50, "A")],
        )
        .entity(
            "func_detail",
            &[("zhlt_detaillevel", "1")],
            [column([100, -100, 0], 30, 50, "A")],
        )
        .entity(
            "trigger_once",
            &[],
            [column([-100, 100, 0], 30, 50, "AAATRIGGER")],
        )
}

fn budget(level: &Level) -> Budget {
    with(level, |options| options.budget = true)
        .result
        .unwrap()
        .budget
}

fn overflow(level: &Level) -> Overflow {
    match with(level, |options| options.target = Some(Target::GoldSrc)).result {
        Err(CompileError::Limit(overflow)) => *overflow,
        other => panic!("no overflow: {:?}", other.map(|compiled| compiled.usage)),
    }
}

#[test]
fn each_breakdown_adds_up_to_the_levels_count() {
    let (budget, bsp) = (budget(&furnished()), plain(&furnished()).bsp());
    let usage = bsp.usage(Target::GoldSrc);
    assert_eq!(budget.breakdowns.len(), 15);
    for breakdown in budget
        .breakdowns
        .iter()
        .filter(|breakdown| breakdown.resource != Resource::LightmapPages)
    {
        let used = usage
            .iter()
            .find(|usage| usage.resource == breakdown.resource)
            .unwrap()
            .used;
        assert_eq!(
            breakdown.total, used,
            "{:?} by {}",
            breakdown.resource, breakdown.by
        );
    }
    let costliest = |by: &str| {
        budget
            .breakdowns
            .iter()
            .find(|breakdown| breakdown.by == by)
            .unwrap()
            .spenders[0]
            .to_string()
    };
    assert_eq!(
        costliest("entity"),
        "entity 2 (func_wall) \"statue\" at (5 0 60), line 60"
    );
    assert!(costliest("brush").contains("), brush "));
}

#[test]
fn each_cure_saves_what_it_says() {
    let (budget, before) = (
        budget(&furnished()),
        plain(&furnished()).bsp().clipnodes.len(),
    );
    let promised = |words: &str| {
        budget
            .cures
            .iter()
            .find(|cure| cure.advice.contains(words))
            .and_then(|cure| cure.saves)
    };
    let saved = |level: &Level, choose: fn(&mut Options)| {
        Some(before - with(level, choose).bsp().clipnodes.len())
    };
    assert_eq!(
        promised("--no-hull 2"),
        saved(&furnished(), |options| options.no_hull[1] = true)
    );
    assert_eq!(
        promised("--clip-economy"),
        saved(&furnished(), |options| options.clip_economy = Some(true))
    );
    for entity in [2, 4] {
        let mut level = furnished();
        level.entities[entity].keys.set("zhlt_noclip", "1");
        assert_eq!(
            promised(&format!("zhlt_noclip 1 on entity {entity} ")),
            saved(&level, |_| {})
        );
    }
    assert_eq!(promised("trigger_once"), None);
}

#[test]
fn hull_2_is_not_offered_where_it_is_needed() {
    let budget = budget(&furnished().point("monster_gargantua", [0, 0, 200], &[]));
    assert!(
        budget
            .cures
            .iter()
            .all(|cure| !cure.advice.contains("--no-hull"))
    );
}

#[test]
fn too_many_clipnodes_are_an_error_that_says_by_how_many() {
    let overflow = overflow(&stress::pillars(2500));
    let usage = overflow.exceeded[0];
    assert_eq!(usage.resource, Resource::Clipnodes);
    assert!(
        overflow
            .to_string()
            .contains(&format!("{} over the limit of 32767", usage.used - 32767))
    );
    assert!(overflow.budget.cures[0].advice.contains("--no-hull 2"));
}

#[test]
fn full_lightmap_pages_are_an_error_that_names_the_texture() {
    let finely_textured = |half: i32| {
        let walls = shell([-half; 3], [half; 3], "FINE")
            .into_iter()
            .map(|wall| wall.scaled(0.1));
        Level::default()
            .with(walls)
            .point("info_player_start", [0; 3], &[])
    };
    let overflow = overflow(&finely_textured(310));
    assert_eq!(overflow.exceeded[0].resource, Resource::LightmapPages);
    assert_eq!(overflow.budget.breakdowns[0].spenders[0].name, "FINE");
    let just_under = with(&finely_textured(270), |options| {
        options.target = Some(Target::GoldSrc)
    })
    .result
    .unwrap();
    assert!(
        just_under
            .budget
            .cures
            .iter()
            .any(|cure| cure.resource == Resource::LightmapPages),
        "{}",
        just_under.bsp.lightmap_pages()
    );
    assert!(
        with(&finely_textured(310), |options| options.target =
            Some(Target::SvenCoop))
        .result
        .is_ok()
    );
}

#[test]
fn a_soft_limit_only_warns() {
    let outcome = with(&stress::pillars(1700), |options| {
        (options.target, options.no_hull) = (Some(Target::GoldSrc), [true; 3])
    });
    assert!(
        outcome.warns("marksurfaces are over the 32767"),
        "{:?}",
        outcome.result.map(|compiled| compiled.usage)
    );
    assert!(outcome.result.is_ok());
}
