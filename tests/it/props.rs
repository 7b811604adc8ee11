//! Where the models that cast shadows are found.

use crate::support::*;
use farlands_workshop::grove::palm;

/// A desk with `games/mine/maps/a.map`, whose palm plays a sequence that is in a file of its own.
fn desk() -> (Desk, [Vec<u8>; 3]) {
    let keys = [
        ("model", "Models\\Trees/PALM.mdl"),
        ("zhlt_studioshadow", "1"),
        ("sequence", "1"),
        ("scale", "0.5"),
    ];
    let desk = Desk::with(&lit_room().point("cycler_sprite", [60, 0, 0], &keys));
    desk.write("games/mine/maps/a.map", desk.read("a.map"));
    desk.write("games/mine/maps/level.wad", desk.read("level.wad"));
    let mut model = palm();
    model.sequences.push(vec![[0, 0, 0, 0, 0, 20]]);
    (desk, model.write_apart())
}

fn install(desk: &Desk, game: &str, files: &[Vec<u8>]) {
    for (end, file) in ["", "t", "01"].iter().zip(files) {
        desk.write(&format!("{game}/models/trees/palm{end}.mdl"), file);
    }
}

const COMPILE: &str = "compile games/mine/maps/a.map --light fast -o out.bsp";

#[test]
fn a_model_is_found_in_the_mod_its_fallbacks_and_beside_the_map() {
    let mut lights = Vec::new();
    for (game, flag) in [
        ("games/mine", ""),
        ("games/mine/maps", ""),
        ("games/Mine_addon", ""),
        ("games/base", ""),
        ("games/VALVE", ""),
        ("other/mod", "--mod other/mod"),
        ("other/valve", "--mod other/mod"),
    ] {
        let (desk, files) = desk();
        desk.write("games/mine/liblist.gam", "fallback_dir \"base\"\r\n");
        desk.write("other/mod/liblist.gam", "");
        install(&desk, game, &files);
        desk.run(&format!("{COMPILE} --strict {flag}")).ok();
        lights.push(desk.bsp("out.bsp").lighting);
    }
    let (desk, _) = desk();
    desk.run(&format!("{COMPILE} --strict --no-model-shadows"))
        .ok();
    assert!(
        lights.iter().all(|own| *own == lights[0]) && lights[0] != desk.bsp("out.bsp").lighting
    );
}

#[test]
fn each_file_that_is_missing_or_damaged_is_a_warning_that_names_the_entity() {
    let (desk, files) = desk();
    let warns = |cause: &str| {
        _ = desk
            .run(COMPILE)
            .fails(0, &["a.map:", "(cycler_sprite)", "casts no shadow", cause])
    };
    warns("give --mod");
    install(&desk, "games/mine", &files[..1]);
    warns("PALMT.mdl, which is missing");
    install(&desk, "games/mine", &files[..2]);
    warns("01.mdl");
    install(&desk, "games/mine", &[b"<html>".into()]);
    warns("palm.mdl: header");
}

#[test]
fn a_finished_bsp_gets_the_same_shadows_without_its_map() {
    let (desk, files) = desk();
    install(&desk, "games/mine", &files);
    desk.run(&format!("{COMPILE} --ao --ao-distance 48")).ok();
    desk.run("compile games/mine/maps/a.map --no-light -o games/mine/maps/b.bsp")
        .ok();
    desk.run("rad games/mine/maps/b.bsp -fast -ao -aoscale 48 -aominweight 0.1")
        .ok();
    assert!(desk.read("games/mine/maps/b.bsp") == desk.read("out.bsp"));
}
