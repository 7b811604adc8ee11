//! Limits as the engines really spend them.

use crate::support::*;
use farlands_goldsrc::bsp::Bsp;
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, block, shell};
use serde_json::{Value, json};

const QUICK: &str = "compile a.map --no-vis --no-light";

fn with_many(level: Level, count: i32, class: &str, keys: &[(&str, &str)]) -> Level {
    (0..count).fold(level, |level, _| level.point(class, [0, 0, 64], keys))
}

fn limit(desk: &Desk, target: &str, key: &str) -> Value {
    desk.run(&format!("inspect a.bsp --json --target {target}"))
        .ok()
        .json()["limits"][key]
        .take()
}

#[test]
fn only_entities_that_stay_take_slots() {
    let fleeting = ["light", "light_spot", "info_null", "info_node"];
    let level = fleeting
        .iter()
        .fold(lit_room(), |level, class| with_many(level, 300, class, &[]));
    let level = level.point("light", [0, 0, 64], &[("targetname", "lamp")]);
    let desk = Desk::with(&with_many(level.clone(), 800, "infodecal", &[]));
    desk.run(&format!("{QUICK} --strict")).ok();
    assert_eq!(
        limit(&desk, "goldsrc", "entities"),
        json!({ "used": 803, "safe": 894, "fatal": 2042 })
    );
    for (count, status, words, fits_xash3d) in [
        (
            880,
            0,
            ["883 entities are near the 894", "-num_edicts"],
            true,
        ),
        (
            1500,
            0,
            ["1503 entities are over the 894", "no free edicts"],
            false,
        ),
        (2040, 1, ["too many entities: 2043", "infodecal"], false),
    ] {
        let desk = Desk::with(&with_many(level.clone(), count, "infodecal", &[]));
        desk.run(QUICK).fails(status, &words);
        let run = desk.run(&format!("{QUICK} --target xash3d")).ok();
        assert_eq!(run.err.contains("max_edicts"), !fits_xash3d, "{run:?}");
    }
}

#[test]
fn brush_models_share_their_slots_with_the_games_own() {
    let walls = |count: i32| {
        let wall = |i: i32| block([i - 255, 0, 0], [i - 254, 8, 8], "WALL");
        (0..count).fold(lit_room(), |level, i| {
            level.entity("func_wall", &[], [wall(i)])
        })
    };
    Desk::with(&walls(428))
        .run(&format!("{QUICK} --strict"))
        .ok();
    let level = with_many(walls(428), 2, "env_sprite", &[("model", "sprites/a.spr")]);
    let level = with_many(level, 2, "monster_barney", &[]);
    Desk::with(&level)
        .run(QUICK)
        .fails(0, &["429 models are over the 427"]);
    Desk::with(&walls(510))
        .run(QUICK)
        .fails(0, &["511 models are over the 429"]);
    Desk::with(&walls(511))
        .run(QUICK)
        .fails(1, &["too many models: 512"]);
}

#[test]
fn the_224th_switched_style_is_refused() {
    let lamps = |count: i32| {
        (0..count).fold(lit_room(), |level, n| {
            level.point("light", [0, 0, 64], &[("targetname", &format!("l{n}"))])
        })
    };
    for target in ["svencoop", "xash3d"] {
        Desk::with(&lamps(223))
            .run(&format!("{QUICK} --target {target}"))
            .ok();
        Desk::with(&lamps(224))
            .run(&format!("{QUICK} --target {target}"))
            .fails(1, &["switched light styles: 224"]);
    }
}

/// Gives a BSP other counts, and has the compiler judge it again.
fn judged_after(change: impl FnOnce(&mut Bsp), target: &str) -> Run {
    let desk = Desk::with(&lit_room());
    desk.run(QUICK).ok();
    let mut bsp = desk.bsp("a.bsp");
    change(&mut bsp);
    desk.write("a.bsp", bsp.write().unwrap());
    desk.run(&format!("compile a.map --only-entities --target {target}"))
        .ok()
}

#[test]
fn world_leaves_are_safe_to_8168() {
    let warning = |count: usize| {
        let grow = |bsp: &mut Bsp| {
            bsp.leaves.resize(count + 1, bsp.leaves[1].clone());
            bsp.models[0].leaf_count = count as u32;
        };
        judged_after(grow, "goldsrc").err
    };
    assert_eq!(warning(8168), "");
    assert!(warning(8169).contains("over the 8168") && !warning(8192).contains("HLTV"));
    assert!(warning(8193).contains("single player and HLTV may stop"));
}

#[test]
fn older_builds_of_xash3d_are_thought_of() {
    // Each node has the next on both sides, so as a tree they are 65,535.
    let chain = |bsp: &mut Bsp| {
        bsp.clipnodes.resize(16, bsp.clipnodes[0]);
        for (next, node) in (1..).zip(&mut bsp.clipnodes) {
            node.children = if next < 16 { [next; 2] } else { [-1, -2] };
        }
        bsp.models[0].heads[1..].fill(0);
    };
    assert!(
        judged_after(chain, "xash3d")
            .err
            .contains("65535 unshared clipnodes")
    );
    assert!(!judged_after(chain, "goldsrc").err.contains("unshared"));

    let desk = Desk::with(&lit_room());
    desk.run(&format!("{QUICK} --no-hull 1")).ok();
    let bsp = desk.bsp("a.bsp");
    assert!(bsp.models[0].heads[2..].iter().all(|&head| head > 0));
    assert!(
        bsp.hull(0, 2)
            .unwrap()
            .trace([0.0, 0.0, 100.0], [0.0, 0.0, -100.0])
            .fraction
            < 0.5
    );
}

#[test]
fn liquids_take_lightmap_pages_only_in_xash3d() {
    let desk = Desk::with(
        &lit_room().with([block([-256, -256, 0], [256, 256, 16], "!POND").scaled(0.125)]),
    );
    desk.run(QUICK).ok();
    let [stock, xash3d] =
        ["goldsrc", "xash3d"].map(|target| limit(&desk, target, "lightmap_pages"));
    // Both sides have 256 blocks of 17 x 17 luxels, of which a page takes 49.
    assert!(
        stock["used"] == 1 && xash3d["used"].as_u64() >= Some(11),
        "{stock} {xash3d}"
    );
}

#[test]
fn a_far_liquid_is_warned_of_and_its_texels_stay_near_0() {
    let pool = |x: i32| {
        Level::default()
            .with(shell([x, 0, 0], [x + 256, 256, 256], "WALL"))
            .with([block([x, 0, 0], [x + 256, 256, 32], "!POND")])
            .point("info_player_start", [x + 64, 64, 128], &[])
    };
    Desk::with(&pool(9700))
        .run(&format!("{QUICK} --strict"))
        .ok();
    let desk = Desk::with(&pool(-12_000));
    desk.run(&format!("{QUICK} --target xash3d --strict")).ok();
    desk.run(QUICK).fails(
        0,
        &["brush 6 at (-11872 128 16): a liquid's face lies wholly beyond ±9999"],
    );
    let bsp = desk.bsp("a.bsp");
    let liquid: Vec<_> = bsp
        .faces
        .iter()
        .filter(|face| bsp.texture_of(face).unwrap().kind().is_turbulent)
        .collect();
    assert!(
        !liquid.is_empty()
            && liquid
                .iter()
                .all(|face| bsp.extents(face).first[0].abs() * 16 < 8000)
    );
    Desk::with(&pool(40_000))
        .run(&format!("{QUICK} --target xash3d"))
        .fails(0, &["far model", "func_water"]);
}
