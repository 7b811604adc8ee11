//! The checks that every verb makes of a `delta.lst`.

use crate::console::{self, Failure, Warning, counted, located};
use farlands_goldsrc::limits::Target;
use farlands_load::load_delta;
use farlands_modkit::WorldRange;
use farlands_modkit::delta::{DeltaFile, Dialect, Fault, Field, Severity, Table};
use std::path::Path;

pub fn load(path: &Path) -> Result<DeltaFile, Failure> {
    let file = load_delta(path)?;
    if file.has_foreign_encoding() {
        let message = "engines expect no byte order mark and no UTF-16; save it as ANSI, or as UTF-8 without a mark";
        console::note(&format!("warning: {}", located(path, 0, &message)));
    }
    Ok(file)
}

/// The position fields that do not reach a range.
pub fn short_of(file: &DeltaFile, range: WorldRange) -> impl Iterator<Item = (&Table, &Field)> {
    file.positions()
        .filter(move |(_, field)| !field.reaches(range))
}

pub fn dialect(target: Target) -> Dialect {
    match target {
        Target::Xash3d | Target::Xash3dBsp2 => Dialect::Xash3d,
        Target::SvenCoop => Dialect::SvenCoop,
        _ => Dialect::GoldSrc,
    }
}

/// Gives a file's warnings for an engine, for the caller to show. If any fault stops that engine,
/// it prints them all and fails.
pub fn check(path: &Path, file: &DeltaFile, target: Target) -> Result<Vec<Warning>, Failure> {
    let faults = file.faults(dialect(target));
    let is_error = |fault: &Fault| fault.severity() == Severity::Error;
    let warning = |fault: &Fault| Warning::new(path, fault.line, fault.to_string());
    let errors = faults.iter().filter(|fault| is_error(fault)).count();
    if errors == 0 {
        return Ok(faults.iter().map(warning).collect());
    }
    for fault in &faults {
        warning(fault).show(is_error(fault));
    }
    let (errors, engine) = (counted(errors, "error"), target.name());
    let message = format!("{errors} for --target {engine}, which cannot run with this file");
    Err(Failure::input(located(path, 0, &message)))
}
