//! `.rmf` and `.jmf` files wherever a `.map` goes.

use crate::corpus::shared;
use crate::support::*;
use farlands_goldsrc::{Texture, Wad};
use farlands_workshop::brushes::block;
use farlands_workshop::editor_files::Project;
use std::fs;

fn project() -> Project {
    Project::of(lit_room().with([block([0; 3], [64; 3], "CRATE")]).map())
}

fn wad(names: &[&str]) -> Vec<u8> {
    let paint = |name: &&str| Texture::paint(name.as_bytes(), 16, 16, |_, _| [99; 3]);
    Wad::write(&names.iter().map(paint).collect::<Vec<_>>())
}

#[test]
fn an_editors_file_gives_the_bsp_of_its_export() {
    let desk = Desk::new();
    desk.write("tex/all.wad", wad(&["WALL", "CRATE"]));
    for (name, file) in [
        ("a.jmf", project().jmf(122)),
        ("b.RMF", project().rmf(22)),
        ("c.rmx", project().rmf(16)),
    ] {
        desk.write(name, file);
        desk.run(&format!(
            "compile {name} --wad tex/all.wad -o own.bsp --strict"
        ))
        .fails(0, &["those of --wad"]);
        desk.run(&format!("convert {name} --wad tex/all.wad -o export.map"))
            .ok();
        desk.run("compile export.map").ok();
        let [mut own, mut export] = ["own.bsp", "export.bsp"].map(|name| desk.bsp(name));
        own.entities[0].remove("mapversion");
        export.entities[0].remove("mapversion");
        assert!(own == export, "{name}");
        assert!(
            desk.run(&format!("inspect {name} --wad-dir tex"))
                .ok()
                .out
                .contains("WADs: all.wad")
        );
        desk.run(&format!("check {name} --wad tex/all.wad")).ok();
    }
    desk.write(
        "u.toml",
        "version = 1\n[[site]]\nname = \"a\"\nmap = \"a.jmf\"\nposition = [0, 0, 0]\n",
    );
    desk.run("simulate u.toml --ticks 1").ok();
    for step in [
        "csg a.jmf --wad tex/all.wad",
        "bsp a.jmf",
        "vis a.jmf",
        "rad a.jmf",
    ] {
        desk.run(step).ok();
    }
    assert!(!desk.bsp("a.bsp").lighting.is_empty());
}

#[test]
fn its_wads_are_those_given_else_those_on_record_else_those_with_its_textures() {
    let desk = Desk::new();
    desk.write("src/a.jmf", project().jmf(121));
    let listed = |flags: &str, words: &str| {
        desk.run(&format!("compile src/a.jmf --no-light {flags}"))
            .fails(0, &[words]);
        String::from_utf8(desk.bsp("src/a.bsp").entities[0].get("wad").unwrap().into()).unwrap()
    };
    desk.run("compile src/a.jmf").fails(
        1,
        &[
            "none was found",
            "entity 0 (worldspawn), brush 0 at (",
            "--wad",
        ],
    );
    desk.write("hl/mod/decals.wad", wad(&["WALL", "CRATE"]));
    desk.write("hl/mod/broken.wad", "WAD3");
    desk.write("hl/mod/few.wad", wad(&["WALL"]));
    desk.write("hl/Valve/Base.WAD", wad(&["wall", "CRATE"]));
    assert_eq!(
        listed("--mod hl/mod", "found by their textures: Base.WAD"),
        "Base.WAD;"
    );
    assert_eq!(listed("--mod hl/mod", "a.bsp lists."), "Base.WAD;");
    // The export is out of date, and lacks the crate's WAD.
    desk.write(
        "src/A.MAP",
        lit_room().key("wad", "\\hl\\mod\\few.wad").map().write(),
    );
    assert_eq!(
        listed("--wad-dir hl", "A.MAP lists, and Base.WAD"),
        "few.wad;Base.WAD;"
    );
    desk.write("own.wad", wad(&["WALL", "CRATE"]));
    assert_eq!(
        listed("--wad own.wad --wad-dir hl", "those of --wad"),
        "own.wad;"
    );
    desk.run("compile src/a.jmf --wad none.wad")
        .fails(1, &["none.wad", "cannot read"]);
}

#[test]
fn a_given_wad_goes_before_those_that_a_map_lists() {
    let desk = Desk::with(&lit_room().with([block([0; 3], [64; 3], "CRATE")]));
    desk.write("new.wad", wad(&["CRATE"]));
    desk.run("compile a.map --wad new.wad --embed-textures")
        .ok();
    let sides: Vec<u32> = desk
        .bsp("a.bsp")
        .textures
        .iter()
        .flatten()
        .map(|own| own.width)
        .collect();
    assert!(sides.contains(&16) && sides.contains(&64), "{sides:?}");
}

#[test]
fn hidden_objects_are_compiled_unless_the_flag_says_otherwise() {
    let (desk, mut project) = (Desk::new(), project());
    project.map.entities[0].brushes[6].is_hidden = true;
    desk.write("a.rmf", project.rmf(22));
    desk.write("all.wad", wad(&["WALL", "CRATE"]));
    for (flag, words, textures) in [
        ("", "--skip-hidden leaves", 2),
        ("--skip-hidden", "left out", 1),
    ] {
        desk.run(&format!("compile a.rmf --strict {flag}"))
            .fails(0, &["1 of the brushes", words]);
        assert_eq!(desk.bsp("a.bsp").textures.len(), textures);
    }
}

#[test]
fn messages_give_the_entity_and_its_coordinates() {
    let (desk, mut project) = (Desk::new(), project());
    desk.write("all.wad", wad(&["WALL", "CRATE"]));
    project.map.entities[2].keys.set("origin", "32 32 32");
    project.map.entities[0].brushes[6].sides[4].texture.clear();
    desk.write("a.jmf", project.jmf(121));
    desk.run("compile a.jmf").fails(
        1,
        &["a.jmf: entity 0 (worldspawn), brush 6 at (32 32 32): a face has no texture"],
    );
    desk.run("compile a.jmf --allow-missing-textures").fails(
        0,
        &["a.jmf: entity 2 (light) at (32 32 32): the light is inside"],
    );
    desk.write("a.jmf", &project.jmf(121)[..3000]);
    desk.run("check a.jmf")
        .fails(1, &["a.jmf: entity 0, brush 1, near", "byte", ".jmx"]);
    desk.write("a.rmf", lit_room().map().write());
    desk.run("compile a.rmf")
        .fails(1, &["does not start as an .rmf"]);
}

#[test]
#[ignore = "needs ../shared"]
fn each_real_jmf_holds_against_its_editors_export() {
    let (desk, mut count) = (Desk::new(), 0);
    for entry in fs::read_dir(shared("corpus/editor/pairs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|own| own != "jmf") {
            continue;
        }
        for (source, output) in [
            (path.clone(), "own.bsp"),
            (path.with_extension("map"), "export.bsp"),
        ] {
            desk.start(
                FARLANDS,
                &["compile", source.to_str().unwrap(), "-o", output, "--fast"],
                "",
            )
            .ok();
        }
        // That one was saved apart from its export, with faces in another order and one class respelled.
        if path.ends_with("test_changelevel_nonpersistent1.jmf") {
            let mut own = desk.bsp("own.bsp");
            own.entities = desk.bsp("export.bsp").entities;
            desk.write("own.bsp", own.write().unwrap());
            desk.start(shared("tools/bspjudge"), &["export.bsp", "own.bsp"], "")
                .ok();
        } else {
            assert!(
                desk.read("own.bsp") == desk.read("export.bsp"),
                "{}",
                path.display()
            );
        }
        count += 1;
    }
    assert_eq!(count, 42);
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_file_of_every_version_is_read() {
    let desk = Desk::new();
    let files = fs::read_dir(shared("corpus/editor/versions"))
        .unwrap()
        .map(|own| own.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some()).collect();
    assert_eq!(files.len(), 11);
    for path in files {
        let flags = [
            "-o",
            "a.bsp",
            "--fast",
            "--allow-leaks",
            "--allow-missing-textures",
        ];
        desk.start(
            FARLANDS,
            &[&["compile", path.to_str().unwrap()], &flags[..]].concat(),
            "",
        )
        .ok();
        assert!(desk.bsp("a.bsp").faces.len() >= 6, "{}", path.display());
    }
}
