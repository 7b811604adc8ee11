//! Which textures a BSP holds, and which it leaves to the game.

use crate::support::*;
use farlands_compile::ListedWad;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Texture, Wad};

fn painted(name: &str, seed: u32) -> Texture {
    Texture::paint(name.as_bytes(), 48, 32, |x, y| {
        [(5 * x) as u8, (7 * y) as u8, (x * y + seed) as u8]
    })
}

fn wad(file_name: &str, names: &[&str]) -> ListedWad {
    let textures: Vec<Texture> = names
        .iter()
        .map(|name| painted(name, file_name.len() as u32))
        .collect();
    listed(file_name, Wad::write(&textures))
}

fn names(bsp: &Bsp) -> Vec<String> {
    let mut names: Vec<String> = bsp
        .textures
        .iter()
        .flatten()
        .map(|texture| String::from_utf8_lossy(&texture.name).into())
        .collect();
    names.sort();
    names
}

#[test]
fn an_embedded_texture_keeps_its_pixels() {
    let wads = [wad("a.wad", &["Wall"]), wad("later.wad", &["WALL"])];
    let bsp = with_wads(&room(), &wads, |options| options.embed_textures = true).bsp();
    let read = Bsp::read(&bsp.write().unwrap()).unwrap();
    assert_eq!(
        (read.textures, read.entities[0].get("wad")),
        (vec![Some(painted("Wall", 5))], None)
    );
}

#[test]
fn the_bsp_names_only_the_wads_that_it_needs_and_embeds_the_tool_wad() {
    let wads = [
        wad("unused.wad", &["OTHER"]),
        wad("a.wad", &["WALL"]),
        wad("Farlands.wad", &["SKY"]),
    ];
    let bsp = with_wads(&room().with([cube("SKY")]), &wads, |_| {}).bsp();
    assert_eq!(
        (names(&bsp), bsp.entities[0].get("wad").unwrap()),
        (vec!["WALL".into(), "sky".into()], &b"a.wad;"[..])
    );
    assert!(
        bsp.textures
            .iter()
            .flatten()
            .all(|texture| texture.pixels.is_some() == (texture.name == b"sky"))
    );
}

#[test]
fn every_frame_of_an_animation_comes_along() {
    let outcome = with_wads(
        &room().with([cube("+0FAN")]),
        &[wad(
            "a.wad",
            &["WALL", "+0FAN", "+1FAN", "+AFAN", "+0OTHER"],
        )],
        |_| {},
    );
    assert!(outcome.warnings.is_empty());
    assert_eq!(names(&outcome.bsp()), ["+0FAN", "+1FAN", "+AFAN", "WALL"]);
    let gap = with_wads(
        &room().with([cube("+0FAN")]),
        &[wad("a.wad", &["WALL", "+0FAN", "+2FAN", "+3FAN"])],
        |_| {},
    );
    assert!(gap.warnings.len() == 1 && gap.warns("a frame missing"));
}

#[test]
fn absent_wads_leave_names_and_one_warning() {
    let absent = ["halflife.wad", "xeno.wad"].map(|name| ListedWad::new(name.into(), None));
    let outcome = with_wads(&room().with([cube("CRATE")]), &absent, |_| {});
    assert!(outcome.warnings.len() == 1 && outcome.warns("halflife.wad, xeno.wad"));
    let bsp = outcome.bsp();
    assert_eq!(
        bsp.entities[0].get("wad").unwrap(),
        b"halflife.wad;xeno.wad;"
    );
    assert!(
        names(&bsp) == ["CRATE", "WALL"]
            && bsp
                .textures
                .iter()
                .flatten()
                .all(|texture| texture.pixels.is_none())
    );
}

#[test]
fn a_texture_in_no_wad_is_an_error_or_a_placeholder() {
    let (level, wads) = (room().with([cube("CRATE")]), [wad("a.wad", &["WALL"])]);
    assert!(
        with_wads(&level, &wads, |_| {})
            .error()
            .contains("brush 6 at (0 0 128): texture CRATE is in none of the map's WADs")
    );
    let allowed = with_wads(&level, &wads, |options| {
        options.allow_missing_textures = true
    });
    assert!(allowed.warns("placeholder"));
    let bsp = allowed.bsp();
    assert!(
        bsp.texture_of(faces_of(&bsp, "CRATE").next().unwrap())
            .unwrap()
            .pixels
            .is_some()
    );
}
