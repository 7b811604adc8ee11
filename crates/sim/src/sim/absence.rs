//! Walkers who leave the world, and come back as they were.

use super::Sim;
use crate::body::{Body, Kind};
use crate::check::Check;
use crate::error::{Item, SimError};
use crate::id::BodyId;
use crate::input::Input;
use crate::motion::Frame;
use crate::surroundings::Surroundings;
use std::sync::Arc;

impl Sim {
    /// Takes a walker out as [`Sim::remove`] does, but keeps them, in saves too, for [`Sim::bring_back`].
    pub fn withdraw(&mut self, id: BodyId) -> Result<(), SimError> {
        let mut entry = self.state.entries[self.index(id)?].clone();
        Check(Item::Whole).that(entry.body.walker().is_some(), "body", "must be a walker")?;
        entry.input = Input::default();
        self.remove(id);
        Arc::make_mut(&mut self.state.absent).insert(id, entry);
        Ok(())
    }

    /// A walker who has been withdrawn.
    pub fn absent(&self, id: BodyId) -> Option<&Body> {
        self.state.absent.get(&id).map(|entry| &entry.body)
    }

    /// Drops a walker who has been withdrawn, for good.
    pub fn forget(&mut self, id: BodyId) -> Option<Body> {
        Some(Arc::make_mut(&mut self.state.absent).remove(&id)?.body)
    }

    /// Puts a withdrawn walker back under a name, with their old id.
    ///
    /// One who was aboard a ship or sat in a craft is there again, wherever that has gone; beside their
    /// seat, if that is taken. If it has been removed, they get a spawn.
    pub fn bring_back(&mut self, id: BodyId, name: &str) -> Result<(), SimError> {
        let mut entry = self
            .state
            .absent
            .get(&id)
            .ok_or(SimError::NoBody(id))?
            .clone();
        let mut motion = entry.body.motion;
        let craft = entry.body.walker().and_then(|own| own.riding);
        if craft.is_some_and(|id| self.body(id).is_none())
            || self.now.convert(&motion, Frame::Space).is_err()
        {
            motion = self.next_spawn()?;
        }
        self.forget(id);
        let mut ride = None;
        if let Kind::Walker(walker) = &mut entry.body.kind {
            ride = walker
                .riding
                .take()
                .zip(Some(std::mem::take(&mut walker.seat)));
            walker.support = None;
            (entry.input.yaw, entry.input.pitch) = (walker.yaw, walker.pitch);
        }
        (entry.name, entry.input) = (name.into(), entry.input.clamped());
        let index = self.state.entries.partition_point(|own| own.id < id);
        self.state.entries.insert(index, entry);
        self.put(index, motion);
        if let Some((craft, seat)) =
            ride.and_then(|(craft, seat)| Some((self.state.index_of(craft)?, seat)))
        {
            let doors = self.state.doors.clone();
            let mut around = Surroundings::starting(self.now.clone(), self.state.tick, &doors);
            around.next = self.now.clone();
            self.state.seat_again(index, (craft, seat), &around);
        }
        Ok(())
    }
}
