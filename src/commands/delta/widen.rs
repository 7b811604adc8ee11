//! `farlands delta widen`.

use crate::console::{self, Failure, counted, located};
use crate::flags::reach::{RANGE_FLAGS, Reach};
use crate::flags::replace::Replace;
use crate::flags::values::one_of;
use crate::mods::delta::{check, load};
use crate::range::required_range;
use clap::{ArgGroup, Args};
use farlands_goldsrc::limits::Target;
use farlands_load::{FileKind, is_same_file};
use farlands_modkit::WorldRange;
use std::path::PathBuf;

/// With its sign, the most bits whose every step an `f32` holds.
const FLOAT_BITS: u32 = 25;

#[derive(Args)]
#[command(group = ArgGroup::new("needed").args(RANGE_FLAGS).required(true))]
pub struct Widen {
    /// A delta.lst
    file: PathBuf,
    #[command(flatten)]
    reach: Reach,
    /// Also widen this field, such as vuser1 or entity_state_t.mins; may be repeated
    #[arg(long, value_name = "FIELD")]
    also: Vec<String>,
    /// Where the result goes [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// The engine that must accept the file
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    target: Target,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(arguments: &Widen) -> Result<(), Failure> {
    let path = &arguments.file;
    let guard = arguments.replace.guard();
    if let Some(map) = &arguments.reach.range_of {
        guard.spare(map);
    }
    let output = arguments
        .output
        .as_ref()
        .or(arguments.in_place.then_some(path));
    // Naming the file itself is another way to say --in-place.
    let output = output.map(
        |output| match is_same_file(output, path) || arguments.in_place {
            true => guard.in_place(output, FileKind::Delta),
            false => guard.named(output, FileKind::Delta),
        },
    );
    let output = output.transpose()?;
    let (old, range) = (load(path)?, required_range(&arguments.reach)?);
    for warning in check(path, &old, arguments.target)? {
        warning.show(false);
    }
    let new = old
        .widened(range, &arguments.also)
        .map_err(|error| Failure::input(located(path, error.line, &error)))?;
    match output {
        Some(_) if arguments.in_place && new.bytes() == old.bytes() => {}
        Some(output) => output.save(new.bytes())?,
        None => console::write(new.bytes())?,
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
    // Sven Co-op has no source to audit.
    if range > WorldRange::STOCK && arguments.target != Target::SvenCoop {
        report += &format!(
            "The mod's source has limits too, and its effects and sounds end at ±4096: `farlands audit DIR --range {} --far-effects --in-place` cures both.",
            range.units()
        );
    }
    console::note(&report);
    Ok(())
}
