//! Bodies of any kind, and measures of them that owe nothing to the solver.

use crate::support::*;
use fastrand::Rng;
use parry3d_f64::math::Pose;
use parry3d_f64::query;
use parry3d_f64::shape::SharedShape;

pub fn between(rng: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * rng.f64()
}

/// As likely in each decade.
pub fn scale(rng: &mut Rng, least: f64, most: f64) -> f64 {
    between(rng, least.ln(), most.ln()).exp()
}

pub fn any_way(rng: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| rng.f64() - 0.5)).normalize()
}

pub fn any_turn(rng: &mut Rng) -> DQuat {
    DQuat::from_axis_angle(any_way(rng), 3.0 * rng.f64())
}

pub fn a_box(size: [f64; 3], mass: f64) -> Prop {
    Prop::new(Shape::Box(DVec3::from(size) / 2.0), mass)
}

/// Its centre of mass is its position.
pub fn any_prop(rng: &mut Rng, size: f64, mass: f64) -> Prop {
    let [radius, half_height, other] = [(); 3].map(|()| size * between(rng, 0.3, 1.0));
    let half = DVec3::new(radius, half_height, other);
    let shape = match rng.u8(..6) {
        0 => Shape::Ball(radius),
        1 => Shape::Cylinder {
            radius,
            half_height,
        },
        2 => Shape::Capsule {
            radius,
            half_height,
        },
        3 => Shape::Convex(
            DVec3::AXES
                .iter()
                .flat_map(|&way| [way * half, -way * half])
                .collect(),
        ),
        _ => Shape::Box(half),
    };
    let mut prop = Prop::new(shape, mass);
    if rng.u8(..6) == 0 {
        prop.parts
            .push(Shape::Box(DVec3::new(1.3, 0.3, 0.3) * size).into());
    }
    prop
}

/// From 1 kg to 1e9.
pub fn any_design(rng: &mut Rng) -> Design {
    let mass = scale(rng, 1.0, 1e9);
    let mut craft = match rng.u8(..7) {
        0 => return Design::Walker,
        1 => Craft::rover(),
        2 => Craft::ship(),
        _ => {
            let size = scale(rng, 0.1, 5.0);
            let mut prop = any_prop(rng, size, mass);
            prop.bounce = [0.0, 0.0, 0.5, 1.0][rng.usize(..4)];
            return prop.into();
        }
    };
    craft.mass = if rng.bool() { mass } else { craft.mass };
    craft.into()
}

/// Its convex parts. A walker's is a capsule that fits their box however that is turned.
pub fn parts(body: &Body) -> Vec<(Pose, SharedShape)> {
    let cuboid = |half: DVec3| SharedShape::cuboid(half.x, half.y, half.z);
    let part = |part: &Part| match part.shape {
        Shape::Ball(radius) => (Pose::IDENTITY, SharedShape::ball(radius)),
        Shape::Box(half) => (Pose::IDENTITY, cuboid(half)),
        Shape::Cylinder {
            radius,
            half_height,
        } => (
            Pose::from_rotation(DQuat::from_rotation_arc(DVec3::Y, DVec3::Z)),
            SharedShape::cylinder(half_height, radius),
        ),
        Shape::Capsule {
            radius,
            half_height,
        } => (Pose::IDENTITY, SharedShape::capsule_z(half_height, radius)),
        Shape::Convex(ref points) => (Pose::IDENTITY, SharedShape::convex_hull(points).unwrap()),
        _ => unreachable!(),
    };
    match &body.kind {
        Kind::Prop(prop) => prop.parts.iter().map(part).collect(),
        Kind::Craft(chassis) => vec![(Pose::IDENTITY, cuboid(chassis.craft.half_size))],
        _ => vec![(Pose::IDENTITY, SharedShape::capsule_z(0.5, 0.4))],
    }
}

pub fn radius(body: &Body) -> f64 {
    let radii = parts(body)
        .into_iter()
        .map(|(_, shape)| shape.compute_local_bounding_sphere().radius);
    radii.fold(0.0, f64::max) + if body.walker().is_some() { 0.2 } else { 0.0 }
}

/// Metres by which two bodies in one frame overlap.
pub fn overlap(a: &Body, b: &Body) -> f64 {
    let poses = [
        Pose::from_rotation(a.motion.rotation),
        Pose::from_parts(
            (b.motion.position - a.motion.position).into(),
            b.motion.rotation,
        ),
    ];
    let mut deepest = 0.0_f64;
    for (p, one) in parts(a) {
        for (q, other) in parts(b) {
            let contact = query::contact(&(poses[0] * p), &*one, &(poses[1] * q), &*other, 0.0);
            deepest = deepest.max(contact.unwrap().map_or(0.0, |contact| -contact.dist));
        }
    }
    deepest
}

/// Along its frame's axes.
pub fn angular_momentum(body: &Body) -> DVec3 {
    let spin = body.motion.rotation.inverse() * body.motion.spin;
    let own = match &body.kind {
        Kind::Craft(chassis) => {
            let squares = chassis.craft.half_size * chassis.craft.half_size;
            (squares.element_sum() - squares) / 2.5 * spin
        }
        _ => {
            let each = parts(body).into_iter().map(|(pose, shape)| {
                let own = shape.mass_properties(1.0);
                let momentum = own.reconstruct_inertia_matrix() * (pose.rotation.inverse() * spin);
                (pose.rotation * momentum, own.mass())
            });
            let (momentum, mass) = each.fold((DVec3::ZERO, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            momentum / mass
        }
    };
    body.motion.rotation * own * body.mass()
}

/// Joules, as seen at some velocity.
pub fn energy(body: &Body, seen_at: DVec3) -> f64 {
    (body.mass() * body.motion.velocity.distance_squared(seen_at)
        + angular_momentum(body).dot(body.motion.spin))
        / 2.0
}

/// Metres from the terrain of planet 0 up to the lowest of some points on a body's surface.
pub fn clearance(sim: &Sim, id: BodyId) -> f64 {
    let (body, terrain) = (sim.body(id).unwrap(), sim.universe().terrain(0).unwrap());
    let pose = Pose::from_parts(sim.point(id), body.motion.rotation);
    let down = -terrain.ground(pose.translation).normal;
    let lowest = parts(body).into_iter().map(|(own, shape)| {
        let point = shape
            .as_support_map()
            .unwrap()
            .support_point(&(pose * own), down);
        point.length() - terrain.ground(point).radius
    });
    lowest.fold(f64::MAX, f64::min)
}
