//! `farlands inspect`, of a city's style.

use super::arguments::Inspect;
use crate::console::{self, Failure, counted, located};
use crate::report::city::JSON_VERSION;
use farlands_city::{Shelf, Style};
use farlands_load::city::load_style;
use serde_json::{Map, Value, json};
use std::path::Path;

pub fn inspect(
    Inspect {
        file, plan, json, ..
    }: &Inspect,
) -> Result<(), Failure> {
    if plan.is_some() {
        let message = "--plan draws a city; give the .CMP, and this file with --style";
        return Err(Failure::call(located(file, 0, &message)));
    }
    let style = load_style(file)?;
    console::print(&if *json {
        let mut report = style_json(file, &style);
        report["version"] = JSON_VERSION.into();
        format!("{report:#}")
    } else {
        style_text(file, &style)
    });
    Ok(())
}

pub fn style_text(file: &Path, style: &Style) -> String {
    let [sides, lids, aux] = style.shelves.each_ref().map(Vec::len);
    let animations = counted(style.animations.len(), "animation");
    format!(
        "{}: {sides} side, {lids} lid and {aux} aux tiles, {animations}",
        file.display()
    )
}

pub fn style_json(file: &Path, style: &Style) -> Value {
    let shelf = |it: Shelf| (it.name().into(), style.shelves[it as usize].len().into());
    json!({
        "file": file.display().to_string(),
        "tiles": Map::from_iter(Shelf::ALL.map(shelf)),
        "animations": style.animations.len(),
    })
}
