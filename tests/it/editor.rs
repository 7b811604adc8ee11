//! The four programs, run as editors and scripts run them.

use crate::finishing::stage;
use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use std::env::consts::EXE_SUFFIX;
use std::fs;

const STEPS: [&str; 4] = ["csg", "bsp", "vis", "rad"];

fn compiled(desk: &Desk, flags: &str) -> Vec<u8> {
    desk.run(&format!("compile a.map -o whole.bsp {flags}"))
        .ok();
    desk.read("whole.bsp")
}

fn run_all(desk: &Desk, flags: [&str; 4]) -> Vec<u8> {
    for (step, flags) in STEPS.into_iter().zip(flags) {
        desk.run(&format!("{step} {flags}")).ok();
        assert!(desk.path("a.bsp").exists(), "{step}");
    }
    desk.read("a.bsp")
}

#[test]
fn the_programs_that_setup_writes_give_the_bsp_that_compile_gives() {
    let desk = Desk::with(&stage());
    let whole = compiled(&desk, "");
    desk.run("setup tools").ok();
    assert!(desk.path("tools/farlands.fgd").exists() && desk.path("tools/farlands.wad").exists());
    // Hammer, J.A.C.K. and TrenchBroom, each from a folder of its own choosing.
    let absolute = desk.path("a").display().to_string();
    for path in [
        absolute.replace('/', "\\"),
        absolute.replace('\\', "/"),
        "a.map".into(),
    ] {
        _ = fs::remove_file(desk.path("a.bsp"));
        for step in STEPS {
            desk.start(
                desk.path(&format!("tools/hl{step}{EXE_SUFFIX}")),
                &[&path],
                "",
            )
            .ok();
        }
        assert!(desk.read("a.bsp") == whole, "{path}");
    }
    let log = String::from_utf8(desk.read("a.log")).unwrap();
    assert_eq!(log.matches("== Farlands").count(), 12);
    assert!(log.contains("is lit and has vis"));
    fs::rename(
        desk.path(&format!("tools/hlbsp{EXE_SUFFIX}")),
        desk.path("sdHLBSP_x64.EXE"),
    )
    .unwrap();
    desk.start(desk.path("sdHLBSP_x64.EXE"), &["a.bsp", "-nohull2"], "")
        .ok();
    assert!(desk.read("a.bsp") == compiled(&desk, "--no-hull 2 --no-vis --no-light"));

    desk.run("setup tools").ok();
    desk.write(&format!("tools/hlvis{EXE_SUFFIX}"), "another compiler");
    desk.run("setup tools")
        .fails(1, &["hlvis", "did not write", "--force"]);
    desk.run("setup tools --force").ok();
}

#[test]
fn real_scripts_command_lines_keep_their_meaning() {
    let desk = Desk::with(&stage());
    let nzp = [
        "-threads 8 -nowadtextures -wadautodetect -cliptype precise a.map",
        "-threads 8 a.map",
        "-threads 8 -full a.bsp",
        "-threads 8 -extra a.bsp",
    ];
    assert!(
        run_all(&desk, nzp)
            == compiled(
                &desk,
                "--embed-textures --clip-type precise --vis full --light extra"
            )
    );
    let mut dynamics = [
        "-noestimate -threads 2 -clipeconomy -cliptype precise a.map",
        "-noestimate -threads 2 a.map",
        "-noestimate -threads 2 -full a.map",
        "-chart -noestimate -threads 2 -bounce 32 -limiter 220 -rgbtransfers -customshadowwithbounce a.map",
    ];
    let hulls = "--clip-economy --clip-type precise";
    assert!(
        run_all(&desk, dynamics)
            == compiled(
                &desk,
                &format!(
                    "{hulls} --vis full --bounce 32 --limiter 220 --filter-bounce --tint-bounce"
                )
            )
    );
    (dynamics[2], dynamics[3]) = ("-fast a.map", "-chart -fast a.map");
    assert!(run_all(&desk, dynamics) == compiled(&desk, &format!("{hulls} --fast")));
}

#[test]
fn other_flags_and_our_own_options_work_in_any_step() {
    let desk = Desk::with(&stage());
    desk.write("hulls.txt", "20 20 40\n64 64 64\n16 16 16\n");
    desk.write("more.rad", "OTHER 300");
    let flags = [
        "a -wadinclude LEVEL -hullfile hulls.txt -NoHull1",
        "a -nohull3 --no-sky-clip",
        "-maxdistance 40 a --optimize",
        "a -fast -lights more.rad -ambient 0 0.1 0 -pre25 -scale 1.5 --blur 2",
    ];
    let ours = "--embed-wad level --hull-file hulls.txt --no-hull 1,3 --no-sky-clip --max-distance 40 --optimize \
        --light fast --lights more.rad --ambient 0,0.1,0 --limiter 188 --light-scale 1.5 --blur 2";
    assert!(run_all(&desk, flags) == compiled(&desk, ours));
    assert!(
        desk.bsp("a.bsp")
            .textures
            .iter()
            .flatten()
            .all(|texture| texture.pixels.is_some())
    );
}

#[test]
fn a_flag_with_no_meaning_here_gets_a_note_and_a_wrong_value_an_error() {
    let desk = Desk::with(&stage());
    let notes = [
        "not needed here: -low -texdata",
        "not supported, and ignored: -notjunc",
        "not known, and ignored: -mystery 7",
    ];
    desk.run("csg -low a -texdata 8192 -notjunc -mystery 7")
        .fails(0, &notes);
    desk.run("csg a -cliptype round")
        .fails(2, &["smallest, normalized"]);
    desk.run("bsp a").fails(1, &["as csg failed", "round"]);
    desk.run("rad a -bounce")
        .fails(2, &["-bounce needs 1 more"]);
    desk.run("vis").fails(2, &["give the map"]);
    desk.run("csg absent")
        .fails(1, &["absent.map: cannot read it"]);
    assert!(desk.run("rad --help").ok().out.contains("-extra"));
}

#[test]
fn a_step_keeps_the_lumps_of_the_others_and_any_may_be_skipped_or_repeated() {
    let desk = Desk::with(&stage());
    let whole = run_all(&desk, ["a", "a", "a --prt", "a -fast"]);
    assert!(desk.read("a.prt").starts_with(b"PRT1\n"));
    for again in ["vis a", "vis a", "rad a -fast", "csg a -onlyents"] {
        desk.run(again).ok();
        assert!(desk.read("a.bsp") == whole, "{again}");
    }
    desk.run("csg a").ok();
    desk.run("rad a -fast").ok();
    assert!(desk.read("a.bsp") == compiled(&desk, "--no-vis --fast"));
    // Vis and light need only the BSP.
    let unlit = desk.bsp("a.bsp").lighting;
    ["a.map", "a.steps"]
        .into_iter()
        .for_each(|name| fs::remove_file(desk.path(name)).unwrap());
    desk.run("vis a.bsp").ok();
    assert!(!desk.bsp("a.bsp").visibility.is_empty() && desk.bsp("a.bsp").lighting == unlit);
    desk.run("rad a.bsp -fast -bounce 0").ok();
    assert_ne!(desk.bsp("a.bsp").lighting, unlit);
}

#[test]
fn after_a_failed_step_the_later_ones_refuse_and_the_old_bsp_stays() {
    let desk = Desk::with(&stage());
    let whole = run_all(&desk, ["a", "a", "a", "a -fast"]);
    let mut open = stage();
    open.entities[0].brushes.remove(0);
    open.save(&desk.path("a.map")).unwrap();
    desk.run("csg a")
        .fails(0, &["note: a.map:", "leak in hull 0"]);
    desk.run("bsp a").fails(1, &["leak in hull 0", "a.pts"]);
    for step in ["vis", "rad"] {
        desk.run(&format!("{step} a")).fails(
            1,
            &[
                &format!("{step} is not run, as bsp failed"),
                "leak in hull 0",
            ],
        );
    }
    desk.write("a.map", "{ oops");
    desk.run("csg a").fails(1, &["a.map:1"]);
    desk.run("bsp a").fails(1, &["as csg failed", "a.map:1"]);
    assert!(desk.read("a.bsp") == whole);
    stage().save(&desk.path("a.map")).unwrap();
    assert!(run_all(&desk, ["a", "a", "a", "a -fast"]) == whole);
}

#[test]
fn a_step_that_is_killed_counts_as_failed() {
    let desk = Desk::with(&farlands_workshop::stress::pillars(400).point(
        "info_player_start",
        [0; 3],
        &[("message", "\\\"")],
    ));
    desk.kill_when_it_warns("csg a --optimize --threads 1");
    desk.run("bsp a")
        .fails(1, &["as csg failed", "interrupted"]);
}

#[test]
fn csg_does_not_fail_on_a_limit_that_the_next_steps_flags_cure() {
    // Boxes of unlike sizes share no clipnodes.
    let crates = |model: i32| {
        let corner = move |i: i32| [model - 250 + i, 100 * (i % 4) - 200 + i, 700 * (i / 4) + i];
        let size = move |i: i32| [10, 1 + model % 7, 1 + model + i];
        (0..8).map(move |i| {
            block(
                corner(i),
                [0, 1, 2].map(|axis| corner(i)[axis] + size(i)[axis]),
                "NULL",
            )
        })
    };
    let level = (0..440).fold(Level::room(512, 2048), |level, model| {
        level.entity("func_wall", &[], crates(model))
    });
    let desk = Desk::with(&level);
    desk.run("csg a")
        .fails(0, &["note: a.map: too many clipnodes"]);
    assert!(desk.path("a.bsp").exists());
    desk.run("bsp a").fails(1, &["too many clipnodes"]);
    desk.run("bsp a -nohull2").ok();
    desk.run("vis a").ok();
    assert!(desk.read("a.bsp") == compiled(&desk, "--no-hull 2 --no-light"));
}

#[test]
fn a_record_of_version_1_is_read_and_a_damaged_or_later_one_is_refused() {
    let desk = Desk::with(&stage());
    desk.write(
        "a.steps",
        r#"{"version": 1, "steps": {"csg": {"options": ["--no-hull=2"], "outcome": "put off"}}}"#,
    );
    desk.run("vis a").ok();
    assert!(desk.read("a.bsp") == compiled(&desk, "--no-hull 2 --no-light"));
    for (record, cause) in [(r#"{"version": 2}"#, "a later Farlands"), ("{", "damaged")] {
        desk.write("a.steps", record);
        desk.run("vis a").fails(1, &["a.steps: ", cause, "run csg"]);
    }
    desk.run("csg a").ok();
}

#[test]
fn the_steps_leave_the_portals_for_jack_unless_another_file_is_in_the_way() {
    let desk = Desk::with(&stage());
    desk.run("compile a.map -o b.bsp --prt-format jack").ok();
    for step in STEPS {
        desk.run(&format!("{step} a")).ok();
        assert!(desk.read("a.prt") == desk.read("b.prt"), "{step}");
    }
    let mut open = stage();
    open.entities[0].brushes.remove(0);
    open.save(&desk.path("a.map")).unwrap();
    desk.run("csg a --allow-leaks").ok();
    assert!(!desk.path("a.prt").exists(), "they were of another map");

    stage().save(&desk.path("a.map")).unwrap();
    desk.write("a.prt", "my notes");
    desk.run("csg a")
        .fails(0, &["the portals are not saved", "a.prt"]);
    assert!(desk.read("a.prt") == b"my notes");
}

#[test]
fn maxnodesize_is_the_greatest_leaf_size() {
    let desk = Desk::with(&stage());
    for (theirs, ours) in [(128, 128), (1, 64), (100_000, 65536)] {
        let steps = run_all(
            &desk,
            ["a", &format!("a -maxnodesize {theirs}"), "a", "a -fast"],
        );
        assert!(steps == compiled(&desk, &format!("--max-leaf-size {ours} --light fast")));
        assert_eq!(steps == compiled(&desk, "--light fast"), ours == 65536);
    }
    desk.run("compile a.map --max-leaf-size 1")
        .fails(2, &["64..=65536"]);
}
