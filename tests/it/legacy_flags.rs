//! SDHLT's rarer flags that change a level.

use crate::support::*;
use farlands_goldsrc::bsp::Bsp;
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, shell};

fn built(desk: &Desk, flags: &str) -> Bsp {
    desk.run(&format!("csg a {flags}")).ok();
    desk.bsp("a.bsp")
}

fn wad_key(bsp: &Bsp) -> String {
    String::from_utf8_lossy(bsp.entities[0].get("wad").unwrap_or_default()).into()
}

#[test]
fn a_wad_config_takes_the_place_of_the_key() {
    let desk = Desk::with(&lit_room());
    desk.write("my wads/other.wad", desk.read("level.wad"));
    let config = "// mine\r\nhl\r\n{\r\n \"my wads\\Other.wad\" level.wad\r\n}\r\nall{ INCLUDE level.wad }\r\n";
    desk.write("Wad.cfg", format!("\u{feff}{config}"));
    desk.write("flat.txt", "\"my wads/other.wad\"");
    assert_eq!(wad_key(&built(&desk, "-wadconfig HL")), "Other.wad;");
    assert_eq!(
        wad_key(&built(&desk, "-wadconfig hl -nowadautodetect")),
        "Other.wad;level.wad;"
    );
    assert_eq!(wad_key(&built(&desk, "-wadcfgfile flat.txt")), "other.wad;");
    assert!(
        built(&desk, "-wadconfig all")
            .textures
            .iter()
            .flatten()
            .all(|texture| texture.pixels.is_some())
    );
    desk.run("csg a -wadconfig cs")
        .fails(0, &["no block named cs", "[hl, all]"]);
    desk.run("csg a -wadcfgfile absent.cfg")
        .fails(0, &["absent.cfg is not beside the map"]);
    assert_eq!(wad_key(&desk.bsp("a.bsp")), "level.wad;");

    lit_room()
        .point(
            "info_compile_parameters",
            [0, 0, 64],
            &[("wadconfig", "hl")],
        )
        .save(&desk.path("a.map"))
        .unwrap();
    assert_eq!(wad_key(&built(&desk, "--strict")), "Other.wad;");
    for (text, cause) in [
        ("hl {\n a.wad", "1: this block is not closed"),
        ("\n\"a.wad", "2: a quote"),
        ("hl { include }", "1: `include`"),
        ("}", "closes no block"),
    ] {
        desk.write("Wad.cfg", text);
        desk.run("csg a").fails(1, &["Wad.cfg:", cause]);
    }
}

#[test]
fn what_is_usually_left_out_can_be_kept() {
    let level = lit_room()
        .with(shell([64, 64, 64], [96, 96, 96], "POCKET"))
        .with([block([-64, -64, 16], [-32, -32, 48], "NULL")])
        .entity(
            "trigger_once",
            &[],
            [block([0, 0, 0], [32, 32, 32], "AAATRIGGER")],
        )
        .entity(
            "func_wall",
            &[("targetname", "ghost")],
            [block([0, -96, 0], [32, -64, 32], "CRATE")],
        )
        .point("light", [0, 0, 100], &[("targetname", "pair")])
        .point("light", [9, 0, 100], &[("targetname", "pair")]);
    let desk = Desk::with(&level);
    desk.write("ghosts.txt", "func_door\r\nghost\r\n");
    let faces = |flags: &str| {
        built(&desk, &format!("{flags} --allow-missing-textures"))
            .faces
            .len() as i32
    };
    let usual = faces("");
    for flag in ["-noinsidefill", "-nonulltex", "-nonullifytrigger"] {
        assert_eq!(faces(flag) - usual, 6, "{flag}");
    }
    assert_eq!(faces("-nullfile ghosts.txt") - usual, -6);
    let named = |flags: &str| {
        built(&desk, flags)
            .entities
            .iter()
            .filter(|entity| entity.get("targetname") == Some(b"pair"))
            .count()
    };
    assert_eq!([named(""), named("-nolightopt")], [1, 2]);
}

#[test]
fn faces_are_as_large_as_is_asked_and_as_the_engine_takes() {
    let desk = Desk::with(&Level::room(512, 256).point("light", [0, 0, 128], &[]));
    let widest = |flags: &str| {
        desk.run(&format!("compile a.map --light fast {flags}"))
            .ok();
        let bsp = desk.bsp("a.bsp");
        bsp.faces
            .iter()
            .flat_map(|face| bsp.extents(face).size)
            .max()
            .unwrap()
    };
    let flags = [
        "--subdivide 240",
        "--subdivide 112",
        "--subdivide 528",
        "--subdivide 528 --target svencoop",
        "--subdivide 0",
    ];
    assert_eq!(flags.map(widest), [17, 9, 17, 35, 5]);
}

#[test]
fn a_scaled_map_has_the_same_faces_twice_as_far_out() {
    let desk = Desk::with(&Level::room(256, 256));
    let [plain, large] = ["", "-scale 2"].map(|flag| built(&desk, flag));
    assert_eq!(
        large.models[0].bounds,
        plain.models[0].bounds.map(|corner| corner * 2.0)
    );
    assert_eq!(
        large.entities[1].vector("origin"),
        plain.entities[1]
            .vector("origin")
            .map(|origin| origin * 2.0)
    );
    assert_eq!(large.faces.len(), plain.faces.len());
}
