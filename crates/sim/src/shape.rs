//! Colliders.

use crate::check::Check;
use crate::error::PlanError;
use glam::{DQuat, DVec3};
use parry3d_f64::math::Pose;
use parry3d_f64::shape::{SharedShape, TypedShape};
use serde::{Deserialize, Serialize};

/// Metres.
const SIZES: [f64; 2] = [1e-3, 500.0];
const MOST_POINTS: usize = 4096;
const MOST_PARTS: usize = 256;

/// A convex solid round its own origin, in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// Of this radius.
    Ball(f64),
    /// Of these half sizes.
    Box(DVec3),
    /// Along Z.
    Cylinder {
        /// Across Z.
        radius: f64,
        /// From the middle to an end.
        half_height: f64,
    },
    /// A cylinder along Z with round ends.
    Capsule {
        /// Across Z.
        radius: f64,
        /// From the middle to the centre of an end.
        half_height: f64,
    },
    /// The least convex solid that holds these points.
    Convex(Vec<DVec3>),
}

/// One shape of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// Its solid.
    pub shape: Shape,
    /// Metres from the body's centre.
    pub offset: DVec3,
    /// Turns its axes into the body's.
    pub rotation: DQuat,
}

impl From<Shape> for Part {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            offset: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
        }
    }
}

/// A rigid body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prop {
    /// Its collider; several parts make a concave one.
    pub parts: Vec<Part>,
    /// Kilograms.
    pub mass: f64,
    /// Coulomb's coefficient; 0.7.
    pub friction: f64,
    /// The share of its speed that it keeps in a bounce; 0.
    pub bounce: f64,
}

impl Prop {
    /// Of one shape.
    pub fn new(shape: Shape, mass: f64) -> Self {
        Self {
            parts: vec![shape.into()],
            mass,
            friction: 0.7,
            bounce: 0.0,
        }
    }

    pub(crate) fn check(&self, check: Check) -> Result<(), PlanError> {
        check.within("mass", self.mass, 1e-6, 1e15)?;
        check.within("friction", self.friction, 0.0, 100.0)?;
        check.within("bounce", self.bounce, 0.0, 1.0)?;
        check_parts(&self.parts, check)
    }
}

pub(crate) fn check_parts(parts: &[Part], check: Check) -> Result<(), PlanError> {
    check.that(
        (1..=MOST_PARTS).contains(&parts.len()),
        "shape",
        "must have from 1 to 256 parts",
    )?;
    let [least, most] = SIZES;
    for part in parts {
        check.each_within("offset", part.offset, -most, most)?;
        check.that(
            part.rotation.is_normalized(),
            "rotation",
            "must be a quaternion of length 1",
        )?;
        match part.shape {
            Shape::Ball(radius) => check.within("radius", radius, least, most)?,
            Shape::Box(half) => check.each_within("size", 2.0 * half, 2.0 * least, 2.0 * most)?,
            Shape::Cylinder {
                radius,
                half_height,
            }
            | Shape::Capsule {
                radius,
                half_height,
            } => {
                check.within("radius", radius, least, most)?;
                check.within("height", 2.0 * half_height, 2.0 * least, 2.0 * most)?;
            }
            Shape::Convex(ref points) => {
                points
                    .iter()
                    .try_for_each(|&point| check.each_within("points", point, -most, most))?;
                check.that(
                    points.len() <= MOST_POINTS && has_volume(points),
                    "points",
                    "must be from 4 to 4,096 points that are not all in one plane",
                )?;
            }
        }
    }
    Ok(())
}

/// Whether the points reach a millimetre out of every plane.
pub(crate) fn has_volume(points: &[DVec3]) -> bool {
    let mut left: Vec<DVec3> = points.iter().map(|&point| point - points[0]).collect();
    (0..3).all(|_| {
        let longest = left
            .iter()
            .copied()
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .unwrap_or_default();
        left.iter_mut()
            .for_each(|way| *way = way.reject_from_normalized(longest.normalize_or_zero()));
        longest.length() >= SIZES[0]
    })
}

impl Part {
    /// A shape some metres from the body's centre.
    pub fn new(shape: Shape, offset: DVec3) -> Self {
        Self {
            offset,
            ..shape.into()
        }
    }

    /// Metres from the body's centre, anticlockwise from outside.
    pub fn triangles(&self) -> Vec<[DVec3; 3]> {
        const ROUND: u32 = 24;
        let (corners, triangles) = match self.solid().as_typed_shape() {
            TypedShape::Ball(ball) => ball.to_trimesh(ROUND, ROUND / 2),
            TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
            TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(ROUND),
            TypedShape::Capsule(capsule) => capsule.to_trimesh(ROUND, ROUND / 2),
            TypedShape::ConvexPolyhedron(convex) => convex.to_trimesh(),
            _ => Default::default(),
        };
        let pose = self.pose();
        triangles
            .into_iter()
            .map(|triangle| triangle.map(|corner| pose * corners[corner as usize]))
            .collect()
    }

    pub(crate) fn pose(&self) -> Pose {
        // parry's cylinder lies along Y.
        const Y_TO_Z: DQuat = DQuat::from_xyzw(0.5, 0.5, 0.5, 0.5);
        let is_cylinder = matches!(self.shape, Shape::Cylinder { .. });
        Pose::from_parts(
            self.offset,
            if is_cylinder {
                self.rotation * Y_TO_Z
            } else {
                self.rotation
            },
        )
    }

    pub(crate) fn solid(&self) -> SharedShape {
        match self.shape {
            Shape::Ball(radius) => SharedShape::ball(radius),
            Shape::Box(half) => SharedShape::cuboid(half.x, half.y, half.z),
            Shape::Cylinder {
                radius,
                half_height,
            } => SharedShape::cylinder(half_height, radius),
            Shape::Capsule {
                radius,
                half_height,
            } => SharedShape::capsule_z(half_height, radius),
            Shape::Convex(ref points) => has_volume(points)
                .then(|| SharedShape::convex_hull(points))
                .flatten()
                .unwrap_or_else(|| SharedShape::ball(SIZES[0])),
        }
    }
}
