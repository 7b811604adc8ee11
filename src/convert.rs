//! `farlands convert`.

use crate::arguments::Convert;
use crate::console::{self, Failure, located};
use crate::{city, grid};
use farlands_load::city::is_city;
use farlands_load::grid::is_grid;
use farlands_load::{Source, has_extension};
use std::path::Path;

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
pub fn write_map(source: Source, output: &Path) -> Result<(), Failure> {
    if !has_extension(output, &["map"]) {
        let message = "brushes go in a .map; end the name with that";
        return Err(Failure::call(located(output, 0, &message)));
    }
    console::warn_of(&source.notices);
    let entities = &source.map.entities;
    let brushes: usize = entities.iter().map(|entity| entity.brushes.len()).sum();
    let summary = format!(
        "{}: {brushes} brushes, {} entities",
        output.display(),
        entities.len()
    );
    let wad = source.save(output)?;
    let textures = wad.map(|wad| format!("; textures in {}", wad.display()));
    console::print(&(summary + &textures.unwrap_or_default()));
    Ok(())
}
