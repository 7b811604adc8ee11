//! BSP2, and faces of the size that each engine takes.

use crate::support::*;
use farlands_goldsrc::DVec3;
use farlands_goldsrc::bsp::{Bsp, Format};
use farlands_workshop::brushes::{Edit, block, shell};
use farlands_workshop::{Level, stress};

const BSP2: &str = "--target xash3d --format bsp2";

fn hall() -> Level {
    let door = [block([-64, 100, 0], [0, 108, 96], "DOOR")];
    (Level::room(2048, 256).entity("func_door", &[], door)).point(
        "light",
        [0, 0, 200],
        &[("_light", "255 120 20 300")],
    )
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

#[test]
fn bsp2_holds_the_level_that_version_30_does() {
    let desk = Desk::with(&hall());
    desk.run("compile a.map --target xash3d --subdivide 240 -o narrow.bsp")
        .ok();
    desk.run(&format!("compile a.map {BSP2} --subdivide 240 --strict"))
        .ok();
    assert!(desk.read("a.bsp").starts_with(b"BSP2"));
    let mut wide = desk.bsp("a.bsp");
    assert!(wide.format == Format::Bsp2 && wide.write().unwrap() == desk.read("a.bsp"));
    wide.format = Format::Version30;
    assert!(wide.write().unwrap() == desk.read("narrow.bsp"));
}

/// BSP2 does not say whether it has either, so Xash3D goes by the room that they take.
#[test]
fn colour_light_and_palettes_lie_where_xash3d_looks_for_them() {
    let walls = shell([-64, -64, 0], [64, 64, 128], "NULL");
    let floor = block([-16, -16, 0], [16, 16, 8], "NULL").faced(DVec3::Z, "WALL");
    let one_face = Level::default().with(walls).with([floor]);
    for level in [
        hall(),
        one_face.point("light", [0, 0, 64], &[("_light", "200")]),
    ] {
        let desk = Desk::with(&level);
        desk.run(&format!("compile a.map {BSP2} --embed-textures"))
            .ok();
        let (file, bsp) = (desk.read("a.bsp"), desk.bsp("a.bsp"));
        let lit = bsp.faces.iter().filter(|face| face.lightmap >= 0);
        let mut starts: Vec<_> = lit
            .map(|face| (face.lightmap, bsp.extents(face).size))
            .collect();
        starts.sort_unstable();
        let (first, [width, height]) = starts[0];
        assert_eq!(starts[1].0 - first, 3 * (width * height) as i32);

        let textures = lump(&file, 2);
        let places = (1..=word(textures, 0)).map(|index| word(textures, 4 * index));
        let places: Vec<usize> = places.chain([textures.len()]).collect();
        for pair in places.windows(2) {
            let pixels = word(textures, pair[0] + 16) * word(textures, pair[0] + 20);
            assert!(pair[1] - pair[0] >= 40 + pixels * 85 / 64 + 2 + 768);
        }
    }
}

#[test]
fn every_command_that_takes_a_bsp_takes_bsp2_and_keeps_it_so() {
    let desk = Desk::with(&hall());
    desk.write("mod/liblist.gam", "");
    desk.run(&format!("compile a.map {BSP2} --embed-textures"))
        .ok();
    assert_eq!(
        desk.run("inspect a.bsp --json").ok().json()["format"],
        "bsp2"
    );
    assert!(desk.run("inspect a.bsp").ok().out.contains("xash3d, BSP2"));
    let before = desk.bsp("a.bsp");
    for line in [
        "inspect a.bsp --wpoly",
        "check a.bsp",
        "trace a.bsp",
        "entities export a.bsp",
        "entities import a.bsp",
        "compile a.map --only-entities",
        "vis a.bsp",
        "rad a.bsp",
        "wad extract a.bsp -o pictures",
        "pack a.bsp --mod mod -o a.zip",
        "optimize a.bsp -o b.bsp",
    ] {
        desk.run(line).ok();
    }
    for after in ["a.bsp", "b.bsp"].map(|name| desk.bsp(name)) {
        assert!(after.format == Format::Bsp2 && after.lighting == before.lighting);
        assert!(collision(&after, 1) == collision(&before, 1));
    }
}

#[test]
fn an_overflow_that_bsp2_cures_says_so() {
    let (desk, line) = (
        Desk::with(&stress::pillars(3025)),
        "compile a.map --no-vis --no-light",
    );
    desk.run(line).fails(1, &["too many clipnodes", BSP2]);
    desk.run(&format!("{line} {BSP2}")).ok();
    assert!(desk.bsp("a.bsp").clipnodes.len() > 32767);
    desk.run(&format!("{line} --target svencoop --format bsp2"))
        .fails(2, &["svencoop cannot load BSP2"]);
}

#[test]
fn quakes_bsp2_is_refused_for_what_it_is() {
    let desk = Desk::with(&hall());
    desk.run(&format!("compile a.map {BSP2}")).ok();
    let mut grey = desk.bsp("a.bsp");
    grey.lighting = grey.lighting.iter().copied().step_by(3).collect();
    (grey.faces.iter_mut()).for_each(|face| face.lightmap = face.lightmap.div_euclid(3));
    desk.write("quake.bsp", grey.write().unwrap());
    desk.run("inspect quake.bsp")
        .fails(1, &["quake.bsp", "Quake's"]);
}

#[test]
fn faces_are_as_large_as_the_engine_takes_unless_told_otherwise() {
    let desk = Desk::with(&hall());
    let faces = |flags: &str| {
        desk.run(&format!("compile a.map --no-vis --no-light {flags}"))
            .ok();
        let bsp: Bsp = desk.bsp("a.bsp");
        let sides = bsp.faces.iter().flat_map(|face| bsp.extents(face).size);
        (sides.max().unwrap(), bsp.faces.len())
    };
    let (side, count) = faces("");
    assert_eq!((side, faces("--subdivide 1024")), (17, (side, count)));
    for flags in ["--target svencoop", "--target xash3d", BSP2] {
        let large = faces(flags);
        assert!(
            (50..=65).contains(&large.0) && 6 * large.1 < count,
            "{flags}: {large:?}"
        );
        assert_eq!(faces(&format!("{flags} --subdivide 240")), (side, count));
        assert!((18..=34).contains(&faces(&format!("{flags} --subdivide 512")).0));
    }
}
