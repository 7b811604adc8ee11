//! Vehicles and ships: a box on four springs, which are wheels or legs.

mod autopilot;
mod rigid;
mod ship;
mod wheels;

pub use wheels::up_from_contacts;

use crate::check::Check;
use crate::error::PlanError;
use crate::id::BodyId;
use crate::input::Input;
use crate::level::Hull;
use crate::math::{local, turn};
use crate::motion::{Impact, Motion};
use crate::plan::Craft;
use crate::surroundings::Surroundings;
use crate::units::TICK;
use farlands_space::OutOfRange;
use glam::DVec3;
use rigid::Rigid;
use serde::{Deserialize, Serialize};

/// After this many ticks at rest a craft is parked: it costs nothing, and cannot creep.
const PARKING_TICKS: u8 = 20;
/// Metres or radians a second, below which a craft is at rest.
const RESTING: f64 = 0.02;

/// Metres a second. A harder crash takes all speed above this.
const CRASH_SPEED: f64 = 40.0;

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
    /// The walker who sits in it, and whose input it takes.
    pub driver: Option<BodyId>,
}

impl Chassis {
    pub(crate) fn new(craft: Craft) -> Self {
        Self {
            craft,
            springs: [Some(craft.ride_height()); 4],
            steering: 0.0,
            rested: 0,
            driver: None,
        }
    }

    /// How many wheels or legs are on the ground.
    pub fn wheels_down(&self) -> usize {
        self.springs.iter().flatten().count()
    }

    pub(crate) fn check(&self, check: Check) -> Result<(), PlanError> {
        self.craft.check(check)?;
        self.springs.iter().flatten().try_for_each(|&length| {
            check.within("springs", length, -1.0, 2.0 * self.craft.reach())
        })?;
        check.within("steering", self.steering, -1.0, 1.0)
    }

    fn is_left_alone(&self, input: &Input) -> bool {
        let is_flown = self.craft.flies
            && (input.cruise || input.turn != [0.0; 3] || input.autopilot.is_some());
        input.levers() == DVec3::ZERO && !is_flown
    }

    pub(crate) fn is_parked(&self, motion: &Motion, input: &Input) -> bool {
        let is_still = motion.velocity == DVec3::ZERO && motion.spin == DVec3::ZERO;
        self.rested >= PARKING_TICKS && is_still && self.is_left_alone(input)
    }

    pub(crate) fn step(
        &mut self,
        motion: &mut Motion,
        input: &Input,
        around: &Surroundings,
    ) -> Result<Option<Impact>, OutOfRange> {
        let craft = self.craft;
        let gravity = around.now.gravity(motion.frame, motion.position);
        around.first_kick(motion);
        if craft.flies {
            ship::fly(self, motion, input, around, gravity);
        }
        let radius = craft.half_size.length() + craft.travel;
        let footing = around.footing(motion, radius + motion.velocity.length() * TICK + 1.0);
        let (mut impact, mut push, mut is_held) = (None, DVec3::ZERO, false);
        let centre = footing
            .is_within(motion, radius)
            .then(|| local(motion.position));
        self.springs = [None; 4];
        if let Some(centre) = centre {
            let mut rigid = Rigid::new(&craft, motion, centre);
            rigid.float(footing.submerged(centre, craft.half_size.z), gravity);
            wheels::roll(self, &mut rigid, input, &footing, gravity);
            (impact, push) = rigid.scrape(self, &footing);
            is_held = impact.is_some() || self.wheels_down() > 0;
            if impact.is_some() && self.wheels_down() < 2 && !self.is_left_alone(input) {
                rigid.right_itself(gravity);
            }
        }
        let mut way = around.way(motion) + push;
        if let Some((stop, lift)) = footing.stop_of(motion, way, Hull::Ducked) {
            let speed = (-motion.velocity.dot(stop.normal)).max(0.0);
            motion.velocity += stop.normal * speed;
            (way, impact) = (
                way * stop.fraction + lift,
                Some(Impact {
                    normal: stop.normal,
                    speed,
                }),
            );
        }
        if impact.is_some_and(|impact| impact.speed > CRASH_SPEED) {
            motion.velocity = motion.velocity.clamp_length_max(CRASH_SPEED);
            motion.spin = motion.spin.clamp_length_max(CRASH_SPEED / radius);
        }
        motion.position = motion.position.offset(way)?;
        motion.rotation = (turn(motion.spin * TICK) * motion.rotation).normalize();
        let is_resting = is_held
            && self.is_left_alone(input)
            && motion.velocity.length() < RESTING
            && motion.spin.length() < RESTING;
        self.rested = if is_resting {
            self.rested % PARKING_TICKS + 1
        } else {
            0
        };
        around.last_kick(motion);
        if self.rested >= PARKING_TICKS {
            (motion.velocity, motion.spin) = (DVec3::ZERO, DVec3::ZERO);
        }
        Ok(impact)
    }
}
