//! Keys and values, as the engine must find them in a BSP.

use crate::support::*;
use farlands_goldsrc::Entity;
use farlands_workshop::brushes::block;

/// With one more entity, whose pairs are typed as `key=value`.
fn desk_with(class: &str, pairs: &[&str]) -> Desk {
    let desk = Desk::with(&lit_room());
    let line = |pair: &&str| format!("\"{}\"\n", pair.replacen('=', "\" \"", 1));
    let pairs: String = pairs.iter().map(line).collect();
    let entity = format!("{{\n\"classname\" \"{class}\"\n\"origin\" \"0 0 64\"\n{pairs}}}\n");
    desk.write("a.map", [desk.read("a.map"), entity.into()].concat());
    desk
}

/// That entity in the BSP, and the warnings.
fn compiled(class: &str, pairs: &[&str], flags: &str) -> (Entity, String) {
    let desk = desk_with(class, pairs);
    let run = desk.run(&format!("compile a.map --fast {flags}")).ok();
    (desk.bsp("a.bsp").entities.pop().unwrap(), run.err)
}

fn text<'a>(entity: &'a Entity, key: &str) -> &'a str {
    str::from_utf8(entity.get(key).unwrap_or_default()).unwrap()
}

#[test]
fn text_that_would_derail_the_parser_is_spelled_safely() {
    for (written, stored, warning) in [
        ("} bye", " } bye", "starts with `}`"),
        ("a\\", "a\\ ", "ends with a backslash"),
        ("models\\new\\tree.MDL", "models/new/tree.MDL", ""),
        ("one\\ntwo", "one\\ntwo", ""),
        ("yes\\or", "yes\\or", "drops a character"),
        ("game_text", "game_text", "classname for its value"),
    ] {
        let (entity, err) = compiled("game_text", &[&format!("message={written}")], "");
        assert_eq!(text(&entity, "message"), stored);
        assert!(
            err.contains(warning) && err.is_empty() == warning.is_empty(),
            "{written}: {err}"
        );
    }
    assert_eq!(
        text(&compiled("info_target", &["}key=1"], "").0, " }key"),
        "1"
    );
    assert_eq!(
        compiled(
            "game_text",
            &["message=yes\\or", "target=game_text"],
            "--target xash3d"
        )
        .1,
        ""
    );
}

#[test]
fn a_value_may_be_as_long_as_its_engine_reads() {
    let message = |length: usize| format!("message={}", "x".repeat(length));
    assert_eq!(compiled("game_text", &[&message(1022)], "").1, "");
    let desk = desk_with("game_text", &[&message(1023)]);
    for flags in ["", "--only-entities"] {
        desk.run("compile a.map --target xash3d --strict").ok();
        desk.run(&format!("compile a.map {flags}"))
            .fails(1, &["error: a.map:", "1023 bytes", "1022"]);
    }
    assert!(
        compiled("game_text", &[&message(2048)], "--target xash3d")
            .1
            .contains("only 2047")
    );
    assert!(
        compiled("info_target", &[&format!("{}=1", "k".repeat(256))], "")
            .1
            .contains("only 255")
    );
    let many: Vec<String> = (0..255).map(|n| format!("key{n}=1")).collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    assert!(compiled("info_target", &many, "").1.contains("257 keys"));
}

#[test]
fn no_folder_of_the_authors_is_shipped() {
    for (written, stored) in [
        (
            "C:\\Users\\ann\\hl\\mod\\models\\props\\tree.mdl",
            "models/props/tree.mdl",
        ),
        ("D:/ann/mod/sound/amb/wind.wav", "amb/wind.wav"),
        ("/home/ann/maps/hulls.txt", "hulls.txt"),
        (
            "/opt/ann/mod/models/sprites/snow.spr",
            "models/sprites/snow.spr",
        ),
        ("\\ann\\hl\\notes.txt", "notes.txt"),
        ("\\\\annpc\\share\\a.cfg;~/ann/b.cfg", "a.cfg;b.cfg"),
        ("made in /Users/ann/maps/dock.jmf", "made in dock.jmf"),
        ("external:E:/ann/my.fgd", "external:my.fgd"),
        ("C:\\Users\\ann", ""),
    ] {
        let (entity, err) = compiled("info_target", &[&format!("noise={written}")], "");
        assert_eq!(text(&entity, "noise"), stored);
        assert!(
            err.contains("a folder of this computer"),
            "{written}: {err}"
        );
    }
    for public in [
        "/amb/wind.wav",
        "../media/theme.mp3",
        "see http://example.org/home/a.txt",
        "up/down",
        "!HG_ALERT",
    ] {
        let (entity, err) = compiled("info_target", &[&format!("message={public}")], "");
        assert_eq!((text(&entity, "message"), &err[..]), (public, ""));
    }
    let level = lit_room()
        .key("wad", "C:\\Users\\ann\\level.wad")
        .key("_wad", "C:/ann/old.wad")
        .key("_tb_def", "external:C:/ann/my.fgd")
        .key("_tb_textures", "ann/textures")
        .entity(
            "func_wall",
            &[("wad", "/ann/prefab.wad")],
            [block([0; 3], [8; 3], "WALL")],
        );
    let desk = Desk::with(&level);
    desk.run("compile a.map --strict").ok();
    assert!(
        !desk
            .read("a.bsp")
            .windows(4)
            .any(|bytes| bytes[..3] == *b"ann" && b"/\\".contains(&bytes[3]))
    );
    assert_eq!(text(&desk.bsp("a.bsp").entities[0], "wad"), "level.wad;");
}

#[test]
fn a_decimal_comma_is_read_as_a_point_or_refused() {
    let (entity, err) = compiled(
        "func_door",
        &["angles=0 90,5 0", "wait=0,5", "message=1,5"],
        "",
    );
    assert_eq!(
        ["angles", "wait", "message"].map(|key| text(&entity, key)),
        ["0 90.5 0", "0.5", "1,5"]
    );
    assert_eq!(err.matches("decimal comma").count(), 2, "{err}");
    for origin in ["1,5 2,5 30,5", "1,2,30", "1, 2, 30"] {
        let desk = desk_with("info_target", &[]);
        desk.edit("a.map", "0 0 64", origin);
        let is_clear = origin.starts_with("1,5");
        desk.run("compile a.map --fast")
            .fails(i32::from(!is_clear), &[origin, "decimal comma"]);
        assert!(!is_clear || text(&desk.bsp("a.bsp").entities[3], "origin") == "1.5 2.5 30.5");
    }
}

#[test]
fn a_manager_fires_all_its_targets_in_the_order_of_sdhlts_builds() {
    let (entity, err) = compiled(
        "multi_manager",
        &[
            "zeta=0",
            "glow=0",
            "glow#1=1",
            "glow=2",
            "zeta=0",
            "_tb_group=1",
        ],
        "",
    );
    let keys: Vec<String> = entity
        .pairs
        .iter()
        .map(|(key, value)| format!("{}={}", key.escape_ascii(), value.escape_ascii()))
        .collect();
    assert_eq!(keys[..4], ["glow#2=2", "glow#1=1", "glow=0", "zeta=0"]);
    assert!(
        keys.len() == 6 && err.lines().count() == 1 && err.contains("\"glow#2\""),
        "{err}"
    );
    let (entity, err) = compiled("info_target", &["target=a", "target=b"], "");
    assert!(
        text(&entity, "target") == "b" && err.contains("its \"a\" here is lost"),
        "{err}"
    );
}

#[test]
fn angle_and_angles_face_as_in_sdhlts_builds() {
    let (entity, err) = compiled("env_sprite", &["angle=90", "angles=0 270 0"], "");
    let last = entity
        .pairs
        .iter()
        .rfind(|(key, _)| key.starts_with(b"angle"))
        .unwrap();
    assert!(
        last.0 == b"angle" && err.contains("the game takes \"angle\""),
        "{err}"
    );
    assert_eq!(
        compiled("env_sprite", &["angle=270", "angles=0 -90 0"], "").1,
        ""
    );
}

#[test]
fn a_sun_lights_models_from_where_it_lights_the_map() {
    for (pairs, angles) in [
        (["angle=180", "pitch=-45"], "-45 180 0"),
        (["angle=-2", "angles=0 30 0"], "-90 30 0"),
    ] {
        let (entity, _) = compiled(
            "light_environment",
            &[&pairs[..], &["_light=100"]].concat(),
            "",
        );
        assert_eq!(
            ["angles", "angle"].map(|key| text(&entity, key)),
            [angles, ""]
        );
    }
}

#[test]
fn a_model_that_is_stale_or_empty_is_named() {
    let (entity, err) = compiled("func_wall", &["model=*7"], "");
    assert!(
        entity.get("model").is_none() && err.contains("\"*7\""),
        "{err}"
    );
    let level = lit_room()
        .entity(
            "func_rotating",
            &[],
            [block([0, 0, 32], [16, 16, 48], "ORIGIN")],
        )
        .point("func_wall", [0, 0, 64], &[("model", "*1")]);
    Desk::with(&level).run("compile a.map").fails(
        0,
        &[
            "(func_rotating): it has no brush but its ORIGIN",
            "now the model of entity 3 (func_rotating)",
        ],
    );
}

#[test]
fn a_style_that_the_engine_lacks_is_named_with_its_light() {
    let desk = desk_with("light", &["_light=100", "style=70"]);
    let run = desk
        .run("compile a.map")
        .fails(1, &["entity 3 (light): \"style\" is 70", "end at 63"]);
    assert_eq!(run.err.lines().count(), 1);
    desk.run("compile a.map --target svencoop --strict").ok();
}
