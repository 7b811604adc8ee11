//! A place where two things press on each other, and what is kept of it from tick to tick.

use super::manifold::Manifold;
use super::rigid::Rigid;
use crate::id::{BodyId, Target};
use glam::DVec3;

/// The impulses of one solve, on the first of the two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impulses {
    /// Along the normal, at each point.
    pub loads: [f64; 4],
    pub friction: DVec3,
    /// Against twisting and rolling.
    pub torque: DVec3,
}

/// What a patch is, beyond solids that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Solids,
    /// A walker's feet, which aim for this velocity over what they stand on.
    Feet(DVec3),
    /// A wall or a floor that a walker's own step has found.
    Wall,
    /// Tyres, which hold up to this impulse, at this many metres from the centre.
    Tyres([f64; 2]),
}

#[derive(Clone, Debug)]
pub struct Patch {
    /// Indices of rigids. The normal points out of the second.
    pub pair: [usize; 2],
    pub role: Role,
    pub manifold: Manifold,
    pub friction: f64,
    /// Of the solve for the move, and of that for the velocity after it.
    pub impulses: [Impulses; 2],
    /// Whether it was hit rather than leant on, so that its impulses will not be needed again.
    pub is_impact: bool,
}

/// A patch of the last tick. The next one starts from its impulses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// The smaller of the two.
    pub body: BodyId,
    pub other: Target,
    /// Out of `other`, along its own axes.
    pub normal: DVec3,
    /// Metres from the position of `other`, along its own axes.
    pub spot: DVec3,
    /// Newton seconds.
    pub impulse: f64,
    /// Its points, in metres from the centre of `body`, along the axes of `other`.
    pub arms: [DVec3; 4],
    /// Along the axes of `other`.
    pub impulses: [Impulses; 2],
}

impl Touch {
    pub fn key(&self) -> (BodyId, Target) {
        (self.body, self.other)
    }
}

impl Patch {
    pub fn new(pair: [usize; 2], role: Role, manifold: Manifold, friction: f64) -> Self {
        Self {
            pair,
            role,
            manifold,
            friction,
            impulses: Default::default(),
            is_impact: false,
        }
    }

    pub fn has_borne(&self) -> bool {
        self.impulses.iter().any(|own| own.loads != [0.0; 4])
    }

    /// Where it bears: among its points, by how near each is to touching. Also how far they spread.
    pub fn centre(&self) -> (DVec3, f64) {
        let (points, least) = (self.manifold.points(), self.manifold.gap().max(0.0));
        let weight = |gap: f64| {
            let off = 1.0 + 200.0 * (gap - least).max(0.0);
            1.0 / (off * off)
        };
        let whole: f64 = points.iter().map(|point| weight(point.gap)).sum();
        let weighted = points
            .iter()
            .map(|point| (point.at, weight(point.gap) / whole));
        let centre: DVec3 = weighted.clone().map(|(at, share)| at * share).sum();
        let spread = weighted.map(|(at, share)| at.distance(centre) * share);
        (centre, spread.sum())
    }

    /// Takes over the impulses of the touch that it goes on from.
    pub fn recall(&mut self, touches: &[Touch], [one, other]: [&Rigid; 2]) {
        let back = other.rotation.inverse();
        let normal = back * self.manifold.normal;
        let facing = |touch: &&Touch| touch.normal.dot(normal);
        let best = touches
            .iter()
            .max_by(|a, b| facing(a).total_cmp(&facing(b)));
        let Some(touch) = best.filter(|touch| facing(touch) > 0.99) else {
            return;
        };
        let (points, mut arms) = (self.manifold.points(), [DVec3::INFINITY; 4]);
        for (arm, point) in arms.iter_mut().zip(points) {
            *arm = back * (point.at - one.at);
        }
        // Each old load goes to the nearest new point, so that none is lost as points come and go.
        for (old, old_arm) in touch.arms.iter().enumerate() {
            let away = |&new: &usize| arms[new].distance_squared(*old_arm);
            let new = (0..points.len()).min_by(|a, b| away(a).total_cmp(&away(b)));
            for (own, known) in self.impulses.iter_mut().zip(&touch.impulses) {
                own.loads[new.unwrap_or(0)] += known.loads[old];
            }
        }
        for (own, known) in self.impulses.iter_mut().zip(&touch.impulses) {
            own.friction = other.rotation * known.friction;
            own.torque = other.rotation * known.torque;
        }
    }

    /// What is kept of it.
    pub fn touch(&self, body: BodyId, [one, other]: [&Rigid; 2]) -> Touch {
        let back = other.rotation.inverse();
        let mut arms = [DVec3::ZERO; 4];
        for (arm, point) in arms.iter_mut().zip(self.manifold.points()) {
            *arm = back * (point.at - one.at);
        }
        let surface = self.centre().0 - self.manifold.normal * self.manifold.gap();
        let kept = |own: Impulses| Impulses {
            friction: back * own.friction,
            torque: back * own.torque,
            ..own
        };
        Touch {
            body,
            other: other.target,
            normal: back * self.manifold.normal,
            spot: other.origin() + back * (surface - other.at),
            impulse: self.impulses[1].loads.iter().sum(),
            arms,
            impulses: match self.is_impact {
                true => Default::default(),
                false => self.impulses.map(kept),
            },
        }
    }
}
