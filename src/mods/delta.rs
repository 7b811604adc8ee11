//! `farlands delta show`.

use crate::arguments::Show;
use crate::console::{self, Failure, located};
use farlands_goldsrc::limits::Target;
use farlands_load::{find_delta, load_delta};
use farlands_modkit::WorldRange;
use farlands_modkit::delta::{
    DeltaFile, Dialect, Field, Role, Table, received_in_message, received_in_sound,
};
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

pub fn show(arguments: &Show) -> Result<(), Failure> {
    let path = match &arguments.file {
        folder if folder.is_dir() => find_delta(folder)?,
        file => file.clone(),
    };
    let (file, range) = (load(&path)?, super::range(&arguments.reach)?);
    let dialect = if arguments.target == Target::Xash3d {
        Dialect::Xash3d
    } else {
        Dialect::GoldSrc
    };
    let mut text = String::new();
    for table in file.tables() {
        let at = arguments.at.map(|at| format!("{at} arrives as"));
        let heading = [
            table.name.clone(),
            "bits".into(),
            "step".into(),
            "range".into(),
            at.unwrap_or_default(),
            String::new(),
        ];
        let rows = table
            .fields
            .iter()
            .map(|field| row(field, range, arguments.at, dialect));
        let gap = if arguments.at.is_some() { 22 } else { 0 };
        for [name, bits, step, ends, received, mark] in [heading].into_iter().chain(rows) {
            text += format!("{name:<26} {bits:>4} {step:>11}  {ends:<30} {received:<gap$}{mark}")
                .trim_end();
            text += "\n";
        }
        text += "\n";
    }
    if let Some(at) = arguments.at {
        let (effect, sound) = (received_in_message(at), received_in_sound(at));
        text += &format!(
            "Whatever this file says, {at} arrives as {effect} in a TE_ effect or any other WRITE_COORD, and as {sound} in a sound.\n"
        );
    }
    let (name, count) = (path.display(), file.positions().count());
    text += &match range.map(|range| (range, short_of(&file, range).count())) {
        None => format!("{name}: {count} position fields."),
        Some((range, 0)) => format!("{name}: all {count} position fields reach {range}."),
        Some((range, short)) => format!(
            "{name}: {short} of {count} position fields are short of {range}; `farlands delta widen` raises them."
        ),
    };
    console::print(&text);
    Ok(())
}

fn row(field: &Field, range: Option<WorldRange>, at: Option<f32>, dialect: Dialect) -> [String; 6] {
    let rounded = |n: f64| (n * 1e4).round() / 1e4;
    let step = field.step().map(|step| match (1.0 / step) as f32 {
        parts if parts > 1.0 && parts.fract() == 0.0 => format!("1/{parts}"),
        _ => format!("{}", (step * 1e6).round() / 1e6),
    });
    let ends = field.ends().map(|[low, high]| match low < 0.0 {
        true => format!("±{} ({} across)", rounded(high), rounded(2.0 * high)),
        false => format!("0 to {}", rounded(high)),
    });
    let is_short = range.is_some_and(|range| !field.reaches(range));
    let mark = match field.role {
        Role::Position if is_short => "position, SHORT",
        Role::Position => "position",
        Role::MaybePosition if is_short => "if it holds a position, widen it with --also",
        _ => "",
    };
    let received = at.and_then(|at| field.received(at, dialect));
    [
        format!("  {}", field.name),
        field.bits.to_string(),
        step.unwrap_or_default(),
        ends.unwrap_or_else(|| "text".into()),
        received.map(|value| value.to_string()).unwrap_or_default(),
        mark.into(),
    ]
}
