//! `farlands compile`.

use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, block, ramp, shell};

fn room() -> Level {
    Level::room(256, 256).point("light", [0, 0, 200], &[("_light", "200")])
}

#[test]
fn the_example_compiles_without_a_warning() {
    let desk = Desk::new();
    let run = desk
        .start(
            FARLANDS,
            &[
                "compile",
                &rooted("examples/outpost.map"),
                "-o",
                "a.bsp",
                "--strict",
            ],
            "",
        )
        .ok();
    assert!(
        run.err.is_empty()
            && run.out.contains("AllocBlock")
            && run.out.contains("is lit and has vis"),
        "{run:#?}"
    );
    assert_eq!(desk.bsp("a.bsp").models.len(), 3);
}

#[test]
fn each_flag_changes_the_bsp() {
    let level = room()
        .with([
            ramp([0, 0, 0], [128, 64, 64], "A"),
            block([0, 100, 100], [64, 164, 164], "sky"),
        ])
        .entity(
            "func_illusionary",
            &[],
            [block([-64, 0, 0], [-32, 32, 32], "A")],
        )
        .entity(
            "func_group",
            &[
                ("_tb_type", "_tb_layer"),
                ("_tb_layer_omit_from_export", "1"),
            ],
            [block([200; 3], [232; 3], "A")],
        );
    let desk = Desk::with(&level);
    desk.write("hulls.txt", "20 20 40\n64 64 64\n16 16 16\n");
    let flags = [
        "",
        "--no-hull 1",
        "--no-hull 2",
        "--no-hull 3",
        "--no-hull 1 --no-hull 2",
        "--no-clip",
        "--clip-type PRECISE",
        "--clip-economy",
        "--no-sky-clip",
        "--hull-file hulls.txt",
        "--embed-textures",
        "--skip-omitted-layers",
    ];
    let mut files = Vec::new();
    for flag in flags {
        desk.run(&format!("compile a {flag}")).ok();
        assert!(!files.contains(&desk.read("a.bsp")), "{flag}");
        files.push(desk.read("a.bsp"));
    }
}

#[test]
fn a_leak_fails_with_its_path_saved_and_the_old_bsp_whole() {
    let desk = Desk::with(&room());
    desk.run("compile a.map").ok();
    let (sealed, mut open) = (desk.read("a.bsp"), room());
    open.entities[0].brushes.pop();
    open.save(&desk.path("a.map")).unwrap();
    desk.run("compile a.map").fails(
        1,
        &[
            "a.map:",
            "leak in hull 0",
            "info_player_start",
            "leaves the map at (",
            "a.pts",
        ],
    );
    assert!(
        desk.read("a.bsp") == sealed
            && !desk.read("a.pts").is_empty()
            && !desk.read("a.lin").is_empty()
    );
    desk.run("compile a.map --allow-leaks")
        .fails(0, &["warning: ", "a.pts"]);
    room().save(&desk.path("a.map")).unwrap();
    desk.run("compile a.map").ok();
    assert!(!desk.path("a.pts").exists() && !desk.path("a.lin").exists());
}

#[test]
fn strict_makes_a_warning_an_error() {
    let desk = Desk::with(&room().key("wad", "\\games\\valve\\LEVEL.WAD"));
    std::fs::create_dir(desk.path("wads")).unwrap();
    std::fs::rename(desk.path("level.wad"), desk.path("wads/level.wad")).unwrap();
    desk.run("compile a.map --strict")
        .fails(1, &["error: a.map:", "cannot find LEVEL.WAD"]);
    assert!(!desk.path("a.bsp").exists());
    desk.run("compile a.map")
        .fails(0, &["warning: a.map:", "--wad-dir"]);
    desk.run("compile a.map --strict --wad-dir wads").ok();
}

#[test]
fn a_quote_in_a_value_is_warned_of_and_the_engine_can_still_read_it() {
    let desk = Desk::with(&room().key("message", "QUOTED"));
    desk.write(
        "a.map",
        String::from_utf8(desk.read("a.map"))
            .unwrap()
            .replace("QUOTED", r#"a \"b\" c"#),
    );
    desk.run("compile a.map")
        .fails(0, &["a.map:6: ", "\"message\" has a double quote"]);
    assert_eq!(
        desk.bsp("a.bsp").entities[0].get("message").unwrap(),
        b"a 'b' c"
    );
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_cure() {
    let desk = Desk::with(&room());
    desk.write(
        "b.map",
        "{\n\"classname\" \"worldspawn\"\n{\n( 0 0 0 ) ( 1 oops 0 )\n",
    );
    desk.run("compile b.map")
        .fails(1, &["b.map:4: ", "`oops`", "4 | ( 0 0 0 ) ( 1 oops 0 )"]);
    desk.write("c.JMF", "JHMF");
    desk.run("compile c.JMF")
        .fails(1, &["the file ends too soon"]);
    desk.run("compile absent.map")
        .fails(1, &["absent.map: cannot read it"]);
    desk.write("hulls.txt", "32 32 72\n64 64\n");
    desk.run("compile a.map --hull-file hulls.txt")
        .fails(1, &["hulls.txt:2: ", "three lines"]);
    desk.run("compile a.map -o nowhere/a.bsp")
        .fails(1, &["cannot write it"]);
    desk.write("level.wad", &desk.read("level.wad")[..100]);
    desk.run("compile a.map")
        .fails(1, &["level.wad: ", "damaged"]);
}

#[test]
fn a_wrong_call_exits_with_2_and_says_what_is_allowed() {
    let desk = Desk::with(&room());
    for hull in ["0", "4", "-1"] {
        desk.run(&format!("compile a.map --no-hull {hull}"))
            .fails(2, &["1 (standing), 2 (large monsters) and 3 (crouching)"]);
    }
    desk.run("compile a.map --clip-type round")
        .fails(2, &["smallest, normalized, simple, precise, legacy"]);
}

#[test]
fn a_limit_that_is_near_gets_its_cure_and_one_that_is_passed_its_spenders() {
    let finely_textured = |half: i32| {
        let walls = shell([-half; 3], [half; 3], "FINE")
            .into_iter()
            .map(|wall| wall.scaled(0.1));
        Desk::with(
            &Level::default()
                .with(walls)
                .point("info_player_start", [0; 3], &[]),
        )
    };
    let near = finely_textured(270).run("compile a.map --no-light").ok();
    assert!(
        near.out.contains("(AllocBlock) are at 9") && near.out.contains("start with FINE"),
        "{near:#?}"
    );
    let over = finely_textured(310);
    over.run("compile a.map").fails(
        1,
        &[
            "too many lightmap pages",
            "over the limit of 64",
            "100%  FINE",
        ],
    );
    assert!(!over.path("a.bsp").exists());
    over.run("compile a.map --no-light --target xash3d").ok();
}

#[test]
fn json_gives_limits_warnings_the_budget_and_errors() {
    let desk = Desk::with(&room().point("info_player_start", [0; 3], &[]));
    let report = desk.run("compile a.map --json --budget").ok().json();
    assert_eq!(
        report["limits"]["clipnodes"]["used"],
        desk.bsp("a.bsp").clipnodes.len()
    );
    assert_eq!(
        (&report["ok"], &report["warnings"][0]["entity"]),
        (&true.into(), &3.into())
    );
    assert_eq!(report["budget"]["breakdowns"][0]["by"], "hull");
    let failed = desk.run("compile b.map --json").fails(1, &[]).json();
    assert!(failed["ok"] == false && failed["error"].as_str().unwrap().starts_with("b.map: "));
}
