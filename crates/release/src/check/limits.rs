//! What an engine refuses to load.

use super::{Level, quoted};
use crate::finding::{Rule, Severity};
use farlands_goldsrc::limits::{LONGEST_WORD, Target};
use farlands_goldsrc::{Frame, printable};
use std::collections::BTreeSet;

pub fn check(level: &Level) {
    let target = level.options.target;
    for usage in level.bsp.usage(target) {
        let (used, what) = (usage.used, usage.resource.name());
        let (severity, message) = match (usage.fatal, usage.caution(target)) {
            (Some(fatal), _) if usage.is_fatal() => (
                Severity::Fault,
                format!(
                    "{used} {what} are over the {fatal} that {} loads; see what spends them with compile --budget, or give the --target that the map is for",
                    target.name()
                ),
            ),
            (_, Some((safe, advice))) => {
                let side = if used > safe { "over" } else { "near" };
                (
                    Severity::Doubt,
                    format!(
                        "{used} {what} are {side} the {safe} that are safe in this engine; {advice}"
                    ),
                )
            }
            _ => continue,
        };
        level.say(severity, Rule::Limit, (0, b""), message);
    }
    if !level.options.is_fresh {
        keys(level);
        textures(level);
    }
}

fn keys(level: &Level) {
    for (index, entity) in level.bsp.entities.iter().enumerate() {
        let fault = |key: &[u8], message: String| {
            level.say(Severity::Fault, Rule::Limit, (index, key), message)
        };
        for (key, value) in entity
            .pairs
            .iter()
            .filter(|_| level.options.target == Target::GoldSrc)
        {
            let length = key.len().max(value.len());
            if length > LONGEST_WORD {
                let name = quoted(key);
                fault(
                    key,
                    format!(
                        "{name} has {length} bytes, and the engine reads only {LONGEST_WORD} and then falls out of step; shorten it"
                    ),
                );
            }
        }
        if let Some(model) = entity
            .brush_model()
            .filter(|&own| own >= level.bsp.models.len())
        {
            fault(
                b"model",
                format!(
                    "\"model\" is \"*{model}\", and the map has no such model, at which the game stops; correct it, or delete the entity"
                ),
            );
        }
    }
}

fn textures(level: &Level) {
    let textures = || level.bsp.textures.iter().flatten();
    let names: BTreeSet<Vec<u8>> = textures()
        .map(|own| own.name.to_ascii_uppercase())
        .collect();
    for texture in textures() {
        let is_odd = !texture.width.is_multiple_of(16) || !texture.height.is_multiple_of(16);
        let mut earlier = texture.name.to_ascii_uppercase();
        let fault = match texture
            .kind()
            .frame
            .filter(|_| level.options.target == Target::GoldSrc)
        {
            _ if is_odd && !level.options.target.is_xash3d() => {
                "has a side that is no multiple of 16 pixels; resize it"
            }
            Some(Frame { label: None, .. }) => {
                "starts like a frame of a sequence, but without 0-9 or A-J next; rename it"
            }
            Some(_) if !b"0A".contains(&earlier[1]) => {
                earlier[1] -= 1;
                if names.contains(&earlier) {
                    continue;
                }
                "is a frame of a sequence that lacks the frame before; add that to its WAD"
            }
            _ => continue,
        };
        let message = format!(
            "the engine stops at texture {}, which {fault}, and compile again",
            printable(&texture.name)
        );
        level.say(Severity::Fault, Rule::Limit, (0, b""), message);
    }
}
