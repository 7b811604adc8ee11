//! Files that the game's folders lack.

use super::{Lack, Level, quoted};
use crate::finding::{Rule, Severity};
use crate::needs::{Asset, Certainty, needs};
use farlands_goldsrc::printable;
use std::collections::{BTreeMap, BTreeSet};

pub fn check(level: &Level) {
    let Some(game) = level.options.game else {
        return;
    };
    let (mut known, mut told) = (BTreeMap::new(), BTreeSet::new());
    let needs = needs(level.bsp, level.options.fgd).into_iter();
    for need in needs.filter(|own| own.certainty > Certainty::Possible) {
        let is_certain = need.certainty == Certainty::Certain;
        let lack = known.entry((need.asset, need.path.clone()));
        let Some(lack) = lack.or_insert_with(|| game.lack(need.asset, &need.path)) else {
            continue;
        };
        // One side speaks for a whole sky.
        if need.asset == Asset::Sky && !told.insert(need.key) {
            continue;
        }
        let outcome = match need.asset {
            _ if !is_certain => "if the game loads it, that fails",
            Asset::Model => "the server stops as the map loads",
            Asset::Wad => "the game stops as the map loads",
            Asset::Sound | Asset::Music => "it is silent",
            Asset::Sky => "the sky is not drawn as meant",
        };
        let (cause, cure) = match &*lack {
            Lack::Absent(path) | Lack::Unseen(path) => (
                format!(
                    "{} is not in the mod or in a game that it falls back on",
                    printable(path.as_bytes())
                ),
                "put it there, or correct the name",
            ),
            Lack::Damaged(reason) => (
                format!("{} is damaged ({reason})", printable(need.path.as_bytes())),
                "replace it",
            ),
        };
        let is_unseen = matches!(lack, Lack::Unseen(_));
        let archive = if is_unseen {
            ", unless a .pak has it"
        } else {
            ""
        };
        let message = format!(
            "for {}, {cause}{archive}, so {outcome}; {cure}",
            quoted(need.key)
        );
        let severity = Severity::fault_if(is_certain && !is_unseen);
        level.say(
            severity,
            Rule::MissingFile,
            (need.entity, need.key),
            message,
        );
    }
}
