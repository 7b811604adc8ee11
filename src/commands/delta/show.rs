//! `farlands delta show`.

use crate::console::{self, Failure, located};
use crate::flags::reach::Reach;
use crate::flags::values::{one_of, within};
use crate::mods::delta::{check, dialect, load, short_of};
use crate::range::range;
use clap::Args;
use farlands_goldsrc::limits::Target;
use farlands_load::find_delta;
use farlands_modkit::WorldRange;
use farlands_modkit::delta::{DeltaFile, Dialect, Field, Index, Role};
use std::path::PathBuf;

#[derive(Args)]
pub struct Show {
    /// A delta.lst, or the folder of a mod
    file: PathBuf,
    #[command(flatten)]
    reach: Reach,
    /// Show what a client would receive for this value
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = within(-1e12, 1e12))]
    at: Option<f32>,
    /// The engine that must accept the file, and whose protocol --at follows
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    target: Target,
}

pub fn run(arguments: &Show) -> Result<(), Failure> {
    let path = match &arguments.file {
        folder if folder.is_dir() => find_delta(folder)?,
        file => file.clone(),
    };
    let (file, range) = (load(&path)?, range(&arguments.reach)?);
    let dialect = dialect(arguments.target);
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
        text += &match dialect.received_in_message_and_sound(at) {
            Some([effect, sound]) => format!(
                "Whatever this file says, {at} arrives as {effect} in a TE_ effect or any other WRITE_COORD, and as {sound} in a sound.\n"
            ),
            None => format!(
                "These are GoldSrc's values. Sven Co-op's source is closed, so how {at} arrives in an effect or a sound is not known.\n"
            ),
        };
    }
    text += &located(&path, 0, &summary(&file, range, dialect));
    console::print(&text);
    for warning in check(&path, &file, arguments.target)? {
        warning.show(false);
    }
    Ok(())
}

fn summary(file: &DeltaFile, range: Option<WorldRange>, dialect: Dialect) -> String {
    let count = file.positions().count();
    let missing = match file.missing_positions(dialect) {
        0 => String::new(),
        missing => format!(", but it lacks {missing} of the game's 24"),
    };
    match range.map(|range| (range, short_of(file, range).count())) {
        None => format!("{count} position fields{missing}."),
        Some((range, 0)) => format!("all {count} position fields reach {range}{missing}."),
        Some((range, short)) => format!(
            "{short} of {count} position fields are short of {range}{missing}; `farlands delta widen` raises them."
        ),
    }
}

/// How far a field counts, if it holds an index.
fn index_reach(field: &Field) -> Option<String> {
    let (index, last) = field.last_index()?;
    let reach = format!("ends at {} {last}", index.noun());
    Some(match index {
        Index::Player if last < Index::LAST_PLAYER => format!("{reach} of {}", Index::LAST_PLAYER),
        Index::Parent => format!("for an attached sprite, {reach}"),
        _ => reach,
    })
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
        index_reach(field).unwrap_or_else(|| mark.into()),
    ]
}
