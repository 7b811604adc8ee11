//! Reports for people.

use crate::console::{counted, located};
use crate::flags::compile::Flags;
use crate::mods::needs;
use crate::watcher::likewise;
use farlands_compile::{
    Budget, CompileError, Compiled, Cure, Needs, Overflow, Remedy, coordinates,
};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Target, Usage};
use farlands_goldsrc::printable;
use std::path::Path;
use std::time::Duration;

/// The limits that maps run into; any other is listed after a compile once half of it is used.
const USUAL: [Resource; 7] = [
    Resource::Clipnodes,
    Resource::Nodes,
    Resource::WorldLeaves,
    Resource::Faces,
    Resource::Marksurfaces,
    Resource::LightmapPages,
    Resource::Models,
];

pub fn compiled(compiled: &Compiled, flags: &Flags) -> String {
    let Compiled { usage, budget, .. } = compiled;
    let mut text = if flags.budget {
        self::budget(budget, |_| true) + "\n"
    } else {
        String::new()
    };
    text += &main_limits(flags.target().loading(compiled.bsp.format), usage);
    for usage in usage.iter().filter(|usage| usage.is_tight()) {
        if let Some(best) = budget
            .cures
            .iter()
            .find(|cure| cure.resource == usage.resource)
        {
            text += &format!(
                "{} are at {:.0}%: {}\n",
                usage.resource.name(),
                100.0 * usage.share(),
                cure(best)
            );
        }
    }
    text
}

/// A list under its heading, or nothing.
pub fn remedies(heading: &str, remedies: &[Remedy]) -> String {
    let lines: String = remedies.iter().map(|own| format!("  - {own}\n")).collect();
    match lines.is_empty() {
        true => lines,
        false => format!("{heading}:\n{lines}"),
    }
}

/// What `--fit` has done for a level that is over a limit, and what that or BSP2 would do.
pub fn unfit(overflow: &Overflow, was_asked: bool) -> String {
    let mut text = remedies(
        "That remains after --fit has helped by",
        &overflow.in_spite_of,
    ) + &remedies(
        "--fit makes it fit, with no change to play, by",
        &overflow.would_fit_by,
    );
    if was_asked && overflow.in_spite_of.is_empty() {
        text += "None of the cures of --fit applies.\n";
    }
    if overflow.would_fit_bsp2 {
        text += "For Xash3D alone, --target xash3d --format bsp2 holds it.\n";
    }
    text
}

fn heading(target: Target) -> String {
    match target {
        Target::Xash3dBsp2 => "Limits of xash3d, BSP2".into(),
        _ => format!("Limits of {}", target.name()),
    }
}

/// Each limit before and after a change.
pub fn change(target: Target, before: &[Usage], after: &[Usage]) -> String {
    let row = |(old, new): (&Usage, &Usage)| {
        format!(
            "{:<28}{:>9}{}",
            new.resource.name(),
            old.used,
            standing(new)
        )
    };
    let heading = self::heading(target);
    format!(
        "{heading:<28}{:>9}{:>9}{:>10}\n",
        "before", "after", "limit"
    ) + &before.iter().zip(after).map(row).collect::<String>()
}

/// Every fault of a compile that failed, each on its line. The first line lacks its `error:`.
pub fn faults(source: &Path, error: &CompileError, folds: bool) -> String {
    /// Errors of one cause that are shown in full.
    const MOST_SHOWN: usize = 20;
    let mut causes: Vec<Vec<&CompileError>> = Vec::new();
    for fault in error.each() {
        let is_like = |cause: &&mut Vec<&CompileError>| match (cause[0], fault) {
            (CompileError::Map(a), CompileError::Map(b)) => {
                a.problem.likeness() == b.problem.likeness()
            }
            _ => false,
        };
        match causes.iter_mut().find(is_like) {
            Some(cause) => cause.push(fault),
            None => causes.push(vec![fault]),
        }
    }
    let mut lines = Vec::new();
    for cause in causes {
        let (shown, held) =
            cause.split_at(cause.len().min(if folds { MOST_SHOWN } else { usize::MAX }));
        lines.extend(
            shown
                .iter()
                .map(|fault| located(source, fault.line(), fault)),
        );
        if !held.is_empty() {
            let more = likewise("the last", held.iter().map(|fault| fault.line()));
            lines.push(located(
                source,
                0,
                &format!("{more}; --all-warnings shows each"),
            ));
        }
    }
    lines.join("\nerror: ")
}

fn main_limits(target: Target, usage: &[Usage]) -> String {
    let is_size = |usage: &Usage| {
        matches!(
            usage.resource,
            Resource::FaceLuxels | Resource::TexturePixels
        )
    };
    let listed = usage.iter().filter(|u| {
        USUAL.contains(&u.resource) || u.is_tight() || (u.share() > 0.5 && !is_size(u))
    });
    limits(target, listed)
}

/// With the table of an engine's limits, if one is given.
pub fn kept(file: &Path, bsp: &Bsp, target: Option<Target>) -> String {
    let table = target.map(|target| main_limits(target.loading(bsp.format), &bsp.usage(target)));
    format!(
        "{}{} stays as it is. {}",
        table.unwrap_or_default(),
        file.display(),
        finish(bsp)
    )
}

pub fn written(output: &Path, bsp: &Bsp, warnings: usize, time: Duration) -> String {
    let warnings = match warnings {
        0 => String::new(),
        count => format!(", with {}", counted(count, "warning")),
    };
    format!(
        "Wrote {} in {:.2} s{warnings}. {}",
        output.display(),
        time.as_secs_f64(),
        finish(bsp)
    )
}

fn finish(bsp: &Bsp) -> String {
    let light = if bsp.lighting.is_empty() {
        "unlit"
    } else {
        "lit"
    };
    let vis = if bsp.visibility.is_empty() {
        "no vis"
    } else {
        "vis"
    };
    format!("The map is {light} and has {vis}.")
}

pub fn inspection(file: &Path, bsp: &Bsp, target: Target) -> String {
    let mut text = format!("{}\n", file.display());
    if let Some(world) = bsp.models.first() {
        let [low, high] = world.bounds.map(|corner| coordinates(corner.as_dvec3()));
        text += &format!("The world reaches from {low} to {high}. ");
    }
    text += &(finish(bsp) + "\n");
    for (key, label) in [("compiler", "Compiler"), ("wad", "WADs")] {
        if let Some(value) = bsp.entities.first().and_then(|world| world.get(key)) {
            text += &format!("{label}: {}\n", printable(value));
        }
    }
    let embedded = bsp
        .textures
        .iter()
        .flatten()
        .filter(|texture| texture.pixels.is_some());
    text += &format!(
        "Embedded textures: {} of {}\n\n",
        embedded.count(),
        bsp.textures.len()
    );
    text + &limits(target, bsp.usage(target).iter()) + &needs::text(&Needs::of(bsp), None, target)
}

/// The end of a limit's row.
fn standing(usage: &Usage) -> String {
    let verdict = if usage.is_fatal() {
        "  OVER: will not load"
    } else if usage.share() > 1.0 {
        "  over what is safe"
    } else {
        ""
    };
    let limit = usage.limit().map_or_else(
        || format!("{:>10}", "none"),
        |limit| format!("{limit:>10}{:>7.1}%", 100.0 * usage.share()),
    );
    format!("{:>9}{limit}{verdict}\n", usage.used)
}

fn limits<'a>(target: Target, usage: impl Iterator<Item = &'a Usage>) -> String {
    let row = |usage: &Usage| format!("{:<28}{}", usage.resource.name(), standing(usage));
    format!("{:<28}{:>9}{:>10}\n", heading(target), "used", "limit")
        + &usage.map(row).collect::<String>()
}

pub fn budget(budget: &Budget, wanted: impl Fn(Resource) -> bool) -> String {
    let resources = budget
        .breakdowns
        .iter()
        .map(|breakdown| breakdown.resource)
        .chain(budget.cures.iter().map(|cure| cure.resource));
    let (mut text, mut done) = (String::new(), Vec::new());
    for resource in resources.filter(|&resource| wanted(resource)) {
        if done.contains(&resource) {
            continue;
        }
        done.push(resource);
        for breakdown in budget
            .breakdowns
            .iter()
            .filter(|breakdown| breakdown.resource == resource)
        {
            text += &format!(
                "{} by {} ({} {})\n",
                resource.name(),
                breakdown.by,
                breakdown.total,
                breakdown.unit
            );
            for spender in &breakdown.spenders {
                let share = 100.0 * spender.amount as f64 / breakdown.total as f64;
                text += &format!("{:>9}{share:>5.0}%  {spender}\n", spender.amount);
            }
        }
        text += &format!("To spend fewer {}:\n", resource.name());
        for advice in budget.cures.iter().filter(|cure| cure.resource == resource) {
            text += &format!("  - {}\n", cure(advice));
        }
        text += "\n";
    }
    text.trim_end().to_owned() + "\n"
}

fn cure(cure: &Cure) -> String {
    cure.advice.clone()
        + &cure
            .saves
            .map(|saves| format!(" (saves {saves})"))
            .unwrap_or_default()
}
