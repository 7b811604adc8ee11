//! The state as bytes.
//!
//! A save is a signature, a version, a postcard of that version's types and a checksum. Every body
//! is in it in our own terms. The solver's caches are a part of their own, named by rapier's version:
//! a release with another builds them anew.

mod check;
mod frozen;
mod islands;
mod v1;

use super::hash::{append, digest};
use super::{Sim, State};
use crate::body::Kind;
use crate::entry::Entry;
use crate::error::SimError;
use crate::level::Door;
use crate::props::{Fault, Props};
use crate::surroundings::Surroundings;
use crate::table::Table;
use crate::universe::Universe;
use farlands_space::Displacement;
use frozen::Frozen;
use v1::Saved;

const SIGNATURE: &[u8] = b"farlands save\n";
const VERSION: u8 = 1;

impl Sim {
    /// The largest save that is read, in bytes.
    pub const MAX_SAVE_BYTES: usize = 1 << 30;

    /// Everything that has changed since the start, for [`Sim::resume`].
    pub fn save(&self) -> Vec<u8> {
        let saved = Saved {
            universe: names(self.universe()).map(Table),
            offset: v1::Offset(self.universe().plan().offset),
            tick: self.state.tick,
            next_id: self.state.next_id,
            players: self.state.players,
            doors: Table(Frozen::freeze(&self.state.doors)),
            entries: self.entries().into_iter().map(Frozen::freeze).collect(),
            solver_name: &islands::name(),
            solver: &islands::write(&self.state.props),
        };
        let mut file = append([SIGNATURE, &[VERSION]].concat(), &saved);
        file.extend(digest(&file).to_le_bytes());
        file
    }

    /// Goes on from a save with the same bits, in the place where it was made.
    ///
    /// The bytes may be anyone's: all of them are checked. If the solver's caches are of another
    /// release, or the map has changed round a prop, they are built anew. Every body is then kept,
    /// but props go on with other last bits.
    pub fn resume(universe: &Universe, file: &[u8]) -> Result<Self, SimError> {
        let saved = read(file)?;
        let universe = moved_to(universe, &saved)?;
        let (doors, entries): (Vec<Vec<Door>>, Vec<Entry>) =
            (saved.doors.0.thaw(), saved.entries.thaw());
        check::counters([saved.tick, saved.next_id, saved.players])
            .and_then(|()| check::doors(&doors))
            .and_then(|()| check::entries(&entries, saved.next_id, &universe))
            .map_err(|fault| damaged(&fault))?;

        let is_prop = |entry: &Entry| matches!(entry.body.kind, Kind::Prop(_));
        let (loose, movers): (Vec<Entry>, Vec<Entry>) = entries.into_iter().partition(is_prop);
        let around = Surroundings::new(&universe, saved.tick, &doors);
        let cached = if saved.solver_name == islands::name() {
            islands::read(saved.solver, &loose, &around)
        } else {
            Err(Fault::Unusable)
        };
        let props = match cached {
            Ok(props) => props,
            Err(Fault::Unusable) => Props::from_iter(loose),
            Err(Fault::Damaged(part)) => {
                return Err(damaged(&format!("its solver is wrong in its {part}")));
            }
        };
        Ok(Self {
            now: around.now,
            state: State {
                tick: saved.tick,
                next_id: saved.next_id,
                players: saved.players,
                movers,
                props,
                doors,
            },
            contacts: Vec::new(),
        })
    }
}

fn damaged(fault: &str) -> SimError {
    SimError::Save(format!("the save is damaged ({fault}); use another copy"))
}

fn read(file: &[u8]) -> Result<Saved<'_>, SimError> {
    if !file.starts_with(SIGNATURE) || file.len() > Sim::MAX_SAVE_BYTES {
        return Err(SimError::Save(
            "this is not a save; give a file that --save wrote".into(),
        ));
    }
    let (covered, _) = file
        .split_last_chunk()
        .filter(|(covered, sum)| digest(covered) == u64::from_le_bytes(**sum))
        .ok_or_else(|| damaged("it is cut short, or fails its checksum"))?;
    let saved = match covered.get(SIGNATURE.len()..) {
        Some([VERSION, rest @ ..]) => postcard::take_from_bytes(rest).ok(),
        Some([version, ..]) => {
            return Err(SimError::Save(format!(
                "the save is of version {version}, and this program reads up to {VERSION}; update Farlands"
            )));
        }
        _ => None,
    };
    match saved {
        Some((saved, [])) => Ok(saved),
        _ => Err(damaged("it does not follow its format")),
    }
}

fn names(universe: &Universe) -> [Vec<String>; 2] {
    let plan = universe.plan();
    [
        plan.planets
            .iter()
            .map(|planet| planet.name.clone())
            .collect(),
        plan.sites.iter().map(|site| site.name.clone()).collect(),
    ]
}

/// The universe at the offset of a save, if the save is of it.
fn moved_to(universe: &Universe, saved: &Saved) -> Result<Universe, SimError> {
    let [planets, sites] = &saved.universe;
    let doors = universe.levels().iter().map(|level| level.tracks.len());
    if [&planets.0, &sites.0] != names(universe).each_ref()
        || !doors.eq(saved.doors.iter().map(Vec::len))
    {
        return Err(SimError::Save(format!(
            "the save is of a world with other planets, sites or doors ({} planets and {} sites); give the world that it was made from",
            planets.len(),
            sites.len()
        )));
    }
    let outside = || damaged("it lies beyond the edge of space");
    let by = saved
        .offset
        .0
        .checked_add(-universe.plan().offset)
        .map_err(|_| outside())?;
    if by == Displacement::ZERO {
        return Ok(universe.clone());
    }
    let mut plan = universe.plan().clone();
    plan.shift(by).map_err(|_| outside())?;
    Universe::new(plan).map_err(|_| outside())
}
