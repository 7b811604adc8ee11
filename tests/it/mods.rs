//! From a stock mod to a huge map: `compile`, `delta` and `audit` together.

use crate::delta::sound_file;
use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::shell;
use std::fs;
use std::path::PathBuf;

const DELTA: &str = "event_t none\r\n{\r\n\tDEFINE_DELTA( origin[0], DT_SIGNED | DT_FLOAT, 16, 8.0 ),\r\n\tDEFINE_DELTA( ducking, DT_INTEGER, 1, 1.0 )\r\n}";
const CODE: &[u8] = b"#include \"base.h\"\r\n// caf\xE9\r\nvoid Think() {\r\n\tif (pev->origin.x > 4096) Die();\r\n}";

fn far_room() -> Desk {
    let level = Level::default()
        .with(shell([50_000, 0, 0], [50_512, 512, 256], "WALL"))
        .point("light", [50_100, 100, 128], &[("_light", "200")])
        .point("weapon_crowbar", [50_200, 100, 8], &[]);
    Desk::with(&level)
}

#[test]
fn compile_says_what_a_far_map_needs() {
    let desk = far_room();
    let out = desk.run("compile a.map --strict").ok().out;
    for words in [
        "±65536 (131072 across)",
        "delta widen MOD/delta.lst --range 65536",
        "audit SOURCE --range 65536",
        "weapon_crowbar at (50200 100 8)",
    ] {
        assert!(out.contains(words), "{out}");
    }
    let needs = &desk.run("inspect a.bsp --json").ok().json()["needs"];
    assert!(
        needs["range"] == 65536
            && needs["far_models"] == 1
            && needs["lost"][0]["class"] == "weapon_crowbar"
    );
    assert!(
        !Desk::with(&Level::room(256, 256))
            .run("compile a.map")
            .ok()
            .out
            .contains("needs a mod")
    );
}

#[test]
fn the_four_programs_give_the_same_far_map() {
    let desk = far_room();
    desk.run("compile a.map -o whole.bsp").ok();
    for step in ["csg", "bsp", "vis", "rad", "csg -onlyents"] {
        assert_eq!(desk.run(&format!("{step} a")).ok().err, "");
    }
    assert!(desk.read("a.bsp") == desk.read("whole.bsp"));
}

#[test]
fn a_mods_own_or_inherited_delta_is_checked() {
    let desk = far_room();
    desk.write("hl/mine/liblist.gam", "game \"Mine\"\r\n");
    desk.run("compile a.map --mod hl/mine")
        .fails(1, &["has a delta.lst"]);
    let short = sound_file().replace(" 20, ", " 16, ");
    desk.write("hl/Valve/DELTA.LST", &short);
    let run = desk
        .run("compile a.map --mod hl/mine --strict")
        .fails(1, &["DELTA.LST:2: 24 of 24 position fields"]);
    let cure = run
        .err
        .split('`')
        .nth(1)
        .unwrap()
        .strip_prefix("farlands ")
        .unwrap();
    desk.run(cure).ok();
    assert_eq!(desk.read("hl/Valve/DELTA.LST"), short.as_bytes());
    assert!(
        desk.run("compile a.map --mod hl/mine --strict")
            .ok()
            .out
            .contains("delta.lst reaches far enough")
    );

    desk.write("hl/addon/liblist.gam", "fallback_dir \"mine\"\r\n");
    assert!(
        desk.run("delta show hl/addon --range-of a.bsp")
            .ok()
            .out
            .contains("all 24 position fields reach ±65536")
    );
}

#[test]
fn widen_writes_where_it_is_told_and_nothing_after_a_fault() {
    let (desk, wide) = (far_room(), DELTA.replace("16", "20"));
    desk.write("delta.lst", DELTA);
    let shown = desk
        .run("delta show delta.lst --range 8192 --at -5000")
        .ok()
        .out;
    let row = shown
        .lines()
        .nth(1)
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert_eq!(
        row,
        "origin[0] 16 1/8 ±4096 (8192 across) -4095.875 position, SHORT"
    );

    let run = desk.run("delta widen delta.lst --range-of a.map").ok();
    assert!(
        run.out == wide && run.err.contains("event_t: 1 field widened, 4 more bits"),
        "{run:?}"
    );
    desk.run("delta widen delta.lst --range 65536 -o new.lst")
        .ok();
    assert_eq!(
        [desk.read("delta.lst"), desk.read("new.lst")],
        [DELTA.as_bytes(), wide.as_bytes()]
    );
    desk.run("delta widen delta.lst --range 1e9 --in-place")
        .fails(1, &["delta.lst:3:", "±268435456"]);
    desk.run("delta widen delta.lst --range 65536 --in-place")
        .ok();
    assert_eq!(desk.read("delta.lst"), wide.as_bytes());

    desk.write("bad.lst", DELTA.replace(", 1, ", ", "));
    desk.run("delta widen bad.lst --range 8192 -o new.lst")
        .fails(1, &["bad.lst:4:", "DEFINE_DELTA( ducking"]);
    assert_eq!(desk.read("new.lst"), wide.as_bytes());
    for call in [
        "",
        "--range 0",
        "--range -5",
        "--range 8192 --range-of a.map",
    ] {
        desk.run(&format!("delta widen delta.lst {call}"))
            .fails(2, &[]);
    }
}

#[test]
fn audit_fails_until_the_bounds_are_raised() {
    let desk = Desk::new();
    desk.write("src/dlls/THINK.CPP", CODE);
    desk.write("src/dlls/broken.h", "class A {");
    desk.write("src/.git/old.cpp", CODE);
    let run = desk.run("audit src --range 32768").fails(
        1,
        &["dlls/broken.h:1:", "on 1 line;", "±32768 (65536 across)"],
    );
    assert!(run.out.starts_with("dlls/THINK.CPP:4: world-bound: ") && run.out.lines().count() == 1);
    desk.run("audit src --range 4096").ok();
    desk.run("audit src --range 32768 --in-place").ok();
    assert_eq!(desk.run("audit src --range 32768 --patch").ok().out, "");
    assert_eq!(desk.read("src/.git/old.cpp"), CODE);
    fs::create_dir(desk.path("empty")).unwrap();
    desk.run("audit empty --range 8192")
        .fails(1, &["no C or C++"]);
    desk.run("audit absent --range 8192")
        .fails(1, &["absent: cannot read"]);
}

/// Adds the server and the client of a small mod to a folder.
fn write_mod(desk: &Desk, folder: &str) {
    for (name, side) in [("dlls", "server"), ("cl_dll", "client")] {
        let code = fs::read(rooted(&format!(
            "crates/modkit/tests/it/stand_in/{side}.cpp"
        )));
        desk.write(&format!("{folder}/{name}/{side}.cpp"), code.unwrap());
    }
}

#[test]
fn audit_points_to_the_relay_adds_it_once_and_spares_an_edited_copy() {
    let (desk, add) = (
        Desk::new(),
        "audit src --range 131072 --far-effects --in-place",
    );
    write_mod(&desk, "src");
    desk.run("audit src --range 131072")
        .fails(0, &["--far-effects"]);
    let before = desk.files();
    desk.run("audit src --range 131072 --far-effects").ok();
    desk.run("audit src/dlls --range 131072 --far-effects --in-place")
        .fails(1, &["nothing is changed", "HUD_Init"]);
    assert!(desk.files() == before);

    desk.run(add).fails(0, &["players need the new client"]);
    let once = desk.files();
    desk.run(add).ok();
    assert!(once.len() > before.len() && desk.files() == once);
    assert!(
        !desk
            .run("audit src --range 131072")
            .ok()
            .err
            .contains("--far-effects")
    );

    let header = "src/farlands/relay_server.h";
    desk.edit(header, "#define", "// mine\n#define");
    let edited = desk.files();
    desk.run(add).fails(1, &["relay_server.h", "--force"]);
    assert!(desk.files() == edited);
    desk.run(&format!("{add} --force")).ok();
    assert!(desk.files() == once);
}

#[test]
#[ignore = "needs git and a shell"]
fn git_applies_the_patch_as_in_place_would() {
    let desk = Desk::new();
    let wide: Vec<u8> = [0xFF, 0xFE]
        .into_iter()
        .chain(CODE.iter().flat_map(|&byte| [byte, 0]))
        .collect();
    let files = [
        ("my dlls/a.cpp", CODE),
        ("é\"/b.cpp", &CODE[19..]),
        ("wide.cpp", &wide),
        (
            "probe.cpp",
            include_bytes!("../../crates/modkit/tests/it/probe.cpp"),
        ),
    ];
    for (folder, (name, bytes)) in ["git/sub", "plain"]
        .into_iter()
        .flat_map(|folder| files.map(|file| (folder, file)))
    {
        desk.write(&format!("{folder}/{name}"), bytes);
    }
    (["git/sub", "plain"].iter()).for_each(|folder| write_mod(&desk, folder));
    let script = "git init -q git && cd git/sub && \"$0\" audit . --range 32768 --far-effects --patch | git apply";
    desk.start("sh", &["-c", script, FARLANDS], "").ok();
    desk.run("audit plain --range 32768 --far-effects --in-place")
        .ok();
    let [patched, edited] = ["git/sub", "plain"].map(|folder| {
        let below = |(path, bytes): (PathBuf, _)| {
            Some((path.strip_prefix(desk.path(folder)).ok()?.to_owned(), bytes))
        };
        desk.files()
            .into_iter()
            .filter_map(below)
            .collect::<Vec<_>>()
    });
    assert!(patched.len() > files.len() + 3 && patched == edited);
    desk.run("audit git/sub --range 32768").ok();
}

#[test]
fn a_delta_that_the_engine_rejects_stops_compile_and_widen() {
    let desk = far_room();
    desk.write("mine/delta.lst", sound_file().replace("msec", "msce"));
    for line in [
        "compile a.map --mod mine",
        "delta widen mine/delta.lst --range 65536 -o new.lst",
    ] {
        desk.run(line).fails(1, &["msce", "msec"]);
    }
    assert!(!desk.path("a.bsp").exists() && !desk.path("new.lst").exists());
    desk.run("compile a.map --mod mine --target xash3d")
        .fails(0, &["warning: mine", "msce"]);
}

#[test]
fn sven_co_op_is_not_told_to_audit_a_source() {
    let desk = far_room();
    desk.write("delta.lst", sound_file());
    for line in [
        "compile a.map",
        "inspect a.bsp",
        "delta widen delta.lst --range 131072",
    ] {
        let advises_audit = |target: &str| {
            let run = desk.run(&format!("{line} --target {target}")).ok();
            (run.out + &run.err).contains("farlands audit")
        };
        assert_eq!(
            ["goldsrc", "svencoop"].map(advises_audit),
            [true, false],
            "{line}"
        );
    }
}
