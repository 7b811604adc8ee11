//! Writes the first inputs of each target into `corpus/`, from our own samples and writers.

use farlands_city::Style;
use farlands_fuzz::{CMP_PATTERN, CMP_TABLE, ROOMS, UNIVERSE, brushwork, joined, rooms, sim};
use farlands_goldsrc::bsp::Format;
use farlands_goldsrc::{Texture, Wad};
use farlands_grid::Picture;
use farlands_net::snapshot::{Decoder, Encoder, Limits, Own, Scene};
use farlands_workshop::editor_files::{self, Project};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

fn file(path: &str) -> Vec<u8> {
    fs::read(Path::new(FOLDER).join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn seed<S: AsRef<[u8]>>(target: &str, inputs: impl IntoIterator<Item = S>) {
    let folder = Path::new(FOLDER).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    for (number, input) in inputs.into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), input).unwrap();
    }
}

fn main() {
    half_life();
    grids();
    wolfenstein();
    cities();
    universes();
    network();
}

fn half_life() {
    let mut map = brushwork().map;
    for entity in &mut map.entities {
        entity.brushes.truncate(1);
    }
    let quake = "{\n\"classname\" \"worldspawn\" // old\n\"message\" \"a \\\"b\\\"\"\n{\n\
        ( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) {fence 8 -4 30 1 0.5 0 0 0\n\
        ( 0 0 8 ) ( 0 128 8 ) ( 128 0 8 ) quark 0 0 0 1 1 //TX1\n}\n}\n";
    let mut project = Project::of(map.clone());
    project.paths.push(editor_files::Path {
        nodes: vec![Default::default(); 3],
        ..Default::default()
    });
    let rmfs = [8, 16, 22].map(|version| project.rmf(version));
    seed("editor_file", rmfs.into_iter().chain([project.jmf(122)]));
    seed("sprite", [editor_files::sprite(4, &[[1; 3], [2; 3]])]);
    seed("fgd", [file("samples/game.fgd")]);
    seed("check", [rooms(true).write().unwrap()]);
    seed("optimize", [rooms(false).write().unwrap()]);
    let texts = b"WALL detail/grit 4 4 // x\nIMAGE \"overviews/a.bmp\"".into();
    seed("entities", [rooms(false).entity_text(), texts]);
    let picture = Picture::paint("", [16, 16], |x, y| [x as u8, y as u8, 0, 16 * x as u8]);
    seed("picture", [picture.png()]);
    seed("map", [map.write(), quake.into()]);
    let texture = |name: &[u8]| Texture::paint(name, 16, 16, |x, y| [x as u8, y as u8, 0]);
    seed("wad", [Wad::write(&[texture(b"a"), texture(b"{b")])]);
    let mut lit = rooms(true);
    lit.textures[0] = Some(texture(b"a"));
    let mut wide = lit.clone();
    wide.format = Format::Bsp2;
    seed(
        "bsp",
        [rooms(false), lit, wide].map(|bsp| bsp.write().unwrap()),
    );
    let corners = "( 0 0 0 ) ( 0 0 0 )\n".to_owned() + &"( -16 -16 -36 ) ( 16 16 36 )\n".repeat(3);
    let sizes = "32 32 72 // standing\n64 64 64\n32 32 36\n";
    seed("hull_file", [sizes, &corners]);
    seed(
        "rad",
        ["lamp 255 240 200 900 // warm\n+0~b 1 2 3\r\nc 50\n"],
    );
    seed("studio", [file("../examples/models/palm.mdl")]);
    seed(
        "wad_config",
        ["a.wad // loose\nhl {\n include \"c:\\my b.wad\" c.wad }\n"],
    );
    seed("delta", [file("samples/delta.lst")]);
    seed("audit", [file("../crates/modkit/tests/it/probe.cpp")]);
}

fn grids() {
    seed("grid", [ROOMS.into(), file("../examples/keep/keep.grid")]);
    let cub =
        "NO n.xpm\nSO s.xpm\nWE w.xpm\nEA e.xpm\nF 1,2,3\nC 4,5,6\n\n  111\n111W1\n10D01\n11111";
    seed("cub", [cub]);
    let tileset =
        br#"<tileset name="b" tilewidth="2" tileheight="2"><image source="b.png"/></tileset>"#;
    let template = br#"<template><object type="light"/></template>"#;
    let tmx = [&file("samples/room.tmx")[..], tileset, template].join(&0);
    seed("tmx", [tmx]);
    let xpm = r#"/* XPM */ static char *a[] = { "3 1 3 2",
        "a  c #FF8000", "b. s x c None", "cc c gray50", "cca b."};"#;
    seed("xpm", [xpm]);
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A level of 8 x 3 cells with a door, a pushwall and an object; ten walls and a sprite.
fn wolfenstein() {
    const RUN: u16 = 0xABCD;
    let head = words(&[RUN, 0, 0, 64, 0]);
    let maps = [
        b"TED5v1.0".into(),
        words(&[26, 48, RUN, 9, 1, 107, 92, 107, 1, 107, 107, RUN, 9, 1]),
        words(&[26, 48, RUN, 9, 0, 20, 0, 23, 98, 0, 0, RUN, 9, 0]),
        words(&[8, 0, 36, 0, 0, 0, 28, 28, 0, 8, 3]),
        b"Cellar\0\0\0\0\0\0\0\0\0\0".into(),
    ]
    .concat();
    let (sprite, wall) = (84, 100);
    let vswap = [
        words(&[13, 10, 13]),
        words(&[wall, 0]).repeat(10),
        words(&[0, 0, 0, 0, sprite, 0]),
        words(&[4096]).repeat(10),
        words(&[0, 0, 16]),
        words(&[5, 5, 8, 0x0201, 24, -4_i16 as u16, 20, 0]),
        vec![7; 4096],
    ]
    .concat();
    seed(
        "wolf",
        [joined([&head, &maps]), joined([head, maps, vswap])],
    );
    let jasc = "JASC-PAL\n0100\n256\n".to_owned() + &"1 20 255\n".repeat(256);
    seed("wolf_palette", [vec![63; 768], jasc.into()]);
}

fn cities() {
    let harbour = file("../examples/harbour/harbour.cmp");
    let (header, rest) = harbour.split_at(CMP_TABLE.0);
    let (table, rest) = rest.split_at(CMP_TABLE.1);
    let columns: BTreeSet<_> = table.chunks(4).collect();
    let pattern = columns.iter().copied().flatten().cycle().take(CMP_PATTERN);
    let pattern: Vec<u8> = pattern.copied().collect();
    seed("cmp", [[header, &pattern, rest].concat()]);
    // One lid, the palette, one remap table and its index; nothing writes a `.GRY`.
    let sizes = [325_u32, 0, 4096, 0, 0, 768, 256, 4, 0, 0, 0, 0, 0];
    let mut gry = sizes.map(u32::to_le_bytes).concat();
    gry.resize(gry.len() + 4 * 4096 + 768 + 256 + 4, 0);
    let styles = [
        gry,
        Style::default().write().unwrap(),
        file("../examples/harbour/style009.g24"),
    ];
    seed("style", styles);
    seed("mission", [file("../examples/harbour/mission.ini")]);
}

fn universes() {
    seed("universe", [UNIVERSE]);
    seed("script", [file("samples/script.toml")]);
    seed("position", ["-7.3e15, 1234567.891, +9.1E24", "0,.5,1e-9"]);
    let mut sim = sim();
    let fresh = sim.save();
    sim.add_player("player").unwrap();
    // Long enough for the props to touch.
    (0..60).for_each(|_| sim.step().unwrap());
    seed("save", [fresh, sim.save()]);
}

fn network() {
    let mut sim = sim();
    let mut bare = sim.universe().plan().clone();
    bare.sites.clear();
    let plans = [sim.universe().plan(), &bare];
    seed(
        "world",
        plans.map(|plan| postcard::to_stdvec(plan).unwrap()),
    );

    let viewers = [sim.add_player("player").ok(), sim.find("walker")];
    let streams = viewers.map(Option::unwrap).map(|viewer| {
        let (mut scene, mut decoder) = (Scene::new(sim.universe()), Decoder::new(sim.universe()));
        let mut encoder = Encoder::new(viewer, Limits::default());
        joined((0..4).map(|_| {
            sim.step().unwrap();
            scene.capture(&sim);
            let at = sim.body(viewer).unwrap().motion;
            scene.announce(at.frame, at.position, b"bang").unwrap();
            let own = Own::of(&sim, viewer);
            let snapshot = encoder.encode(&mut scene, own.as_ref()).unwrap();
            decoder.decode(&snapshot).unwrap();
            encoder.acknowledge(decoder.ack().unwrap());
            snapshot
        }))
    });
    seed("snapshot", streams);

    // A mask that flips nothing yet, on each of the first datagrams in turn.
    let masked = |before| joined(vec![vec![]; before].into_iter().chain([vec![0; 120]]));
    seed("datagram", (0..16).map(masked));
}
