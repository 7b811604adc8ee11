//! A body or a piece of scenery as the solver has it: in one frame, in metres from one anchor.

use super::manifold::{self, Manifold, Scratch, Solid};
use super::neighbours::comes_within;
use super::scenery::Scenery;
use crate::collider::{Collider, Convex};
use crate::id::Target;
use crate::math::{Stop, enters_ball};
use crate::motion::Twist;
use glam::{DQuat, DVec3};
use parry3d_f64::math::Pose;
use parry3d_f64::query::Ray;

#[derive(Clone)]
pub struct Rigid<'a> {
    pub target: Target,
    /// Scenery has none.
    pub collider: Option<&'a Collider>,
    /// With the point of it that lies at `at`. A ship's map is scenery to all that is smaller.
    pub scenery: Option<(Scenery<'a>, DVec3)>,
    /// Infinite for scenery.
    pub mass: f64,
    /// Its centre of mass.
    pub at: DVec3,
    pub rotation: DQuat,
    /// With the first half of the tick's forces.
    pub velocity: Twist,
    /// The second half, which comes after the move.
    pub kick: Twist,
    /// What this tick's forces have added to `velocity`, near enough.
    pub fallen: Twist,
    /// What it moves by: `velocity`, cut short where that would take it into something.
    pub moving: Twist,
    /// Scenery always is.
    pub is_asleep: bool,
    /// For a walker: the rigid that they stand on, and its normal there.
    pub underfoot: Option<(usize, DVec3)>,
}

impl<'a> Rigid<'a> {
    /// Immovable, and of no shape.
    pub fn point(target: Target, at: DVec3, rotation: DQuat, velocity: Twist) -> Self {
        Self {
            target,
            collider: None,
            scenery: None,
            mass: f64::INFINITY,
            at,
            rotation,
            velocity,
            kick: Twist::ZERO,
            fallen: Twist::ZERO,
            moving: velocity,
            is_asleep: true,
            underfoot: None,
        }
    }

    pub fn pose(&self) -> Pose {
        Pose::from_parts(self.at, self.rotation)
    }

    /// The point of it that lies at `at`, from its position and along its own axes.
    pub fn origin(&self) -> DVec3 {
        match (self.collider, self.scenery) {
            (Some(collider), _) => collider.centre,
            (None, scenery) => scenery.map_or(DVec3::ZERO, |(_, origin)| origin),
        }
    }

    pub fn radius(&self) -> f64 {
        self.collider.map_or(f64::INFINITY, |own| own.radius)
    }

    pub fn parts(&self) -> &'a [Convex] {
        self.collider.map_or(&[], |own| &own.parts)
    }

    pub fn friction(&self) -> f64 {
        match (self.collider, self.scenery) {
            (Some(own), None) => own.friction,
            (_, scenery) => scenery.map_or(0.0, |(scenery, _)| scenery.friction()),
        }
    }

    /// Takes a pose from the anchor's frame into its scenery's.
    fn seen(&self, pose: &Pose, origin: DVec3) -> Pose {
        let mut seen = self.pose().inv_mul(pose);
        seen.translation += origin;
        seen
    }

    /// Adds the places where a collider in some pose is within `reach` of this.
    pub fn touch(
        &self,
        (parts, pose): (&[Convex], &Pose),
        reach: f64,
        scratch: &mut Scratch,
        found: &mut Vec<Manifold>,
    ) {
        if let Some((scenery, origin)) = self.scenery {
            let seen = self.seen(pose, origin);
            (parts.iter()).for_each(|part| scenery.touch((part, &seen), reach, scratch, found));
            let back = [Pose::from_translation(-origin), self.pose()];
            (found.iter_mut()).for_each(|one| *one = one.moved(&back[0]).moved(&back[1]));
            return;
        }
        for part in parts {
            let middle = self.rotation.inverse() * (pose * part.middle - self.at);
            for own in self.parts() {
                let most = part.radius + own.radius + reach;
                if middle.distance_squared(own.middle) <= most * most
                    && let Some(manifold) = manifold::between(
                        solid(part, pose),
                        solid(own, &self.pose()),
                        reach,
                        scratch,
                    )
                {
                    manifold.merge_into(found);
                }
            }
        }
    }

    /// The part of a move after which a collider touches this, and the normal out of this.
    pub fn sweep(&self, (parts, pose): (&[Convex], &Pose), way: DVec3) -> Option<(f64, DVec3)> {
        let sooner = |a: &(f64, DVec3), b: &(f64, DVec3)| a.0.total_cmp(&b.0);
        if let Some((scenery, origin)) = self.scenery {
            let (seen, way) = (self.seen(pose, origin), self.rotation.inverse() * way);
            let hits = parts
                .iter()
                .filter_map(|part| scenery.sweep((part, &seen), way));
            let (part, normal) = hits.min_by(sooner)?;
            return Some((part, self.rotation * normal));
        }
        let hit = |part: &Convex, own: &Convex| {
            // From afar, parry's steps would be too coarse.
            let from = pose * part.middle - self.pose() * own.middle;
            let skipped = enters_ball(from, way, part.radius + own.radius + 0.05)?;
            let near = Pose::from_parts(pose.translation - self.at + way * skipped, pose.rotation);
            let still = Pose::from_parts(DVec3::ZERO, self.rotation);
            let rest = (1.0 - skipped).min((4.0 * (part.radius + own.radius) + 1.0) / way.length());
            let (part, normal) =
                manifold::sweep(solid(part, &near), solid(own, &still), way * rest)?;
            Some((skipped + part * rest, normal))
        };
        let pairs = (parts.iter()).flat_map(|part| self.parts().iter().map(move |own| (part, own)));
        pairs
            .filter_map(|(part, own)| hit(part, own))
            .min_by(sooner)
    }

    /// Whether a ball may touch this somewhere on a move.
    pub fn is_near(&self, from: DVec3, way: DVec3, radius: f64) -> bool {
        match (self.collider, self.scenery) {
            (Some(own), _) => comes_within(from - self.at, way, radius + own.radius),
            (None, Some((scenery, origin))) => {
                let middle = origin + self.rotation.inverse() * (from + way / 2.0 - self.at);
                scenery.clearance(middle) <= radius + way.length() / 2.0
            }
            (None, None) => false,
        }
    }

    /// Where a ray is stopped. It passes out of what it starts in.
    pub fn cast(&self, from: DVec3, way: DVec3) -> Option<Stop> {
        let back = self.rotation.inverse();
        let (from, way) = (back * (from - self.at), back * way);
        let hit = |part: &Convex| {
            let ray = Ray::new(from, way);
            let hit = (part.shape).cast_ray_and_get_normal(&part.pose, &ray, 1.0, true)?;
            (hit.time_of_impact > 0.0).then_some(Stop {
                fraction: hit.time_of_impact,
                normal: hit.normal,
            })
        };
        let stop = match self.scenery {
            Some((scenery, origin)) => scenery.cast(origin + from, way),
            None => (self.parts().iter().filter_map(hit))
                .min_by(|a, b| a.fraction.total_cmp(&b.fraction)),
        }?;
        Some(Stop {
            normal: self.rotation * stop.normal,
            ..stop
        })
    }

    /// The nearest point of its solid; for a map, the point itself.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let on = |part: &Convex| {
            let pose = self.pose() * part.pose;
            part.shape.project_point(&pose, point, true).point
        };
        let points = self
            .parts()
            .iter()
            .filter(|_| self.scenery.is_none())
            .map(on);
        points
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .unwrap_or(point)
    }
}

fn solid<'a>(part: &'a Convex, pose: &Pose) -> Solid<'a> {
    Solid {
        shape: &*part.shape,
        pose: pose * part.pose,
    }
}
