//! What two rigids may do to each other within a step: where they touch, and how soon.

use super::manifold::{Manifold, Scratch};
use super::rigid::Rigid;
use glam::DVec3;
use parry3d_f64::math::Pose;

/// Metres within which solids are taken to touch.
pub const MARGIN: f64 = 0.02;
/// Metres of a step's move up to which contacts are made ahead of time (Firth 2011). Such contacts
/// are planes, which would stop a faster body that only passes by; that one is swept.
const SWIFT: f64 = 0.3;
/// Radians that solids near each other may turn in one step.
const TURN: f64 = 0.3;

/// Metres by which a turn may bend a path in one step, as a body that slides along another sees it.
const BEND: f64 = 0.03;

/// The smaller of two, and the larger.
#[derive(Clone, Copy)]
pub struct Pair<'r, 'a>(pub &'r Rigid<'a>, pub &'r Rigid<'a>);

impl Pair<'_, '_> {
    /// Metres a second of the smaller over the larger.
    pub fn velocity(self) -> DVec3 {
        let Self(one, other) = self;
        match other.collider.is_some_and(|own| own.swing == 0.0) {
            true => one.moving.linear - other.moving.linear,
            false => one.moving.linear - other.moving.at(one.at - other.at),
        }
    }

    /// Radians a second at which their shapes turn against each other, and metres a second by it.
    fn turning(self) -> [f64; 2] {
        let spin = |own: &Rigid| match own.collider {
            Some(collider) if collider.swing == 0.0 => DVec3::ZERO,
            _ => own.moving.angular,
        };
        let (one, other) = (spin(self.0), spin(self.1));
        let swing = self.0.collider.map_or(0.0, |own| own.swing);
        // The larger's own turn bends the smaller's path, as it sees that.
        let apart = one.distance_squared(other);
        [
            apart.max(other.length_squared()).sqrt(),
            apart.sqrt() * swing,
        ]
    }

    /// Seconds of some for which their turning can be taken as a straight move.
    pub fn steady_for(self, seconds: f64) -> f64 {
        let (Self(one, other), [rate, speed]) = (self, self.turning());
        // Scenery gives the normal itself, so there the smaller's own spin bends nothing.
        let tipping = if other.collider.is_some() {
            rate
        } else {
            other.moving.angular.length()
        };
        let bending = tipping * self.velocity().length();
        if rate * seconds <= TURN && speed * seconds <= SWIFT && bending * seconds * seconds <= BEND
        {
            return seconds;
        }
        let steady = (TURN / rate)
            .min(SWIFT / speed)
            .min((BEND / bending).sqrt());
        let way = || match other.collider {
            Some(_) => (one.moving.linear - other.moving.linear) * seconds,
            None => self.velocity() * seconds,
        };
        if !other.is_near(one.at, way(), one.radius() + MARGIN) {
            return seconds;
        }
        // Until their bounding balls meet, it matters not how they are turned.
        let clear = one.at.distance(other.at) - one.radius() - other.radius();
        steady.max(seconds * clear / way().length()).min(seconds)
    }

    /// Metres ahead that contacts must be looked for, in a step of some seconds.
    pub fn reach(self, seconds: f64) -> f64 {
        let travel = self.velocity().length() * seconds;
        (self.turning()[1] * seconds).min(SWIFT) + if travel > SWIFT { 0.0 } else { travel }
    }

    /// Adds where they touch, or will after the smaller has moved by `ahead`.
    pub fn touch(self, ahead: DVec3, reach: f64, scratch: &mut Scratch, found: &mut Vec<Manifold>) {
        let Self(one, other) = self;
        let pose = Pose::from_parts(one.at + ahead, one.rotation);
        if other.collider.is_some()
            && !other.is_near(pose.translation, DVec3::ZERO, one.radius() + reach)
        {
            return;
        }
        other.touch((one.parts(), &pose), reach, scratch, found);
        for manifold in found.iter_mut().filter(|_| ahead != DVec3::ZERO) {
            let closer = ahead.dot(manifold.normal);
            (manifold.points_mut().iter_mut()).for_each(|point| point.gap -= closer);
        }
    }

    /// The seconds after which a swift pair meets, if that is within some.
    pub fn meeting(self, seconds: f64) -> Option<f64> {
        let (Self(one, other), way) = (self, self.velocity() * seconds);
        if way.length_squared() <= SWIFT * SWIFT || !other.is_near(one.at, way, one.radius()) {
            return None;
        }
        let (part, _) = other.sweep((one.parts(), &one.pose()), way)?;
        Some(part * seconds)
    }
}
