//! `entities export` and `import`, and `ripent`.

use crate::support::*;
use farlands_workshop::brushes::block;
use std::env::consts::EXE_SUFFIX;

/// With `a.bsp` as another compiler leaves it, whose keys a compile would not let pass.
fn foreign(is_swapped: bool, tail: &[u8]) -> Desk {
    let door = [block([0, 0, 0], [8, 64, 96], "WALL")];
    let desk = Desk::with(&lit_room().entity("func_door", &[("targetname", "gate")], door));
    desk.run("compile a.map --fast").ok();
    let mut bsp = desk.bsp("a.bsp");
    bsp.entities[0].set("wad", "\\users\\ann\\level.wad;c:\\x\\");
    let odd = [
        ("classname", "multi_manager"),
        ("gate", "0,5"),
        ("gate", "2"),
        ("empty", ""),
        ("text", "a\nb"),
    ];
    bsp.entities.push(odd.into_iter().collect());
    desk.write("a.bsp", relaid(&bsp.write().unwrap(), is_swapped, tail));
    desk
}

#[test]
fn export_then_import_gives_the_same_file_however_the_text_is_saved() {
    for (is_swapped, tail) in [(false, &b""[..]), (true, b"more")] {
        let desk = foreign(is_swapped, tail);
        let old = desk.read("a.bsp");
        desk.run("entities export a.bsp").ok();
        let text = String::from_utf8(desk.read("a.ent")).unwrap();
        assert!(text.as_bytes() == lump(&old, is_swapped.into()) && text.ends_with('\0'));
        let wide = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let windows = format!("\u{feff}// mine\n{text}")
            .replace('\n', "\r\n")
            .replace('\0', " ");
        for saved in [text.into_bytes(), wide, windows.into()] {
            desk.write("a.ent", saved);
            desk.run("entities import a.bsp -o b.bsp --strict").ok();
            desk.run("entities import a.bsp").ok();
            assert!(desk.read("a.bsp") == old && desk.read("b.bsp") == old);
        }
    }
}

#[test]
fn what_is_new_is_mended_and_every_other_lump_keeps_its_bytes() {
    for tail in [&b""[..], b"trailing data"] {
        let desk = foreign(false, tail);
        let (old, level) = (desk.read("a.bsp"), desk.bsp("a.bsp"));
        desk.run("entities export a.bsp").ok();
        let more = "{\n\"classname\" \"cycler\"\n\"origin\" \"1,5 2 64\"\n\"model\" \"C:\\Users\\ann\\models\\x.mdl\"\n}";
        desk.write("b.ent", [&desk.read("a.ent"), more.as_bytes()].concat());
        desk.run("entities import a.bsp b.ent --strict")
            .fails(1, &["b.ent:"]);
        assert!(desk.read("a.bsp") == old);
        desk.run("entities import a.bsp b.ent")
            .fails(0, &["comma", "models/x.mdl"]);
        let (new, mut entities) = (desk.read("a.bsp"), desk.bsp("a.bsp").entities);
        let added = [
            ("classname", "cycler"),
            ("origin", "1.5 2 64"),
            ("model", "models/x.mdl"),
        ];
        assert_eq!(entities.pop(), Some(added.into_iter().collect()));
        assert!(
            entities == level.entities && (1..15).all(|own| lump(&old, own) == lump(&new, own))
        );
        assert!(new[old.len() - tail.len()..].starts_with(tail));
    }
}

#[test]
fn a_fault_names_its_line_and_leaves_the_bsp_alone() {
    let desk = foreign(false, b"");
    let (old, world) = (desk.read("a.bsp"), "{\n\"classname\" \"worldspawn\"\n}\n");
    let long = format!(
        "{{\n\"classname\" \"light\"\n\"message\" \"{}\"\n}}",
        "x".repeat(1100)
    );
    let many = "{ \"classname\" \"info_target\" }\n".repeat(2100);
    for (text, words) in [
        (
            "{\n\"classname\" \"func_wall\"\n\"model\" \"*2\"\n}",
            ["a.ent:6", "from *1 to *1"],
        ),
        (
            "{\n\"classname\" \"light\"\n\"origin\" \"1 2 x\"\n}",
            ["a.ent:6", "three numbers"],
        ),
        (
            "{\n\"classname\"\n\"origin\" \"1 2 3\"\n}",
            ["a.ent:5", "no value"],
        ),
        (
            "{\n\"classname\" \"light\n\"origin\" \"1 2 3\"\n}",
            ["a.ent:5", "closing double quote"],
        ),
        ("{\n\"classname\" \"light\"\n", ["a.ent:5", "cut short"]),
        (&long, ["a.ent:6", "1022"]),
        (&many, ["a.ent", "too many entities"]),
    ] {
        desk.write("a.ent", format!("{world}{text}"));
        desk.run("entities import a.bsp").fails(1, &words);
        assert!(desk.read("a.bsp") == old);
    }
    desk.run("entities import a.bsp --target svencoop -o b.bsp")
        .ok();
    desk.write("a.ent", "{\n\"classname\" \"light\"\n}");
    desk.run("entities import a.bsp")
        .fails(1, &["a.ent:1", "worldspawn"]);
}

#[test]
fn a_lump_that_cannot_be_read_can_be_exported_and_mended() {
    let desk = foreign(false, b"");
    let mut file = desk.read("a.bsp");
    let at = file.windows(6).position(|own| own == b"{ \n\"cl").unwrap();
    file[at] = b'?';
    desk.write("a.bsp", file);
    desk.run("check a.bsp").fails(1, &["entities"]);
    desk.run("entities export a.bsp").ok();
    desk.edit("a.ent", "?", "{");
    desk.run("entities import a.bsp").ok();
    assert_eq!(desk.bsp("a.bsp").entities.len(), 5);
}

#[test]
fn an_export_never_loses_an_edit_and_ripent_takes_its_usual_words() {
    let desk = foreign(false, b"");
    desk.run("setup tools").ok();
    let ripent =
        |words: &[&str]| desk.start(desk.path(&format!("tools/ripent{EXE_SUFFIX}")), words, "");
    ripent(&["-export", "a"]).ok();
    desk.run("entities export a.bsp").ok();
    desk.edit(
        "a.ent",
        "\"targetname\" \"gate\"",
        "\"targetname\" \"portal\"",
    );
    let edited = desk.read("a.ent");
    desk.run("entities export a.bsp")
        .fails(1, &["a.ent", "--force"]);
    ripent(&["a.bsp", "-noinfo", "-parse", "-EXPORT"]).fails(0, &["a.ent.bak"]);
    assert!(desk.read("a.ent.bak") == edited && desk.read("a.ent").starts_with(b"{\r\n  \""));
    desk.write("a.ent", edited);
    ripent(&["-import", "-texdata", "8192", "a.ent"]).ok();
    assert!(
        desk.bsp("a.bsp")
            .entities
            .iter()
            .any(|own| own.get("targetname") == Some(b"portal"))
    );
    ripent(&["a"]).fails(2, &["-export or -import"]);
    desk.run("ripent -export b").fails(1, &["b.bsp"]);
}
