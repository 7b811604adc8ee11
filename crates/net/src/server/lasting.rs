//! What outlasts a player's visit, and the server itself.

use super::peer::Stage;
use super::{Notice, Server, roster};
use crate::error::Parting;
use crate::snapshot::Scene;
use farlands_sim::{BodyId, Sim};

/// Followed by a body's id; the note holds what the game had attached. **Saves depend on this.**
const STATE: &str = "farlands-net/state/";

/// Moves the bytes that a save had attached to bodies from its notes to a scene.
pub fn attach_saved(sim: &mut Sim, scene: &mut Scene) {
    let saved: Vec<(String, Vec<u8>)> = sim
        .notes(STATE)
        .map(|(id, bytes)| (id.into(), bytes.into()))
        .collect();
    for (id, bytes) in saved {
        _ = sim.set_note(&format!("{STATE}{id}"), []);
        _ = id.parse().map(|id| scene.set_state(BodyId(id), &bytes));
    }
}

impl Server {
    /// As [`Sim::save`], with what [`Server::set_state`] has attached. A game keeps the rest of its
    /// state in [notes](Sim::set_note).
    ///
    /// A server on what [`Sim::resume`] makes of it has no guests, and keeps each other player's
    /// walker until they return.
    pub fn save(&self) -> Vec<u8> {
        let mut sim = self.sim.clone();
        for (id, bytes) in self.scene.states() {
            _ = sim.set_note(&format!("{STATE}{}", id.0), bytes);
        }
        sim.save()
    }

    /// Whether a player has a [key](crate::ClientOptions::key), so that their walker is kept while
    /// they are away. They return with the same id.
    pub fn keeps(&self, player: BodyId) -> bool {
        roster::is_kept(&self.sim, player)
    }

    /// Drops the walker of a player who is away, so that they start anew. Returns whether there was one.
    pub fn forget(&mut self, player: BodyId) -> bool {
        self.roster.forget(&mut self.sim, player)
    }

    /// Gives a walker to each who has the world. One who is there twice has left the older connection.
    pub(super) fn seat_newcomers(&mut self) {
        /// Ticks in which every client gets a snapshot without the older one, and so forgets their name.
        const PAUSE: u64 = 7;
        let now = self.sim.tick();
        let is_ready = |stage: &Stage| matches!(*stage, Stage::Ready(tick) if tick <= now);
        while let Some(peer) = self
            .peers
            .iter()
            .find(|own| is_ready(&own.stage) && own.parting.is_none())
        {
            let (id, body) = (peer.id, peer.key.and_then(|key| self.roster.body_of(&key)));
            if let Some(older) = body.and_then(|body| self.peer(body)) {
                older
                    .parting
                    .get_or_insert(Parting::Kicked("joined again from elsewhere".into()));
                self.peers[self.places[&id]].stage = Stage::Ready(now + PAUSE);
                continue;
            }
            let peer = &mut self.peers[self.places[&id]];
            match self.roster.admit(&mut self.sim, peer.key, &peer.name) {
                Ok(player) => {
                    peer.sit(player, &self.sim, self.options.limits);
                    let (name, address) = (peer.name.clone(), peer.address);
                    self.notices.push(Notice::Joined {
                        player,
                        name,
                        address,
                    });
                }
                Err(error) => peer.parting = Some(Parting::Kicked(error.to_string())),
            }
        }
    }
}
