//! What pressed on what.

use super::{Sim, State};
use crate::body::Contact;
use crate::id::{BodyId, Target};
use crate::motion::{Frame, Motion};
use crate::physics::Touch;
use farlands_space::Position;

impl Sim {
    /// What pressed on what in the last tick, once for each pair. A walker's standing and a wheel's
    /// rolling on the ground do not count.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        let pairs = self.state.touches.chunk_by(|a, b| a.key() == b.key());
        let touches = pairs.filter_map(|touches| self.contact(touches));
        self.impacts.iter().copied().chain(touches)
    }

    fn contact(&self, touches: &[Touch]) -> Option<Contact> {
        let hardest = touches
            .iter()
            .max_by(|a, b| a.impulse.total_cmp(&b.impulse));
        let touch = hardest.filter(|touch| touch.impulse > 0.0)?;
        let mut spot = match touch.other {
            Target::Planet(planet) => Motion::at(Frame::Ground(planet), Position::ORIGIN),
            Target::Site(site) => Motion::at(Frame::Site(site), Position::ORIGIN),
            Target::Body(id) => self.body(id).map(|body| Motion {
                rotation: body.solid_rotation(&body.motion),
                ..body.motion
            })?,
        };
        spot.position = spot.position.offset(spot.rotation * touch.spot).ok()?;
        let spot = (self.now.convert(&spot, self.body(touch.body)?.motion.frame)).ok()?;
        Some(Contact {
            body: touch.body,
            other: touch.other,
            frame: spot.frame,
            position: spot.position,
            normal: spot.rotation * touch.normal,
            impulse: touches.iter().map(|touch| touch.impulse).sum(),
        })
    }
}

impl State {
    /// Forgets a body's touches, and wakes all that they or its joints reach.
    pub(super) fn let_go(&mut self, id: BodyId) {
        let is_own = |(body, other): (BodyId, Target)| body == id || other == Target::Body(id);
        let touches = self.touches.extract_if(.., |touch| is_own(touch.key()));
        let mut pairs: Vec<(BodyId, Target)> = touches.map(|touch| touch.key()).collect();
        let joined = self
            .joints
            .iter()
            .map(|(_, joint)| (joint.body, joint.other));
        pairs.extend(joined.filter(|&pair| is_own(pair)));
        pairs.into_iter().for_each(|pair| self.wake(pair));
    }

    pub(super) fn wake(&mut self, (body, other): (BodyId, Target)) {
        for target in [Target::Body(body), other] {
            if let Target::Body(id) = target
                && let Some(index) = self.index_of(id)
            {
                *self.entries[index].rested() = 0;
            }
        }
    }
}
