//! Farlands for Bevy: exact positions anywhere in space, and with the features `sim` and `net`, planets,
//! physics and multiplayer.
//!
//! Give an entity a [`Place`], and the camera an [`Origin`] too. Each frame, their `Transform`s are set
//! relative to the camera. Bevy propagates them as ever, so children and other plugins need no change.
//!
//! ```
//! use bevy_app::App;
//! use bevy_transform::components::Transform;
//! use farlands_bevy::{FarlandsPlugin, Origin, Place, space::Position};
//!
//! let far: Position = "-7.3e15,1234567.891,9.1e24".parse()?;
//! let mut app = App::new();
//! app.add_plugins(FarlandsPlugin);
//! app.world_mut().spawn((Origin::default(), Place(far)));
//! let ahead = app.world_mut().spawn(Place(far.offset([2.5, 0.0, 0.0])?)).id();
//! app.update();
//! assert_eq!(app.world().get::<Transform>(ahead).unwrap().translation.z, -2.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(not(any(feature = "bevy-0-19", feature = "bevy-0-20")))]
compile_error!("turn on the feature `bevy-0-19` or `bevy-0-20`, for the Bevy of your game");
#[cfg(all(feature = "bevy-0-19", feature = "bevy-0-20"))]
compile_error!("for Bevy 0.19, give farlands-bevy `default-features = false`");

#[cfg(feature = "bevy-0-19")]
extern crate app_19 as bevy_app;
#[cfg(feature = "bevy-0-19")]
extern crate ecs_19 as bevy_ecs;
#[cfg(feature = "bevy-0-19")]
extern crate math_19 as bevy_math;
#[cfg(feature = "bevy-0-19")]
extern crate time_19 as bevy_time;
#[cfg(feature = "bevy-0-19")]
extern crate transform_19 as bevy_transform;

mod axes;
#[cfg(feature = "sim")]
mod bodies;
#[cfg(feature = "net")]
mod online;
#[cfg(feature = "sim")]
mod picture;
mod place;
mod sets;
#[cfg(feature = "sim")]
mod simulation;
#[cfg(feature = "sim")]
mod terrain;

pub use axes::{from_bevy, rotation_to_bevy, to_bevy};
#[cfg(feature = "sim")]
pub use bodies::{Eyes, InFrame, Shown};
#[cfg(feature = "net")]
pub use farlands_net as net;
#[cfg(feature = "sim")]
pub use farlands_sim as sim;
pub use farlands_space as space;
#[cfg(feature = "net")]
pub use online::{Host, Player};
#[cfg(feature = "sim")]
pub use picture::{Controls, Picture};
pub use place::{Anchor, Origin, Place};
pub use sets::FarlandsSystems;
#[cfg(feature = "sim")]
pub use simulation::Simulation;
#[cfg(feature = "sim")]
pub use terrain::{TerrainDetail, TerrainPatch};

use bevy_app::{App, Plugin};

/// Keeps `Transform`s relative to the camera. With `sim`, it also sets the fixed time step to 1/60 s,
/// and runs whichever game the app has as a resource.
#[derive(Clone, Copy, Debug, Default)]
pub struct FarlandsPlugin;

impl Plugin for FarlandsPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((sets::plugin, place::plugin));
        #[cfg(feature = "sim")]
        app.add_plugins((
            picture::plugin,
            simulation::plugin,
            bodies::plugin,
            terrain::plugin,
        ));
        #[cfg(feature = "net")]
        app.add_plugins(online::plugin);
    }
}
