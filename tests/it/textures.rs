//! Textures, as the stock engine takes them from a BSP and its WADs.

use crate::support::*;
use farlands_goldsrc::{Texture, Wad};
use farlands_workshop::brushes::block;

pub fn painted(name: &str, shade: u8) -> Texture {
    Texture::paint(name.as_bytes(), 16, 16, |_, _| [shade; 3])
}

/// A room with a block of each texture, and these WADs after the room's own.
fn desk_with(textures: &[&str], wads: &[(&str, Vec<u8>)]) -> Desk {
    let names: Vec<&str> = wads.iter().map(|wad| wad.0).collect();
    let corner = |i: i32| [i % 16 * 24 - 192, i / 16 * 24 - 96, 64];
    let blocks = (0..)
        .zip(textures)
        .map(|(i, name)| block(corner(i), corner(i).map(|n| n + 16), name));
    let desk = Desk::with(
        &lit_room()
            .with(blocks)
            .key("wad", format!("level.wad;{}", names.join(";"))),
    );
    desk.write("level.wad", Wad::write(&[painted("WALL", 128)]));
    wads.iter().for_each(|(name, file)| desk.write(name, file));
    desk
}

fn wad(names: &[&str], shade: u8) -> Vec<u8> {
    Wad::write(
        &names
            .iter()
            .map(|name| painted(name, shade))
            .collect::<Vec<_>>(),
    )
}

/// The names of the embedded textures, sorted, each with its shade.
pub fn embedded(desk: &Desk) -> String {
    let textures = desk.bsp("a.bsp").textures.into_iter().flatten();
    let shown = |own: Texture| {
        let pixels = own.pixels?;
        Some(format!(
            "{}:{}",
            own.name.escape_ascii(),
            pixels.palette[usize::from(pixels.mips[0][0])][0]
        ))
    };
    let mut names: Vec<String> = textures.filter_map(shown).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn what_the_engine_would_misread_in_a_wad_is_embedded() {
    let mut other_header = wad(&["CRATE"], 1);
    other_header[12] = b'!';
    for (used, file, expected) in [
        ("SKY", wad(&["SKY"], 1), "sky:1"),
        ("SKY", wad(&["sky"], 1), ""),
        ("SCROLLBELT", wad(&["ScrollBelt"], 1), "scrollbelt:1"),
        (
            "+0LAMP",
            wad(&["+0Lamp", "+1LAMP", "+ALAMP"], 1),
            "+0Lamp:1 +1Lamp:1 +ALamp:1",
        ),
        ("+0LAMP", wad(&["+0lamp", "+alamp"], 1), ""),
        ("CRATE", other_header, "CRATE:1"),
    ] {
        let desk = desk_with(&[used], &[("b.wad", file)]);
        desk.run("compile a.map --fast --strict").ok();
        assert_eq!(embedded(&desk), expected);
    }
    let desk = desk_with(&["CRATE"], &[("my_pldecal.wad", wad(&["CRATE"], 1))]);
    desk.run("compile a.map --fast --strict").ok();
    assert_eq!(embedded(&desk), "CRATE:1");
}

#[test]
fn the_wad_key_stays_within_what_the_engine_reads() {
    for (count, stem) in [(140, ""), (40, "a_wad_with_a_very_long_name_")] {
        let textures: Vec<String> = (0..count).map(|n| format!("T{n}")).collect();
        let names: Vec<String> = (0..count).map(|n| format!("{stem}{n}.wad")).collect();
        let textures: Vec<&str> = textures.iter().map(String::as_str).collect();
        let wads: Vec<_> = names
            .iter()
            .zip(&textures)
            .map(|(name, own)| (&name[..], wad(&[own], 1)))
            .collect();
        let desk = desk_with(&textures, &wads);
        desk.run("compile a.map --no-vis --no-light --strict").ok();
        let key = desk.bsp("a.bsp").entities[0].get("wad").unwrap().to_vec();
        let listed = key.iter().filter(|&&byte| byte == b';').count();
        assert!(key.len() <= 1022 && listed <= 128);
        assert_eq!(listed + embedded(&desk).split(' ').count(), count + 1);
    }
}

#[test]
fn a_name_with_two_pictures_is_embedded_and_named() {
    let twice = Wad::write(&[painted("CRATE", 1), painted("crate", 2)]);
    let (b, both) = (("b.wad", wad(&["CRATE"], 1)), wad(&["CRATE", "LID"], 2));
    for (wads, expected, words) in [
        (
            vec![b.clone(), ("c.wad", both.clone())],
            "CRATE:1",
            "in b.wad and, with other pixels, in c.wad; b.wad wins",
        ),
        (
            vec![b.clone(), ("zhlt.wad", both)],
            "CRATE:2 LID:2",
            "in b.wad; zhlt.wad wins",
        ),
        (
            vec![("b.wad", twice), ("c.wad", wad(&["LID"], 2))],
            "CRATE:1",
            "twice in b.wad",
        ),
        (vec![b, ("c.wad", wad(&["CRATE", "LID"], 1))], "", ""),
    ] {
        let desk = desk_with(&["CRATE", "LID"], &wads);
        let run = desk.run("compile a.map --fast").fails(0, &[words]);
        assert_eq!(
            (embedded(&desk), run.err.is_empty()),
            (expected.into(), words.is_empty())
        );
    }
}

#[test]
fn a_broken_sequence_is_mended_or_refused() {
    let file = Wad::write(&[
        painted("+0FAN", 1),
        painted("+3FAN", 4),
        painted("+BFAN", 9),
    ]);
    let desk = desk_with(&["+0FAN"], &[("b.wad", file)]);
    desk.run("compile a.map --fast")
        .fails(0, &["a frame missing"]);
    assert_eq!(embedded(&desk), "+1FAN:4 +2FAN:4 +AFAN:9");

    let desk = desk_with(&["+XFAN"], &[("b.wad", wad(&["+XFAN"], 1))]);
    desk.run("compile a.map")
        .fails(1, &["+XFAN", "without 0-9 or A-J"]);
    desk.run("compile a.map --target xash3d")
        .fails(0, &["warning", "+XFAN"]);

    let desk = desk_with(
        &["+0FAN", "-0FAN"],
        &[("b.wad", wad(&["+0FAN", "-0FAN"], 1))],
    );
    desk.run("compile a.map --fast")
        .fails(0, &["mixes them in one sequence"]);
}

#[test]
fn a_huge_texture_is_not_left_in_its_wad_and_a_wide_sky_is_named() {
    let huge = Texture::paint(b"HUGE", 1024, 272, |_, _| [7; 3]);
    let wide = Texture::paint(b"sky", 32, 16, |_, _| [7; 3]);
    let desk = desk_with(&["HUGE", "sky"], &[("b.wad", Wad::write(&[huge, wide]))]);
    let run = desk.run("compile a.map --fast").fails(0, &["shrink it"]);
    assert!(
        embedded(&desk) == "HUGE:7"
            && !run.out.contains("in their WADs")
            && !run.err.contains("clouds")
    );
    desk.run("compile a.map --fast --target xash3d")
        .fails(0, &["Quake's clouds"]);
    assert_eq!(embedded(&desk), "");
}
