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
    /// Hands its impulses to whichever of its pair's new patches is most like it.
    pub fn hand_over(&self, patches: &mut [Patch], [one, other]: [&Rigid; 2]) {
        let normal = other.rotation * self.normal;
        let spot = |index: usize| one.at + other.rotation * self.arms[index];
        let nearest = |patch: &Patch, spot: DVec3| {
            let points = patch
                .manifold
                .points()
                .iter()
                .map(|point| point.at.distance_squared(spot));
            points
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .unwrap_or_default()
        };
        let unlike = |patch: &Patch| {
            nearest(patch, spot(0)).1
                + patch.manifold.normal.distance_squared(normal) * (one.radius() * one.radius())
        };
        let is_only = patches.len() == 1;
        let mut facing = patches
            .iter_mut()
            .filter(|patch| patch.manifold.normal.dot(normal) > 0.99);
        let best = if is_only {
            facing.next()
        } else {
            facing.min_by(|a, b| unlike(a).total_cmp(&unlike(b)))
        };
        let Some(patch) = best else {
            return;
        };
        // Each load goes to the nearest point, so that none is lost as points come and go.
        let [moved, stopped] = &self.impulses;
        for old in (0..4).filter(|&old| moved.loads[old] + stopped.loads[old] > 0.0) {
            let (heir, _) = nearest(patch, spot(old));
            patch.impulses[0].loads[heir] += moved.loads[old];
            patch.impulses[1].loads[heir] += stopped.loads[old];
        }
        for (own, known) in patch.impulses.iter_mut().zip(&self.impulses) {
            own.friction += other.rotation * known.friction;
            own.torque += other.rotation * known.torque;
        }
    }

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
        let (mut weights, mut whole, mut sum) = ([0.0; 4], 0.0, DVec3::ZERO);
        for (point, own) in points.iter().zip(&mut weights) {
            *own = weight(point.gap);
            (whole, sum) = (whole + *own, sum + point.at * *own);
        }
        let centre = sum / whole;
        let squares = points
            .iter()
            .zip(weights)
            .map(|(point, own)| point.at.distance_squared(centre) * own);
        (centre, (squares.sum::<f64>() / whole).sqrt())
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
                false => [kept(self.impulses[0]), kept(self.impulses[1])],
            },
        }
    }
}
