//! Reports for programs. Later versions may add fields, and keep these.

use super::findings::Counts;
use super::inputs::Inputs;
use super::wpoly;
use crate::console::Warning;
use crate::mods::needs;
use farlands_compile::{Budget, Compiled, Needs, Spender, Wpoly};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Target, Usage};
use serde_json::{Value, json};
use std::path::Path;

pub const VERSION: u32 = 1;

pub fn compile(
    output: &Path,
    result: Result<&Compiled, &str>,
    warnings: &[Warning],
    inputs: &Inputs,
    counts: Option<Counts>,
) -> String {
    let mut report = match result {
        Ok(compiled) => {
            let mut report = level(output, &compiled.bsp, &compiled.usage);
            report["budget"] = budget(&compiled.budget);
            report["fit"] = compiled.remedies.iter().map(ToString::to_string).collect();
            report["wpoly"] = wpoly::json(output, wpoly::with_vis(&compiled.bsp));
            report
        }
        Err(message) => json!({ "version": VERSION, "error": message }),
    };
    report["ok"] = result.is_ok().into();
    report["warnings"] = warnings.iter().map(warning).collect();
    report["check"] = counts.map(Counts::json).into();
    report["read"] = inputs.json(result.ok());
    format!("{report:#}")
}

/// For a call that fails before it has more to say.
pub fn failure(message: &str) -> String {
    compile(Path::new(""), Err(message), &[], &Inputs::default(), None)
}

pub fn kept(file: &Path, bsp: &Bsp, target: Target) -> String {
    let mut report = level(file, bsp, &bsp.usage(target));
    (report["ok"], report["warnings"]) = (true.into(), json!([]));
    format!("{report:#}")
}

pub fn inspection(file: &Path, bsp: &Bsp, target: Target, has_wpoly: bool) -> String {
    let mut report = level(file, bsp, &bsp.usage(target));
    report["target"] = target.name().into();
    if has_wpoly {
        report["wpoly"] = wpoly::json(file, Wpoly::of(bsp));
    }
    format!("{report:#}")
}

fn level(file: &Path, bsp: &Bsp, usage: &[Usage]) -> Value {
    let limit = |usage: &Usage| {
        (
            usage.resource.key(),
            json!({ "used": usage.used, "safe": usage.safe, "fatal": usage.fatal }),
        )
    };
    json!({
        "version": VERSION,
        "file": file.to_string_lossy(),
        "format": bsp.format.name(),
        "bounds": bsp.models.first().map(|world| world.bounds.map(|corner| corner.to_array())),
        "needs": needs::json(&Needs::of(bsp)),
        "lit": !bsp.lighting.is_empty(),
        "vis": !bsp.visibility.is_empty(),
        "limits": usage.iter().map(limit).collect::<Value>(),
    })
}

fn warning(warning: &Warning) -> Value {
    let place = &warning.place;
    json!({
        "file": warning.file.to_string_lossy(),
        "line": (place.line > 0).then_some(place.line),
        "entity": place.entity.as_ref().map(|(index, _)| index),
        "brush": place.brush,
        "position": place.position.map(|point| point.to_array()),
        "message": warning.message,
    })
}

fn budget(budget: &Budget) -> Value {
    let spender = |spender: &Spender| {
        json!({
            "name": spender.name,
            "line": (spender.line > 0).then_some(spender.line),
            "position": spender.position.map(|position| position.to_array()),
            "amount": spender.amount,
        })
    };
    let breakdowns = budget.breakdowns.iter().map(|breakdown| {
        json!({
            "resource": breakdown.resource.key(),
            "by": breakdown.by,
            "unit": breakdown.unit,
            "total": breakdown.total,
            "spenders": breakdown.spenders.iter().map(spender).collect::<Value>(),
        })
    });
    let cures = budget.cures.iter().map(|cure| json!({ "resource": cure.resource.key(), "advice": cure.advice, "saves": cure.saves }));
    json!({ "breakdowns": breakdowns.collect::<Value>(), "cures": cures.collect::<Value>() })
}
