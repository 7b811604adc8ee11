//! Masters that lock nothing, and multisources with more inputs than they have room for.

use super::{Level, quoted};
use crate::finding::{Rule, Severity};
use crate::links::{Link, Role, field, lists};
use crate::spelling::Nearest;
use farlands_goldsrc::printable;
use std::collections::{BTreeMap, BTreeSet};

const MASTERS: &str = "multisource game_team_master";
const MOST_INPUTS: usize = 32;

pub fn check(level: &Level) {
    // A multisource registers whatever has it for `target`, and each manager that fires it.
    let mut inputs: BTreeMap<&[u8], BTreeSet<usize>> = BTreeMap::new();
    for link in level.links.all() {
        if link.key.eq_ignore_ascii_case(b"target") || level.class(link.from) == b"multi_manager" {
            inputs.entry(link.name).or_default().insert(link.from);
        }
    }
    let count = |name: &[u8]| inputs.get(name).map_or(0, BTreeSet::len);
    let masters = level.links.all().iter();
    for link in masters.filter(|link| link.role == Role::Master && link.name != b"0") {
        master(level, link, count(link.name));
    }
    for (index, entity) in level.of_class("multisource") {
        let inputs = field(entity, "targetname").map_or(0, count);
        if inputs > MOST_INPUTS {
            let message = format!(
                "{inputs} entities target it and Half-Life counts {MOST_INPUTS}, so it opens without the rest; let them target a second multisource, which targets this one"
            );
            let severity = Severity::fault_if(!level.is_for_a_mod);
            level.say(severity, Rule::Master, (index, b"targetname"), message);
        }
    }
}

fn master(level: &Level, link: &Link, inputs: usize) {
    let named = level.links.named(link.name);
    let subject = format!("\"master\" is {}", quoted(link.name));
    let is_master = |&index: &usize| lists(MASTERS, level.class(index));
    // Mods let any entity be a master, and read expressions in the key.
    let is_sure = level.is_stock(link.from) && !level.is_for_a_mod;
    let (is_sure, message) = match named.first() {
        None => {
            let nearest = level.speller.nearest(link.name, level.links.names());
            let hint = Nearest::hint(nearest.as_ref());
            (
                is_sure || nearest.is_some_and(|own| own.is_slip),
                format!(
                    "{subject}, and nothing has that name{hint}, so the lock is always open; correct the name, or delete the key"
                ),
            )
        }
        Some(first) if !level.is_stock(*first) => return,
        Some(first) if !is_master(first) => {
            let cure = match named.iter().take(64).any(is_master) {
                true => "give that another name than the multisource's",
                false => "name a multisource",
            };
            let class = printable(level.class(*first));
            (
                is_sure,
                format!(
                    "{subject}, and the first entity of that name is a {class}, which is no master, so the lock is always open; {cure}"
                ),
            )
        }
        Some(&first) => {
            let keys = &level.bsp.entities[first];
            if inputs > 0 || keys.class() != b"multisource" || keys.get("globalstate").is_some() {
                return;
            }
            (
                is_sure,
                format!(
                    "{subject}, a multisource that nothing targets, so the lock is always open; let what should unlock it target that"
                ),
            )
        }
    };
    level.say(
        Severity::fault_if(is_sure),
        Rule::Master,
        (link.from, link.key),
        message,
    );
}
