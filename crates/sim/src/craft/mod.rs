//! Vehicles and ships: a box on four springs, which are wheels or legs.

mod autopilot;
mod dock;
mod ship;
mod wheels;

pub use wheels::{Reaction, up_from_contacts};

use crate::check::{Check, Checked};
use crate::collider::Collider;
use crate::id::BodyId;
use crate::input::Input;
use crate::level::Hull;
use crate::math::{local, swing};
use crate::motion::{Flight, Frame, Impact, Motion, Twist};
use crate::physics::Rigid;
use crate::plan::Craft;
use crate::surroundings::Surroundings;
use crate::units::{SLEEP_TICKS, TICK};
use crate::universe::Universe;
use crate::walker::WALKABLE;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// What a vehicle or a ship remembers from tick to tick, besides its [`Motion`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chassis {
    /// What it is like.
    pub craft: Craft,
    /// Metres from each of [`Craft::mounts`] down to the ground; `None` for a wheel in the air.
    pub springs: [Option<f64>; 4],
    /// Radians by which the front wheels point to the left.
    pub steering: f64,
    /// Ticks for which it has been at rest.
    pub rested: u8,
    /// The walker in its first seat, whose input it takes.
    pub driver: Option<BodyId>,
    /// Whether its speed is from the cruise drive, which can then take that back at once.
    pub is_cruising: bool,
    /// The site that it has docked at.
    pub docked: Option<u16>,
}

impl Chassis {
    pub(crate) fn new(craft: Craft) -> Self {
        Self {
            craft,
            springs: [Some(craft.ride_height()); 4],
            steering: 0.0,
            rested: 0,
            driver: None,
            is_cruising: false,
            docked: None,
        }
    }

    /// How many wheels or legs are on the ground.
    pub fn wheels_down(&self) -> usize {
        self.springs.iter().flatten().count()
    }

    pub(crate) fn check(&self, check: Check, universe: &Universe) -> Checked {
        self.craft.check(check)?;
        let level = |site: u16| universe.level(Frame::Site(site));
        let is_cabin = |site: u16| level(site).is_some_and(|level| level.is_carried());
        let problem = "must name a site that lies `Aboard`";
        check.that(self.craft.cabin.is_none_or(is_cabin), "cabin", problem)?;
        let is_docked = self.docked.is_none() || self.latch(BodyId(0), universe).is_some();
        check.that(is_docked, "docked", "names no site that it can dock at")?;
        self.springs.iter().flatten().try_for_each(|&length| {
            check.within("springs", length, -1.0, 2.0 * self.craft.reach())
        })?;
        check.within("steering", self.steering, -1.0, 1.0)
    }

    pub(crate) fn is_left_alone(&self, input: &Input) -> bool {
        let is_flown = self.craft.flies
            && (input.cruise || input.turn != [0.0; 3] || input.autopilot.or(input.dock).is_some());
        input.levers() == DVec3::ZERO && !is_flown
    }

    pub(crate) fn is_parked(&self, motion: &Motion, input: &Input) -> bool {
        let is_still = motion.velocity == DVec3::ZERO && motion.spin == DVec3::ZERO;
        self.rested >= SLEEP_TICKS && is_still && self.is_left_alone(input)
    }

    /// Works its engine and its springs. Returns its flight, and what that does to the bodies near.
    pub(crate) fn drive(
        &mut self,
        (motion, collider): (&Motion, &Collider),
        input: &Input,
        near: &[Rigid],
        around: &Surroundings,
    ) -> (Flight, Vec<Reaction>) {
        let (craft, mut flight) = (
            self.craft,
            around.flight(motion, self.craft.half_size, self.craft.mass),
        );
        if craft.flies {
            self.mind_latch(motion, input, around);
            let falling = (flight.end.linear - motion.velocity) / TICK;
            flight.accelerate(ship::fly(self, motion, input, around, falling));
        }
        let mut reactions = Vec::new();
        let radius = craft.half_size.length() + craft.travel;
        let footing = around.footing(motion, radius + 1.0);
        self.springs = [None; 4];
        if self.docked.is_none() && (footing.is_within(motion, radius) || !near.is_empty()) {
            let gravity = around.now.gravity(motion.frame, motion.position);
            let submerged = footing.submerged(local(motion.position), craft.half_size.z);
            flight.accelerate((Twist::along(gravity * 1.3) + motion.twist() * 1.5) * -submerged);
            let mut sprung = wheels::Sprung {
                motion,
                twist: flight.end,
                inverse_inertia: collider.inverse_inertia(motion.rotation),
            };
            reactions = wheels::roll(self, &mut sprung, input, (&footing, near), gravity);
            // It rides rough ground more steadily if the move comes after all of the springs' push.
            if self.wheels_down() > 0 {
                (flight.drift, flight.end) = (sprung.twist, sprung.twist);
            }
        }
        (flight, reactions)
    }

    /// Whether its springs hold its box well clear of the ground.
    pub(crate) fn rides_high(&self) -> bool {
        let least = self.craft.half_size.z + 0.3 * self.craft.travel;
        self.springs
            .iter()
            .all(|spring| spring.is_some_and(|length| length > least))
    }

    /// Metres a second that its braked wheels can take from a push, in a tick.
    pub(crate) fn grip(&self, motion: &Motion, around: &Surroundings) -> f64 {
        if motion.velocity.length() > wheels::HOLDING_SPEED {
            return 0.0;
        }
        let weight = around.now.gravity(motion.frame, motion.position).length();
        wheels::GRIP * weight * TICK * self.wheels_down() as f64 / 4.0
    }

    /// Stops its centre at a map's clip brushes, which have no faces for its box to meet.
    pub(crate) fn keep_out_of_clips(
        &self,
        start: &Motion,
        way: &mut DVec3,
        velocity: &mut DVec3,
        around: &Surroundings,
    ) -> Option<Impact> {
        around.universe().level(start.frame)?;
        let footing = around.footing(start, way.length() + 1.0);
        let stop = footing.cast(local(start.position), *way, Hull::Ducked)?;
        let (normal, speed) = (stop.normal, (-velocity.dot(stop.normal)).max(0.0));
        (normal.z < WALKABLE).then(|| {
            (*way, *velocity) = (*way * stop.fraction, *velocity + normal * speed);
            Impact { normal, speed }
        })
    }

    /// A driver can rock an overturned craft back onto its wheels.
    pub(crate) fn right_itself(&self, motion: &mut Motion, around: &Surroundings) {
        let (up, ahead) = (motion.rotation * DVec3::Z, motion.rotation * DVec3::X);
        let gravity = around.now.gravity(motion.frame, motion.position);
        let way = swing(up, -gravity.normalize_or(-up), ahead);
        if self.wheels_down() < 2 && way.length() > 0.8 && motion.velocity.length() < 8.0 {
            let roll = ahead * way.dot(ahead).signum();
            motion.spin = (way.normalize() + roll).normalize() * 3.0;
        }
    }
}
