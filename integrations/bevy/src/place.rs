//! Exact positions, as `Transform`s relative to the camera.

use crate::axes::{from_bevy, to_bevy};
use crate::sets::FarlandsSystems;
use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use farlands_space::{OutOfRange, Position};

/// Where an entity is, in metres with Z up. It sets the translation of an entity that has no parent,
/// and leaves rotation and scale to the game.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform)]
pub struct Place(pub Position);

/// Marks the one entity that the [`Anchor`] follows, which is usually the camera.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Place)]
pub struct Origin {
    /// Metres that it may move before the anchor jumps to it; 0. With some, what rests keeps its
    /// `Transform` meanwhile and costs nothing. At 250, floats near the camera still tell 0.03 mm.
    pub slack: f64,
}

/// The position of Bevy's (0, 0, 0).
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Anchor {
    position: Position,
    /// What to add to any floats that the game has kept from the last frame, such as particles'.
    pub shift: Vec3,
}

impl Anchor {
    /// Where it is.
    pub fn position(&self) -> Position {
        self.position
    }

    /// A position, as a translation.
    #[inline]
    pub fn local(&self, position: Position) -> Vec3 {
        to_bevy(position.relative_to(self.position))
    }

    /// The position of a point that Bevy gives, such as where a pick has hit.
    pub fn absolute(&self, point: Vec3) -> Result<Position, OutOfRange> {
        self.position.offset(from_bevy(point))
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Anchor>();
    app.add_systems(PostUpdate, place.in_set(FarlandsSystems::Place));
}

fn place(
    mut anchor: ResMut<Anchor>,
    origin: Query<(&Place, &Origin)>,
    mut placed: Query<(Ref<Place>, &mut Transform), Without<ChildOf>>,
) {
    let (old, origin) = (anchor.position, origin.single().ok());
    let strayed = origin.filter(|(place, own)| (place.0 - old).length() > own.slack);
    let position = strayed.map_or(old, |(place, _)| place.0);
    anchor.set_if_neq(Anchor {
        position,
        shift: to_bevy(old.relative_to(position)),
    });
    let (anchor, has_moved) = (*anchor, strayed.is_some());
    placed.par_iter_mut().for_each(|(place, mut transform)| {
        if has_moved || place.is_changed() || transform.is_changed() {
            transform.translation = anchor.local(place.0);
        }
    });
}
