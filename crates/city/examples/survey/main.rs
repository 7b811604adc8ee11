//! Reads a city, compiles all of it in memory, and traces every column, with times and checksums.
//!
//! `cargo run --release -p farlands-city --example survey -- CITY.CMP STYLE.G24 MISSION.INI`

mod probe;
mod sight;

use farlands_city::{City, Forms, Frame, LEVELS, Missions, Region, Shelf, Style, Volume, build};
use std::error::Error;
use std::time::Instant;

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    println!("{what}: {:.3} s", started.elapsed().as_secs_f64());
    result
}

/// As zlib computes it.
fn crc(bytes: impl Iterator<Item = u8>) -> u32 {
    let step = |sum: u32, _| sum >> 1 ^ ((sum & 1) * 0xedb8_8320);
    !bytes.fold(!0, |sum, byte| (0..8).fold(sum ^ u32::from(byte), step))
}

fn print_checksums(city: &City, style: &Style) {
    let level = |z: usize| Region::WORLD.columns().map(move |at| city.column(at)[z]);
    let blocks = (0..LEVELS).flat_map(level).flat_map(|it| it.to_bytes());
    println!("CRC-32 of the blocks by z, y and x: {:08x}", crc(blocks));
    for (shelf, shade) in Shelf::ALL.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        if let Some(picture) = style.picture(shelf, 1, shade) {
            let pixels = || (0..64).flat_map(|v| (0..64).map(move |u| [u, v]));
            let indices = crc(pixels().map(|at| picture.index(at)));
            let colours = crc(pixels().flat_map(|at| picture.colour(at)));
            let name = shelf.name();
            println!("CRC-32 of {name} 1 in shade {shade}: {indices:08x}, in colour {colours:08x}");
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [city, style, missions] = &paths[..] else {
        return Err("give a city, its style and its mission file".into());
    };
    let (city, style, missions) = timed("reading the three files", || {
        Ok::<_, Box<dyn Error>>((
            City::read(&std::fs::read(city)?)?,
            Style::read(&std::fs::read(style)?)?,
            Missions::read(&std::fs::read(missions)?)?,
        ))
    })?;
    let section = &missions.sections[0];
    println!("{:?}\n{:?}", city.census(), Forms::of(&section.objects));
    print_checksums(&city, &style);
    if City::read(&city.write()?)? != city {
        return Err("the city changes on its way through the writer".into());
    }

    let frame = Frame::new(Region::WORLD, Frame::PLAYER_SCALE).ok_or("no such scale")?;
    let built = timed("making brushes", || {
        build(&Volume::new(&city), &style, Some(section), frame)
    });
    let brushes: usize = built.map.entities.iter().map(|it| it.brushes.len()).sum();
    let bsp = timed(&format!("compiling {brushes} brushes"), || {
        probe::compiled(&built)
    });
    let [faces, leaves, clipnodes] = [bsp.faces.len(), bsp.leaves.len(), bsp.clipnodes.len()];
    println!(
        "{faces} faces, {leaves} leaves, {clipnodes} clipnodes, {} models",
        bsp.models.len()
    );
    let probe::Landings {
        level,
        sloped,
        water,
        bare,
        misses,
    } = timed("tracing", || probe::landings(&city, frame, &bsp));
    println!("columns: {level} level, {sloped} sloped, {water} water, {bare} with no lid");
    misses.iter().take(20).for_each(|miss| println!("{miss}"));
    let (hits, holes) = sight::holes(&bsp, frame, 1_000_000);
    for hole in holes.iter().take(20) {
        println!("no face at {hole}");
    }
    let [misses, holes] = [misses.len(), holes.len()];
    println!("{misses} traces miss their lids; {holes} of {hits} looks meet no face");
    match misses + holes {
        0 => Ok(()),
        _ => Err("the map is not the city".into()),
    }
}
