//! Draws a universe, from a doorstep to another planet, in a window or into memory.
//!
//! It runs no simulation: each frame a [`Window`] yields [`Controls`] and is given a [`Scene`].
//! Everything is drawn relative to the eye, so a picture is the same wherever the world is.
//!
//! ```no_run
//! use farlands_sim::{Frame, Motion, Plan, Planet, Position, Universe};
//! use farlands_view::{Options, Scene, Studio};
//!
//! let mut plan = Plan::default();
//! plan.planets.push(Planet::new("home", 3000.0, 1e18));
//! let moment = Universe::new(plan)?.moment(0.0);
//! let eye = Motion::at(Frame::Space, Position::ORIGIN.offset([-9000.0, 0.0, 0.0])?);
//! let pixels = Studio::new(Options::default())?.picture(&Scene::new(&moment, eye), [640, 360])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod bodies;
pub mod camera;
mod controls;
mod gpu;
mod label;
mod lighting;
mod list;
mod map;
mod pipelines;
mod planet;
mod renderer;
mod scene;
mod sketch;
mod studio;
mod text;
mod window;

pub use bench::{Aim, Bench, Marks, Notes, Overlay, Wpoly};
pub use controls::{Command, Controls, HELP, MAP_HELP};
pub use gpu::ViewError;
pub use label::Label;
pub use scene::{Depth, Options, Scene};
pub use sketch::Sketch;
pub use studio::Studio;
pub use text::{Corner, Panel};
pub use window::Window;
