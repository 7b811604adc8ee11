//! `farlands inspect` and `farlands trace`.

use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;

fn compiled() -> Desk {
    let door = [
        block([0, 0, 0], [32, 32, 32], "A"),
        block([0, 0, 0], [16, 16, 16], "ORIGIN"),
    ];
    let desk = Desk::with(&Level::room(256, 256).entity("func_door", &[], door));
    desk.run("compile a.map").ok();
    desk
}

#[test]
fn each_target_has_its_own_limits() {
    let desk = compiled();
    let pages = |flag: &str| {
        desk.run(&format!("inspect a.bsp --json {flag}"))
            .ok()
            .json()["limits"]["lightmap_pages"]["fatal"]
            .clone()
    };
    assert_eq!(
        ["", "--target svencoop", "--target xash3d"].map(pages),
        [64, 1024, 255]
    );
    let [of_bsp, of_map] =
        ["a.bsp", "a.map"].map(|file| desk.run(&format!("inspect {file}")).ok().out);
    let clipnodes = |report: &str| {
        report
            .lines()
            .find(|line| line.starts_with("clipnodes"))
            .unwrap()
            .to_owned()
    };
    assert_eq!(clipnodes(&of_bsp), clipnodes(&of_map));
}

#[test]
fn a_hull_is_exported_with_each_entity_in_its_place() {
    let desk = compiled();
    desk.run("inspect a.bsp --hull 1 --export a.obj").ok();
    let text = String::from_utf8(desk.read("a.obj")).unwrap();
    let (world, door) = text.split_once("o func_door_1_solid\n").unwrap();
    assert!(
        world.contains("v 240 240 220\n")
            && door.contains("v -16 -16 -36\n")
            && door.contains("v 48 48 68\n"),
        "{text}"
    );
    assert_eq!(text.matches("\nf ").count(), 12);
    desk.run("inspect a.bsp --hull 4 --export a.obj")
        .fails(2, &["0 (point)"]);
}

#[test]
fn a_damaged_bsp_is_an_error() {
    let desk = compiled();
    desk.write("a.bsp", &desk.read("a.bsp")[..1000]);
    for command in ["inspect a.bsp", "trace a.bsp"] {
        desk.run(command).fails(1, &["a.bsp: ", "damaged"]);
    }
}

#[test]
fn trace_answers_each_line() {
    let desk = compiled();
    let run = desk.start(
        FARLANDS,
        &["trace", "a.bsp"],
        "# fall\r\n1 0 0 100 0 0 -28\r\n\n0 0 0 9 1 2 9\n3 0 0 0 0 0 1",
    );
    assert_eq!(
        run.ok().out,
        "-1 0 0 0.49975586 0 0 36.03125 0 0 1 36\n-1 0 0 1 1 2 9 0 0 0 0\n-2 1 1 1 0 0 1 0 0 0 0\n"
    );
    assert!(
        desk.start(
            FARLANDS,
            &["trace", "a.bsp", "--model", "1"],
            "0 1 1 1 2 2 2"
        )
        .ok()
        .out
        .starts_with("-2 1 1")
    );
    for bad in ["4 0 0 0 1 1 1", "1 0 0 0", "1 nan 0 0 1 1 1"] {
        desk.start(FARLANDS, &["trace", "a.bsp"], &format!("\n{bad}"))
            .fails(1, &["standard input:2: ", bad, "hull from 0 to 3"]);
    }
}

#[test]
fn wpoly_names_the_worst_places_and_how_to_get_there() {
    let desk = compiled();
    let summary = desk.run("compile a.map --json").ok().json()["wpoly"].clone();
    let report = desk.run("inspect a.bsp --wpoly --json").ok().json()["wpoly"].clone();
    assert_eq!(summary, report);
    let (mean, worst) = (report["mean"].as_f64().unwrap(), &report["worst"][0]);
    assert_eq!(worst["entities"][0]["class"], "func_door");
    let line = format!(
        "wpoly: {mean:.0} on average, and at worst {} from (",
        worst["faces"]
    );
    assert!(desk.run("compile a.map").ok().out.contains(&line));
    assert!(
        !desk
            .run("compile a.map --no-vis -o b.bsp")
            .ok()
            .out
            .contains("wpoly")
    );
    assert!(
        desk.run("inspect b.bsp --wpoly")
            .ok()
            .out
            .contains("has no vis")
    );

    let [x, y, z] = [0, 1, 2].map(|axis| worst["position"][axis].as_f64().unwrap());
    for file in ["a.bsp", "a.map"] {
        let text = desk.run(&format!("inspect {file} --wpoly")).ok().out;
        assert!(
            text.contains(&format!("farlands play {file} --eye {x},{y},{z} --look ")),
            "{text}"
        );
        assert!(
            text.contains("func_door *1 at (16 16 16)") && !text.contains("no vis"),
            "{text}"
        );
    }
    desk.write("a.grid", "");
    desk.run("inspect a.grid --wpoly")
        .fails(2, &["compile a grid"]);
}
