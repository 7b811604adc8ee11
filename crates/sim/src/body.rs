//! Whatever moves.

use crate::check::Check;
use crate::craft::Chassis;
use crate::error::{Item, PlanError};
use crate::id::BodyId;
use crate::input::Input;
use crate::motion::{Frame, Impact, Motion};
use crate::plan::Design;
use crate::shape::Prop;
use crate::surroundings::Surroundings;
use crate::units::MAP_UNIT;
use crate::universe::Universe;
use crate::walker::Walker;
use farlands_goldsrc::player;
use farlands_space::{OutOfRange, Position};
use glam::DVec3;
use rapier3d_f64::prelude::Cuboid;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Kilograms.
const WALKER_MASS: f64 = 80.0;

/// The whole state of one body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Where it is and how it moves.
    pub motion: Motion,
    /// What it is.
    pub kind: Kind,
}

/// What a body is, with what that kind remembers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A person.
    Walker(Walker),
    /// A vehicle or a ship.
    Craft(Chassis),
    /// A rigid body.
    Prop(Arc<Prop>),
}

/// Something that can be touched, or hit by a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A body.
    Body(BodyId),
    /// The terrain of the planet of this index.
    Planet(u16),
    /// The brushes of the site of this index.
    Site(u16),
}

/// A body that pressed on something in the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body.
    pub body: BodyId,
    /// What it pressed on.
    pub other: Target,
    /// What the position and the normal are measured in.
    pub frame: Frame,
    /// Where they touched.
    pub position: Position,
    /// Out of `other`, towards `body`.
    pub normal: DVec3,
    /// Newton seconds.
    pub impulse: f64,
}

impl Contact {
    /// If one of the two is `id`, the other.
    pub fn partner_of(&self, id: BodyId) -> Option<Target> {
        if self.body == id {
            Some(self.other)
        } else {
            (self.other == Target::Body(id)).then_some(Target::Body(self.body))
        }
    }
}

impl From<Design> for Kind {
    fn from(design: Design) -> Self {
        match design {
            Design::Walker => Self::Walker(Walker::default()),
            Design::Craft(craft) => Self::Craft(Chassis::new(craft)),
            Design::Prop(prop) => Self::Prop(prop.into()),
        }
    }
}

impl Body {
    /// From its parts.
    pub fn new(kind: impl Into<Kind>, motion: Motion) -> Self {
        Self {
            motion,
            kind: kind.into(),
        }
    }

    /// One tick of a walker, a vehicle or a ship, alone: what [`Sim::step`](crate::Sim::step) does to
    /// it while it meets no other body and sets off no door. A prop or a rider is left as it is.
    ///
    /// At the edge of space it stops, with an error.
    pub fn step(&mut self, input: &Input, around: &Surroundings) -> Result<(), OutOfRange> {
        if !around.universe().has_frame(self.motion.frame) {
            return Err(OutOfRange);
        }
        self.advance(&input.clamped(), around).map(drop)
    }

    pub(crate) fn advance(
        &mut self,
        input: &Input,
        around: &Surroundings,
    ) -> Result<Option<(Impact, Motion)>, OutOfRange> {
        let motion = &mut self.motion;
        let stepped = match &mut self.kind {
            Kind::Walker(walker) if walker.riding.is_none() => walker.step(motion, input, around),
            Kind::Craft(chassis) if chassis.is_parked(motion, input) => return Ok(None),
            Kind::Craft(chassis) => chassis.step(motion, input, around),
            _ => return Ok(None),
        };
        let impact = stepped
            .inspect_err(|_| motion.velocity = DVec3::ZERO)?
            .map(|impact| (impact, *motion));
        motion.limit();
        around.next.settle(motion, false);
        Ok(impact)
    }

    /// Whether a body from a file or a network is one that could be in a universe.
    pub fn check(&self, universe: &Universe) -> Result<(), PlanError> {
        let check = Check(Item::Whole);
        check.motion(&self.motion, universe)?;
        match &self.kind {
            Kind::Walker(walker) => check.that(
                walker.yaw.abs() <= 1e9 && walker.pitch.abs() <= 90.0,
                "yaw",
                "is no angle",
            ),
            Kind::Craft(chassis) => chassis.check(check),
            Kind::Prop(prop) => prop.check(check),
        }
    }

    /// What it remembers as a walker, if it is one.
    pub fn walker(&self) -> Option<&Walker> {
        if let Kind::Walker(walker) = &self.kind {
            Some(walker)
        } else {
            None
        }
    }

    /// What it remembers as a vehicle or a ship, if it is one.
    pub fn chassis(&self) -> Option<&Chassis> {
        if let Kind::Craft(chassis) = &self.kind {
            Some(chassis)
        } else {
            None
        }
    }

    /// Kilograms.
    pub fn mass(&self) -> f64 {
        match &self.kind {
            Kind::Walker(_) => WALKER_MASS,
            Kind::Craft(chassis) => chassis.craft.mass,
            Kind::Prop(prop) => prop.mass,
        }
    }

    /// The box of a walker on foot or of a craft.
    pub(crate) fn cuboid(&self) -> Option<Cuboid> {
        match &self.kind {
            Kind::Walker(walker) if walker.riding.is_none() => Some(Cuboid::new(
                DVec3::splat(player::HALF_WIDTH * MAP_UNIT).with_z(walker.half_height()),
            )),
            Kind::Craft(chassis) => Some(Cuboid::new(chassis.craft.half_size)),
            _ => None,
        }
    }

    /// Gives a walker or a craft momentum and angular momentum, along its frame's axes.
    pub(crate) fn kick(&mut self, impulse: DVec3, twist: DVec3) {
        let mass = self.mass();
        self.motion.velocity += impulse / mass;
        if let Kind::Craft(chassis) = &self.kind {
            self.motion.spin += chassis.craft.inverse_inertia(self.motion.rotation) * twist / mass;
        }
        self.motion.limit();
    }
}

impl Kind {
    /// Metres from the ground to its centre when it stands.
    pub(crate) fn height(&self) -> f64 {
        match self {
            Self::Walker(walker) => walker.half_height(),
            Self::Craft(chassis) => chassis.craft.ride_height(),
            Self::Prop(prop) => -prop.collider().compute_local_aabb().mins.z,
        }
    }
}
