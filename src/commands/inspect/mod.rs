//! `farlands inspect`.

mod arguments;
mod city;
mod grid;
mod level;
mod missions;
mod obj;
mod plan;
mod style;

pub use arguments::Inspect;

use crate::console::{Failure, located};
use farlands_load::city::{is_city, is_missions, is_style};
use farlands_load::grid::is_grid;

pub fn run(arguments: &Inspect) -> Result<(), Failure> {
    let inspect = match &arguments.file {
        file if is_grid(file) => return grid::inspect(arguments),
        file if is_city(file) => city::inspect,
        file if is_missions(file) => missions::inspect,
        file if is_style(file) => style::inspect,
        _ => return level::inspect(arguments),
    };
    if arguments.export.is_some() {
        let message = "--export takes a compiled map; compile the city first";
        return Err(Failure::call(located(&arguments.file, 0, &message)));
    }
    inspect(arguments)
}
