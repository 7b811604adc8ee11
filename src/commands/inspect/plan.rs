//! A city, drawn from above.

use super::arguments::Inspect;
use crate::console::{Failure, located};
use farlands_city::Plan;
use farlands_load::FileKind;
use farlands_load::city::LoadedCity;

/// Saves the plan if one is asked for, and says what it shows.
pub fn draw(arguments: &Inspect, loaded: &LoadedCity) -> Result<String, Failure> {
    let Some(path) = &arguments.plan else {
        return Ok(String::new());
    };
    let output = arguments.replace.guard().named(path, FileKind::Png)?;
    if !FileKind::Png.names(path) {
        let message = "a plan is a PNG; end the name with .png";
        return Err(Failure::call(located(path, 0, &message)));
    }
    let plan = Plan::draw(&loaded.city, &loaded.style, loaded.section(), loaded.region);
    output.save_png(plan.size.map(|side| side as u32), &plan.pixels)?;
    let marks = Plan::LEGEND.iter().rev();
    let marks: Vec<_> = marks
        .map(|(_, what, _, colour)| format!("{what} {colour}"))
        .collect();
    let [width, height] = plan.size;
    Ok(format!(
        "\nWrote {}: {width} x {height} pixels of columns {}, north at the top\nMarks: {}\n",
        path.display(),
        loaded.region,
        marks.join(", ")
    ))
}
