//! What a level needs of its mod, as `compile` and `inspect` say it.

use crate::console::{Failure, Warning};
use farlands_compile::{Needs, Outlier, coordinates};
use farlands_goldsrc::limits::Target;
use farlands_load::{find_delta, load_delta};
use farlands_modkit::WorldRange;
use farlands_modkit::delta::DeltaFile;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Of each kind of entity.
const MOST_NAMED: usize = 5;

/// The `delta.lst` that a mod uses.
pub struct ModDelta {
    folder: PathBuf,
    pub path: PathBuf,
    file: DeltaFile,
}

fn range(needs: &Needs) -> WorldRange {
    WorldRange::new(needs.range().min(1e12)).unwrap_or(WorldRange::STOCK)
}

/// As a shell takes it, on Windows too.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text
        .chars()
        .all(|c| c.is_alphanumeric() || "/\\.:_-".contains(c));
    if is_plain {
        text
    } else {
        format!("\"{text}\"")
    }
}

impl ModDelta {
    pub fn load(folder: &Path) -> Result<Self, Failure> {
        let path = find_delta(folder)?;
        Ok(Self {
            folder: folder.into(),
            file: load_delta(&path)?,
            path,
        })
    }

    /// Its warnings for an engine, unless it stops that engine.
    pub fn check(&self, target: Target) -> Result<Vec<Warning>, Failure> {
        super::delta::check(&self.path, &self.file, target)
    }

    /// An inherited file belongs to another game, so the mod gets a copy.
    fn widen_command(&self, range: WorldRange) -> String {
        let output = match self.path.parent() == Some(&self.folder) {
            true => "--in-place".into(),
            false => format!("-o {}", quoted(&self.folder.join("delta.lst"))),
        };
        format!(
            "farlands delta widen {} --range {} {output}",
            quoted(&self.path),
            range.units()
        )
    }

    /// The line of the first field that is too short for a level, and the warning.
    pub fn shortfall(&self, needs: &Needs) -> Option<(u32, String)> {
        let (range, all) = (range(needs), self.file.positions().count());
        let short: Vec<_> =
            super::delta::short_of(&self.file, WorldRange::new(needs.reach).ok()?).collect();
        let (table, field) = short.first()?;
        let message = format!(
            "{} of {all} position fields, {}.{} first, do not reach this map's {range}, so clients see far things in the wrong place; run `{}`",
            short.len(),
            table.name,
            field.name,
            self.widen_command(range)
        );
        Some((field.line, message))
    }
}

fn listed(outliers: &[Outlier]) -> String {
    let named = |outlier: &Outlier| {
        let name = outlier.name.as_ref().map(|name| format!(" \"{name}\""));
        format!(
            "      {}{} at {}\n",
            outlier.class,
            name.unwrap_or_default(),
            coordinates(outlier.position)
        )
    };
    let more = outliers
        .len()
        .checked_sub(MOST_NAMED)
        .filter(|&more| more > 0);
    let more = more.map(|more| format!("      and {more} more, which --json lists\n"));
    outliers
        .iter()
        .take(MOST_NAMED)
        .map(named)
        .chain(more)
        .collect()
}

/// Nothing for a level that the stock game plays, unless a mod was named.
pub fn text(needs: &Needs, delta: Option<&ModDelta>, target: Target) -> String {
    let range = range(needs);
    let enough = delta.filter(|delta| delta.shortfall(needs).is_none());
    let checked = enough
        .map(|delta| format!("{} reaches far enough.\n", delta.path.display()))
        .unwrap_or_default();
    if needs.fits_stock_game() {
        return checked;
    }
    let mut text = format!(
        "The map reaches {} units from the origin",
        needs.reach.ceil()
    );
    if target == Target::SvenCoop {
        // Its game is closed, and goes far beyond Half-Life's edge as it is.
        text += &match delta {
            Some(_) => format!(".\n{checked}"),
            None => ". To check that Sven Co-op's delta.lst reaches as far, give its folder with --mod.\n".into(),
        };
        return text + &far_drawing(needs);
    }
    text += &format!(", so it needs a mod with a range of {range}:\n");
    if enough.is_none() {
        let plain = || {
            format!(
                "farlands delta widen MOD/delta.lst --range {} --in-place",
                range.units()
            )
        };
        text += &format!(
            "    {}\n",
            delta.map_or_else(plain, |delta| delta.widen_command(range))
        );
    }
    text += &format!(
        "    farlands audit SOURCE --range {} --far-effects --patch\n{checked}",
        range.units()
    );
    for (outliers, what) in [
        (
            &needs.lost,
            "Entities past ±4096, which a stock game would lose or show in the wrong place",
        ),
        (
            &needs.sounds,
            "Sounds past ±4096, which are misplaced without --far-effects",
        ),
        (
            &needs.effects,
            "Effects past ±4096, which are misplaced without --far-effects",
        ),
    ] {
        if !outliers.is_empty() {
            text += &format!("  {what}: {}\n{}", outliers.len(), listed(outliers));
        }
    }
    text + &far_drawing(needs)
}

fn far_drawing(needs: &Needs) -> String {
    let mut text = String::new();
    if needs.far_models > 0 {
        text += &format!(
            "  Far models, which draw the world beyond ±32767: {}\n",
            needs.far_models
        );
    }
    if needs.has_far_sky {
        text += "  Sky beyond ±32767 is drawn only while the middle of the map is in view; a painted func_illusionary in front of it always is.\n";
    }
    text
}

pub fn json(needs: &Needs) -> Value {
    let all = |outliers: &[Outlier]| -> Value {
        let one = |own: &Outlier| json!({ "class": own.class, "name": own.name, "position": own.position.to_array() });
        outliers.iter().map(one).collect()
    };
    json!({
        "reach": needs.reach,
        "range": range(needs).units(),
        "far_models": needs.far_models,
        "far_sky": needs.has_far_sky,
        "lost": all(&needs.lost),
        "sounds": all(&needs.sounds),
        "effects": all(&needs.effects),
    })
}
