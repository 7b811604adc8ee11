//! Classes and keys that the game does not know, and keys that it cannot do without.

use super::{Level, quoted};
use crate::fgd::{Fgd, KeyKind};
use crate::finding::{Rule, Severity};
use crate::links::{field, is_engine_field, is_tool_key, link_keys, lists};
use crate::spelling::Nearest;
use farlands_goldsrc::classes::{self, Provenance};
use farlands_goldsrc::{Entity, decode_text};
use std::collections::BTreeMap;

/// The classes whose keys are names of the mapper's choosing.
const FREE_KEYS: &str = "multi_manager game_player_equip";
/// Keys that compilers and editors add to any entity, or that the game reads for many more classes
/// than FGDs offer them for.
const COMMON_KEYS: &str = "wad mapversion compiler light_origin style convertfrom farlands_far_model \
    MaxRange light pitch delay wait killtarget master lip distance sounds";

type Keys<'a> = BTreeMap<&'a str, KeyKind>;
/// For a class and a key that the FGD does not give it, the entities that have it.
type Strays<'a> = BTreeMap<(&'a [u8], &'a [u8]), Vec<usize>>;

/// Returns whether the level has a class of some mod.
pub fn check(level: &Level) -> bool {
    let (mut is_for_a_mod, mut known) = (false, BTreeMap::new());
    let mut strays = Strays::new();
    for (index, entity) in level.bsp.entities.iter().enumerate() {
        let class = entity.class();
        let (keys, verdict) = known.entry(class).or_insert_with(|| {
            let keys = level.options.fgd.and_then(|fgd| fgd.keys(class));
            let verdict = keys.is_none().then(|| unknown(level, class)).flatten();
            is_for_a_mod |=
                classes::provenance(class).is_none() && !verdict.as_ref().is_some_and(|own| own.1);
            (keys, verdict)
        });
        match verdict {
            _ if class.is_empty() && level.options.is_fresh => {}
            Some((message, _)) => {
                let severity = Severity::fault_if(level.options.fgd.is_some());
                level.say(
                    severity,
                    Rule::UnknownClass,
                    (index, b"classname"),
                    message.clone(),
                );
            }
            None => check_keys(level, index, entity, keys.as_ref(), &mut strays),
        }
        if class == b"ambient_generic" && field(entity, "message").is_none() {
            let message =
                "it has no \"message\", so the game removes it; name a sound there, or delete it";
            level.say(
                Severity::Fault,
                Rule::Incomplete,
                (index, b"classname"),
                message.into(),
            );
        }
    }
    for ((class, key), entities) in strays {
        let defined = known.get(class).and_then(|(keys, _)| keys.as_ref());
        unknown_key(
            level,
            key,
            defined.into_iter().flat_map(Keys::keys).copied(),
            &entities,
        );
    }
    is_for_a_mod
}

fn unknown_key<'a>(
    level: &Level,
    key: &[u8],
    defined: impl Iterator<Item = &'a str>,
    entities: &[usize],
) {
    let fields = [
        "target",
        "targetname",
        "message",
        "spawnflags",
        "angles",
        "model",
    ];
    let nearest = level
        .speller
        .nearest(key, defined.chain(fields).map(str::as_bytes));
    let others = match entities.len() - 1 {
        0 => String::new(),
        others => format!(", here and on {others} more"),
    };
    let message = format!(
        "the FGD gives this class no key {}{}, and the game ignores what it does not know{others}; correct the key, or delete it",
        quoted(key),
        Nearest::hint(nearest.as_ref())
    );
    level.say(
        Severity::Doubt,
        Rule::UnknownKey,
        (entities[0], key),
        message,
    );
}

/// What to say of a class that no FGD has, and whether it is a slip for a known one.
fn unknown(level: &Level, class: &[u8]) -> Option<(String, bool)> {
    if class.is_empty() {
        let message = "it has no classname, so the game drops it; give it one, or delete it";
        return Some((message.into(), true));
    }
    let fgd = level.options.fgd;
    let (nearest, holder) = match (classes::provenance(class), fgd) {
        (Some(Provenance::Unlisted | Provenance::Compiler), _) | (Some(_), None) => return None,
        (_, Some(fgd)) => (
            level
                .speller
                .nearest(class, Fgd::classes(fgd).map(str::as_bytes)),
            "the FGD",
        ),
        (None, None) => (level.speller.nearest(class, classes::known()), "Half-Life"),
    };
    let is_slip = nearest.as_ref().is_some_and(|own| own.is_slip);
    let message = format!(
        "{holder} has no class {}{}, and the game drops what it does not know; correct the class, or give --fgd the file that has it",
        quoted(class),
        Nearest::hint(nearest.as_ref())
    );
    (is_slip || fgd.is_some()).then_some((message, is_slip))
}

fn check_keys<'a>(
    level: &Level,
    index: usize,
    entity: &'a Entity,
    defined: Option<&Keys>,
    strays: &mut Strays<'a>,
) {
    let class = entity.class();
    if lists(FREE_KEYS, class) || classes::provenance(class) == Some(Provenance::Compiler) {
        return;
    }
    let links: Vec<&str> = link_keys(class).map(|(key, _)| key).collect();
    for (key, value) in entity
        .pairs
        .iter()
        .filter(|(key, _)| !is_engine_field(key) && !is_tool_key(key))
    {
        let say = |severity: Severity, rule: Rule, message: String| {
            level.say(severity, rule, (index, key), message)
        };
        // An FGD may spell it wrongly too.
        if let Some(right) = links
            .iter()
            .find(|own| key.eq_ignore_ascii_case(own.as_bytes()))
        {
            if key != right.as_bytes() && entity.get(right).is_none() && value != b"0" {
                let message = format!(
                    "the game reads \"{right}\" only in that letter case, so {} is ignored; spell it so, in the FGD too",
                    quoted(key)
                );
                say(
                    Severity::fault_if(level.is_stock(index)),
                    Rule::UnknownKey,
                    message,
                );
            }
            continue;
        }
        let Some(defined) = defined else { continue };
        match defined.get(&*decode_text(key)) {
            Some(KeyKind::Target)
                if !level.is_stock(index)
                    && value != b"0"
                    && level.links.named(value).is_empty() =>
            {
                let nearest = level.speller.nearest(value, level.links.names());
                let message = format!(
                    "{} is {}, and nothing has that name{}; correct the name, or delete the key",
                    quoted(key),
                    quoted(value),
                    Nearest::hint(nearest.as_ref())
                );
                say(
                    Severity::fault_if(nearest.is_some_and(|own| own.is_slip)),
                    Rule::DeadTarget,
                    message,
                );
            }
            // Editors leave the keys of an entity's earlier class behind, mostly at 0.
            None if !lists(COMMON_KEYS, key) && value != b"0" => {
                strays.entry((class, key)).or_default().push(index);
            }
            _ => {}
        }
    }
}
