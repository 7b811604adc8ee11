//! `pack`, with a game's folders of our own.

use crate::support::*;
use farlands_workshop::editor_files::sprite;
use farlands_workshop::studio::Model;
use std::io::{Cursor, Read};

const PACK: &str = "pack mod/maps/a.bsp --mod mod";

fn names(desk: &Desk) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(desk.read("a.zip"))).unwrap();
    (0..zip.len())
        .map(|index| String::from_utf8(zip.by_index(index).unwrap().name_raw().into()).unwrap())
        .collect()
}

fn unpacked(desk: &Desk, name: &str) -> Vec<u8> {
    let (mut zip, mut bytes) = (
        zip::ZipArchive::new(Cursor::new(desk.read("a.zip"))).unwrap(),
        Vec::new(),
    );
    zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

/// With `mod/maps/a.bsp`, whose keys are just as they are given: a class, a key and its value.
fn game(keys: &[[&str; 3]]) -> Desk {
    let desk = Desk::with(&lit_room());
    desk.run("compile a.map --no-vis --no-light").ok();
    let mut bsp = desk.bsp("a.bsp");
    for &[class, key, value] in keys {
        match class {
            "worldspawn" => bsp.entities[0].set(key, value),
            _ => bsp.entities.push(
                [("classname", class), ("origin", "1 2 3"), (key, value)]
                    .into_iter()
                    .collect(),
            ),
        }
    }
    desk.write("mod/maps/a.bsp", bsp.write().unwrap());
    desk.write("mod/level.wad", desk.read("level.wad"));
    desk.write("valve/sound/stock.wav", "Valve's");
    desk
}

/// A model in three files, which stores the path of the last and plays a sound.
fn add_model(desk: &Desk) {
    let model = Model {
        skins: vec![vec![]],
        sequences: vec![vec![[0; 6]]; 2],
        ..Model::default()
    };
    let [mut model, textures, group] = model.write_apart();
    let word =
        |file: &[u8], at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let (groups, sequences, end) = (word(&model, 176), word(&model, 168), model.len() as u32);
    model[groups + 104 + 32..][..20].copy_from_slice(b"models\\old\\owl01.mdl");
    model[sequences + 48..][..8].copy_from_slice([1, end].map(u32::to_le_bytes).as_flattened());
    model.extend([0, 5004, 0].map(u32::to_le_bytes).as_flattened());
    model.extend(b"*owl/hoot.wav".iter().chain(&[0; 51]));
    desk.write("mod/Models/Owl.mdl", model);
    desk.write("mod/Models/owlt.mdl", textures);
    desk.write("mod/Models/old/owl01.mdl", group);
    desk.write("mod_addon/sound/owl/hoot.wav", "hoot");
}

#[test]
fn a_release_has_all_that_the_map_needs_and_the_base_game_lacks() {
    let desk = game(&[
        [
            "worldspawn",
            "wad",
            "C:\\Users\\ann\\halflife.wad;/home/ann/LEVEL.WAD",
        ],
        ["worldspawn", "skyname", "dawn"],
        ["cycler", "model", "models\\owl.MDL"],
        ["env_sprite", "model", "sprites/my glow.spr"],
        ["ambient_generic", "message", "*wind.wav"],
        ["ambient_generic", "message", "stock.wav"],
        ["ambient_generic", "message", "!SENTENCE"],
        ["mymod_music", "song", "media/theme.mp3"],
        ["monster_barney", "model", "models/editor_only.mdl"],
    ]);
    add_model(&desk);
    desk.write("mod/sprites/my glow.spr", sprite(4, &[[1; 3]]));
    desk.write(
        "mod/maps/a_detail.txt",
        "\u{feff}// grit\r\nWALL detail\\grit 4 4\r\n",
    );
    desk.write(
        "mod/overviews/a.txt",
        "layer\n{\n\tIMAGE \"overviews/top.bmp\"\n}\n",
    );
    let sky = ["bk", "dn", "ft", "lf", "rt", "up"].map(|side| format!("gfx/env/dawn{side}.tga"));
    let plain = "gfx/detail/grit.tga maps/a.txt media/theme.mp3 overviews/top.bmp sound/wind.wav";
    let others = "maps/a.cfg sound/stock.wav sound/unused.wav halflife.wad";
    for path in plain
        .split(' ')
        .chain(others.split(' '))
        .chain(sky.iter().map(String::as_str))
    {
        desk.write(&format!("mod/{path}"), path);
    }
    desk.run(PACK)
        .fails(0, &["stock.wav: the base game has another"]);
    let more = "Models/Owl.mdl|Models/old/owl01.mdl|Models/owlt.mdl|level.wad|maps/a_detail.txt|overviews/a.txt|sound/owl/hoot.wav|sprites/my glow.spr";
    let mut listed: Vec<&str> = plain
        .split(' ')
        .chain(more.split('|'))
        .chain(sky.iter().map(String::as_str))
        .collect();
    listed.sort_unstable();
    assert_eq!(
        names(&desk),
        [&["maps/a.bsp", "maps/a.res"], &listed[..]].concat()
    );
    assert_eq!(unpacked(&desk, "sound/owl/hoot.wav"), b"hoot");
    let res = String::from_utf8(unpacked(&desk, "maps/a.res")).unwrap();
    assert!(
        res.lines()
            .skip(1)
            .map(|own| own.trim_matches('"'))
            .eq(listed)
            && res.contains("\"sprites/my glow.spr\"")
    );

    let (old, new) = (desk.read("mod/maps/a.bsp"), unpacked(&desk, "maps/a.bsp"));
    assert!(old.len() == new.len() && (1..15).all(|own| lump(&old, own) == lump(&new, own)));
    let text = String::from_utf8_lossy(&new);
    assert!(text.contains("\"halflife.wad;LEVEL.WAD\"") && !text.contains("ann"));

    let first = desk.read("a.zip");
    desk.write("mod/sound/wind.wav", "sound/wind.wav");
    desk.run("pack mod/maps/a.bsp --mod mod/maps/.. -o b.zip")
        .ok();
    assert!(desk.read("b.zip") == first);
    desk.run(&format!("{PACK} --res-only")).ok();
    assert_eq!(desk.read("mod/maps/a.res"), res.as_bytes());
}

#[test]
fn a_missing_file_is_told_with_who_names_it_and_nothing_is_written() {
    let desk = game(&[
        ["cycler", "model", "models/owl.mdl"],
        ["ambient_generic", "message", "gone.wav"],
    ]);
    add_model(&desk);
    std::fs::remove_file(desk.path("mod/Models/owlt.mdl")).unwrap();
    desk.write("mod/maps/a_detail.txt", "\nWALL detail/none 1 1");
    let words = [
        "entity 3 (cycler) at (1 2 3)",
        "owlT.mdl",
        "entity 4 (ambient_generic)",
        "sound/gone.wav",
        "a_detail.txt:2",
    ];
    desk.run(PACK).fails(1, &words);
    assert!(!desk.path("a.zip").exists());
    desk.run(&format!("{PACK} --allow-missing"))
        .fails(0, &words);
    assert!(!String::from_utf8_lossy(&unpacked(&desk, "maps/a.res")).contains("gone"));
}

#[test]
fn no_key_brings_in_a_file_from_outside_or_a_configuration() {
    let secret = Desk::new();
    secret.write("x.wav", "secret");
    let absolute = secret.path("x.wav").display().to_string();
    for value in [
        "../../x.wav",
        "..\\..\\x.wav",
        &absolute,
        "C:x.wav",
        "../server.cfg",
        "out/x.wav",
        "cfg.wav",
    ] {
        let desk = game(&[
            ["ambient_generic", "message", value],
            ["cycler", "model", value],
        ]);
        desk.write("x.wav", "secret");
        desk.write("mod/server.cfg", "secret");
        desk.write("mod/sound/other.wav", "");
        #[cfg(unix)]
        for (target, link) in [
            (secret.path(""), "mod/sound/out"),
            (desk.path("mod/server.cfg"), "mod/sound/cfg.wav"),
        ] {
            std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        }
        desk.run(PACK).fails(1, &["ambient_generic"]);
        desk.run(&format!("{PACK} --allow-missing")).ok();
        assert_eq!(
            names(&desk),
            ["maps/a.bsp", "maps/a.res", "level.wad"],
            "{value}"
        );
    }
}

#[test]
fn half_lifes_own_files_are_told_apart_by_a_clean_copy_or_by_their_folder() {
    let desk = game(&[
        ["ambient_generic", "message", "stock.wav"],
        ["ambient_generic", "message", "mine.wav"],
    ]);
    desk.write("valve/level.wad", "");
    desk.write("valve/sound/mine.wav", "");
    desk.write("clean/sound/stock.wav", "Valve's");
    desk.run("pack mod/maps/a.bsp --mod valve")
        .fails(0, &["Half-Life's own folder", "--base"]);
    assert_eq!(
        desk.run("pack mod/maps/a.bsp --mod valve --base clean")
            .ok()
            .err,
        ""
    );
    assert_eq!(names(&desk)[2..], ["level.wad", "sound/mine.wav"]);
    std::fs::remove_file(desk.path("valve/sound/mine.wav")).unwrap();
    desk.write("valve_addon/sound/mine.wav", "");
    desk.run("pack mod/maps/a.bsp --mod valve_addon").ok();
    assert_eq!(names(&desk)[2..], ["sound/mine.wav"]);
}

#[test]
fn a_res_keeps_to_what_a_server_takes_and_one_that_was_edited_stays() {
    let sounds: Vec<String> = (0..520)
        .map(|own| format!("{own}.wav"))
        .chain(["*a.b.wav".into()])
        .collect();
    let desk = game(&Vec::from_iter(
        sounds.iter().map(|own| ["ambient_generic", "message", own]),
    ));
    for sound in &sounds {
        desk.write(&format!("mod/sound/{}", sound.trim_start_matches('*')), "");
    }
    desk.write("mod/scripts/rules.txt", "");
    let line = format!("{PACK} --res-only --include scripts\\rules.txt");
    desk.run(&line).fails(0, &["a.b.wav", "one dot"]);
    desk.run(&line).ok();
    let res = String::from_utf8(desk.read("mod/maps/a.res")).unwrap();
    assert!(
        res.lines().skip(1).eq(["level.wad", "scripts/rules.txt"]),
        "{res}"
    );
    desk.write("mod/maps/a.res", res + "models/by_hand.mdl");
    desk.run(&line)
        .fails(1, &["a.res:4", "by_hand.mdl", "edited"]);
    desk.run(&format!("{PACK} -o mod/level.wad --force"))
        .fails(1, &["reads this file"]);
}
