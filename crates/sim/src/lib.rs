//! Planets, maps, walkers, vehicles, ships and props, at a fixed step and without a window.
//!
//! Move the whole world by any offset, and every result has the same bits. Lengths are metres, with
//! Z up, unless they are said to be a map's units.
//!
//! ```
//! use farlands_sim::{Design, Gravity, Input, Location, NewBody, Plan, Planet, Sim, Universe};
//!
//! let walk_at = |offset: &str| -> Result<u64, Box<dyn std::error::Error>> {
//!     let mut planet = Planet::new("home", 500.0, Gravity::Newton.mass_for(9.8, 500.0));
//!     (planet.relief, planet.day) = (12.0, 600.0);
//!     let mut plan = Plan::default();
//!     plan.planets.push(planet);
//!     plan.shift(offset.parse()?)?;
//!
//!     let mut sim = Sim::new(Universe::new(plan)?)?;
//!     let start = Location::Surface { planet: 0, latitude: 10.0, longitude: 0.0, altitude: 0.0 };
//!     let walker = sim.add(NewBody::new("walker", Design::Walker, start))?;
//!     let mut input = Input::default();
//!     input.forward = 1.0;
//!     sim.set_input(walker, input)?;
//!     for _ in 0..600 {
//!         sim.step()?;
//!     }
//!     Ok(sim.hash())
//! };
//! assert_eq!(walk_at("0,0,0")?, walk_at("-7.3e15,1234567.891,9.1e24")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alone;
mod body;
mod bytes;
mod check;
mod code;
mod collider;
mod controller;
mod craft;
mod entry;
mod error;
mod globe;
mod gravity;
mod group;
mod id;
mod input;
mod joint;
mod level;
mod math;
mod mesh;
mod moment;
mod motion;
mod moves;
mod physics;
mod placing;
mod plan;
mod probe;
mod rays;
mod script;
mod sensor;
mod shape;
mod sim;
mod span;
mod surroundings;
mod table;
mod terrain;
mod units;
mod universe;
mod walker;
mod zones;

pub use body::{Body, Contact, Kind};
pub use bytes::{Bytes, GameInput, GameState, TooLong};
pub use code::{AnyController, Heights};
pub use controller::{Controller, Mover, Walking};
pub use craft::{Chassis, up_from_contacts};
pub use error::{Item, PlanError, SimError};
pub use farlands_space::{Displacement, OutOfRange, Position};
pub use glam::{DQuat, DVec3};
pub use gravity::Gravity;
pub use id::{BodyId, Target};
pub use input::{Input, Latch};
pub use joint::{Joint, JointId, Tie};
pub use level::Door;
pub use mesh::Mesh;
pub use moment::Moment;
pub use motion::{Frame, Motion};
pub use plan::{
    Craft, Design, Location, Look, NewBody, Orbit, Path, Placement, Plan, Planet, Site,
};
pub use probe::Probe;
pub use rays::{Hit, Ray};
pub use script::{Cue, Script};
pub use sensor::{Crossing, Sensor};
pub use shape::{Part, Prop, Shape};
pub use sim::Sim;
pub use span::Span;
pub use surroundings::Surroundings;
pub use terrain::{Ground, Patch, PatchId, Terrain};
pub use units::{MAP_UNIT, TICK};
pub use universe::Universe;
pub use walker::{Support, Walker, along_surface};
