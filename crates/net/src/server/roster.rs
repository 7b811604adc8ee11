//! Who owns which walker. It is kept in the simulation's notes, so that any save of that has it.

use crate::player_key::PublicKey;
use farlands_sim::{BodyId, Sim, SimError};
use std::collections::HashMap;

/// Each is followed by a walker's id. **Saves depend on these, and on the bytes of each note**: a
/// player's public key, or [`GUEST`].
const PLAYER: &str = "farlands-net/player/";
const GUEST: &[u8] = &[0];
/// Past this, newcomers are guests. So strangers can neither fill the memory nor push anyone out.
const MOST_KEPT: usize = 1 << 16;

#[derive(Default)]
pub struct Roster {
    bodies: HashMap<PublicKey, BodyId>,
}

fn note_of(id: BodyId) -> String {
    format!("{PLAYER}{}", id.0)
}

fn key_of(sim: &Sim, id: BodyId) -> Option<PublicKey> {
    sim.note(&note_of(id))?.try_into().ok()
}

/// Whether a player's walker is kept while they are away.
pub fn is_kept(sim: &Sim, id: BodyId) -> bool {
    key_of(sim, id).is_some()
}

impl Roster {
    /// Of a simulation that may have been saved with players in it, who have now all left.
    pub fn open(sim: &mut Sim) -> Self {
        let ids = sim.notes(PLAYER).filter_map(|(id, _)| id.parse().ok());
        let mut roster = Self::default();
        for id in ids.map(BodyId).collect::<Vec<BodyId>>() {
            roster.bodies.extend(key_of(sim, id).map(|key| (key, id)));
            roster.see_off(sim, id);
        }
        roster
    }

    pub fn body_of(&self, key: &PublicKey) -> Option<BodyId> {
        self.bodies.get(key).copied()
    }

    /// The walker of one who joins: their old one, or else a new one.
    pub fn admit(
        &mut self,
        sim: &mut Sim,
        key: Option<PublicKey>,
        name: &str,
    ) -> Result<BodyId, SimError> {
        match key.and_then(|key| self.body_of(&key)) {
            Some(id) if sim.absent(id).is_some() => return sim.bring_back(id, name).map(|()| id),
            Some(id) if sim.body(id).is_some() => return Ok(id),
            Some(id) => self.strike(sim, id),
            None => {}
        }
        let (id, key) = (
            sim.add_player(name)?,
            key.filter(|_| self.bodies.len() < MOST_KEPT),
        );
        sim.set_note(&note_of(id), key.as_ref().map_or(GUEST, |key| key))?;
        self.bodies.extend(key.map(|key| (key, id)));
        Ok(id)
    }

    /// Takes the walker of one who has left out of the world.
    pub fn see_off(&mut self, sim: &mut Sim, id: BodyId) {
        if !is_kept(sim, id) || (sim.absent(id).is_none() && sim.withdraw(id).is_err()) {
            sim.remove(id);
            self.strike(sim, id);
        }
    }

    /// Makes a walker nobody's.
    fn strike(&mut self, sim: &mut Sim, id: BodyId) {
        key_of(sim, id).inspect(|key| _ = self.bodies.remove(key));
        _ = sim.set_note(&note_of(id), []);
    }

    /// Drops a player who is away. Returns whether there was one.
    pub fn forget(&mut self, sim: &mut Sim, id: BodyId) -> bool {
        sim.forget(id).inspect(|_| self.strike(sim, id)).is_some()
    }
}
