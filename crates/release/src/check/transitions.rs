//! How players come into a level, and leave it.

use super::{Level, quoted};
use crate::finding::{Rule, Severity};
use crate::links::{Links, field};
use crate::spelling::Nearest;
use farlands_goldsrc::{DVec3, Entity, classes, decode_text};
use std::collections::{BTreeMap, BTreeSet};

/// Bytes of a map's name and of a landmark's.
const LONGEST_NAME: usize = 31;
const MOST_LINKS: usize = 16;

pub fn check(level: &Level) {
    spawns(level);
    let own = landmarks(&level.bsp.entities);
    let (mut links, mut next_maps) = (BTreeSet::new(), BTreeMap::new());
    for (index, entity) in level.of_class("trigger_changelevel") {
        let fault = |key: &str, message: String| {
            level.say(
                Severity::Fault,
                Rule::Transition,
                (index, key.as_bytes()),
                message,
            );
        };
        let [map, landmark] =
            ["map", "landmark"].map(|key| entity.get(key).filter(|own| !own.is_empty()));
        for (key, name) in [("map", map), ("landmark", landmark)] {
            if let Some(length) = name.map(<[u8]>::len).filter(|&own| own > LONGEST_NAME) {
                fault(
                    key,
                    format!(
                        "\"{key}\" has {length} bytes, and overruns the game's {LONGEST_NAME}; shorten it"
                    ),
                );
            }
        }
        let Some(map) = map else {
            fault(
                "classname",
                "it has no \"map\", so it leads nowhere; name the next map there".into(),
            );
            continue;
        };
        match landmark {
            Some(name) if !own.contains(name) => {
                fault("landmark", no_landmark(level, name, &own, "this map"))
            }
            Some(name) if links.insert((map, name)) && links.len() == MOST_LINKS + 1 => fault(
                "landmark",
                format!(
                    "the game keeps {MOST_LINKS} ways to other maps and this is one more, so nothing is carried across; let some share a landmark"
                ),
            ),
            _ => {}
        }
        if let Some(game) = level
            .options
            .game
            .filter(|_| next_maps.len() <= 4 * MOST_LINKS)
        {
            let next = next_maps
                .entry(map)
                .or_insert_with(|| game.entities_of(&decode_text(map)));
            arrival(level, index, map, next.as_deref());
        }
    }
}

fn landmarks(entities: &[Entity]) -> BTreeSet<&[u8]> {
    let landmarks = entities
        .iter()
        .filter(|own| own.class() == b"info_landmark");
    landmarks
        .filter_map(|own| field(own, "targetname"))
        .collect()
}

fn no_landmark(level: &Level, name: &[u8], there: &BTreeSet<&[u8]>, map: &str) -> String {
    let nearest = level.speller.nearest(name, there.iter().copied());
    format!(
        "\"landmark\" is {}, and {map} has no info_landmark of that name{}, so the player's place is lost; put one at the same spot in both maps",
        quoted(name),
        Nearest::hint(nearest.as_ref())
    )
}

/// What a change of level needs of the next map.
fn arrival(level: &Level, index: usize, map: &[u8], next: Option<&[Entity]>) {
    let entity = &level.bsp.entities[index];
    let say = |severity: Severity, key: &str, message: String| {
        level.say(severity, Rule::Transition, (index, key.as_bytes()), message);
    };
    let Some(next) = next else {
        let message = format!(
            "the next map, {}, is not in the game's maps or beside this one; compile it, or correct the name",
            quoted(map)
        );
        return say(Severity::Doubt, "map", message);
    };
    let there = landmarks(next);
    if let Some(name) = entity.get("landmark").filter(|name| !there.contains(name)) {
        let message = no_landmark(
            level,
            name,
            &there,
            &format!("the next map, {},", quoted(map)),
        );
        say(Severity::Fault, "landmark", message);
    }
    if let Some(name) = entity.get("changetarget") {
        let links = Links::new(next);
        if links.named(name).is_empty() {
            let nearest = level.speller.nearest(name, links.names());
            let message = format!(
                "\"changetarget\" is {}, and nothing in the next map has that name{}; correct the name, or delete the key",
                quoted(name),
                Nearest::hint(nearest.as_ref())
            );
            say(
                Severity::fault_if(nearest.is_some_and(|own| own.is_slip)),
                "changetarget",
                message,
            );
        }
    }
}

fn spawns(level: &Level) {
    let is_a_mods = |class: &[u8]| {
        let class = decode_text(class).to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| class.contains(word));
        level.is_for_a_mod
            && has(&["player", "team", "i_p_t"])
            && has(&["info", "spawn", "start", "begin", "i_p_t"])
    };
    let mut has_spawn = false;
    for (index, entity) in level.entities() {
        if entity.class() == b"info_player_deathmatch"
            && entity.origin().unwrap_or_default() == DVec3::ZERO
        {
            let message =
                "the game passes over a deathmatch spawn at exactly (0 0 0); move it by a unit";
            level.say(
                Severity::Doubt,
                Rule::NoSpawn,
                (index, b"origin"),
                message.into(),
            );
        } else if classes::is_spawn(entity) || is_a_mods(entity.class()) {
            has_spawn = true;
        }
    }
    if !has_spawn {
        let message = "the map has no spawn point, so a player who starts it appears at (0 0 0); add an info_player_start";
        // A player who walks in from another map needs none.
        let is_sure = !level.is_for_a_mod && level.of_class("info_landmark").next().is_none();
        level.say(
            Severity::fault_if(is_sure),
            Rule::NoSpawn,
            (0, b""),
            message.into(),
        );
    }
}
