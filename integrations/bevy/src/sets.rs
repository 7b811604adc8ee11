//! The order of a frame's work.

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

/// The plugin's systems. All but the first run in `PostUpdate`, in this order and before Bevy
/// propagates transforms.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FarlandsSystems {
    /// In `FixedPostUpdate`: a tick of the simulation or the server. A game's rules come after it.
    Step,
    /// Sends the player's input, and finds where each body is to be drawn.
    Picture,
    /// Gives bodies and terrain their entities.
    Spawn,
    /// Gives those their places, and all that is in a frame.
    Follow,
    /// Turns places into `Transform`s.
    Place,
}

pub fn plugin(app: &mut App) {
    use FarlandsSystems::*;
    app.configure_sets(
        PostUpdate,
        (Picture, Spawn, Follow, Place)
            .chain()
            .before(TransformSystems::Propagate),
    );
}
