//! The commands that prepare a mod for a big world.

pub mod audit;
pub mod delta;
pub mod needs;
pub mod widen;

use crate::arguments::Reach;
use crate::console::{Failure, located};
use farlands_compile::Needs;
use farlands_modkit::WorldRange;

/// The range that was asked for, if one was.
fn range(reach: &Reach) -> Result<Option<WorldRange>, Failure> {
    let Some(map) = &reach.range_of else {
        return Ok(reach.range);
    };
    let units = Needs::of(&crate::inspect::level(map, false)?).range();
    WorldRange::new(units)
        .map(Some)
        .map_err(|error| Failure::input(located(map, 0, &error)))
}

fn required_range(reach: &Reach) -> Result<WorldRange, Failure> {
    range(reach)?.ok_or_else(|| Failure::call("give --range or --range-of"))
}
