//! Whether the bodies and doors of a save are ones that a run could have.

use crate::body::Kind;
use crate::entry::Entry;
use crate::id::BodyId;
use crate::level::Door;
use crate::universe::Universe;

/// Ticks become floats, and no counter may overflow.
const HIGHEST_COUNT: u64 = 1 << 53;

/// An error says what is wrong, as the end of a sentence.
pub type Checked = Result<(), String>;

fn that(holds: bool, fault: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| fault.into())
}

pub fn counters(counters: [u64; 3]) -> Checked {
    that(
        counters.iter().all(|&count| count < HIGHEST_COUNT),
        "a counter is out of range",
    )
}

pub fn doors(doors: &[Vec<Door>]) -> Checked {
    let is_on_track = |door: &Door| (0.0..=1.0).contains(&door.travel);
    that(
        doors.iter().flatten().all(is_on_track),
        "a door is off its track",
    )
}

pub fn entries(entries: &[Entry], next_id: u64, universe: &Universe) -> Checked {
    let is_in_order = entries.is_sorted_by(|a, b| a.id < b.id)
        && entries.last().is_none_or(|last| last.id.0 < next_id);
    that(is_in_order, "its bodies are out of order")?;
    entries.iter().try_for_each(|entry| {
        self::entry(entry, entries, universe)
            .map_err(|fault| format!("body {}: {fault}", entry.id.0))
    })
}

fn entry(entry: &Entry, all: &[Entry], universe: &Universe) -> Checked {
    entry
        .body
        .check(universe)
        .map_err(|error| error.to_string())?;
    that(
        entry.input.clamped() == entry.input,
        "its input is out of range",
    )?;
    let body = |id: BodyId| Some(&all[all.binary_search_by_key(&id, |other| other.id).ok()?].body);
    let partner_of_partner = match &entry.body.kind {
        Kind::Walker(walker) => walker.riding.map(|craft| body(craft)?.chassis()?.driver),
        Kind::Craft(chassis) => chassis.driver.map(|driver| body(driver)?.walker()?.riding),
        Kind::Prop(_) => None,
    };
    that(
        partner_of_partner.is_none_or(|id| id == Some(entry.id)),
        "its rider and its craft do not name each other",
    )
}
