//! Finds what will not play.
//!
//! A finding is a fault only where stock Half-Life certainly does other than what the map asks. What
//! Valve's own maps do and get away with, and what a mod may have changed, is a doubt.

mod classes;
mod files;
mod limits;
mod locks;
mod solids;
mod targets;
mod transitions;

use crate::fgd::Fgd;
use crate::finding::{Finding, Rule, Severity};
use crate::links::Links;
use crate::needs::Asset;
use crate::spelling::Speller;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::classes::provenance;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{Entity, printable};
use std::cell::RefCell;

/// The folders of a game, as far as a check needs them.
pub trait Game {
    /// What is wrong with a file, or with those that belong to it; `None` if all is there.
    fn lack(&self, asset: Asset, path: &str) -> Option<Lack>;

    /// The entities of the map of this name, if it is at hand.
    fn entities_of(&self, map: &str) -> Option<Vec<Entity>>;
}

/// Why a game cannot load a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lack {
    /// This file is in none of its folders.
    Absent(String),
    /// The same, but it may be in an archive that was not looked into.
    Unseen(String),
    /// It is damaged, for this reason.
    Damaged(String),
}

/// Choices for [`check`].
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The engine whose limits apply.
    pub target: Target,
    /// The game's classes. Without it, only slips for those of Half-Life are unknown.
    pub fgd: Option<&'a Fgd>,
    /// Without it, no file is looked for.
    pub game: Option<&'a dyn Game>,
    /// Whether a compiler has just judged the keys and the textures, so that they need not be again.
    pub is_fresh: bool,
}

/// What the rules share.
struct Level<'a> {
    bsp: &'a Bsp,
    options: Options<'a>,
    links: Links<'a>,
    speller: Speller,
    /// Whether it has a class that Half-Life has not, and so is for a game with rules of its own.
    is_for_a_mod: bool,
    findings: RefCell<Vec<Finding>>,
}

/// The findings for a level that has passed [`Bsp::validate`]: faults first, and in the order of
/// the entities.
pub fn check(bsp: &Bsp, options: &Options) -> Vec<Finding> {
    let mut level = Level {
        bsp,
        options: Options {
            target: options.target.loading(bsp.format),
            ..*options
        },
        links: Links::new(&bsp.entities),
        speller: Speller::default(),
        is_for_a_mod: false,
        findings: RefCell::default(),
    };
    level.is_for_a_mod = classes::check(&level);
    targets::check(&level);
    locks::check(&level);
    transitions::check(&level);
    solids::check(&level);
    files::check(&level);
    limits::check(&level);
    let mut findings = level.findings.into_inner();
    findings.sort_by_key(|finding| (finding.severity, finding.entity));
    findings
}

impl<'a> Level<'a> {
    fn entities(&self) -> impl Iterator<Item = (usize, &'a Entity)> + use<'a> {
        self.bsp.entities.iter().enumerate().skip(1)
    }

    fn of_class(&self, class: &'static str) -> impl Iterator<Item = (usize, &'a Entity)> + use<'a> {
        (self.entities()).filter(move |(_, entity)| entity.class() == class.as_bytes())
    }

    fn class(&self, entity: usize) -> &'a [u8] {
        self.bsp.entities[entity].class()
    }

    fn is_stock(&self, entity: usize) -> bool {
        provenance(self.class(entity)).is_some()
    }

    fn say(&self, severity: Severity, rule: Rule, (entity, key): (usize, &[u8]), message: String) {
        let keys = self.bsp.entities.get(entity).filter(|_| entity > 0);
        self.findings.borrow_mut().push(Finding {
            severity,
            rule,
            entity,
            key: key.into(),
            position: keys.and_then(|keys| self.bsp.position_of(keys)),
            message,
        });
    }
}

/// A text from the map, in double quotes.
fn quoted(text: &[u8]) -> String {
    format!("\"{}\"", printable(text))
}
