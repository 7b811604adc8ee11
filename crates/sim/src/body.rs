//! Whatever moves.

use crate::check::Check;
use crate::collider::Collider;
use crate::craft::Chassis;
use crate::error::{Item, PlanError};
use crate::id::{BodyId, Target};
use crate::input::Input;
use crate::moment::Moment;
use crate::motion::{Flight, Frame, Motion};
use crate::physics::{Rigid, Scenery};
use crate::plan::Design;
use crate::shape::Prop;
use crate::surroundings::Surroundings;
use crate::units::WALKER_MASS;
use crate::universe::Universe;
use crate::walker::Walker;
use crate::zones::Traveller;
use farlands_space::Position;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    /// Where they touched: the spot on `other`, as that stands now.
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

    /// Whether a body from a file or a network is one that could be in a universe.
    pub fn check(&self, universe: &Universe) -> Result<(), PlanError> {
        let check = Check(Item::Whole);
        check.motion(&self.motion, universe)?;
        match &self.kind {
            Kind::Walker(walker) => walker.check(check),
            Kind::Craft(chassis) => chassis.check(check, universe),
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

    /// If it is a walker: their [eyes](Walker::eye).
    pub fn eye(&self, input: &Input) -> Option<Motion> {
        Some(self.walker()?.eye(&self.motion, input))
    }

    /// Kilograms.
    pub fn mass(&self) -> f64 {
        match &self.kind {
            Kind::Walker(_) => WALKER_MASS,
            Kind::Craft(chassis) => chassis.craft.mass,
            Kind::Prop(prop) => prop.mass,
        }
    }

    /// The site that is its inside, if it is a ship with one.
    pub fn cabin(&self) -> Option<u16> {
        self.chassis()?.craft.cabin
    }

    /// Whether it is a walker who sits in a craft, and so has no solid of their own.
    pub(crate) fn is_riding(&self) -> bool {
        self.walker().is_some_and(|walker| walker.riding.is_some())
    }

    pub(crate) fn is_prop(&self) -> bool {
        matches!(self.kind, Kind::Prop(_))
    }

    /// Takes it into the innermost frame whose zone holds it.
    pub(crate) fn settle(&mut self, now: &Moment) {
        let traveller = match &self.kind {
            Kind::Walker(walker) => Traveller::Walker(walker.hull()),
            Kind::Craft(_) if self.cabin().is_some() => Traveller::Carrier,
            Kind::Craft(_) => Traveller::Craft,
            Kind::Prop(_) => Traveller::Prop,
        };
        let frame = self.motion.frame;
        now.settle(&mut self.motion, traveller);
        if let (Kind::Walker(walker), false) = (&mut self.kind, frame == self.motion.frame) {
            walker.support = None;
        }
    }

    /// How its solid is turned, in some motion.
    pub(crate) fn solid_rotation(&self, motion: &Motion) -> DQuat {
        self.walker()
            .map_or(motion.rotation, |walker| walker.box_rotation(motion))
    }

    /// As the solver has it. `motion` is that of its solid, in the anchor's frame.
    pub(crate) fn rigid<'a>(
        &self,
        (id, collider): (BodyId, &'a Collider),
        motion: &Motion,
        anchor: Position,
        around: &'a Surroundings,
    ) -> Rigid<'a> {
        let at = DVec3::from(motion.position - anchor) + motion.rotation * collider.centre;
        let cabin = self.cabin().map(|site| around.site(site));
        Rigid {
            collider: Some(collider),
            scenery: (cabin.filter(|(level, _)| level.is_open))
                .map(|(level, doors)| (Scenery::Map(level, doors), level.bounds.centre())),
            mass: self.mass(),
            is_asleep: false,
            ..Rigid::point(Target::Body(id), at, motion.rotation, motion.twist())
        }
    }
}

impl Kind {
    pub(crate) fn collider(&self, universe: &Universe) -> Arc<Collider> {
        match self {
            Self::Walker(walker) => Collider::of_walker(walker.is_ducked).clone(),
            Self::Craft(Chassis { craft, .. }) => {
                let cabin = craft
                    .cabin
                    .and_then(|site| universe.level(Frame::Site(site)));
                Collider::of_craft(craft, cabin.and_then(|level| level.hull.clone())).into()
            }
            Self::Prop(prop) => Collider::of_prop(prop).into(),
        }
    }

    /// Metres from the ground to its centre when it stands.
    pub(crate) fn height(&self) -> f64 {
        match self {
            Self::Walker(walker) => walker.half_height(),
            Self::Craft(chassis) => chassis.craft.ride_height(),
            Self::Prop(prop) => Collider::of_prop(prop).depth(),
        }
    }
}

impl Moment {
    /// With the inside of each ship among some bodies where that ship is.
    #[must_use]
    pub fn carrying<'a>(mut self, bodies: impl IntoIterator<Item = &'a Body>) -> Self {
        for body in bodies {
            body.cabin()
                .inspect(|&cabin| self.carry(cabin, Some(&body.motion)));
        }
        self
    }
}

impl Surroundings<'_> {
    /// With the insides of some ships where those are, and flying straight on.
    #[must_use]
    pub fn carrying<'b>(mut self, bodies: impl IntoIterator<Item = &'b Body>) -> Self {
        for (body, cabin) in (bodies.into_iter()).filter_map(|body| Some((body, body.cabin()?))) {
            let mut flight = Flight::STILL;
            (flight.drift, flight.end) = (body.motion.twist(), body.motion.twist());
            self.now.carry(cabin, Some(&body.motion));
            self.next.carry(cabin, Some(&flight.ending(&body.motion)));
        }
        self
    }
}
