//! Prints the figures of each level of Wolfenstein 3D, to hold against another reader's.
//!
//! Its argument is the game's `GAMEMAPS` file, with `MAPHEAD` and `VSWAP` beside it.

use farlands_grid::read::wolf::Levels;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("give the path of GAMEMAPS")?,
    );
    let beside = |stem: &str| {
        std::fs::read(
            path.with_file_name(stem)
                .with_extension(path.extension().unwrap_or_default()),
        )
    };
    let (head, maps, pages) = (beside("MAPHEAD")?, std::fs::read(&path)?, beside("VSWAP")?);
    let levels = Levels::read(&head, &maps)?;
    for (number, name) in levels.list() {
        let level = levels.level(Some(&number.to_string()))?;
        let grid = level.to_grid(Some(&pages), None)?.grid;
        let [walls, objects] = level.planes.map(|plane| {
            let mut crc = flate2::Crc::new();
            plane
                .iter()
                .for_each(|code| crc.update(&code.to_le_bytes()));
            crc.sum()
        });
        let (census, spawn) = (grid.census(), grid.spawn());
        println!(
            "{name}: {} walls, {} doors, {} push walls, {:?}, start {:?} at {} degrees, CRC-32 {walls:08x} {objects:08x}",
            census.walls, census.doors, census.push_walls, census.objects, spawn.cell, spawn.yaw
        );
    }
    Ok(())
}
