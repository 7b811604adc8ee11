//! Where a convex solid touches a triangle of scenery.

use super::manifold::{GRAZE, Manifold, Point, Scratch, Solid, between, gathered, sweep};
use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::shape::{PolygonalFeature, ShapeType, Triangle};

/// Metres from a surface at which it is asked whether there is more solid.
const PROBE: f64 = 0.002;

/// A triangle of scenery, anticlockwise from the open side.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub corners: [DVec3; 3],
    pub normal: DVec3,
}

impl Facet {
    pub fn new(corners @ [a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(Self { corners, normal })
    }

    fn height(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// Metres by which a point lies beside it, at least; 0 or less if the point is over it.
    fn miss(&self, point: DVec3) -> f64 {
        let [a, b, c] = self.corners;
        let beyond = |(from, to): (DVec3, DVec3)| {
            (to - from).cross(self.normal).normalize().dot(point - from)
        };
        let [x, y, z] = [(a, b), (b, c), (c, a)].map(beyond);
        x.max(y).max(z)
    }

    /// The solid holds the origin, and lies within `radius` of it.
    ///
    /// A triangle's edge is a real one only if there is no solid just beyond it. So seams never
    /// catch, whether between tiles, at T-junctions or between the world and an entity. Where the
    /// ground `is_smooth`, a solid with flat sides needs no edges at all.
    pub fn touch(
        &self,
        solid: Solid,
        [radius, reach]: [f64; 2],
        (is_smooth, is_solid): (bool, &dyn Fn(DVec3) -> bool),
        scratch: &mut Scratch,
    ) -> Option<Manifold> {
        let lowest = solid.furthest(-self.normal);
        let gap = self.height(lowest);
        if gap > reach || self.height(DVec3::ZERO) < 0.0 || self.miss(DVec3::ZERO) > radius + reach
        {
            return None;
        }
        let is_over = self.miss(lowest) <= 1e-9;
        let triangle = Triangle::from(self.corners);
        let is_angular = matches!(
            solid.shape.shape_type(),
            ShapeType::Cuboid | ShapeType::ConvexPolyhedron
        );
        if !(is_over || is_smooth && is_angular) {
            let own = Solid {
                shape: &triangle,
                pose: Pose::IDENTITY,
            };
            let manifold = between(solid, own, reach, scratch)?;
            let facing = manifold.normal.dot(self.normal);
            let beyond = (manifold.normal * facing - self.normal).normalize_or_zero();
            let is_seam = |point: &Point| {
                let edge = point.at - manifold.normal * point.gap;
                let probe = |side: f64| edge + beyond * side + manifold.normal * 1e-7;
                is_solid(probe(PROBE)) || is_solid(probe(-PROBE))
            };
            if facing > 1.0 - 1e-12 || facing > -1e-3 && !manifold.points().iter().all(is_seam) {
                return Some(manifold);
            }
        }
        let Some((features, rounding)) = solid.shape.as_polygonal_feature_map() else {
            return is_over.then(|| Manifold::single(self.normal, Point { at: lowest, gap }));
        };
        let (mut feature, down) = (
            PolygonalFeature::default(),
            solid.pose.rotation.inverse() * -self.normal,
        );
        features.local_support_feature(down, &mut feature);
        scratch.clear();
        let (pose, back) = (&solid.pose, &solid.pose.inverse());
        let face = triangle.into();
        PolygonalFeature::contacts(
            pose,
            back,
            self.normal,
            down,
            &face,
            &feature,
            scratch,
            false,
        );
        scratch.local_n1 = self.normal;
        (scratch.points.iter_mut()).for_each(|point| point.dist -= rounding);
        // A feature has four corners at most, which may leave out the lowest.
        let clipped = gathered(scratch, &Pose::IDENTITY, reach);
        let lacks_lowest = is_over && clipped.is_none_or(|clipped| clipped.gap() > gap + 1e-4);
        if !lacks_lowest {
            return clipped;
        }
        let mut all = Vec::from_iter(clipped);
        Manifold::single(self.normal, Point { at: lowest, gap }).merge_into(&mut all);
        all.pop()
    }

    /// Whether another solid lies against it at all of some points, as a floor does on a lift's side.
    pub fn is_covered(&self, manifold: &Manifold, is_solid: &dyn Fn(DVec3) -> bool) -> bool {
        let middle = self.corners.iter().sum::<DVec3>() / 3.0;
        manifold.points().iter().all(|point| {
            let on = point.at - manifold.normal * point.gap;
            is_solid(on + ((middle - on).normalize_or_zero() + self.normal) * PROBE)
        })
    }

    /// As [`sweep`], for a solid that holds the origin.
    pub fn sweep(&self, solid: Solid, way: DVec3) -> Option<(f64, DVec3)> {
        let (gap, rise) = (
            self.height(solid.furthest(-self.normal)),
            way.dot(self.normal),
        );
        if gap.max(0.0) + rise > -GRAZE || self.height(DVec3::ZERO) < 0.0 {
            return None;
        }
        let own = Solid {
            shape: &Triangle::from(self.corners),
            pose: Pose::IDENTITY,
        };
        sweep(solid, own, way)
    }
}
