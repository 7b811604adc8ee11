//! Output that cannot be written, and runs that do not end as they should.

use crate::delta::sound_file;
use crate::support::*;
use std::fs::File;
use std::process::Stdio;

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_is_lost_fails_every_command() {
    let desk = Desk::with(&lit_room());
    desk.write("g.grid", "farlands grid 1\nmap\n###\n#E#\n###\nend\n");
    desk.write("delta.lst", sound_file());
    desk.write(
        "src/a.cpp",
        "void Think() { if (pev->origin.x > 4096) Die(); }",
    );
    desk.write("moves.txt", "1 0 0 100 0 0 -500");
    for line in [
        "--help",
        "--version",
        "compile a.map",
        "compile a.map --json",
        "inspect a.bsp",
        "inspect g.grid --json",
        "convert g.grid -o g.map",
        "coords 1,2,3 --from 8bit",
        "simulate a.bsp --ticks 1",
        "play g.grid --renderer raycast --screenshot g.png",
        "serve a.bsp --bind 127.0.0.1:0",
        "trace a.bsp",
        "delta show delta.lst",
        "delta widen delta.lst --range 8192",
        "audit src --range 8192 --patch",
        "audit src --range 8192 --in-place",
        "csg a",
        "bsp a",
        "vis a",
        "rad a",
        "rad --help",
        "setup tools",
    ] {
        let mut command = desk.command(line);
        command.stdout(File::create("/dev/full").unwrap());
        command.stdin(File::open(desk.path("moves.txt")).unwrap());
        let run = Run::from(command.output().unwrap());
        assert!(
            run.status == 1 && run.err.contains("the disk is full"),
            "{line}: {run:#?}"
        );
    }
    for line in ["compile a.map -o", "simulate a.bsp --ticks 1 --trajectory"] {
        desk.run(&format!("{line} /dev/full"))
            .fails(1, &["/dev/full: ", "the disk is full"]);
    }
}

#[test]
fn a_missing_folder_is_found_before_the_work() {
    let desk = Desk::new();
    desk.write("a.map", "{ oops");
    for line in [
        "compile a.map -o gone/a.bsp",
        "inspect a.map --hull 1 --export gone/a.obj",
        "simulate a.map --ticks 1 --save gone/a.save",
    ] {
        desk.run(line).fails(1, &["there is no folder gone"]);
    }
}

#[test]
fn a_failing_call_still_prints_json() {
    let desk = Desk::with(&lit_room());
    desk.write("bad.bsp", "nonsense");
    desk.write("bad.map", "{ oops");
    for (line, status) in [
        ("compile bad.map", 1),
        ("compile a.map --target quake", 2),
        ("compile absent.cmp --split", 1),
        ("inspect bad.bsp", 1),
        ("inspect bad.map", 1),
        ("inspect absent.grid", 1),
        ("inspect absent.cmp", 1),
        ("inspect absent.ini", 1),
        ("inspect a.map --plan a.png", 2),
        ("coords nowhere", 2),
        ("csg absent", 1),
        ("csg a -cliptype round", 2),
        ("rad a", 1),
    ] {
        let run = desk.run(&format!("{line} --json")).fails(status, &[]);
        let report = run.json();
        assert!(
            report["ok"] == false && report["error"].is_string(),
            "{line}: {report}"
        );
    }
}

#[test]
fn a_killed_run_leaves_no_file_behind() {
    let desk = Desk::with(&lit_room());
    desk.run("compile a.map").ok();
    let before = desk.files();
    let mut command = desk.command("simulate a.bsp --ticks 4000000000 --trajectory a.csv");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    // Whenever it is killed, nothing may stay; the wait only makes it likely to be mid-write.
    std::thread::sleep(std::time::Duration::from_millis(500));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        desk.files().keys().collect::<Vec<_>>(),
        before.keys().collect::<Vec<_>>()
    );
}

#[test]
fn the_next_run_removes_an_abandoned_temporary_file_but_not_a_living_runs() {
    let desk = Desk::with(&lit_room());
    let names = [".farlands-1-0.tmp", ".farlands-2-0.tmp"];
    names.iter().for_each(|name| desk.write(name, "half a BSP"));
    let living = File::open(desk.path(names[1])).unwrap();
    living.lock().unwrap();
    desk.run("compile a.map").ok();
    assert_eq!(names.map(|name| desk.path(name).exists()), [false, true]);
}
