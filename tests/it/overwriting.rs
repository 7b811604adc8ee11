//! What a command may replace, and what it may not.

use crate::delta::sound_file;
use crate::support::*;
use std::fs;

const GRID: &str =
    "farlands grid 1\nsky sky.png\n# = wall sky.png\nmap\n#####\n#E..#\n#####\nend\n";

fn picture(shade: u8) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbImage::from_fn(16, 16, |x, _| image::Rgb([shade, x as u8, 0]));
    pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// With an input for every command.
fn furnished() -> Desk {
    let desk = Desk::with(&lit_room());
    desk.write("g.grid", GRID);
    desk.write("sky.png", picture(1));
    desk.write("delta.lst", sound_file());
    for name in ["harbour.cmp", "style009.g24", "mission.ini"] {
        desk.write(
            name,
            fs::read(rooted(&format!("examples/harbour/{name}"))).unwrap(),
        );
    }
    desk.run("compile a.map").ok();
    desk
}

/// The call fails, names the file and the flag, and changes nothing.
#[track_caller]
fn assert_refused(desk: &Desk, line: &str, file: &str) {
    let before = desk.files();
    let run = desk.run(line);
    assert!(
        run.status == 1 && run.err.contains(file) && run.err.contains("--force"),
        "{line}: {run:#?}"
    );
    assert!(desk.files() == before, "{line} changed a file");
}

/// Every call that writes a named file: the extension of what it writes, and what else it reads.
fn writers() -> Vec<(&'static str, &'static str, &'static [&'static str])> {
    const MAP: &[&str] = &["a.map", "level.wad"];
    const GRID: &[&str] = &["g.grid", "sky.png"];
    const CITY: &[&str] = &["harbour.cmp", "style009.g24", "mission.ini"];
    let mut all = vec![
        ("compile a.map -o", "bsp", MAP),
        ("compile g.grid -o", "bsp", GRID),
        ("compile harbour.cmp -o", "bsp", CITY),
        ("convert g.grid -o", "map grid", GRID),
        ("convert harbour.cmp -o", "map", CITY),
        ("inspect a.bsp --hull 1 --export", "obj", &["a.bsp"]),
        ("inspect g.grid --plan", "png", GRID),
        ("inspect harbour.cmp --plan", "png", CITY),
        ("play g.grid --renderer raycast --screenshot", "png", GRID),
        ("simulate g.grid --ticks 1 --save", "save", GRID),
        ("simulate a.map --ticks 1 --trajectory", "csv", MAP),
        (
            "delta widen delta.lst --range-of a.bsp -o",
            "lst",
            &["a.bsp"],
        ),
    ];
    if cfg!(feature = "viewer") {
        all.push(("play g.grid --screenshot", "png", GRID));
    }
    all
}

#[test]
fn no_command_replaces_a_file_of_another_kind_or_one_that_it_reads() {
    let desk = furnished();
    desk.run("simulate a.bsp --ticks 1 --save own.save --trajectory own.csv")
        .ok();
    desk.run("inspect a.bsp --hull 0 --export own.obj").ok();
    for (name, copied) in [
        ("own.map", "a.map"),
        ("own.bsp", "a.bsp"),
        ("own.wad", "level.wad"),
        ("own.grid", "g.grid"),
        ("own.png", "sky.png"),
        ("own.lst", "delta.lst"),
        ("own.cmp", "harbour.cmp"),
    ] {
        desk.write(name, desk.read(copied));
    }
    let texts = "toml rad rmf jmf tmx cub ini fgd cpp txt prt pts log steps";
    for extension in texts.split(' ') {
        desk.write(&format!("own.{extension}"), "a week's work");
    }
    let all = format!("map bsp wad grid png lst cmp save csv obj {texts}");
    for (call, written, inputs) in writers() {
        for extension in all
            .split(' ')
            .filter(|own| !written.split(' ').any(|kind| kind == *own))
        {
            let file = format!("own.{extension}");
            assert_refused(&desk, &format!("{call} {file}"), &file);
        }
        // A file is of the kind that its bytes show, whatever its name.
        let disguised = format!("disguised.{}", written.split(' ').next().unwrap());
        desk.write(&disguised, desk.read("level.wad"));
        assert_refused(&desk, &format!("{call} {disguised}"), &disguised);
        for input in inputs {
            for force in ["", "--force"] {
                let before = desk.files();
                let run = desk.run(&format!("{call} ./{input} {force}"));
                assert!(
                    run.status != 0 && desk.files() == before,
                    "{call} {input} {force}: {run:#?}"
                );
            }
        }
    }
    for step in ["csg", "bsp", "vis", "rad"] {
        desk.run(&format!("{step} a -o own.toml"))
            .fails(1, &["own.toml"]);
        fs::remove_file(desk.path("a.steps")).unwrap();
    }
    assert_eq!(desk.read("own.toml"), b"a week's work");
}

#[test]
fn a_named_output_of_the_same_kind_is_replaced_and_force_replaces_any_other() {
    let desk = furnished();
    let writers = writers().into_iter();
    // The GPU is not at hand, and the city takes long.
    for (call, written, _) in writers.filter(|own| {
        !own.0.contains("g.grid --screenshot") && !own.0.starts_with("compile harbour")
    }) {
        let line = format!("{call} out.{}", written.split(' ').next().unwrap());
        desk.run(&line).ok();
        desk.run(&line).ok();
    }
    for _ in 0..2 {
        desk.run("simulate a.bsp --ticks 1 --save state --trajectory path.txt")
            .ok();
    }
    desk.run("simulate a.bsp --ticks 1 --resume state --save ./state")
        .ok();
    desk.write("system.toml", "# mine");
    desk.run("compile a.map -o system.toml --force").ok();
    assert!(desk.read("system.toml") == desk.read("a.bsp"));
}

#[test]
fn two_outputs_never_share_a_file() {
    let desk = furnished();
    for force in ["", "--force"] {
        let line = format!("simulate a.bsp --ticks 1 --trajectory s.csv --save ./s.csv {force}");
        assert_refused(&desk, &line, "s.csv");
    }
    assert_refused(&desk, "compile a.map --prt -o b.prt", "b.prt");
}

#[test]
#[cfg(unix)]
fn an_input_is_known_through_a_link() {
    let desk = furnished();
    std::os::unix::fs::symlink("sky.png", desk.path("link.png")).unwrap();
    assert_refused(&desk, "inspect g.grid --plan link.png", "link.png");
}

#[test]
fn convert_replaces_only_the_wad_and_the_pictures_that_it_made() {
    let desk = furnished();
    assert_refused(&desk, "convert g.grid -o level.map", "level.wad");
    assert_refused(&desk, "convert harbour.cmp -o level.map", "level.wad");
    for (line, made) in [
        ("convert g.grid -o b.map", "b.wad"),
        ("convert g.grid -o b.grid", "b-pictures/sky.png"),
    ] {
        desk.run(line).ok();
        let first = desk.read(made);
        desk.write("sky.png", picture(first.len() as u8 | 128));
        desk.run(line).ok();
        let mut edited = desk.read(made);
        assert!(edited != first, "{made} follows its source");
        edited[60] ^= 1;
        desk.write(made, &edited);
        assert_refused(&desk, line, made.rsplit('/').next().unwrap());
        desk.run(&format!("{line} --force")).ok();
        assert!(desk.read(made) != edited);
        desk.write("sky.png", picture(1));
    }
    desk.run("compile b.map --strict").ok();
    desk.run("inspect b.grid").ok();
    assert!(image::open(desk.path("b-pictures/sky.png")).is_ok());
}

#[test]
fn setup_keeps_an_edited_fgd_or_wad() {
    let desk = Desk::new();
    for name in ["farlands.fgd", "farlands.wad"] {
        let path = format!("tools/{name}");
        let shipped = fs::read(rooted(&format!("editor/{name}"))).unwrap();
        desk.write(&path, [&shipped[..], b"// mine"].concat());
        assert_refused(&desk, "setup tools", name);
        desk.write(&path, shipped);
    }
    desk.run("setup tools").ok();
}

#[test]
fn audit_keeps_a_header_that_it_did_not_write() {
    let desk = Desk::new();
    desk.write(
        "src/think.cpp",
        "void Think() {\n\tif (pev->origin.x > 4096) Die();\n}\n",
    );
    desk.write("src/farlands_world.h", "#define MY_WORLD 1\n");
    assert_refused(
        &desk,
        "audit src --range 8192 --in-place",
        "farlands_world.h",
    );
    fs::remove_file(desk.path("src/farlands_world.h")).unwrap();
    desk.run("audit src --range 8192 --in-place").ok();
    desk.run("audit src --range 16384 --in-place").ok();
    desk.edit(
        "src/farlands_world.h",
        "16384\n",
        "16384\n#define MY_WORLD 1\n",
    );
    assert_refused(
        &desk,
        "audit src --range 32768 --in-place",
        "farlands_world.h",
    );
    desk.run("audit src --range 32768 --in-place --force").ok();
    assert!(
        desk.read("src/farlands_world.h")
            .ends_with(b"32768\n#define MY_WORLD 1\n")
    );
}

#[test]
fn notes_that_are_named_like_a_compiles_side_files_stay() {
    let desk = Desk::with(&lit_room());
    for name in ["a.pts", "a.prt", "a.steps"] {
        desk.write(name, "my notes");
    }
    desk.write("a.lin", "0.0 0.0 1.0 - 8.0 0.0 1.0\r\n");
    desk.run("compile a.map").ok();
    assert!(
        !desk.path("a.lin").exists(),
        "any compiler's old leak is removed"
    );
    assert_refused(&desk, "compile a.map --prt", "a.prt");
    assert_refused(&desk, "compile a.map --allow-leaks", "a.pts");
    assert_refused(&desk, "csg a -nolog", "a.steps");
    lit_room()
        .point("light", [900, 0, 0], &[])
        .save(&desk.path("a.map"))
        .unwrap();
    assert_refused(&desk, "compile a.map", "a.pts");
}
