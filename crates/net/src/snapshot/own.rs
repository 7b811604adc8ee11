//! A player's own state, to the last bit, which is what prediction starts from.

use super::anchor::{Anchor, Lattice};
use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::{Body, BodyId, Input, Kind, Position, Sim, Surroundings, Universe};

/// More than a walker or a craft takes.
const LONGEST_BODY: usize = 320;

/// Hashes bytes as they are written, so that they need no buffer.
struct Fnv(u32);

impl Extend<u8> for Fnv {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        for byte in bytes {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }
}

/// A player's walker, and what they ride.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Own {
    /// The walker.
    pub walker: (BodyId, Body),
    /// The vehicle or ship that they sit in.
    pub craft: Option<(BodyId, Body)>,
}

impl Own {
    /// `None` if the body is no walker.
    pub fn of(sim: &Sim, player: BodyId) -> Option<Self> {
        let body = sim.body(player)?;
        let riding = body.walker()?.riding;
        Some(Self {
            walker: (player, body.clone()),
            craft: riding.and_then(|id| Some((id, sim.body(id)?.clone()))),
        })
    }

    /// The walker, then the craft.
    pub fn bodies(&self) -> impl Iterator<Item = &(BodyId, Body)> {
        [&self.walker].into_iter().chain(&self.craft)
    }

    /// What a tick of [`Sim::step`] does to them while they meet no other body, and neither get in
    /// nor out.
    pub fn step(&mut self, input: &Input, around: &Surroundings) {
        let body = &mut self.walker.1;
        // At the edge of space a body stops, here as on the server.
        let Some((_, craft)) = &mut self.craft else {
            _ = body.step(input, around);
            return;
        };
        let drives = craft
            .chassis()
            .is_some_and(|own| own.driver == Some(self.walker.0));
        _ = craft.step(&if drives { *input } else { Input::default() }, around);
        body.motion = craft.motion;
        if let Kind::Walker(walker) = &mut body.kind {
            (walker.yaw, walker.pitch) = (input.yaw, input.pitch.clamp(-89.0, 89.0));
            walker.is_activating = input.activate;
        }
    }

    /// A hash of every bit (FNV-1a), by which two ends find that they agree.
    pub fn digest(&self) -> u32 {
        let add = |hash, (_, body): &(BodyId, Body)| {
            postcard::to_extend(body, hash).expect("a body has lengths that postcard can write")
        };
        self.bodies().fold(Fnv(0x811c_9dc5), add).0
    }

    pub(super) fn write(&self, anchor: Anchor, lattice: Lattice, out: &mut Writer) {
        out.flag(self.craft.is_some());
        for (id, body) in self.bodies() {
            let mut rest = body.clone();
            let position = std::mem::replace(&mut rest.motion.position, Position::ORIGIN);
            out.number(id.0, 6);
            out.blob(&postcard::to_stdvec(&rest).unwrap_or_default());
            out.vector(anchor.way_to(lattice, rest.motion.frame, position));
        }
    }

    pub(super) fn read(
        anchor: Anchor,
        universe: &Universe,
        from: &mut Reader,
    ) -> Result<Self, Malformed> {
        let is_riding = from.flag()?;
        let mut next = || {
            let id = BodyId(from.number(6)?);
            let mut body: Body =
                postcard::from_bytes(&from.blob(LONGEST_BODY)?).or(Err(Malformed))?;
            body.motion.position =
                anchor.reach(Lattice::of(universe), body.motion.frame, from.vector()?)?;
            body.check(universe).or(Err(Malformed))?;
            Ok((id, body))
        };
        let (walker, craft) = (next()?, is_riding.then(next).transpose()?);
        let ridden = craft.as_ref().map(|(id, _)| *id);
        let is_whole = walker
            .1
            .walker()
            .is_some_and(|walker| walker.riding == ridden)
            && craft
                .iter()
                .all(|(id, body)| body.chassis().is_some() && *id != walker.0);
        is_whole.then_some(Self { walker, craft }).ok_or(Malformed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use farlands_sim::{DVec3, Design, Frame, Motion, Prop, Shape};

    #[test]
    fn the_digest_sees_the_last_field_of_a_long_body() {
        let digest = |bounce| {
            let mut prop = Prop::new(Shape::Convex(vec![DVec3::ONE; LONGEST_BODY]), 1.0);
            prop.bounce = bounce;
            let body = Body::new(
                Design::from(prop),
                Motion::at(Frame::Space, Position::ORIGIN),
            );
            Own {
                walker: (BodyId(0), body),
                craft: None,
            }
            .digest()
        };
        assert_ne!(digest(0.0), digest(0.5));
    }
}
