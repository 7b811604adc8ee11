//! `farlands delta widen`.

use super::delta::load;
use crate::arguments::Widen;
use crate::console::{self, Failure, counted, located};
use crate::job::check_output;
use farlands_load::save;
use farlands_modkit::WorldRange;
use std::path::Path;

/// With its sign, the most bits whose every step an `f32` holds.
const FLOAT_BITS: u32 = 25;

pub fn run(arguments: &Widen) -> Result<(), Failure> {
    let path = &arguments.file;
    let (old, range) = (load(path)?, super::required_range(&arguments.reach)?);
    let new = old
        .widened(range, &arguments.also)
        .map_err(|error| Failure::input(located(path, error.line, &error)))?;
    match (&arguments.output, arguments.in_place) {
        (Some(output), _) => {
            // Naming the file itself is another way to say --in-place.
            check_output(output, Path::new(""))?;
            save(output, new.bytes())?;
        }
        (None, true) if new.bytes() == old.bytes() => {}
        (None, true) => save(path, new.bytes())?,
        (None, false) => console::write(new.bytes())?,
    }
    let (mut report, mut total, mut is_too_fine) = (String::new(), 0, false);
    for (old, new) in old.tables().iter().zip(new.tables()) {
        let changed: Vec<_> = old
            .fields
            .iter()
            .zip(&new.fields)
            .filter(|(old, new)| old.bits != new.bits)
            .collect();
        let extra: u32 = changed.iter().map(|(old, new)| new.bits - old.bits).sum();
        if extra > 0 {
            report += &format!(
                "{}: {} widened, {} at most in an update\n",
                new.name,
                counted(changed.len(), "field"),
                counted(extra as usize, "more bit")
            );
        }
        total += changed.len();
        is_too_fine |= changed.iter().any(|(_, new)| new.bits > FLOAT_BITS);
    }
    let count = new.positions().count();
    report += &match total {
        0 => format!("Nothing to widen: all {count} position fields reach {range}.\n"),
        _ => format!(
            "Widened {}; all {count} position fields now reach {range}.\n",
            counted(total, "field")
        ),
    };
    if is_too_fine {
        report += "Past 25 bits the game's floats cannot hold every step at the edge, so a lower multiplier would lose nothing there.\n";
    }
    if range > WorldRange::STOCK {
        report += &format!(
            "TE_ effects and sounds still end at ±4096. `farlands audit DIR --range {}` lists them, and the limits in the mod's source.",
            range.units()
        );
    }
    console::note(&report);
    Ok(())
}
