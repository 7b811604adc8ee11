//! The world's borders that have no face: NULL sides, and sky that is not drawn.

use super::bvh::{Bvh, Stack};
use super::quad::{Kind, Quad};
use crate::passes::light::polygon::{self, Aabb};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Contents, HullPolygon, TooManyPaths};
use glam::Vec3A;

/// Every border between contents in the world's hull 0.
pub fn borders(bsp: &Bsp) -> Result<Vec<HullPolygon>, TooManyPaths> {
    let (Some(hull), Some(world)) = (bsp.hull(0, 0), bsp.models.first()) else {
        return Ok(Vec::new());
    };
    hull.surface(Bounds::of(world.bounds.map(|corner| corner.as_dvec3())).grown(16.0))
}

/// A border's quads, unless the world's faces cover it. They lie a little behind it, so that a
/// ray meets a face first where there is one.
pub fn bare(
    border: &HullPolygon,
    (faces, tree): (&[(Quad, Aabb)], &Bvh),
    slack: f32,
    stack: &mut Stack,
) -> Vec<(Quad, Aabb)> {
    let corners: Vec<Vec3A> = border
        .winding
        .0
        .iter()
        .map(|corner| corner.as_vec3().into())
        .collect();
    let normal = Vec3A::from(border.winding.area_vector().normalize_or_zero().as_vec3());
    let (area, middle) = polygon::measure(&corners);
    let (mut covered, mut spares) = (0.0, [Vec::new(), Vec::new()]);
    tree.touching(&Aabb::of(corners.iter().copied()), stack, |index| {
        let face = &faces[index].0;
        if face.kind != Kind::Special
            && face.normal.dot(normal) > 0.999
            && face.height(middle).abs() < 0.05 + slack
        {
            covered += face.overlap(&corners, slack, &mut spares);
        }
        true
    });
    // Welding moves a face's edges by up to this much.
    let perimeter: f32 = polygon::edges(&corners).map(|(a, b)| a.distance(b)).sum();
    if area - covered < 0.25 * slack * perimeter {
        return Vec::new();
    }
    let behind: Vec<Vec3A> = corners
        .iter()
        .map(|&corner| corner - normal * slack)
        .collect();
    let kind = if border.contents == Contents::SKY {
        Kind::Sky
    } else {
        Kind::Solid
    };
    Quad::cut(&behind, normal, 2.0 * slack, u32::MAX, kind)
}

/// A box of sky round a map that has none of its own.
pub fn sky_round(extent: &Aabb, slack: f32) -> Vec<(Quad, Aabb)> {
    const MARGIN: f32 = 512.0;
    let (middle, half) = (
        (extent.min + extent.max) / 2.0,
        (extent.max - extent.min) / 2.0 + MARGIN,
    );
    let side = |index: usize| {
        let sign = if index < 3 { 1.0 } else { -1.0 };
        let [out, u, v] = [0, 1, 2].map(|turn| Vec3A::AXES[(index + turn) % 3]);
        let (out, u) = (out * sign, u * sign);
        let corners = [u + v, v - u, -u - v, u - v].map(|corner| middle + (out + corner) * half);
        Quad::cut(&corners, -out, slack, u32::MAX, Kind::Sky)
    };
    (0..6).flat_map(side).collect()
}
