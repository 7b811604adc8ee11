//! What a level draws, for people and for programs.

use farlands_compile::{DrawnEntity, Viewpoint, Wpoly, coordinates};
use farlands_goldsrc::bsp::Bsp;
use serde_json::{Value, json};
use std::path::Path;

/// Of each place.
const ENTITIES_SHOWN: usize = 3;

/// A compile's line, if the level has vis.
pub fn summary(bsp: &Bsp) -> String {
    let line = |Wpoly { mean, worst, .. }: Wpoly| {
        let (faces, eye) = (worst[0].faces, coordinates(worst[0].eye));
        format!(
            "wpoly: {mean:.0} on average, and at worst {faces} from {eye}; inspect --wpoly shows more\n"
        )
    };
    with_vis(bsp).map(line).unwrap_or_default()
}

/// For a compile's report.
pub fn with_vis(bsp: &Bsp) -> Option<Wpoly> {
    (!bsp.visibility.is_empty()).then(|| Wpoly::of(bsp))?
}

pub fn text(file: &Path, bsp: &Bsp) -> String {
    let mut text = format!("{}\n", file.display());
    let Some(Wpoly {
        mean, eyes, worst, ..
    }) = Wpoly::of(bsp)
    else {
        return text
            + "There is nowhere to count wpoly from: no floor has room for a player, and no spawn point is in the open.";
    };
    if bsp.visibility.is_empty() {
        text += "The map has no vis, so all of it is drawn from everywhere.\n";
    }
    text += &format!(
        "wpoly, looking all round from {eyes} places where a player stands: {mean:.0} on average\n"
    );
    for (rank, place) in (1..).zip(&worst) {
        let of_entities: usize = place.entities.iter().map(|entity| entity.faces).sum();
        text += &format!(
            "\n{rank:>2}. {} from {}: {} of the world, {of_entities} of brush entities\n",
            place.faces,
            coordinates(place.eye),
            place.faces - of_entities
        );
        for DrawnEntity {
            class,
            name,
            model,
            position,
            faces,
            ..
        } in place.entities.iter().take(ENTITIES_SHOWN)
        {
            let name = name
                .as_ref()
                .map(|name| format!(" \"{name}\""))
                .unwrap_or_default();
            text += &format!(
                "{faces:>9}  {class}{name} *{model} at {}\n",
                coordinates(position.round())
            );
        }
        text += &format!("    {}\n", play(file, place));
    }
    text
}

pub fn json(file: &Path, wpoly: Option<Wpoly>) -> Value {
    let entity = |entity: &DrawnEntity| {
        json!({
            "class": entity.class,
            "name": entity.name,
            "model": entity.model,
            "position": entity.position.to_array(),
            "faces": entity.faces,
        })
    };
    let place = |place: &Viewpoint| {
        json!({
            "position": place.eye.to_array(),
            "faces": place.faces,
            "entities": place.entities.iter().take(ENTITIES_SHOWN).map(entity).collect::<Value>(),
            "play": play(file, place),
        })
    };
    wpoly.map_or(Value::Null, |Wpoly { mean, eyes, worst, .. }| {
        json!({ "mean": (mean * 10.0).round() / 10.0, "eyes": eyes, "worst": worst.iter().map(place).collect::<Value>() })
    })
}

/// The command that goes there.
fn play(file: &Path, place: &Viewpoint) -> String {
    let [x, y, z] = place.eye.to_array().map(|units| units + 0.0);
    format!(
        "farlands play {} --eye {x},{y},{z} --look {},0",
        quoted(file),
        place.yaw
    )
}

/// As one word for this system's shell.
fn quoted(file: &Path) -> String {
    let path = file.to_string_lossy();
    let is_plain =
        |c: char| c.is_alphanumeric() || "_-./:".contains(c) || c == std::path::MAIN_SEPARATOR;
    if path.chars().all(is_plain) {
        path.into()
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
