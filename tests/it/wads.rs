//! Which files a compile reads, and how it says so.

use crate::support::*;
use crate::textures::{embedded, painted};
use farlands_goldsrc::Wad;
use farlands_workshop::brushes::block;
use serde_json::json;

/// A room whose WAD is listed so, with a WAD of its own shade at each of these paths.
fn desk_with(key: &str, paths: &[&str]) -> Desk {
    let desk = Desk::with(&lit_room().key("wad", key));
    for (shade, path) in (1..).zip(paths) {
        desk.write(path, Wad::write(&[painted("WALL", shade)]));
    }
    desk
}

#[test]
fn the_wad_whose_path_is_most_like_the_keys_wins_and_a_tie_is_named() {
    let line = "compile a.map --fast --wad-dir hl --embed-textures";
    let desk = desk_with(
        "C:\\Half-Life\\MyMod\\my.wad",
        &["hl/backup/my.wad", "hl/games/mymod/MY.wad", "my.wad"],
    );
    desk.run(&format!("{line} --strict")).ok();
    assert_eq!(embedded(&desk), "WALL:2");

    let desk = desk_with("C:\\wads\\my.wad", &["hl/backup/my.wad", "hl/mymod/my.wad"]);
    desk.run(line)
        .fails(0, &["warning: a.map:5:", "backup", "mymod", "which differ"]);
    desk.write("hl/mymod/my.wad", desk.read("hl/backup/my.wad"));
    desk.run(&format!("{line} --strict")).ok();
}

#[test]
fn a_wad_is_found_without_its_extension_and_under_wadroot() {
    let desk = desk_with("mine", &["mine.wad"]);
    desk.run("compile a.map --fast --strict").ok();
    assert_eq!(
        desk.bsp("a.bsp").entities[0].get("wad").unwrap(),
        b"mine.wad;"
    );

    let desk = desk_with("/hl/far/x.wad", &["root/far/x.wad"]);
    let mut command = desk.command("compile a.map --fast --embed-textures --strict");
    Run::from(command.env("WADROOT", "root").output().unwrap()).ok();
    assert_eq!(embedded(&desk), "WALL:1");
}

#[test]
fn a_bsp_that_was_to_need_no_wad_is_not_written_while_it_does() {
    let desk = desk_with("my.wad;\\valve\\xeno.wad", &["my.wad"]);
    desk.write(
        "a.map",
        lit_room()
            .key("wad", "my.wad;\\valve\\xeno.wad")
            .with([block([0; 3], [8; 3], "WALLL")])
            .map()
            .write(),
    );
    for flags in ["--embed-textures", "--embed-wad xeno"] {
        desk.run(&format!("compile a.map {flags}"))
            .fails(1, &["cannot embed WALLL", "xeno.wad"]);
    }
    assert!(!desk.path("a.bsp").exists());
    desk.run("compile a.map --embed-textures --allow-missing-textures")
        .fails(0, &["placeholder"]);
    assert_eq!(desk.bsp("a.bsp").entities[0].get("wad"), None);
    desk.run("compile a.map")
        .fails(0, &["cannot find xeno.wad", "WALLL"]);
}

#[test]
fn no_player_is_asked_for_a_tool_wad() {
    let desk = Desk::new();
    let level = lit_room().with([block([0; 3], [8; 3], "SKY")]);
    desk.write(
        "a.map",
        level.key("wad", "zhlt.wad;halflife.wad").map().write(),
    );
    desk.run("compile a.map --fast").ok();
    assert_eq!(
        desk.bsp("a.bsp").entities[0].get("wad").unwrap(),
        b"halflife.wad;"
    );
    assert!(embedded(&desk).starts_with("sky:"));
}

#[test]
fn the_summary_the_log_and_the_json_say_what_was_read() {
    let desk = Desk::with(&lit_room().with([block([0, 0, 64], [32, 32, 96], "GLOW")]));
    desk.write("lights.rad", "GLOW 900\nOTHER 5\n");
    let lines = [
        "level.wad: 2 textures taken",
        "lights.rad: 2 texture lights",
        "6 faces emit light",
    ];
    let summary = desk.run("compile a.map --fast").ok().out;
    desk.run("rad a -fast").ok();
    let log = String::from_utf8(desk.read("a.log")).unwrap();
    assert!(
        lines
            .iter()
            .all(|line| summary.contains(line) && log.contains(line)),
        "{summary}{log}"
    );
    let read = &desk
        .run("compile a.map --fast --json --embed-wad level")
        .ok()
        .json()["read"];
    let wad = &read["wads"][0];
    assert!(wad["path"].as_str().unwrap().ends_with("level.wad"));
    assert_eq!(
        json!([
            wad["textures"],
            wad["embedded"],
            read["rad_files"][0]["textures"],
            read["emitting_faces"]
        ]),
        json!([2, 2, 2, 6])
    );

    std::fs::remove_file(desk.path("lights.rad")).unwrap();
    let run = desk
        .run("compile a.map --fast --embed-wad levle")
        .fails(0, &["--embed-wad levle matches no WAD"]);
    assert!(
        run.out.contains("Found no .rad file. 0 faces emit light."),
        "{run:?}"
    );
}
