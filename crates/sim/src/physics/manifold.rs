//! Where two convex solids touch. parry finds the points.

use super::boxes;
use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::query::{
    self, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher,
};
use parry3d_f64::shape::Shape;

/// Metres by which a surface may bend under one manifold.
const FLAT: f64 = 5e-4;
/// A new manifold is compared with so many before it, which takes in a row of terrain.
const RECENT: usize = 72;
/// Metres within which two points are one.
const SAME: f64 = 5e-4;
/// Metres short of a surface at which a sweep stops.
const SHORT: f64 = 0.001;
/// Metres that a sweep may sink in before that counts as a hit.
pub const GRAZE: f64 = 0.01;

/// parry's working memory.
pub type Scratch = ContactManifold<(), ()>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub at: DVec3,
    /// Metres; below 0 if the solids overlap.
    pub gap: f64,
}

/// Up to four points that share a normal.
#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    /// Out of the second solid, towards the first.
    pub normal: DVec3,
    count: usize,
    points: [Point; 4],
}

/// A convex solid in its place.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub shape: &'a dyn Shape,
    pub pose: Pose,
}

impl Manifold {
    pub fn single(normal: DVec3, point: Point) -> Self {
        Self {
            normal,
            count: 1,
            points: [point; 4],
        }
    }

    /// Of more than four points, it keeps the deepest and the three that spread widest.
    fn of(normal: DVec3, all: &mut [Point]) -> Option<Self> {
        let mut count = 0;
        for index in 0..all.len() {
            let point = all[index];
            if all[..count]
                .iter()
                .all(|own| own.at.distance_squared(point.at) > SAME * SAME)
            {
                (all[count], count) = (point, count + 1);
            }
        }
        if count > 4 {
            // Moves the best of the rest to a place.
            fn pick(all: &mut [Point], place: usize, score: impl Fn(&Point) -> f64) -> DVec3 {
                let scores = all[place..].iter().map(score).zip(place..);
                let best = scores.fold(
                    (f64::MIN, place),
                    |best, own| if own.0 > best.0 { own } else { best },
                );
                all.swap(place, best.1);
                all[place].at
            }
            // The slight lean picks a corner among points that are level.
            let (all, lean) = (&mut all[..count], normal.any_orthonormal_vector() * 1e-5);
            let first = pick(all, 0, |point| point.at.dot(lean) - point.gap);
            // A point that is nearer to touching is worth more than one that is further out.
            let far = pick(all, 1, |point| point.at.distance(first) - 4.0 * point.gap);
            let aside = normal.cross(far - first).normalize_or_zero();
            pick(all, 2, |point| point.at.dot(aside) - 4.0 * point.gap);
            pick(all, 3, |point| -point.at.dot(aside) - 4.0 * point.gap);
        }
        let mut manifold = Self::single(normal, *all.first()?);
        manifold.count = count.min(4);
        manifold.points[..count.min(4)].copy_from_slice(&all[..count.min(4)]);
        Some(manifold)
    }

    pub fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    pub fn points_mut(&mut self) -> &mut [Point] {
        &mut self.points[..self.count]
    }

    pub fn gap(&self) -> f64 {
        (self.points().iter()).fold(f64::MAX, |gap, point| gap.min(point.gap))
    }

    pub fn moved(mut self, pose: &Pose) -> Self {
        self.normal = pose.rotation * self.normal;
        (self.points_mut().iter_mut()).for_each(|point| point.at = pose * point.at);
        self
    }

    /// Adds it to the manifolds of one pair, as part of any that lies in its plane.
    pub fn merge_into(mut self, others: &mut Vec<Self>) {
        let first = others.len().saturating_sub(RECENT);
        let recent = &mut others[first..];
        let is_level = |other: &&mut Self| {
            let bend = other.normal.distance_squared(self.normal);
            let is_near =
                |point: &Point| bend * point.at.distance_squared(self.points[0].at) < FLAT * FLAT;
            bend < 1e-4 && other.points().iter().chain(self.points()).all(is_near)
        };
        let Some(other) = recent.iter_mut().find(is_level) else {
            // Neighbouring triangles find the same corners.
            let alike = recent
                .iter()
                .filter(|other| other.normal.distance_squared(self.normal) < 1e-4);
            for known in alike.flat_map(Self::points) {
                if let Some(index) = self
                    .points()
                    .iter()
                    .position(|own| own.at.distance_squared(known.at) < SAME * SAME)
                {
                    self.count -= 1;
                    self.points.swap(index, self.count);
                }
            }
            return others.extend((self.count > 0).then_some(self));
        };
        let mut all = [Point::default(); 8];
        all[..other.count].copy_from_slice(other.points());
        all[other.count..][..self.count].copy_from_slice(self.points());
        *other = Self::of(other.normal, &mut all[..other.count + self.count]).unwrap_or(self);
    }
}

/// The points of parry's answer that are within reach. `pose` is that of its first shape.
pub fn gathered(scratch: &Scratch, pose: &Pose, reach: f64) -> Option<Manifold> {
    let (mut points, mut count) = ([Point::default(); 16], 0);
    let near = scratch.points.iter().filter(|point| point.dist <= reach);
    for (slot, point) in points.iter_mut().zip(near) {
        *slot = Point {
            at: pose * (point.local_p1 + scratch.local_n1 * point.dist),
            gap: point.dist,
        };
        count += 1;
    }
    let normal = pose.rotation * scratch.local_n1;
    Manifold::of(normal, &mut points[..count]).filter(|_| normal.is_normalized())
}

/// Its points are on the surface of `one`.
pub fn between(one: Solid, other: Solid, reach: f64, scratch: &mut Scratch) -> Option<Manifold> {
    if let (Some(a), Some(b)) = (one.shape.as_cuboid(), other.shape.as_cuboid())
        && a.half_extents.max(b.half_extents).max_element() <= boxes::LARGEST
    {
        let apart = other.pose.inv_mul(&one.pose);
        let (normal, mut points, count) =
            boxes::touch(b.half_extents, a.half_extents, &apart, reach)?;
        return Some(Manifold::of(normal, &mut points[..count])?.moved(&other.pose));
    }
    // parry would start from what the last pair left.
    scratch.clear();
    scratch.local_n1 = DVec3::ZERO;
    let apart = other.pose.inv_mul(&one.pose);
    DefaultQueryDispatcher
        .contact_manifold_convex_convex(&apart, other.shape, one.shape, None, None, reach, scratch)
        .ok()?;
    gathered(scratch, &other.pose, reach)
}

impl Solid<'_> {
    /// Its furthest point in a unit direction.
    pub fn furthest(&self, direction: DVec3) -> DVec3 {
        let support = self.shape.as_support_map();
        support.map_or(self.pose.translation, |support| {
            support.support_point(&self.pose, direction)
        })
    }
}

/// The part of a move after which one solid touches another, with the normal out of that other.
/// There is none if it would only graze, or touches from the start.
///
/// This is conservative advancement (Mirtich 1996), which a poor normal makes slower but never
/// wrong. parry's own cast reports a miss when it fails to converge.
pub fn sweep(mut one: Solid, other: Solid, way: DVec3) -> Option<(f64, DVec3)> {
    let (start, mut part, mut normal) = (one.pose.translation, 0.0, DVec3::ZERO);
    for _ in 0..32 {
        one.pose.translation = start + way * part;
        let nearest = query::contact(&other.pose, other.shape, &one.pose, one.shape, f64::MAX);
        normal = nearest
            .ok()
            .flatten()
            .map_or(normal, |contact| contact.normal1);
        let gap = (one.furthest(-normal) - other.furthest(normal)).dot(normal);
        let closing = -way.dot(normal);
        if closing * (1.0 - part) <= gap.max(0.0) + GRAZE {
            return None;
        } else if gap < 1.01 * SHORT {
            break;
        }
        part += (gap - SHORT) / closing;
    }
    (part > 0.0).then_some((part, normal))
}
