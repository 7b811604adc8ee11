//! `farlands convert`.

use crate::arguments::Convert;
use crate::console::{self, Failure, located};
use crate::{city, grid};
use farlands_load::city::is_city;
use farlands_load::grid::is_grid;
use farlands_load::{Guard, Output, Source};

pub fn run(arguments: &Convert) -> Result<(), Failure> {
    match &arguments.input {
        input if is_grid(input) => grid::convert(arguments),
        input if is_city(input) => city::convert(arguments),
        input => Err(Failure::input(located(
            input,
            0,
            &"this is not named like a grid or a city; give a .grid, .tmx, .cub, GAMEMAPS or .cmp file",
        ))),
    }
}

/// Shows a generated map's warnings, writes it with its WAD, and says so.
pub fn write_map(source: Source, output: &Output, guard: &Guard) -> Result<(), Failure> {
    console::warn_of(&source.notices);
    let entities = &source.map.entities;
    let brushes: usize = entities.iter().map(|entity| entity.brushes.len()).sum();
    let summary = format!(
        "{}: {brushes} brushes, {} entities",
        output.path().display(),
        entities.len()
    );
    let wad = source.save(output, guard)?;
    let textures = wad.map(|wad| format!("; textures in {}", wad.display()));
    console::print(&(summary + &textures.unwrap_or_default()));
    Ok(())
}
