//! The state as a hash, and as bytes.
//!
//! A save is a signature, a version, a postcard of [`Saved`] and a checksum. Every body is in it in
//! our own terms. The solver's caches are a part of their own, named by rapier's version: a release
//! with another builds them anew.

use super::{Sim, State};
use crate::body::Kind;
use crate::entry::Entry;
use crate::error::SimError;
use crate::level::{Door, Level};
use crate::motion::Frame;
use crate::props::Props;
use crate::universe::Universe;
use farlands_space::{Displacement, Position};
use serde::{Deserialize, Serialize};

const SIGNATURE: &[u8] = b"farlands save\n";
const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    /// The names of the planets and the sites.
    universe: [Vec<String>; 2],
    offset: Displacement,
    tick: u64,
    next_id: u64,
    players: u64,
    doors: Vec<Vec<Door>>,
    /// By id.
    entries: Vec<Entry>,
    solver_name: String,
    solver: Vec<u8>,
}

fn solver_name() -> String {
    format!("islands 1, rapier {}", rapier3d_f64::VERSION)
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

/// FNV-1a.
fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("our own types have lengths that postcard can write")
}

impl Sim {
    /// The largest save that is read, in bytes.
    pub const MAX_SAVE_BYTES: usize = 1 << 30;

    /// A digest of every bit of every body and door, with absolute positions taken from the plan's
    /// offset. Two runs that differ only by where they are have the same.
    pub fn hash(&self) -> u64 {
        let (offset, mut bytes) = (self.universe().plan().offset.steps(), Vec::new());
        for Entry { id, body, .. } in self.entries() {
            let (mut motion, mut steps) = (body.motion, body.motion.position.steps());
            if motion.frame == Frame::Space {
                steps = [0, 1, 2].map(|axis| steps[axis].wrapping_sub(offset[axis]));
            }
            motion.position = Position::ORIGIN;
            bytes = append(bytes, &(id, steps, motion, body.walker(), body.chassis()));
        }
        digest(&append(bytes, &(self.state.tick, &self.state.doors)))
    }

    /// Everything that has changed since the start, for [`Sim::resume`].
    pub fn save(&self) -> Vec<u8> {
        let saved = Saved {
            universe: names(self.universe()),
            offset: self.universe().plan().offset,
            tick: self.state.tick,
            next_id: self.state.next_id,
            players: self.state.players,
            doors: self.state.doors.clone(),
            entries: self.entries().into_iter().cloned().collect(),
            solver_name: solver_name(),
            solver: append(Vec::new(), &self.state.props),
        };
        let mut file = append([SIGNATURE, &[VERSION]].concat(), &saved);
        file.extend(digest(&file).to_le_bytes());
        file
    }

    /// Goes on from a save with the same bits, in the place where it was made.
    pub fn resume(universe: &Universe, file: &[u8]) -> Result<Self, SimError> {
        let damaged =
            || SimError::Save("the save is damaged or cut short; use another copy".into());
        let saved = read(file)?.ok_or_else(damaged)?;
        let fits = |(doors, level): (&Vec<Door>, &Level)| doors.len() == level.tracks.len();
        if saved.universe != names(universe)
            || saved.doors.len() != universe.levels().len()
            || !saved.doors.iter().zip(universe.levels()).all(fits)
        {
            let [planets, sites] = saved.universe.map(|names| names.len());
            return Err(SimError::Save(format!(
                "the save is of a world with other planets, sites or doors ({planets} planets and {sites} sites); give the world that it was made from"
            )));
        }
        let mut plan = universe.plan().clone();
        let by = saved
            .offset
            .checked_add(-plan.offset)
            .map_err(|_| damaged())?;
        plan.shift(by).map_err(|_| damaged())?;
        let universe = if by == Displacement::ZERO {
            universe.clone()
        } else {
            Universe::new(plan)?
        };
        let is_in_order = saved.entries.is_sorted_by(|a, b| a.id < b.id)
            && saved
                .entries
                .last()
                .is_none_or(|last| last.id.0 < saved.next_id);
        if !is_in_order
            || saved.tick >= 1 << 53
            || saved
                .entries
                .iter()
                .any(|entry| entry.body.check(&universe).is_err())
        {
            return Err(damaged());
        }
        let (loose, movers): (Vec<Entry>, Vec<Entry>) = saved
            .entries
            .into_iter()
            .partition(|entry| matches!(entry.body.kind, Kind::Prop(_)));
        let mut props = Props::default();
        if saved.solver_name == solver_name() {
            props = postcard::from_bytes(&saved.solver).map_err(|_| damaged())?;
        } else {
            loose.into_iter().for_each(|entry| props.insert(entry));
        }
        let state = State {
            tick: saved.tick,
            next_id: saved.next_id,
            players: saved.players,
            movers,
            props,
            doors: saved.doors,
        };
        Ok(Self {
            now: universe.moment(state.tick as f64),
            state,
            contacts: Vec::new(),
        })
    }
}

/// `None` if it is ours but damaged.
fn read(file: &[u8]) -> Result<Option<Saved>, SimError> {
    if !file.starts_with(SIGNATURE) || file.len() > Sim::MAX_SAVE_BYTES {
        return Err(SimError::Save(
            "this is not a save; give a file that --save wrote".into(),
        ));
    }
    let Some((covered, _)) = file
        .split_last_chunk()
        .filter(|(covered, sum)| digest(covered) == u64::from_le_bytes(**sum))
    else {
        return Ok(None);
    };
    match covered.get(SIGNATURE.len()..) {
        Some([VERSION, rest @ ..]) => Ok(postcard::from_bytes(rest).ok()),
        Some([version, ..]) => Err(SimError::Save(format!(
            "the save is of version {version}, and this program reads up to {VERSION}; update Farlands"
        ))),
        _ => Ok(None),
    }
}
