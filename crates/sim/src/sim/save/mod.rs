//! The state as bytes.
//!
//! A save is a signature, a version, a postcard of that version's types and a checksum.

mod check;
mod frozen;
mod v1;
mod v2;
mod v3;
mod world;

use super::hash::{append, digest};
use super::{Sim, State};
use crate::body::Body;
use crate::entry::Entry;
use crate::error::SimError;
use crate::joint::JointId;
use crate::table::Table;
use crate::universe::Universe;
use frozen::Frozen;
use std::sync::Arc;
use v3::{More, Saved};

const SIGNATURE: &[u8] = b"farlands save\n";
const VERSION: u8 = 3;

impl Sim {
    /// The largest save that is read, in bytes.
    pub const MAX_SAVE_BYTES: usize = 1 << 30;

    /// Everything that has changed since the start, for [`Sim::resume`].
    pub fn save(&self) -> Vec<u8> {
        let second = v2::Saved {
            universe: world::names(self.universe()).map(Table),
            facts: Some(Table(world::facts(self.universe().plan()))),
            offset: v1::Offset(self.universe().plan().offset),
            tick: self.state.tick,
            next_id: self.state.next_id,
            players: self.state.players,
            doors: Table(Frozen::freeze(&self.state.doors)),
            entries: self.state.entries.iter().map(v2::Entry::of).collect(),
            next_joint: self.state.next_joint,
            joints: self
                .joints()
                .map(|(id, joint)| (id.0, Frozen::freeze(joint)))
                .collect(),
            touches: Frozen::freeze(&self.state.touches),
        };
        let game = |Entry {
                        id, input, body, ..
                    }: &Entry| {
            let state = body.walker().map_or(Vec::new(), |own| own.game.to_vec());
            (input.game.len() + state.len() > 0).then(|| (id.0, input.game.to_vec(), state))
        };
        let (absent, controller) = (
            self.state.absent.values(),
            &self.universe().plan().controller,
        );
        let more = More {
            controller: controller.as_ref().map(|own| own.name().into()),
            absent: absent.clone().map(v2::Entry::of).collect(),
            games: Table(
                self.state
                    .entries
                    .iter()
                    .chain(absent)
                    .filter_map(game)
                    .collect(),
            ),
            notes: Table((*self.state.notes).clone().into_iter().collect()),
        };
        let mut file = append([SIGNATURE, &[VERSION]].concat(), &Saved { second, more });
        file.extend(digest(&file).to_le_bytes());
        file
    }

    /// Goes on from a save with the same bits, in the place where it was made.
    ///
    /// The bytes may be anyone's: all of them are checked. A universe is refused if its gravity, its
    /// planets, the places of its sites or its controller differ from the save's.
    pub fn resume(universe: &Universe, file: &[u8]) -> Result<Self, SimError> {
        let Saved {
            second: saved,
            more,
        } = read(file)?;
        world::check_controller(universe, more.controller.as_deref())?;
        let universe = world::moved_to(universe, &saved)?;
        let entries = saved
            .entries
            .into_iter()
            .map(|entry| check::entry(entry, &universe));
        let joint = |(id, joint): (u64, v2::Joint)| (JointId(id), joint.thaw());
        let absent = check::absent(more.absent, saved.next_id, &universe);
        let mut state = State {
            tick: saved.tick,
            next_id: saved.next_id,
            players: saved.players,
            entries: entries
                .collect::<Result<_, _>>()
                .map_err(|fault| damaged(&fault))?,
            joints: saved.joints.into_iter().map(joint).collect(),
            next_joint: saved.next_joint,
            touches: saved.touches.thaw(),
            doors: saved.doors.0.thaw(),
            absent: Arc::new(absent.map_err(|fault| damaged(&fault))?),
            notes: Arc::new(more.notes.0.into_iter().collect()),
        };
        check::state(&state, &universe)
            .and_then(|()| {
                more.games
                    .iter()
                    .try_for_each(|own| check::give_game(&mut state, own))
            })
            .map_err(|fault| damaged(&fault))?;
        if saved.facts.is_none() {
            world::check_footing(&state.entries, &universe)?;
        }
        Ok(Self::with(&universe, state))
    }
}

/// Appends what a walker or a craft remembers, in the bytes that a save has for it.
pub(super) fn append_memory(bytes: Vec<u8>, body: &Body) -> Vec<u8> {
    let (walker, chassis) = (
        body.walker().map(v1::Walker::freeze),
        body.chassis().map(v1::Chassis::freeze),
    );
    v2::More::of(body)
        .iter()
        .fold(append(bytes, &(walker, chassis)), append)
}

fn damaged(fault: &str) -> SimError {
    SimError::Save(format!("the save is damaged ({fault}); use another copy"))
}

fn read(file: &[u8]) -> Result<Saved, SimError> {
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
        Some([1, rest @ ..]) => (postcard::take_from_bytes::<v1::Saved>(rest).ok())
            .map(|(old, rest)| (v2::Saved::from(old).into(), rest)),
        Some([2, rest @ ..]) => (postcard::take_from_bytes::<v2::Saved>(rest).ok())
            .map(|(old, rest)| (old.into(), rest)),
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
