//! `farlands check`.

use crate::corpus::shared;
use crate::support::*;
use farlands_workshop::brushes::block;
use farlands_workshop::editor_files::sprite;
use farlands_workshop::{Level, grove};

fn with_dead_button() -> Level {
    let brush = [block([0, 0, 0], [16, 16, 64], "WALL")];
    lit_room().entity("func_detail", &[], brush.clone()).entity(
        "func_button",
        &[("target", "gone")],
        brush,
    )
}

#[test]
fn a_source_and_its_bsp_have_one_fault_each_at_its_own_place() {
    let desk = Desk::with(&with_dead_button());
    assert!(
        desk.run("compile a.map")
            .ok()
            .out
            .contains("Play: 1 fault and 0 doubts")
    );
    assert_eq!(
        desk.run("compile a.map --json").json()["check"]["faults"],
        1
    );
    let text = String::from_utf8(desk.read("a.map")).unwrap();
    let line = 1 + text.lines().position(|line| line.contains("gone")).unwrap();
    for (file, place) in [
        ("a.map", format!("a.map:{line}: entity 4")),
        ("a.bsp", "a.bsp: entity 3".into()),
    ] {
        let run = desk.run(&format!("check {file}")).fails(1, &[]);
        assert!(
            run.out
                .starts_with(&format!("fault: {place} (func_button) at (8 8 32): ")),
            "{run:#?}"
        );
    }
    let report = desk.run("check a --json").fails(1, &[]).json();
    let finding = &report["findings"][0];
    assert_eq!(
        (&report["ok"], &finding["line"]),
        (&false.into(), &line.into())
    );
    assert_eq!(
        [&finding["kind"], &finding["key"], &finding["class"]],
        ["dead_target", "target", "func_button"]
    );
}

#[test]
fn doubts_alone_are_no_failure() {
    let desk = Desk::with(&lit_room().point("trigger_relay", [0, 0, 8], &[("killtarget", "gone")]));
    assert!(
        desk.run("check a.map")
            .ok()
            .out
            .ends_with("0 faults and 1 doubt\n")
    );
    desk.run("check a.map --strict").fails(1, &[]);
    assert!(!desk.path("a.bsp").exists());
}

#[test]
fn what_stops_a_compile_is_a_fault_among_the_others() {
    let mut level = with_dead_button().key("message", "x".repeat(2000));
    level.entities[0].brushes.remove(0);
    let desk = Desk::with(&level);
    let out = desk.run("check a.map").fails(1, &[]).out;
    assert!(
        ["leak in hull 0", "2000 bytes", "\"gone\"", "3 faults"]
            .iter()
            .all(|own| out.contains(own)),
        "{out}"
    );
    let lenient = desk.run("check a.map --allow-leaks --target xash3d").out;
    assert!(lenient.contains("1 fault and"), "{lenient}");
}

#[test]
fn files_are_looked_for_as_the_game_looks_for_them() {
    let level = lit_room().point("cycler", [0, 0, 0], &[("model", "Models\\Palm.mdl")]);
    let desk = Desk::with(&level.point("env_sprite", [0, 0, 64], &[("model", "sprites/a.spr")]));
    let says = |words: &str| {
        let run = desk.run("check a.map --mod hl/mod");
        assert!(run.out.contains(words), "{words}: {run:#?}");
    };
    desk.run("check a.map --mod hl/mod")
        .fails(1, &["not a folder"]);
    desk.write("hl/mod/liblist.gam", "fallback_dir \"base\"");
    says("2 faults");
    let [model, textures, _] = grove::palm().write_apart();
    desk.write("hl/base/models/palm.mdl", model);
    says("Models/PalmT.mdl is not in the mod");
    desk.write("hl/base/models/palmt.mdl", textures);
    desk.write("hl/valve/sprites/a.spr", &sprite(4, &[[9; 3]])[..100]);
    says("sprites/a.spr is damaged");
    desk.write("hl/mod_addon/sprites/A.SPR", sprite(4, &[[9; 3]]));
    says("0 faults and 0 doubts");
}

#[test]
fn an_fgd_is_read_with_those_that_it_includes() {
    let desk = Desk::with(&lit_room().point("prop_horn", [0, 0, 8], &[]));
    desk.write("fgd/mod.fgd", "@include \"Sub\\Game.FGD\"\r\n");
    desk.run("check a.map --fgd fgd/mod.fgd")
        .fails(1, &["mod.fgd:1", "Game.FGD, which is not there"]);
    let sample = std::fs::read_to_string(rooted("fuzz/samples/game.fgd")).unwrap();
    desk.write("fgd/sub/game.fgd", sample + "@include \"../mod.fgd\"");
    desk.run("check a.map --fgd fgd/mod.fgd --strict").ok();
    desk.edit("fgd/sub/game.fgd", "= prop_horn", "= prop_harp");
    assert!(
        desk.run("check a.map --fgd fgd/mod.fgd")
            .fails(1, &[])
            .out
            .contains("no class \"prop_horn\"")
    );
    desk.run("check a.map --fgd a.map")
        .fails(1, &["defines no class"]);
}

#[test]
fn the_examples_have_no_fault() {
    for name in [
        "outpost.map",
        "grove.map",
        "highlands.map",
        "keep/keep.grid",
    ] {
        let run = Desk::new()
            .start(
                FARLANDS,
                &["check", &rooted(&format!("examples/{name}"))],
                "",
            )
            .ok();
        assert!(run.out.ends_with("0 faults and 0 doubts\n"), "{}", run.out);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_fault_of_the_faulty_map_is_named() {
    let (desk, map) = (Desk::new(), shared("corpus/faults/maps/lint.map"));
    desk.write("mod/liblist.gam", "");
    let fgd = rooted("fuzz/samples/game.fgd");
    let plain = desk
        .start(FARLANDS, &["check", &map, "--mod", "mod"], "")
        .fails(1, &[])
        .out;
    let faults: Vec<&str> = plain
        .lines()
        .filter(|line| line.starts_with("fault"))
        .collect();
    let words = [
        "nosuchsky",
        "\"dorr\"",
        "no origin",
        "monster is inside",
        "missing.wav",
        "nope.spr",
        "\"lm\"",
        "\"p2\"",
        "no brushes",
        "1500 bytes",
    ];
    assert!(
        faults.len() == words.len()
            && faults
                .iter()
                .zip(words)
                .all(|(own, word)| own.contains(word)),
        "{plain}"
    );
    assert!(plain.contains("the light is inside"));
    let out = desk
        .start(FARLANDS, &["check", &map, "--fgd", &fgd], "")
        .out;
    assert!(
        out.lines().any(|line| line.starts_with("fault")
            && line.contains("\"lihgt\" (the nearest is \"light\")"))
    );
}
