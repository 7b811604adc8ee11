//! Ships with an inside, and what passes between a ship and the bodies in it.
//!
//! Those bodies live in the cabin's frame, where its walls stand still. The momentum that they gain
//! there is taken from the ship. They do not turn it.

use super::{Sim, State};
use crate::body::Kind;
use crate::check::{Check, Checked};
use crate::craft::Chassis;
use crate::entry::Entry;
use crate::level::Level;
use crate::math::local;
use crate::motion::{Frame, Twist};
use crate::surroundings::Surroundings;
use crate::universe::Universe;
use glam::DVec3;

impl Sim {
    /// Gives a new ship the size and the seats of its map.
    pub(super) fn fit_cabin(&self, kind: &mut Kind, check: Check) -> Checked {
        let Kind::Craft(chassis) = kind else {
            return Ok(());
        };
        let Some(cabin) = chassis.craft.cabin else {
            return Ok(());
        };
        chassis.check(check, self.universe())?;
        let is_free = self.now.link(Frame::Site(cabin)).is_none();
        check.that(
            is_free,
            "cabin",
            "is the inside of another ship; give each its own site",
        )?;
        let (level, mut craft) = (&self.universe().levels()[usize::from(cabin)], chassis.craft);
        (craft.half_size, craft.seats) = (level.bounds.size() / 2.0, level.seats.len() as u8);
        (chassis.craft, chassis.springs) = (craft, Chassis::new(craft).springs);
        craft.check(check)
    }

    /// Leaves what is inside a ship where it is, before the ship is removed.
    pub(super) fn empty_cabin(&mut self, ship: usize) {
        let body = &self.state.entries[ship].body;
        let (Some(cabin), outside) = (body.cabin(), body.motion.frame) else {
            return;
        };
        for entry in inside(&mut self.state.entries, cabin) {
            let motion = self.now.convert(&entry.body.motion, outside);
            (entry.body.motion, *entry.rested()) = (motion.unwrap_or(entry.body.motion), 0);
        }
        self.now.carry(cabin, None);
    }
}

fn inside(entries: &mut [Entry], cabin: u16) -> impl Iterator<Item = &mut Entry> {
    (entries.iter_mut()).filter(move |entry| entry.body.motion.frame == Frame::Site(cabin))
}

impl State {
    fn cabin<'a>(&self, ship: usize, universe: &'a Universe) -> Option<(u16, &'a Level)> {
        let cabin = self.entries[ship].body.cabin()?;
        Some((cabin, universe.level(Frame::Site(cabin))?))
    }

    /// The bodies in a cabin that have a solid of their own.
    fn aboard(&self, cabin: u16) -> impl Iterator<Item = &Entry> {
        let is_aboard = move |entry: &&Entry| entry.body.motion.frame == Frame::Site(cabin);
        self.entries
            .iter()
            .filter(is_aboard)
            .filter(|entry| !entry.body.is_riding())
    }

    /// Kilograms that a ship's dampers make move with it.
    pub(super) fn cargo(&self, ship: usize, universe: &Universe) -> f64 {
        let damped = self
            .cabin(ship, universe)
            .filter(|(_, level)| !level.is_undamped);
        damped.map_or(0.0, |(cabin, _)| {
            self.aboard(cabin).map(|entry| entry.body.mass()).sum()
        })
    }

    /// Leaves the bodies in a ship without dampers behind, by a sudden change of its velocity.
    pub(super) fn jolt(&mut self, ship: usize, gain: Twist, universe: &Universe) {
        let Some((cabin, level)) = self.cabin(ship, universe).filter(|own| own.1.is_undamped)
        else {
            return;
        };
        let gain = gain.turned(self.entries[ship].body.motion.rotation.inverse());
        for Entry { body, .. } in inside(&mut self.entries, cabin) {
            body.motion.velocity -= gain.at(local(body.motion.position) - level.bounds.centre());
            body.motion.spin -= gain.angular;
            body.motion.limit();
        }
    }

    /// The momentum of a ship's cargo in the cabin's frame, and its mass. With `falling`, it is
    /// what that would be after a tick in which the cabin gave it nothing.
    pub(super) fn cargo_momentum(
        &self,
        ship: usize,
        falling: Option<&Surroundings>,
    ) -> (DVec3, f64) {
        let cabin = self.entries[ship].body.cabin();
        let bodies = cabin.into_iter().flat_map(|cabin| self.aboard(cabin));
        bodies.fold(
            (DVec3::ZERO, 0.0),
            |(momentum, mass), Entry { body, .. }| {
                let flight = falling.and_then(|around| around.undamped_fall(&body.motion));
                let velocity = flight.map_or(body.motion.velocity, |flight| flight.end.linear);
                (momentum + velocity * body.mass(), mass + body.mass())
            },
        )
    }

    /// Takes from a ship in flight what its cargo has gained over `expected`.
    pub(super) fn recoil(&mut self, ship: usize, expected: DVec3) {
        let (momentum, mass) = self.cargo_momentum(ship, None);
        let entry = &mut self.entries[ship];
        let is_held = |own: &Chassis| own.wheels_down() > 0 || own.docked.is_some();
        if momentum != expected && !entry.is_asleep() && !entry.body.chassis().is_some_and(is_held)
        {
            entry.kick(
                Twist::along(entry.body.motion.rotation * (expected - momentum)),
                mass,
            );
        }
    }
}
