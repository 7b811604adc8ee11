//! Entities that follow the picture: bodies, eyes, and what rests in a frame.

use crate::axes::rotation_to_bevy;
use crate::picture::{Controls, Picture};
use crate::place::Place;
use crate::sets::FarlandsSystems;
use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use farlands_sim::{BodyId, Frame, Motion, Position};
use std::collections::BTreeSet;

/// The entity of a body, which comes and goes with it. Give it a mesh when this is added.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Place)]
pub struct Shown(pub BodyId);

/// Keeps an entity at the player's eyes, looking where the [`Controls`] say. Give it to the camera.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Place)]
pub struct Eyes;

/// Keeps an entity at a place in a frame that may move, such as a planet's ground or a ship's inside.
#[derive(Component, Clone, Copy, Debug)]
#[require(Place)]
pub struct InFrame(pub Motion);

impl InFrame {
    /// With the frame's axes.
    pub fn at(frame: Frame, position: Position) -> Self {
        Self(Motion::at(frame, position))
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, spawn.in_set(FarlandsSystems::Spawn));
    let followers = (follow::<Shown>, follow::<InFrame>);
    // Terrain is chosen by where the camera is.
    let eyes = follow::<Eyes>
        .after(FarlandsSystems::Picture)
        .before(FarlandsSystems::Spawn);
    app.add_systems(PostUpdate, eyes.run_if(resource_exists::<Picture>));
    app.add_systems(
        PostUpdate,
        followers
            .in_set(FarlandsSystems::Follow)
            .run_if(resource_exists::<Picture>),
    );
}

fn spawn(mut commands: Commands, picture: Option<Res<Picture>>, shown: Query<(Entity, &Shown)>) {
    let bodies = picture.iter().flat_map(|own| &own.bodies);
    let mut new: BTreeSet<BodyId> = bodies.map(|own| own.0).collect();
    for (entity, own) in &shown {
        if picture.as_ref().is_none_or(|own| own.is_first) || !new.remove(&own.0) {
            commands.entity(entity).despawn();
        }
    }
    new.into_iter().for_each(|id| _ = commands.spawn(Shown(id)));
}

trait Follower: Component {
    fn motion(&self, picture: &Picture, controls: &Controls) -> Option<Motion>;
}

impl Follower for Shown {
    fn motion(&self, picture: &Picture, _: &Controls) -> Option<Motion> {
        Some(picture.body(self.0)?.motion)
    }
}

impl Follower for Eyes {
    fn motion(&self, picture: &Picture, controls: &Controls) -> Option<Motion> {
        picture.body(picture.player?)?.eye(&controls.0)
    }
}

impl Follower for InFrame {
    fn motion(&self, _: &Picture, _: &Controls) -> Option<Motion> {
        Some(self.0)
    }
}

fn follow<T: Follower>(
    picture: Res<Picture>,
    controls: Res<Controls>,
    mut followers: Query<(&T, &mut Place, &mut Transform)>,
) {
    for (own, mut place, transform) in &mut followers {
        let motion = own.motion(&picture, &controls);
        if let Some(Ok(motion)) = motion.map(|own| picture.moment.convert(&own, Frame::Space)) {
            place.set_if_neq(Place(motion.position));
            let mut rotation = transform.map_unchanged(|own| &mut own.rotation);
            rotation.set_if_neq(rotation_to_bevy(motion.rotation.to_array()));
        }
    }
}
