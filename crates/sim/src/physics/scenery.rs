//! Terrain and maps as triangles, of which a body meets only those near it.

use super::facet::Facet;
use super::manifold::{Manifold, Point, Scratch, Solid};
use crate::collider::Convex;
use crate::level::{Door, Hull, Level, Solids, scaled};
use crate::math::Stop;
use crate::terrain::Terrain;
use crate::units::MAP_UNIT;
use farlands_goldsrc::geometry::Bounds;
use glam::DVec3;
use parry3d_f64::math::Pose;

/// Metres of a sweep that are looked at in one go, at least.
const STRIDE: f64 = 3.0;

/// The cosine of a bend in the terrain that is no edge.
const SMOOTH: f64 = 0.9998;

const NO_FLOOR: (DVec3, f64) = (DVec3::ZERO, 0.0);

/// In metres from the origin of its own frame.
#[derive(Clone, Copy)]
pub enum Scenery<'a> {
    Terrain(&'a Terrain),
    Map(&'a Level, &'a [Door]),
}

/// A part round its own middle, with that middle's place. `pose` is its body's.
fn centred<'a>(part: &'a Convex, pose: &Pose) -> (Solid<'a>, DVec3, Bounds) {
    let solid = Solid {
        shape: &*part.shape,
        pose: Pose::from_parts(
            pose.rotation * (part.pose.translation - part.middle),
            pose.rotation * part.pose.rotation,
        ),
    };
    let (middle, bounds) = (pose * part.middle, solid.shape.compute_aabb(&solid.pose));
    (solid, middle, Bounds::of([bounds.mins, bounds.maxs]))
}

fn shifted(bounds: Bounds, by: DVec3) -> Bounds {
    Bounds {
        min: bounds.min + by,
        max: bounds.max + by,
    }
}

impl<'a> Scenery<'a> {
    pub fn friction(self) -> f64 {
        0.8
    }

    /// Metres round a point that are surely empty.
    pub fn clearance(self, point: DVec3) -> f64 {
        match self {
            Self::Terrain(terrain) => terrain.clearance(point),
            Self::Map(level, _) => point.distance(point.clamp(level.extent.min, level.extent.max)),
        }
    }

    /// The triangles in a box round a point, as seen from that point, but for those that lie wholly
    /// under some height along a direction.
    fn facets(
        self,
        point: DVec3,
        near: Bounds,
        (up, floor): (DVec3, f64),
        mut each: impl FnMut(Facet),
    ) {
        let mut offer = |[a, b, c]: [DVec3; 3]| {
            let corners @ [a, b, c] = [a - point, b - point, c - point];
            let is_under = a.dot(up) < floor && b.dot(up) < floor && c.dot(up) < floor;
            if !is_under && Bounds::of(corners).touches(&near) {
                Facet::new(corners).map(&mut each);
            }
        };
        match self {
            Self::Terrain(terrain) => terrain.triangles(shifted(near, point), &mut offer),
            Self::Map(level, doors) => level.triangles(doors, shifted(near, point), &mut offer),
        }
    }

    fn solids(level: &'a Level, doors: &[Door], near: Bounds) -> Solids<'a> {
        Solids::new(level, doors, Some(scaled(near, 1.0 / MAP_UNIT))).without_terrain()
    }

    /// Adds the places where a part is within `reach` of it.
    pub fn touch(
        self,
        (part, pose): (&Convex, &Pose),
        reach: f64,
        scratch: &mut Scratch,
        found: &mut Vec<Manifold>,
    ) {
        if self.clearance(pose * part.middle) > part.radius + reach {
            return;
        }
        let (solid, middle, bounds) = centred(part, pose);
        let (near, back) = (bounds.grown(reach), Pose::from_translation(middle));
        let mut slope = DVec3::ZERO;
        let (is_solid, way_out): (&dyn Fn(DVec3) -> bool, Option<DVec3>) = match self {
            Self::Terrain(terrain) => {
                let ground = terrain.ground(middle);
                slope = ground.normal;
                let depth = ground.radius - middle.length();
                (
                    &move |point| terrain.ground(middle + point).radius > (middle + point).length(),
                    (depth > 0.0).then_some(ground.normal * depth),
                )
            }
            Self::Map(level, doors) => {
                let solids = Self::solids(level, doors, shifted(near, middle));
                let room = solids.room_near(middle / MAP_UNIT, Hull::Point, 128.0);
                (
                    &move |point| !solids.is_free((middle + point) / MAP_UNIT, Hull::Point),
                    room.filter(|&room| room != middle / MAP_UNIT)
                        .map(|room| room * MAP_UNIT - middle),
                )
            }
        };
        // Triangles are one-sided, so they cannot hold what has been put behind them.
        if let Some((normal, depth)) = way_out.map(DVec3::normalize_and_length) {
            let point = Point {
                at: middle,
                gap: -depth - 0.05,
            };
            return found.push(Manifold::single(normal, point));
        }
        let floor = match self {
            Self::Terrain(_) => {
                // A slab lies along the ground, and so is soonest parted from it along its own normal.
                let own = solid.pose.rotation * DVec3::Z;
                let up = if own.dot(slope) > 0.8 { own } else { slope };
                (up, solid.furthest(-up).dot(up) - reach)
            }
            Self::Map(..) => NO_FLOOR,
        };
        self.facets(middle, near, floor, |facet| {
            if let Some(manifold) = facet.touch(
                solid,
                [part.radius, reach],
                (facet.normal.dot(slope) > SMOOTH, is_solid),
                scratch,
            ) && (matches!(self, Self::Terrain(_)) || !facet.is_covered(&manifold, is_solid))
            {
                manifold.moved(&back).merge_into(found);
            }
        });
    }

    /// The part of a move after which a part touches it, and the normal there.
    pub fn sweep(self, (part, pose): (&Convex, &Pose), way: DVec3) -> Option<(f64, DVec3)> {
        let (solid, middle, bounds) = centred(part, pose);
        let (direction, length) = way.normalize_and_length();
        let (mut done, mut best) = (0.0, None::<(f64, DVec3)>);
        while done < best.map_or(length, |(distance, _)| distance) {
            let point = middle + direction * done;
            // Strides grow with the way so far, which bounds a sweep that skims a plain.
            let stride = STRIDE.max(part.radius).max(done / 64.0);
            // It must not arrive in touch, which would count as having been so from the start.
            let clear = self.clearance(point) - part.radius - 1.0;
            if clear > STRIDE.max(done * 1e-14) {
                done += clear;
                continue;
            }
            let [step, rest] = [stride, 4.0 * stride].map(|most| most.min(length - done));
            let near = bounds.join(shifted(bounds, direction * step)).grown(0.01);
            self.facets(point, near, NO_FLOOR, |facet| {
                if let Some((part, normal)) = facet.sweep(solid, direction * rest)
                    && best.is_none_or(|(distance, _)| done + part * rest < distance)
                {
                    best = Some((done + part * rest, normal));
                }
            });
            done += stride;
        }
        best.map(|(distance, normal)| (distance / length, normal))
    }

    /// Where a ray is stopped.
    pub fn cast(self, from: DVec3, way: DVec3) -> Option<Stop> {
        match self {
            Self::Terrain(terrain) => terrain.cast(from, way),
            Self::Map(level, doors) => Self::solids(level, doors, Bounds::of([from, from + way]))
                .sweep(from / MAP_UNIT, (from + way) / MAP_UNIT, Hull::Point)
                .stop(),
        }
    }
}
