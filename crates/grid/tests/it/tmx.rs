use crate::support::*;
use base64::Engine;
use farlands_grid::read::{GridError, Reading, Role, tmx};
use farlands_grid::{Direction, DoorKind, Picture, Spawn};
use std::io::Write;

/// It has no `tilecount`, as in old files.
const TILESET: &str = r#"name="set" tilewidth="2" tileheight="2" margin="1" spacing="1">
<image source="art\sheet.png" trans="070100"/>
<tile id="2" type="door"/><tile id="3"><properties><property name="Height" type="int" value="20"/></properties></tile>
</tileset>"#;

fn read(attributes: &str, body: &str, roles: &[(String, Role)]) -> Result<Reading, GridError> {
    let map = format!(
        r#"<?xml version="1.0"?><map {attributes} width="3" height="2" tilewidth="2" tileheight="2">
<tileset firstgid="1" {TILESET}<tileset firstgid="11" source="sets/set.tsx"/>{body}</map>"#
    );
    read_file(map.as_bytes(), roles)
}

/// A pixel of the sheet has its own place as its red and its green.
fn read_file(file: &[u8], roles: &[(String, Role)]) -> Result<Reading, GridError> {
    tmx(file, roles, &mut |name| match name {
        "art/sheet.png" | "sets/art/sheet.png" => {
            Ok(Picture::paint("", [13, 4], |x, y| [x as u8, y as u8, 0, 255]).png())
        }
        "sets/set.tsx" => Ok(format!("<tileset {TILESET}").into()),
        "loop.tx" => {
            Ok(br#"<template><object template="loop.tx" type="light"/></template>"#.into())
        }
        _ => no_files(name),
    })
}

fn layer(name: &str, gids: &str) -> String {
    format!(
        r#"<layer name="{name}" width="3" height="2" visible="0"><data encoding="csv">{gids}</data></layer>"#
    )
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let (mut zlib, mut gzip) = (
        flate2::write::ZlibEncoder::new(Vec::new(), Default::default()),
        flate2::write::GzEncoder::new(Vec::new(), Default::default()),
    );
    let bytes = match compression {
        "zlib" => zlib.write_all(bytes).and_then(|()| zlib.finish()).unwrap(),
        "gzip" => gzip.write_all(bytes).and_then(|()| gzip.finish()).unwrap(),
        "zstd" => {
            ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
        }
        _ => bytes.into(),
    };
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!(
        r#"<layer name="Walls" width="3" height="2"><data encoding="base64" compression="{compression}">{text}</data></layer>"#
    )
}

#[test]
fn every_encoding_gives_the_same_walls() {
    let bytes: Vec<u8> = [1_u32, 0, 14, 0, 0, 2]
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect();
    let old = r#"<layer name="wall" width="3" height="2"><data><tile gid="1"/><tile/><tile gid="14"/><tile/><tile gid="0"/><tile gid="2"/></data></layer>"#;
    let layers = ["", "zlib", "gzip", "zstd"].map(|compression| packed(compression, &bytes));
    for body in layers
        .into_iter()
        .chain([old.into(), layer("walls", "1,0,14,\n0,0,2")])
    {
        let grid = read("", &body, &[]).unwrap().grid;
        let heights: Vec<u16> = grid
            .places()
            .map(|at| grid.cell(at).unwrap().height)
            .collect();
        assert_eq!(heights, [64, 0, 20, 0, 0, 64], "{body}");
    }
}

#[test]
fn tiles_are_cut_and_flipped_as_tiled_does() {
    let gids = [
        2,
        2 | 1 << 31,
        2 | 1 << 30,
        2 | 1 << 29,
        2 | 5 << 29,
        1_u32 | 1 << 28,
    ]
    .map(|gid| gid.to_string());
    let reading = read("", &layer("floor", &gids.join(",")), &[]).unwrap();
    let grid = &reading.grid;
    let second_pixel = |at| grid.picture(grid.cell(at).unwrap().floor).pixels()[1];
    let seen: Vec<_> = grid
        .places()
        .map(second_pixel)
        .map(|[x, y, ..]| [x, y])
        .collect();
    assert_eq!(seen, [[5, 1], [4, 1], [5, 2], [4, 2], [4, 1], [2, 1]]);
}

const OBJECTS: &str = r##"<group name="things" offsetx="2"><objectgroup>
<object name="Player start" x="1" y="3" rotation="90"><point/></object>
<object gid="3" type="sprite" x="2" y="4" width="1" height="2"><properties><property name="blocks" type="bool" value="true"/><property name="light" type="color" value="#ff102030"/></properties></object>
<object type="thin" x="-2" y="2"><polyline points="0,0 4,0"/></object>
<object template="loop.tx" x="1" y="1"/><object x="1" y="1"/>
<object type="push" x="-2" y="2" width="2" height="2"><properties><property name="slides" value="east"/></properties></object>
</objectgroup></group>"##;

#[test]
fn the_convention_gives_every_feature() {
    let body = layer("Ceiling", "1,1,1,1,1,0") + &layer("walls", "1,3,1,0,0,0") + OBJECTS;
    let reading = read("", &body, &[]).unwrap();
    let (grid, objects) = (&reading.grid, reading.grid.objects());
    assert_eq!(grid.spawn(), Spawn::new([1, 1], 0.0));
    let doors: Vec<_> = grid
        .doors()
        .iter()
        .map(|door| (door.cell, door.kind, door.slides))
        .collect();
    assert_eq!(
        doors,
        [
            ([1, 0], DoorKind::Panel, Direction::East),
            ([0, 1], DoorKind::Push(2), Direction::East)
        ]
    );
    assert_eq!(
        (
            objects[0].position.to_array(),
            objects[0].size,
            objects[0].blocks
        ),
        ([2.25, 1.5], [32, 64], true)
    );
    assert_eq!(
        (objects[0].light.unwrap().colour, objects[1].light.is_some()),
        ([16, 32, 48], true)
    );
    assert_eq!(
        grid.picture(objects[0].picture.unwrap()).pixels()[0],
        [0; 4]
    );
    let thin: Vec<_> = grid
        .thin_walls()
        .iter()
        .map(|wall| (wall.cell, wall.side))
        .collect();
    assert_eq!(
        thin,
        [([0, 1], Direction::North), ([1, 1], Direction::North)]
    );
    assert!(
        grid.census().has_sky
            && has_warning(&reading, "1 left out")
            && !has_warning(&reading, "--layer")
    );
}

#[test]
fn a_guess_is_stated_and_can_be_overridden() {
    let body = layer("A", "1,1,1,1,1,0") + &layer("B", "2,0,0,0,0,0");
    let reading = read("", &body, &[]).unwrap();
    assert!(has_warning(&reading, r#""A" as floor, "B" as walls"#));
    assert_eq!(
        (reading.grid.census().walls, reading.grid.census().void),
        (1, 1)
    );
    let grid = read(
        "",
        &body,
        &[("b".into(), Role::Objects), ("a".into(), Role::Walls)],
    )
    .unwrap()
    .grid;
    assert_eq!((grid.census().walls, grid.objects().len()), (5, 1));
    assert!(
        read("", &body, &[("C".into(), Role::Walls)])
            .unwrap_err()
            .to_string()
            .contains(r#""A", "B""#)
    );
}

#[test]
fn an_infinite_map_is_as_large_as_its_used_cells() {
    let chunks = r#"<layer name="floor" width="3" height="2"><data encoding="csv"><chunk x="-8" y="-1" width="2" height="1">0,1</chunk><chunk x="0" y="2" width="2" height="1">1,0</chunk></data></layer>"#;
    let grid = read(r#"infinite="1""#, chunks, &[]).unwrap().grid;
    assert_eq!((grid.size(), grid.census().floors), ([8, 4], 2));
}

#[test]
fn each_fault_has_its_cause() {
    for (attributes, body, words) in [
        (r#"orientation="isometric""#, String::new(), "is isometric"),
        ("", layer("w", "1,2"), "need 6, and there are 2"),
        ("", packed("zlib", &vec![0; 1 << 22]), "there are more"),
        (
            "",
            layer("w", "1").replace("\"3\"", "\"3000000000\""),
            "is not possible",
        ),
        ("", "<group>".repeat(100), "within each other"),
    ] {
        let error = read(attributes, &body, &[]).unwrap_err();
        assert!(
            error.to_string().contains(words) && error.line > 0,
            "{error:?}"
        );
    }
    assert!(
        read_file(b"<map width=\"1\">\n<layer", &[])
            .unwrap_err()
            .to_string()
            .contains("cut short")
    );
}

#[test]
fn a_damaged_file_never_panics() {
    let map = format!(
        r#"<map width="3" height="2" tilewidth="2" tileheight="2"><tileset firstgid="1" {TILESET}{}{OBJECTS}</map>"#,
        layer("walls", "1,3,1,0,0,0")
    );
    assert!(
        (1..400).contains(
            &damaged(map.as_bytes())
                .filter(|file| read_file(file, &[]).is_ok())
                .count()
        )
    );
}
