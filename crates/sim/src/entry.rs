//! A body as a simulation keeps it.

use crate::body::{Body, Kind};
use crate::collider::Collider;
use crate::id::BodyId;
use crate::input::Input;
use crate::motion::Twist;
use crate::units::SLEEP_TICKS;
use crate::universe::Universe;
use std::sync::Arc;

#[derive(Clone)]
pub struct Entry {
    pub id: BodyId,
    pub name: Arc<str>,
    pub body: Body,
    pub input: Input,
    /// Ticks for which a prop has been at rest. A craft counts its own, as it is also stepped alone.
    pub rested: u8,
    solid: Arc<Collider>,
}

impl Entry {
    /// The body must have been checked.
    pub fn new(id: BodyId, name: &str, body: Body, universe: &Universe) -> Self {
        Self {
            id,
            name: name.into(),
            solid: body.kind.collider(universe),
            body,
            input: Input::default(),
            rested: 0,
        }
    }

    pub fn collider(&self) -> &Collider {
        match &self.body.kind {
            Kind::Walker(walker) => Collider::of_walker(walker.is_ducked),
            _ => &self.solid,
        }
    }

    pub fn is_asleep(&self) -> bool {
        match &self.body.kind {
            Kind::Walker(walker) => walker.riding.is_some(),
            Kind::Craft(chassis) => chassis.is_parked(&self.body.motion, &self.input),
            Kind::Prop(_) => self.rested >= SLEEP_TICKS && self.body.motion.twist() == Twist::ZERO,
        }
    }

    pub fn rested(&mut self) -> &mut u8 {
        match &mut self.body.kind {
            Kind::Craft(chassis) => &mut chassis.rested,
            _ => &mut self.rested,
        }
    }

    /// Gives it momentum and angular momentum, along its frame's axes. `cargo` moves with it.
    pub fn kick(&mut self, impulse: Twist, cargo: f64) {
        let (mass, rotation) = (self.body.mass() + cargo, self.body.motion.rotation);
        self.body.motion.spin += self.collider().inverse_inertia(rotation) * impulse.angular / mass;
        self.body.motion.velocity += impulse.linear / mass;
        self.body.motion.limit();
        *self.rested() = 0;
    }
}
