//! What props, movers and scenery are to rapier, before they are given a place.

use crate::id::BodyId;
use crate::shape::Prop;
use rapier3d_f64::prelude::{
    CoefficientCombineRule, ColliderBuilder, Cuboid, RigidBodyBuilder, Shape, SharedShape,
};

/// The `user_data` of a collider that is no body's.
pub const SCENERY: u128 = u128::MAX;

pub fn of_prop(id: BodyId, prop: &Prop) -> (RigidBodyBuilder, ColliderBuilder) {
    let collider = ColliderBuilder::new(prop.collider())
        .mass(prop.mass)
        .friction(prop.friction)
        .restitution(prop.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .user_data(id.0.into());
    (RigidBodyBuilder::dynamic(), collider)
}

pub fn of_mover(id: BodyId, cuboid: Cuboid) -> (RigidBodyBuilder, ColliderBuilder) {
    let collider = ColliderBuilder::new(SharedShape::new(cuboid)).user_data(id.0.into());
    (RigidBodyBuilder::kinematic_velocity_based(), collider)
}

pub fn of_scenery(shape: SharedShape) -> ColliderBuilder {
    ColliderBuilder::new(shape).friction(0.8).user_data(SCENERY)
}

/// Metres round a shape's origin that hold it.
pub fn radius(shape: &dyn Shape) -> f64 {
    let sphere = shape.compute_local_bounding_sphere();
    sphere.center.length() + sphere.radius
}
