//! Grows a brush by a hull's box or shape, so that the mover can be traced as a point.

use crate::scene::Brush;
use crate::scene::hull_rules::ClipType;
use crate::scene::shape::Shape;
use farlands_goldsrc::geometry::Bounds;
use glam::DVec3;

/// The least upward part of a normal that a player can stand on.
const FLOOR_NORMAL: f64 = 0.7;
/// A smaller part of a unit vector is rounding.
const SLIGHT: f64 = 1e-5;

/// A side of an expanded brush, through a point of its face.
#[derive(Clone, Copy)]
pub struct HalfSpace {
    pub normal: DVec3,
    pub anchor: DVec3,
}

/// The brush's own sides pushed out, its bounding box grown, and a bevel on each edge that the
/// box would otherwise overshoot.
pub fn by_box(brush: &Brush, hull: &Bounds, clip_type: ClipType) -> Vec<HalfSpace> {
    let shape = &brush.shape;
    let corner = |normal: DVec3| DVec3::select(normal.cmpgt(DVec3::ZERO), hull.max, hull.min);
    let push = |normal: DVec3| match clip_type {
        ClipType::Precise if normal.z > FLOOR_NORMAL => DVec3::Z * hull.max.z,
        ClipType::Normalized | ClipType::Legacy => normal.abs() * corner(normal),
        _ => corner(normal),
    };
    let mut sides = Vec::with_capacity(shape.faces.len() + 12);
    for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let is_bevel = shape
            .faces
            .iter()
            .any(|face| face.plane.normal == normal && brush.sides[face.side].bevel);
        let anchor = DVec3::select(
            normal.cmpgt(DVec3::ZERO),
            shape.bounds.max,
            shape.bounds.min,
        );
        sides.push(HalfSpace {
            normal,
            anchor: if is_bevel {
                anchor
            } else {
                anchor + corner(normal)
            },
        });
    }
    for face in shape
        .faces
        .iter()
        .filter(|face| face.plane.axis().is_none())
    {
        let (normal, anchor) = (face.plane.normal, face.winding.centre());
        sides.push(HalfSpace {
            normal,
            anchor: if brush.sides[face.side].bevel {
                anchor
            } else {
                anchor + push(normal)
            },
        });
    }
    if matches!(clip_type, ClipType::Smallest | ClipType::Legacy) {
        return sides;
    }
    for edge in &shape.edges {
        let [a, b] = edge.normals;
        for axis in (0..3).filter(|&axis| a[axis] * b[axis] < -SLIGHT) {
            // The blend of the two normals that has nothing along this axis.
            let mut blend = a * b[axis].abs() + b * a[axis].abs();
            blend[axis] = 0.0;
            let normal = blend.normalize_or_zero();
            if normal
                .abs()
                .cmpgt(DVec3::splat(SLIGHT))
                .bitmask()
                .count_ones()
                == 2
            {
                sides.push(HalfSpace {
                    normal,
                    anchor: edge.ends[0].midpoint(edge.ends[1]) + push(normal),
                });
            }
        }
    }
    sides
}

/// The Minkowski sum with a mirrored shape: its sides come from either solid's faces, and from
/// each pair of edges that can slide along one another.
pub fn by_shape(brush: &Brush, mirrored: &Shape) -> Vec<HalfSpace> {
    let shape = &brush.shape;
    let mut sides = Vec::new();
    for face in &shape.faces {
        let (normal, anchor) = (face.plane.normal, face.winding.centre());
        let push = if brush.sides[face.side].bevel {
            DVec3::ZERO
        } else {
            mirrored.support(normal)
        };
        sides.push(HalfSpace {
            normal,
            anchor: anchor + push,
        });
    }
    for face in &mirrored.faces {
        let normal = face.plane.normal;
        sides.push(HalfSpace {
            normal,
            anchor: shape.support(normal) + face.winding.centre(),
        });
    }
    for edge in &shape.edges {
        for other in &mirrored.edges {
            let ([a, b], [c, d]) = (edge.normals, other.normals);
            let (along, other_along) = (
                a.cross(b).normalize_or_zero(),
                c.cross(d).normalize_or_zero(),
            );
            let straddles =
                |[p, q]: [DVec3; 2], line: DVec3| p.dot(line) * q.dot(line) < -SLIGHT * SLIGHT;
            if straddles(edge.normals, other_along) && straddles(other.normals, along) {
                let normal = (a * b.dot(other_along).abs() + b * a.dot(other_along).abs())
                    .normalize_or_zero();
                if normal.dot(c + d) > 0.0 {
                    sides.push(HalfSpace {
                        normal,
                        anchor: edge.ends[0] + other.ends[0],
                    });
                }
            }
        }
    }
    sides
}
