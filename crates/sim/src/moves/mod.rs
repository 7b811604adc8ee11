//! A body's tick in two halves: what it would do alone, and then what contact has made of that.

mod walker;

use crate::body::{Body, Kind};
use crate::collider::Collider;
use crate::craft::Reaction;
use crate::input::Input;
use crate::math::{local, turn};
use crate::motion::{Flight, Impact, Motion, Twist};
use crate::physics::Rigid;
use crate::surroundings::Surroundings;
use crate::units::{SLEEP_TICKS, TICK};
use farlands_space::OutOfRange;
use glam::{DQuat, DVec3};

/// Metres or radians a second, below which a body is at rest.
const RESTING: f64 = 0.02;
/// Kilograms in a cubic metre of sea.
const SEA_DENSITY: f64 = 1025.0;

/// What contact has done to a body, along its own frame's axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    /// How it is turned in the end; `None` if nothing has touched it.
    pub rotation: Option<DQuat>,
    /// Metres beyond its free flight.
    pub shift: DVec3,
    /// The furthest that it has been from that.
    pub strayed: f64,
    pub boost: Twist,
    pub is_asleep: bool,
    /// Whether it presses on scenery.
    pub is_held: bool,
    /// Whether it presses on something that can be stood on.
    pub stands: bool,
    /// The same for all members that press on each other.
    pub island: usize,
}

/// A body's tick, as far as it can be known without the others.
#[derive(Clone)]
pub struct Move {
    /// With what its controls have changed. A walker has made their own step.
    pub body: Body,
    pub start: Motion,
    pub flight: Flight,
    /// A walker's own step. Their `flight` is the same, unless they stand on a body.
    pub alone: Option<Flight>,
    /// Metres from a walker's feet to that body.
    pub gap: f64,
    /// Metres a second that a craft's tyres can take from a push.
    pub grip: f64,
    pub reactions: Vec<Reaction>,
    /// How it ran into scenery by its own step.
    pub impact: Option<Impact>,
    pub is_asleep: bool,
    /// Whether it may fall asleep, for all that its controls and its wheels say.
    pub is_idle: bool,
    /// Whether a craft's wheels stand on it, which keeps it awake.
    pub is_pressed: bool,
    /// Whether it has reached the edge of space.
    pub is_stopped: bool,
    /// What the game's controller has done wrong.
    pub fault: Option<&'static str>,
}

impl Move {
    /// `near` are the bodies that it may stand on, in its own frame and from its own position.
    /// With none known, a walker keeps the foothold that they have.
    pub fn plan(
        (body, collider): (&Body, &Collider),
        input: &Input,
        is_asleep: bool,
        near: Option<&[Rigid]>,
        around: &Surroundings,
    ) -> Self {
        let mut plan = Self {
            body: body.clone(),
            start: body.motion,
            flight: Flight::STILL,
            alone: None,
            gap: 0.0,
            grip: 0.0,
            reactions: Vec::new(),
            impact: None,
            is_asleep,
            is_idle: true,
            is_pressed: false,
            is_stopped: false,
            fault: None,
        };
        match &mut plan.body.kind {
            Kind::Walker(walker) if walker.riding.is_some() => {}
            Kind::Walker(_) => walker::plan(&mut plan, input, near, around),
            Kind::Craft(chassis) if is_asleep => plan.grip = chassis.grip(&body.motion, around),
            Kind::Craft(chassis) => {
                let (own, near) = ((&body.motion, collider), near.unwrap_or(&[]));
                (plan.flight, plan.reactions) = chassis.drive(own, input, near, around);
                plan.is_idle = chassis.is_left_alone(input) && plan.reactions.is_empty();
                plan.grip = if plan.is_idle {
                    chassis.grip(&body.motion, around)
                } else {
                    0.0
                };
            }
            Kind::Prop(_) => {
                plan.flight = around.flight(&body.motion, collider.half_size, body.mass());
                plan.float(collider, body.mass(), around);
            }
        }
        if plan.alone.is_none() {
            plan.flight.drift.linear *= around.clear_part(&plan.start, plan.flight.drift.linear);
        }
        plan
    }

    /// Adds what a craft's wheels give it, which wakes it.
    pub fn press(&mut self, impulse: Twist, collider: &Collider) {
        let angular = collider.inverse_inertia(self.start.rotation) * impulse.angular;
        self.flight
            .accelerate(Twist { angular, ..impulse } * (self.body.mass() * TICK).recip());
        (self.is_asleep, self.is_pressed) = (false, true);
    }

    /// Spreads a craft's springs over the tick, as the weight of a load is. Otherwise the two
    /// would never balance.
    pub fn bear_load(&mut self) {
        if !self.is_asleep && self.body.chassis().is_some_and(|own| own.wheels_down() > 0) {
            self.flight.drift = (self.start.twist() + self.flight.end) * 0.5;
        }
    }

    /// Buoyancy and drag, for a prop in a sea.
    fn float(&mut self, collider: &Collider, mass: f64, around: &Surroundings) {
        let motion = &self.start;
        let Some(globe) = around.globe(motion.frame).filter(|globe| globe.sea > 0.0) else {
            return;
        };
        let depth = globe.sea - local(motion.position).length();
        let submerged = (0.5 + depth / (2.0 * collider.radius)).clamp(0.0, 1.0);
        let lift = -around.now.gravity(motion.frame, motion.position)
            * (SEA_DENSITY * collider.volume / mass).min(4.0);
        let gain = Twist::along(lift) - motion.twist() * 4.0;
        self.flight.accelerate(gain * submerged);
    }

    /// Leaves `body` as it is at the end of the tick, still in its old frame.
    pub fn finish(&mut self, collider: &Collider, change: &Change, around: &Surroundings) {
        let finished = match (&mut self.body.kind, self.alone) {
            _ if change.is_asleep => return,
            (Kind::Walker(_), Some(alone)) => walker::finish(self, &alone, change, around),
            _ => self.carry(collider, change, around),
        };
        self.is_stopped |= finished.is_err();
        if self.is_stopped {
            self.body.motion.velocity = DVec3::ZERO;
        }
        self.body.motion.limit();
    }

    fn carry(
        &mut self,
        collider: &Collider,
        change: &Change,
        around: &Surroundings,
    ) -> Result<(), OutOfRange> {
        let (start, Flight { drift, mut end }) = (self.start, self.flight);
        let mut way = drift.linear * TICK;
        let rotation = match change.rotation {
            Some(rotation) => {
                (way, end) = (way + change.shift, end + change.boost);
                rotation
            }
            None if drift.angular == DVec3::ZERO => start.rotation,
            None if self.body.chassis().is_some() => self.flight.ending(&start).rotation,
            None => tumble(collider, start.rotation, drift.angular, &mut end.angular),
        };
        if let Some(chassis) = self.body.chassis() {
            self.impact = chassis.keep_out_of_clips(&start, &mut way, &mut end.linear, around);
        }
        let motion = &mut self.body.motion;
        (motion.rotation, motion.velocity, motion.spin) = (rotation, end.linear, end.angular);
        // It is the centre of mass that flies straight.
        way += start.rotation * collider.centre - rotation * collider.centre;
        motion.position = start.position.offset(way)?;
        if let (Kind::Craft(chassis), true) = (&self.body.kind, change.is_held && !self.is_idle) {
            chassis.right_itself(motion, around);
        }
        Ok(())
    }

    /// Whether scenery bears its weight.
    pub fn is_held(&self, change: &Change) -> bool {
        change.is_held
            || self
                .body
                .chassis()
                .is_some_and(|chassis| chassis.wheels_down() > 0)
    }

    /// Counts the ticks for which it has been at rest. Returns whether they are enough for sleep.
    pub fn count_rest(&self, rested: &mut u8, collider: &Collider, around: &Surroundings) -> bool {
        let is_shaken = around
            .universe()
            .level(self.start.frame)
            .is_some_and(|own| own.is_undamped);
        let was_ready = *rested >= SLEEP_TICKS - 1;
        *rested = match self.is_resting(collider) && !is_shaken {
            true => rested.saturating_add(1).min(SLEEP_TICKS - 1),
            false => 0,
        };
        was_ready && *rested > 0
    }

    fn is_resting(&self, collider: &Collider) -> bool {
        let (motion, way) = (
            &self.body.motion,
            self.body.motion.position - self.start.position,
        );
        self.is_idle
            && !self.is_pressed
            && motion.velocity.length().max(way.length() / TICK) < RESTING
            && motion.spin.length() * collider.radius.clamp(0.2, 1.0) < RESTING
    }
}

/// Stops a body, and marks it as asleep.
pub fn put_to_sleep(motion: &mut Motion, rested: &mut u8) {
    (motion.velocity, motion.spin, *rested) = (DVec3::ZERO, DVec3::ZERO, SLEEP_TICKS);
}

/// A tick of free rotation, which keeps the angular momentum. `end` is the spin after it.
fn tumble(collider: &Collider, rotation: DQuat, spin: DVec3, end: &mut DVec3) -> DQuat {
    /// Radians in a step, and the most steps.
    const STEPS: [f64; 2] = [0.1, 64.0];
    let is_even = collider.gyration.max_element() == collider.gyration.min_element();
    let steps = (spin.length() * TICK / STEPS[0]).ceil();
    if is_even || steps > STEPS[1] {
        return (turn(spin * TICK) * rotation).normalize();
    }
    let (seconds, mut own) = (TICK / steps, (rotation, spin));
    for _ in 0..steps as u32 {
        let (from, spin) = own;
        let halfway = collider.carried_spin(spin, [from, turn(spin * (seconds / 2.0)) * from]);
        let to = (turn(halfway * seconds) * from).normalize();
        own = (to, collider.carried_spin(spin, [from, to]));
    }
    *end += own.1 - spin;
    own.0
}
