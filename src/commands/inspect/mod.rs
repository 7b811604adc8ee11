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
use farlands_load::FileKind;

pub fn run(arguments: &Inspect) -> Result<(), Failure> {
    let kind = FileKind::named(&arguments.file);
    if arguments.wpoly
        && matches!(
            kind,
            Some(FileKind::Grid(_) | FileKind::City | FileKind::Missions | FileKind::CityStyle)
        )
    {
        let message = "--wpoly takes a .bsp or a .map; compile a grid or a city first";
        return Err(Failure::call(located(&arguments.file, 0, &message)));
    }
    let inspect = match kind {
        Some(FileKind::Grid(_)) => return grid::inspect(arguments),
        Some(FileKind::City) => city::inspect,
        Some(FileKind::Missions) => missions::inspect,
        Some(FileKind::CityStyle) => style::inspect,
        _ => return level::inspect(arguments),
    };
    if arguments.export.is_some() {
        let message = "--export takes a compiled map; compile the city first";
        return Err(Failure::call(located(&arguments.file, 0, &message)));
    }
    inspect(arguments)
}
