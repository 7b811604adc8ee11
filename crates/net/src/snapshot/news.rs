//! A scene's events: the impacts that it finds, and what a game announces.

use super::scene::{Replica, Scene};
use super::{Event, EventKind, MOST_EVENT_BYTES, flight};
use crate::error::SendError;
use farlands_sim::{BodyId, Contact, DVec3, Frame, Motion, Position, Sim, Target};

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
        self.announce_among((frame, position), bytes, |_| true)
    }

    /// `is_there` says which bodies of the last capture have not been removed since.
    pub(crate) fn announce_among(
        &mut self,
        (frame, position): (Frame, Position),
        bytes: &[u8],
        is_there: impl Fn(BodyId) -> bool,
    ) -> Result<(), SendError> {
        SendError::check(bytes, MOST_EVENT_BYTES)?;
        if !self.now.universe().has_frame(frame) {
            return Err(SendError::Absent);
        }
        let mut event = Event::new(self.tick, frame, position, EventKind::Game(bytes.into()));
        if let Some((own, is_falling)) = self.drift(&Motion::at(frame, position), is_there) {
            (event.frame, event.position) = (own.frame, own.position);
            event.told_in = Some(frame).filter(|&told| told != own.frame);
            event = event.flying(&self.now, own.velocity, is_falling);
        }
        self.add_event(event);
        Ok(())
    }

    /// How something at a place moves with the body beside it, and whether it falls.
    fn drift(&self, place: &Motion, is_there: impl Fn(BodyId) -> bool) -> Option<(Motion, bool)> {
        let mut fastest = *place;
        fastest.velocity.x = f64::from(f32::MAX);
        if place.frame != Frame::Space && flight::share(&self.now, &fastest) == 0.0 {
            return None;
        }
        let Replica { body, state, .. } = self.company(place, is_there)?;
        let sites = &self.now.universe().plan().sites;
        // What happens outside a site does not turn with those who are in it.
        let (frame, mut bearer) = (self.now.settled(*place).frame, body.motion);
        let mut is_falling = state.is_falling;
        let frame = match body.motion.frame {
            Frame::Site(site) if sites[usize::from(site)].is_open && frame != bearer.frame => {
                let ship = self
                    .replicas
                    .iter()
                    .find(|own| own.body.cabin() == Some(site));
                bearer = ship.map_or(Motion::at(bearer.frame, Position::ORIGIN), |own| {
                    own.body.motion
                });
                is_falling = ship.is_none_or(|own| own.state.is_falling);
                frame
            }
            own => own,
        };
        let mut own = self.now.convert(place, frame).ok()?;
        own.velocity = self.now.convert(&bearer, frame).ok()?.velocity;
        Some((own, is_falling && own.velocity != DVec3::ZERO))
    }

    /// The nearest body. A projectile, or one that has just been removed, counts only if it is alone.
    fn company(&self, place: &Motion, is_there: impl Fn(BodyId) -> bool) -> Option<&Replica> {
        let seen = |&frame: &Frame| self.now.convert(place, frame).ok();
        let places: Vec<Motion> = self.frames.iter().filter_map(seen).collect();
        let near = self.replicas.iter().filter_map(|replica| {
            let own = &replica.body.motion;
            let seen = places.iter().find(|seen| seen.frame == own.frame)?;
            let metres =
                Some((own.position - seen.position).length()).filter(|&own| own < COMPANY)?;
            let is_passing = replica.launcher.is_some() || !is_there(replica.id);
            Some((metres + COMPANY * f64::from(is_passing), replica))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    }
}
