//! A scene's events: the impacts that it finds, and what a game announces.

use super::scene::{Replica, Scene};
use super::{Event, EventKind, MOST_EVENT_BYTES, flight};
use crate::error::SendError;
use farlands_sim::{Contact, DVec3, Frame, Motion, Position, Sim, Target};

/// Metres a second. A contact that changes a body's speed by less is no impact.
const KNOCK: f64 = 2.0;
/// Ticks for which a body must have been left in peace before it has another impact.
const PEACE: u64 = 15;
/// In one tick.
const MOST_IMPACTS: usize = 32;
const MOST_EVENTS: usize = 1024;
/// Metres within which a game's event flies along with a body.
const COMPANY: f64 = 256.0;

impl Scene {
    pub(super) fn note_impacts(&mut self, sim: &Sim) {
        let mut room = MOST_IMPACTS;
        for contact in sim.contacts() {
            let Some(index) = self.index_of(contact.body) else {
                continue;
            };
            let replica = &mut self.replicas[index];
            let is_new = contact.impulse >= KNOCK * replica.body.mass()
                && (replica.knocked.replace(self.tick)).is_none_or(|last| last + PEACE < self.tick);
            if is_new && room > 0 {
                room -= 1;
                self.add_event(self.impact(&self.replicas[index], &contact));
            }
        }
    }

    /// One between two bodies flies with their centre of mass.
    fn impact(&self, replica: &Replica, contact: &Contact) -> Event {
        let &Contact {
            body,
            normal,
            impulse,
            frame,
            position,
            ..
        } = contact;
        let other = match contact.other {
            Target::Body(id) => self.index_of(id).map(|index| &self.replicas[index]),
            _ => None,
        };
        let (mut momentum, mut mass, mut is_falling) = (DVec3::ZERO, 0.0, false);
        for Replica { body, state, .. } in [replica].into_iter().chain(other) {
            let seen = self.now.convert(&body.motion, frame).unwrap_or(body.motion);
            (momentum, mass) = (momentum + seen.velocity * body.mass(), mass + body.mass());
            is_falling |= state.is_falling;
        }
        let kind = EventKind::Impact {
            body,
            normal,
            impulse,
        };
        Event::new(self.tick, frame, position, kind).flying(&self.now, momentum / mass, is_falling)
    }

    fn add_event(&mut self, event: Event) {
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event.into());
        self.event_count += 1;
    }

    /// Tells each client in range, once, that something has happened at a place. Away from any ground,
    /// it flies along with the nearest body within 256 m.
    pub fn announce(
        &mut self,
        frame: Frame,
        position: Position,
        bytes: &[u8],
    ) -> Result<(), SendError> {
        SendError::check(bytes, MOST_EVENT_BYTES)?;
        if !self.now.universe().has_frame(frame) {
            return Err(SendError::Absent);
        }
        let mut event = Event::new(self.tick, frame, position, EventKind::Game(bytes.into()));
        if let Some((Replica { body, state, .. }, seen)) =
            self.company(&Motion::at(frame, position))
        {
            (event.frame, event.position) = (body.motion.frame, seen);
            event.told_in = Some(frame).filter(|&told| told != event.frame);
            event = event.flying(&self.now, body.motion.velocity, state.is_falling);
        }
        self.add_event(event);
        Ok(())
    }

    /// The body that something at a place moves with, and the place in that one's frame.
    fn company(&self, place: &Motion) -> Option<(&Replica, Position)> {
        let mut fastest = *place;
        fastest.velocity.x = f64::from(f32::MAX);
        if place.frame != Frame::Space && flight::share(&self.now, &fastest) == 0.0 {
            return None;
        }
        let seen = |&frame: &Frame| self.now.convert(place, frame).ok();
        let places: Vec<Motion> = self.frames.iter().filter_map(seen).collect();
        let near = self.replicas.iter().filter_map(|replica| {
            let own = &replica.body.motion;
            let seen = places.iter().find(|seen| seen.frame == own.frame)?.position;
            Some(((own.position - seen).length(), replica, seen)).filter(|own| own.0 < COMPANY)
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, replica, seen)| (replica, seen))
    }
}
