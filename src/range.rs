//! The range that `--range` or `--range-of` asks for.

use crate::console::{Failure, located};
use crate::flags::reach::Reach;
use crate::world;
use farlands_compile::Needs;
use farlands_modkit::WorldRange;

/// The range that was asked for, if one was.
pub fn range(reach: &Reach) -> Result<Option<WorldRange>, Failure> {
    let Some(map) = &reach.range_of else {
        return Ok(reach.range);
    };
    let units = Needs::of(&world::level(map, &Default::default(), false, false)?).range();
    WorldRange::new(units)
        .map(Some)
        .map_err(|error| Failure::input(located(map, 0, &error)))
}

pub fn required_range(reach: &Reach) -> Result<WorldRange, Failure> {
    range(reach)?.ok_or_else(|| Failure::call("give --range or --range-of"))
}
