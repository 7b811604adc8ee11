//! A record of steps counts only for the map and the BSP that it tells of.

use crate::support::*;
use farlands_workshop::brushes::block;
use std::fs;

fn whole(desk: &Desk, flags: &str) -> Vec<u8> {
    desk.run(&format!("compile a.map -o whole.bsp {flags}"))
        .ok();
    desk.read("whole.bsp")
}

fn run_all(desk: &Desk, lines: &[&str]) {
    lines.iter().for_each(|line| _ = desk.run(line).ok());
}

#[test]
fn the_flags_of_steps_do_not_outlive_their_bsp() {
    let desk = Desk::with(&lit_room());
    run_all(&desk, &["csg a -noclip", "compile a.map", "vis a"]);
    assert!(desk.read("a.bsp") == whole(&desk, ""));

    // Another program's BSP, whose own hulls and textures are kept.
    let other = whole(&desk, "--no-hull 2 --embed-textures");
    desk.run("csg a -noclip").ok();
    desk.write("a.bsp", &other);
    desk.run("vis a").fails(0, &["a.bsp has changed since"]);
    assert!(desk.read("a.bsp") == other);
}

#[test]
fn a_map_that_is_edited_between_steps_is_built_anew_with_their_flags() {
    for rest in [
        &["bsp a", "vis a", "rad a"][..],
        &["vis a", "rad a"],
        &["rad a"],
    ] {
        let desk = Desk::with(&lit_room());
        run_all(
            &desk,
            &["csg a -nohull2", "bsp a", "vis a"][..4 - rest.len()],
        );
        let edited = lit_room().with([block([0; 3], [64; 3], "WALL")]);
        edited.save(&desk.path("a.map")).unwrap();
        run_all(&desk, rest);
        assert!(
            desk.read("a.bsp") == whole(&desk, "--no-hull 2"),
            "{rest:?}"
        );
    }
}

#[test]
fn entities_that_are_updated_alone_keep_the_geometry() {
    let desk = Desk::with(&lit_room().with([block([0; 3], [64; 3], "WALL")]));
    run_all(&desk, &["csg a", "bsp a", "vis a"]);
    let faces = desk.bsp("a.bsp").faces.len();
    lit_room().save(&desk.path("a.map")).unwrap();
    run_all(&desk, &["csg a -onlyents", "rad a"]);
    assert_eq!(desk.bsp("a.bsp").faces.len(), faces);
}

#[test]
fn a_step_in_a_copied_folder_leaves_the_original_alone() {
    for (output, expected) in [("one/out.bsp", "two/out.bsp"), ("out.bsp", "two/a.bsp")] {
        let desk = Desk::new();
        fs::create_dir(desk.path("one")).unwrap();
        lit_room().save(&desk.path("one/a.map")).unwrap();
        desk.run(&format!("csg one/a -o {output}")).ok();
        for entry in desk.path("one").read_dir().unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            desk.write(&format!("two/{name}"), desk.read(&format!("one/{name}")));
        }
        desk.run("rad two/a").ok();
        assert!(desk.bsp(output).lighting.is_empty() && !desk.bsp(expected).lighting.is_empty());
        desk.run("rad one/a").ok();
        assert!(desk.read(output) == desk.read(expected));
    }
}

#[test]
fn a_failure_is_not_repeated_after_a_good_compile() {
    let desk = Desk::with(&lit_room());
    // The BSP is the same before the leak and after its cure.
    desk.run("compile a.map").ok();
    lit_room()
        .point("info_target", [900, 0, 0], &[])
        .save(&desk.path("a.map"))
        .unwrap();
    desk.run("csg a -noclip").ok();
    desk.run("bsp a").fails(1, &["leak"]);
    lit_room().save(&desk.path("a.map")).unwrap();
    run_all(&desk, &["compile a.map", "rad a"]);
    assert!(desk.read("a.bsp") == whole(&desk, ""));
}

#[test]
fn a_record_without_checksums_counts_while_no_file_is_newer() {
    let desk = Desk::with(&lit_room());
    let record =
        r#"{"version": 1, "steps": {"csg": {"options": ["--no-hull=2"], "outcome": "done"}}}"#;
    for (age, flags) in [(0, "--no-hull 2"), (60, "")] {
        desk.write(
            "a.bsp",
            whole(&desk, &format!("{flags} --no-vis --no-light")),
        );
        desk.write("a.steps", record);
        let file = fs::File::options()
            .write(true)
            .open(desk.path("a.steps"))
            .unwrap();
        file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(age))
            .unwrap();
        desk.run("bsp a --embed-textures").ok();
        assert!(
            desk.read("a.bsp")
                == whole(
                    &desk,
                    &format!("{flags} --embed-textures --no-vis --no-light")
                )
        );
    }
}
