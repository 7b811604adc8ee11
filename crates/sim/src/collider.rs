//! A body's solid and inertia, made ready for contact.

use crate::plan::Craft;
use crate::shape::{Prop, Shape};
use crate::units::{DUCK_DROP, HALF_HEIGHT, MAP_UNIT};
use farlands_goldsrc::player;
use glam::{DMat3, DQuat, DVec3};
use parry3d_f64::mass_properties::MassProperties;
use parry3d_f64::math::Pose;
use parry3d_f64::shape::SharedShape;
use std::sync::{Arc, LazyLock};

/// The share of its radius by which a round body's weight lags, as it rolls.
const ROLLING_RESISTANCE: f64 = 0.02;
const HULL_FRICTION: f64 = 0.45;

/// One convex part.
#[derive(Debug)]
pub struct Convex {
    pub shape: SharedShape,
    /// From the centre of mass.
    pub pose: Pose,
    /// A point inside it, from the centre of mass.
    pub middle: DVec3,
    /// Metres round `middle` that hold it.
    pub radius: f64,
}

#[derive(Debug)]
pub struct Collider {
    pub parts: Vec<Convex>,
    /// The centre of mass, from the body's position.
    pub centre: DVec3,
    /// Metres round the centre of mass that hold it.
    pub radius: f64,
    /// Half of its box.
    pub half_size: DVec3,
    /// Turns the principal axes of its inertia into its own.
    pub axes: DQuat,
    /// Metres: the root of each principal moment over the mass. Infinite if it cannot be turned.
    pub gyration: DVec3,
    /// Cubic metres.
    pub volume: f64,
    pub friction: f64,
    pub bounce: f64,
    /// Metres: the torque that resists rolling, over the load.
    pub rolling: f64,
    /// Metres that a turn of one radian may move its surface; 0 for a ball.
    pub swing: f64,
}

impl Collider {
    /// `centre` is the centre of mass, among the parts.
    fn new(parts: Vec<(Pose, SharedShape)>, centre: DVec3, gyration: DVec3) -> Self {
        let (mut radius, mut half_size, mut volume) = (0.0_f64, DVec3::ZERO, 0.0);
        let convex = |(pose, shape): (Pose, SharedShape)| {
            let pose = Pose::from_parts(pose.translation - centre, pose.rotation);
            let (ball, bounds) = (
                shape.compute_bounding_sphere(&pose),
                shape.compute_aabb(&pose),
            );
            radius = radius.max(ball.center.length() + ball.radius);
            half_size = half_size.max(bounds.maxs).max(-bounds.mins);
            volume += shape.mass_properties(1.0).mass();
            Convex {
                shape,
                pose,
                middle: ball.center,
                radius: ball.radius,
            }
        };
        Self {
            parts: parts.into_iter().map(convex).collect(),
            centre,
            radius,
            half_size,
            axes: DQuat::IDENTITY,
            gyration,
            volume,
            friction: HULL_FRICTION,
            bounce: 0.0,
            rolling: 0.0,
            swing: radius,
        }
    }

    fn of_box(half: DVec3, gyration: DVec3) -> Self {
        let cuboid = SharedShape::cuboid(half.x, half.y, half.z);
        Self::new(vec![(Pose::IDENTITY, cuboid)], DVec3::ZERO, gyration)
    }

    pub fn of_prop(prop: &Prop) -> Self {
        let parts: Vec<(Pose, SharedShape)> = (prop.parts.iter())
            .map(|part| (part.pose(), part.solid()))
            .collect();
        let whole = match &parts[..] {
            [(pose, shape)] => shape.mass_properties(1.0).transform_by(pose),
            parts => MassProperties::from_compound(1.0, parts),
        };
        let squares = whole.principal_inertia() * whole.inv_mass;
        // A needle would spin about its length faster than any step can follow.
        let gyration = squares
            .max(DVec3::splat(1e-4 * squares.max_element()))
            .map(f64::sqrt);
        let (round, is_ball) = match (&prop.parts[0].shape, parts.len()) {
            (&Shape::Ball(radius), 1) => (radius, true),
            (&(Shape::Cylinder { radius, .. } | Shape::Capsule { radius, .. }), 1) => {
                (radius, false)
            }
            _ => (0.0, false),
        };
        let collider = Self::new(parts, whole.local_com, gyration);
        Self {
            axes: whole.principal_inertia_local_frame,
            friction: prop.friction,
            bounce: prop.bounce,
            rolling: ROLLING_RESISTANCE * round,
            swing: if is_ball { 0.0 } else { collider.radius },
            ..collider
        }
    }

    /// `hull` holds a ship's map, from the middle of that.
    pub fn of_craft(craft: &Craft, hull: Option<SharedShape>) -> Self {
        let squares = craft.half_size * craft.half_size;
        let gyration = ((squares.element_sum() - squares) / 2.5).map(f64::sqrt);
        match hull {
            Some(hull) => Self::new(vec![(Pose::IDENTITY, hull)], DVec3::ZERO, gyration),
            None => Self::of_box(craft.half_size, gyration),
        }
    }

    /// The box of a Half-Life player, which slides along all that it touches.
    pub fn of_walker(is_ducked: bool) -> &'static Arc<Self> {
        static BOXES: LazyLock<[Arc<Collider>; 2]> = LazyLock::new(|| {
            [0.0, DUCK_DROP].map(|drop| {
                let half = DVec3::splat(player::HALF_WIDTH * MAP_UNIT)
                    .with_z(HALF_HEIGHT - drop * MAP_UNIT);
                Arc::new(Collider {
                    friction: 0.0,
                    swing: 0.0,
                    ..Collider::of_box(half, DVec3::INFINITY)
                })
            })
        });
        &BOXES[usize::from(is_ducked)]
    }

    /// Metres round the body's position that hold it.
    pub fn reach(&self) -> f64 {
        self.radius + self.centre.length()
    }

    /// Metres from the body's position down to its lowest point.
    pub fn depth(&self) -> f64 {
        let lowest = |part: &Convex| part.shape.compute_aabb(&part.pose).mins.z;
        -self.centre.z - self.parts.iter().map(lowest).fold(f64::MAX, f64::min)
    }

    /// The inverse of its inertia for each kilogram, when it is turned so.
    pub fn inverse_inertia(&self, rotation: DQuat) -> DMat3 {
        let axes = DMat3::from_quat(rotation * self.axes);
        axes * DMat3::from_diagonal((self.gyration * self.gyration).recip()) * axes.transpose()
    }

    /// The spin that keeps its angular momentum through a turn, slowed if that would add energy.
    pub fn carried_spin(&self, spin: DVec3, [before, after]: [DQuat; 2]) -> DVec3 {
        let moments = self.gyration * self.gyration;
        if moments.max_element() == moments.min_element() || spin == DVec3::ZERO {
            return spin;
        }
        let [before, after] = [before, after].map(|rotation| rotation * self.axes);
        let old = before.inverse() * spin;
        let new = after.inverse() * (before * (old * moments)) / moments;
        let [had, has] = [old, new].map(|spin| spin.dot(spin * moments));
        after * new * (had / has).min(1.0).sqrt()
    }
}
