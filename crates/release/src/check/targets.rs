//! Names that nothing has, and entities that nothing names.

use super::{Level, quoted};
use crate::finding::{Rule, Severity};
use crate::links::{Link, Role, field, lists, manager_keys};
use crate::spelling::Nearest;
use farlands_goldsrc::{Entity, classes, decode_text, printable};
use std::collections::{BTreeMap, BTreeSet};

/// The classes that are there only to act on their `target`.
const SWITCHES: &str = "func_button func_rot_button momentary_rot_button button_target trigger_once \
    trigger_multiple trigger_relay trigger_auto trigger_counter trigger_teleport trigger_camera \
    trigger_changetarget env_render func_tankcontrols func_traincontrols game_counter";
/// Those that never look at it.
const INERT: &str = "func_wall func_wall_toggle func_illusionary func_ladder func_conveyor func_rotating \
    func_pendulum func_recharge func_healthcharger func_monsterclip func_friction info_target info_null info_node* info_landmark \
    info_teleport_destination infodecal ambient_generic env_sprite env_glow env_beam env_laser env_spark \
    env_shake env_sound env_explosion env_shooter env_bubbles gibshooter trigger_push trigger_transition";
/// Those that do nothing until they are fired, if they have a name.
const WAITING: &str = "func_door func_door_rotating multi_manager";
/// The spawnflag with which a door opens to the use key.
const USE_ONLY: i32 = 256;
/// A `multi_manager`'s room.
const MOST_TARGETS: usize = 16;

pub fn check(level: &Level) {
    let mentions = Mentions::new(level);
    let present: BTreeSet<&[u8]> = (level.entities())
        .flat_map(|(_, entity)| [Some(entity.class()), entity.get("monstertype")])
        .flatten()
        .chain([&b"player"[..]])
        .collect();
    let followed = followed_paths(level);
    let (mut nearest, mut told) = (BTreeMap::new(), BTreeSet::new());
    let links = level.links.all().iter();
    for link in links.filter(|link| !matches!(link.role, Role::Master | Role::Landmark)) {
        let is_cast = link.role == Role::Actor && present.contains(link.name);
        // A manager may fire one name many times.
        if is_cast || is_idle(level, link) || !told.insert((link.from, link.name, link.role as u8))
        {
            continue;
        }
        match level.links.named(link.name) {
            [] if mentions.by_mods.contains(link.name) => {}
            [] => {
                let nearest = (nearest.entry(link.name))
                    .or_insert_with(|| level.speller.nearest(link.name, level.links.names()));
                dead(level, link, nearest.as_ref(), followed.contains(&link.from));
            }
            named => wrong_kind(level, link, named),
        }
    }
    for (index, entity) in level.entities() {
        never_fired(level, index, entity, &mentions);
        if lists("func_train func_tracktrain", entity.class()) && field(entity, "target").is_none()
        {
            let message = "it has no \"target\", so it has no path; name its first stop there";
            level.say(
                Severity::Doubt,
                Rule::Path,
                (index, b"classname"),
                message.into(),
            );
        }
    }
    for (index, entity) in level.of_class("multi_manager") {
        manager(level, index, entity);
    }
}

/// Whether the game never looks a link up, or not by a plain name.
fn is_idle(level: &Level, link: &Link) -> bool {
    let entity = &level.bsp.entities[link.from];
    // Mods have names such as `!activator` and `*locus`, and `door*` for many at once.
    let is_special = matches!(link.name, [b'!' | b'*' | b'<', ..] | [.., b'*'] | b"0");
    is_special
        || (link.key == b"TriggerTarget" && entity.integer("TriggerCondition") == 0)
        || (link.key.eq_ignore_ascii_case(b"target") && lists(INERT, entity.class()))
}

/// The stops that a train reaches, and the trains.
fn followed_paths(level: &Level) -> BTreeSet<usize> {
    let trains = level.entities();
    let trains =
        trains.filter(|(_, own)| lists("func_train func_tracktrain func_guntarget", own.class()));
    let mut todo: Vec<usize> = trains.map(|(index, _)| index).collect();
    let mut followed = BTreeSet::new();
    while let Some(index) = todo.pop() {
        if followed.insert(index) {
            let entity = &level.bsp.entities[index];
            let names = ["target", "altpath"].map(|key| field(entity, key));
            let next = names.into_iter().flatten();
            todo.extend(next.filter_map(|name| level.links.named(name).first()));
        }
    }
    followed
}

fn dead(level: &Level, link: &Link, nearest: Option<&Nearest>, is_followed: bool) {
    let (class, entity) = (level.class(link.from), &level.bsp.entities[link.from]);
    let is_target = link.key.eq_ignore_ascii_case(b"target");
    let has_other_work =
        field(entity, "killtarget").is_some() || field(entity, "message").is_some();
    let (rule, matters, outcome) = match link.role {
        Role::Path if class == b"func_train" => {
            (Rule::Path, true, "the train goes to the world's origin")
        }
        Role::Path if class.starts_with(b"monster_") => {
            (Rule::Path, false, "the monster stays where it is")
        }
        Role::Path => (Rule::Path, is_followed, "the path breaks off here"),
        Role::Kills => (Rule::DeadTarget, false, "nothing is removed"),
        Role::Actor => (Rule::DeadTarget, false, "nobody plays the part"),
        Role::Fires => (
            Rule::DeadTarget,
            is_target && lists(SWITCHES, class) && !has_other_work,
            "nothing is fired",
        ),
        _ => (
            Rule::DeadTarget,
            lists(SWITCHES, class) && is_target,
            "the key does nothing",
        ),
    };
    let is_slip = nearest.is_some_and(|own| own.is_slip);
    let subject = match class {
        b"multi_manager" => format!("it fires {}", quoted(link.name)),
        _ => format!("{} is {}", quoted(link.key), quoted(link.name)),
    };
    let message = format!(
        "{subject}, and nothing has that name{}, so {outcome}; correct the name, or delete the key",
        Nearest::hint(nearest)
    );
    let severity = Severity::fault_if((matters || is_slip) && level.is_stock(link.from));
    level.say(severity, rule, (link.from, link.key), message);
}

/// A name that is there, but on what cannot serve.
fn wrong_kind(level: &Level, link: &Link, named: &[usize]) {
    let (class, first) = (level.class(link.from), level.class(named[0]));
    let subject = format!("{} names {}", quoted(link.key), quoted(link.name));
    let is_track = |class: &[u8]| lists("path_track func_tracktrain", class);
    if link.role == Role::Path
        && is_track(class)
        && first != b"path_track"
        && level.is_stock(named[0])
    {
        let message = format!(
            "{subject}, a {}, and a track is made only of path_track; change its class",
            printable(first)
        );
        level.say(Severity::Fault, Rule::Path, (link.from, link.key), message);
    }
    // Only compilers aim lights, and they still see it.
    let is_gone = named
        .iter()
        .take(8)
        .all(|&own| level.class(own) == b"info_null");
    if is_gone && !class.starts_with(b"light") && link.role != Role::Kills {
        let message = format!(
            "{subject}, an info_null, which the game removes as the map loads; make it an info_target"
        );
        let severity = Severity::fault_if(level.is_stock(link.from) && link.role != Role::Fires);
        level.say(severity, Rule::DeadTarget, (link.from, link.key), message);
    }
}

/// The texts that could be names, beside those of the known links.
struct Mentions<'a> {
    /// Anywhere but in a `targetname`.
    all: BTreeSet<&'a [u8]>,
    /// In the keys that only a mod's classes have, which may give names as well as ask for them.
    by_mods: BTreeSet<&'a [u8]>,
}

impl<'a> Mentions<'a> {
    fn new(level: &Level<'a>) -> Self {
        let links = level.links.all().iter();
        let linked: BTreeSet<(usize, &[u8])> =
            links.clone().map(|own| (own.from, own.key)).collect();
        let mut mentions = Self {
            all: links.map(|link| link.name).collect(),
            by_mods: BTreeSet::new(),
        };
        for (index, entity) in level.bsp.entities.iter().enumerate() {
            let is_mods = classes::provenance(entity.class()).is_none();
            for (key, value) in &entity.pairs {
                if !key.eq_ignore_ascii_case(b"targetname") && !linked.contains(&(index, key)) {
                    let words = value.split(|byte| b" ;,#".contains(byte));
                    mentions.all.extend(words.chain([&value[..], key]));
                    mentions.by_mods.extend(is_mods.then_some(&value[..]));
                }
            }
        }
        mentions
    }
}

fn never_fired(level: &Level, index: usize, entity: &Entity, mentions: &Mentions) {
    let Some(name) = field(entity, "targetname").filter(|_| lists(WAITING, entity.class())) else {
        return;
    };
    let is_door = entity.class() != b"multi_manager";
    // A name is also the usual way to make a door that stays shut.
    let words = decode_text(name).to_ascii_lowercase();
    let is_meant = ["locked_sound", "locked_sentence"]
        .iter()
        .any(|key| entity.integer(key) != 0)
        || [
            "lock", "never", "dont", "unopen", "noopen", "closed", "fake",
        ]
        .iter()
        .any(|own| words.contains(own));
    let opens_anyway = entity.integer("spawnflags") & USE_ONLY != 0 || entity.integer("health") > 0;
    // A mod's scripts fire names that no key has, and so does the game, for its players' comings and goings.
    let is_first = level.links.named(name).first() == Some(&index);
    if !is_first
        || level.is_for_a_mod
        || name.starts_with(b"game_player")
        || mentions.all.contains(name)
    {
        return;
    }
    let outcome = match is_door {
        true if opens_anyway || is_meant => return,
        true => "and a door with a name does not open to a touch; target it, or delete its name",
        false => "so it never runs; target it, or delete it",
    };
    let message = format!("nothing in this map fires {}, {outcome}", quoted(name));
    level.say(
        Severity::Doubt,
        Rule::NeverFired,
        (index, b"targetname"),
        message,
    );
}

fn manager(level: &Level, index: usize, entity: &Entity) {
    let lost: Vec<&[u8]> = manager_keys(entity)
        .skip(MOST_TARGETS)
        .map(|own| own.0)
        .collect();
    if let Some(first) = lost.first() {
        let names: Vec<String> = lost.iter().take(8).map(|key| quoted(key)).collect();
        let more = if lost.len() > names.len() {
            " and others"
        } else {
            ""
        };
        let message = format!(
            "it has {} targets and Half-Life takes {MOST_TARGETS}, so it never fires {}{more}; give those to a second multi_manager",
            MOST_TARGETS + lost.len(),
            names.join(", ")
        );
        level.say(
            Severity::fault_if(!level.is_for_a_mod),
            Rule::Manager,
            (index, first),
            message,
        );
    }
    let taken: BTreeSet<&[u8]> = manager_keys(entity).map(|(key, _)| key).collect();
    for (key, _) in entity
        .pairs
        .iter()
        .filter(|(key, _)| !taken.contains(&key[..]))
    {
        let is_own = lists("classname targetname origin angle angles spawnflags", key);
        if !is_own && !level.links.named(key).is_empty() {
            let message = format!(
                "the game takes {} for a setting of the manager's own, so it never fires the entity of that name; rename that",
                quoted(key)
            );
            level.say(Severity::Fault, Rule::Manager, (index, key), message);
        }
    }
}
