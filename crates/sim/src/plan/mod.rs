//! What a universe is made of, as plain values.

mod craft;
mod meshes;
mod ranges;

pub use craft::{Craft, SAG};

use crate::code::{AnyController, Heights};
use crate::gravity::Gravity;
use crate::mesh::Mesh;
use crate::shape::Prop;
use crate::units::{MAP_GRAVITY, MAP_UNIT};
use farlands_goldsrc::bsp::Bsp;
use farlands_space::{Displacement, OutOfRange, Position};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Everything that [`Universe::new`](crate::Universe::new) builds from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The law by which things fall.
    pub gravity: Gravity,
    /// Each comes after the one that it orbits.
    pub planets: Vec<Planet>,
    /// Maps.
    pub sites: Vec<Site>,
    /// Where players start. With none, they start where the first site's map says.
    pub spawns: Vec<Placement>,
    /// What is there at the start.
    pub bodies: Vec<NewBody>,
    /// Whether walkers pass through each other.
    pub walkers_pass: bool,
    /// What moves its walkers; `None` for [`Walking`](crate::Walking).
    pub controller: Option<AnyController>,
    /// How far it has been moved by [`Plan::shift`].
    pub offset: Displacement,
}

/// A planet, a moon or a sun.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Planet {
    /// For messages and files.
    pub name: String,
    /// Metres from its centre to height 0.
    pub radius: f64,
    /// Kilograms.
    pub mass: f64,
    /// Where it is.
    pub path: Path,
    /// Seconds for one turn about its axis, anticlockwise if positive; 0 for no spin.
    pub day: f64,
    /// Degrees by which its axis leans from Z, about X.
    pub tilt: f64,
    /// Chooses its terrain.
    pub seed: u64,
    /// Metres that its terrain may rise above the radius or sink below; 0 for a ball.
    pub relief: f64,
    /// Metres across its largest hills; `None` for two thirds of the radius.
    pub feature_size: Option<f64>,
    /// From 0 to 1: hills at a walker's scale, on top of the relief. At 1 they slope by about 18°.
    pub roughness: f64,
    /// The game's own ground, in place of the seeded hills.
    pub heights: Option<Heights>,
    /// The sea's height in metres, if it has one.
    pub ocean: Option<f64>,
    /// Kilograms in a cubic metre of its air at the radius, which slows what flies; 0 for no drag.
    pub air_density: f64,
    /// Metres of height in which the air thins to 1/e; `None` for a fiftieth of the radius, up to 8,500.
    pub air_height: Option<f64>,
    /// Latitude and longitude in degrees. An autopilot lands on the nearest dry, level ground.
    pub landing: [f64; 2],
    /// How it is drawn. The simulation ignores this.
    pub look: Look,
}

/// A planet's colours, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Look {
    /// Level lowland.
    pub land: [u8; 3],
    /// Slopes.
    pub rock: [u8; 3],
    /// The ocean.
    pub sea: [u8; 3],
    /// The sky by day; `None` for no air.
    pub air: Option<[u8; 3]>,
    /// Whether it is a sun, which lights everything else.
    pub shines: bool,
}

/// Where a planet is at each moment. Planets are on rails: nothing moves them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Path {
    /// At rest.
    Fixed(Position),
    /// In a circle.
    Orbit(Orbit),
}

/// A circle round another planet.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Orbit {
    /// The index of that planet.
    pub parent: usize,
    /// Metres.
    pub radius: f64,
    /// Seconds, anticlockwise if positive; `None` for what the parent's pull gives.
    pub period: Option<f64>,
    /// Degrees from +X at the start.
    pub phase: f64,
    /// Degrees by which its plane leans, about X.
    pub inclination: f64,
}

/// A compiled map or a mesh that stands, drifts, orbits, or is the inside of a ship.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// For messages and files.
    pub name: String,
    /// It needs hulls 0, 1 and 3.
    pub bsp: Arc<Bsp>,
    /// What is solid in it besides the map.
    pub mesh: Option<Arc<Mesh>>,
    /// [`Location::Space`] for the map's origin, [`Location::Surface`] for its middle, or
    /// [`Location::Aboard`]. At an altitude, it floats.
    pub location: Location,
    /// Degrees by which it is turned, anticlockwise.
    pub heading: f64,
    /// Whether it was compiled open, so that it has an outside and can be entered from there.
    pub is_open: bool,
    /// On a planet, the height in the map that is level with the terrain, in map units; `None` for
    /// the map's lowest point.
    pub ground: Option<f64>,
    /// Over a planet: whether it flies a circle along its heading, with its floor towards the planet.
    pub is_in_orbit: bool,
    /// In space: metres a second at which it drifts.
    pub velocity: DVec3,
    /// In space: radians a second at which it turns about the map's origin.
    pub spin: DVec3,
    /// How things fall in it, in m/s²; `None` for Half-Life's 20.32, or for props and craft a
    /// planet's own pull where it stands on one. If it moves, that holds only over a floor.
    pub deck_gravity: Option<f64>,
    /// If it moves: whether what is inside feels none of that.
    pub has_dampers: bool,
}

/// A point, told in the handiest way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Location {
    /// An absolute position, for a body's centre.
    Space(Position),
    /// Standing on a planet's ground or sea, or above it.
    Surface {
        /// Its index.
        planet: usize,
        /// Degrees north.
        latitude: f64,
        /// Degrees east.
        longitude: f64,
        /// Metres.
        altitude: f64,
    },
    /// Standing on a point in a site, or on the terrain there if that is higher.
    Site {
        /// Its index.
        site: usize,
        /// Map units.
        point: DVec3,
    },
    /// For a site alone: in the ship whose [`Craft::cabin`] names it.
    Aboard,
}

/// Where and how something starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// Where.
    pub location: Location,
    /// Degrees anticlockwise from +X, which on a planet is east.
    pub heading: f64,
    /// Metres a second along the location's axes, which on a planet are east, north and up.
    pub velocity: DVec3,
    /// Radians a second about those axes.
    pub spin: DVec3,
    /// Over a planet, adds the velocity of a circular orbit along the heading.
    pub is_in_orbit: bool,
}

/// A body to be added.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NewBody {
    /// For scripts and trajectories.
    pub name: String,
    /// What it is.
    pub design: Design,
    /// Where it starts.
    pub placement: Placement,
}

/// What kind of body to make.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Design {
    /// A person of a Half-Life player's size.
    Walker,
    /// A vehicle or a ship.
    Craft(Craft),
    /// A rigid body.
    Prop(Prop),
}

impl Plan {
    /// A universe of one map, with a Half-Life player's gravity.
    pub fn of_map(name: impl Into<String>, bsp: impl Into<Arc<Bsp>>) -> Self {
        Self {
            gravity: Gravity::Flat(MAP_GRAVITY * MAP_UNIT),
            sites: vec![Site::new(name, bsp, Location::Space(Position::ORIGIN))],
            ..Self::default()
        }
    }

    /// Gives a plan that was stored or sent the code that it names. What it does not name is not used.
    pub fn bind(&mut self, controller: Option<&AnyController>, heights: &[Heights]) {
        if let (Some(named), Some(own)) = (&mut self.controller, controller)
            && named.name() == own.name()
        {
            *named = own.clone();
        }
        for named in self
            .planets
            .iter_mut()
            .filter_map(|planet| planet.heights.as_mut())
        {
            if let Some(own) = heights.iter().find(|own| own.name() == named.name()) {
                *named = own.clone();
            }
        }
    }

    /// Moves every absolute position in it. On an error, nothing is moved.
    pub fn shift(&mut self, by: Displacement) -> Result<(), OutOfRange> {
        let mut moved = self.clone();
        let bodies = moved.bodies.iter_mut().map(|body| &mut body.placement);
        let placed = bodies
            .chain(&mut moved.spawns)
            .map(|placement| &mut placement.location);
        for location in placed.chain(moved.sites.iter_mut().map(|site| &mut site.location)) {
            if let Location::Space(position) = location {
                *position = position.shifted(by)?;
            }
        }
        for planet in &mut moved.planets {
            if let Path::Fixed(position) = &mut planet.path {
                *position = position.shifted(by)?;
            }
        }
        moved.offset = moved.offset.checked_add(by)?;
        *self = moved;
        Ok(())
    }
}

impl Planet {
    /// A smooth, dry ball at rest at the origin.
    pub fn new(name: impl Into<String>, radius: f64, mass: f64) -> Self {
        Self {
            name: name.into(),
            radius,
            mass,
            path: Path::Fixed(Position::ORIGIN),
            day: 0.0,
            tilt: 0.0,
            seed: 0,
            relief: 0.0,
            feature_size: None,
            roughness: 0.0,
            heights: None,
            ocean: None,
            air_density: 0.0,
            air_height: None,
            landing: [0.0; 2],
            look: Look::default(),
        }
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            land: [80, 106, 50],
            rock: [116, 108, 96],
            sea: [16, 62, 98],
            air: None,
            shines: false,
        }
    }
}

impl Orbit {
    /// Anticlockwise in the XY plane, from +X.
    pub fn new(parent: usize, radius: f64) -> Self {
        Self {
            parent,
            radius,
            period: None,
            phase: 0.0,
            inclination: 0.0,
        }
    }
}

impl Site {
    /// A sealed one.
    pub fn new(name: impl Into<String>, bsp: impl Into<Arc<Bsp>>, location: Location) -> Self {
        Self {
            name: name.into(),
            bsp: bsp.into(),
            mesh: None,
            location,
            heading: 0.0,
            is_open: false,
            ground: None,
            is_in_orbit: false,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
            deck_gravity: None,
            has_dampers: true,
        }
    }
}

impl From<Location> for Placement {
    fn from(location: Location) -> Self {
        Self {
            location,
            heading: 0.0,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
            is_in_orbit: false,
        }
    }
}

impl From<Position> for Placement {
    fn from(position: Position) -> Self {
        Location::Space(position).into()
    }
}

impl NewBody {
    /// A named body of some design, at some place.
    pub fn new(
        name: impl Into<String>,
        design: impl Into<Design>,
        placement: impl Into<Placement>,
    ) -> Self {
        Self {
            name: name.into(),
            design: design.into(),
            placement: placement.into(),
        }
    }
}

impl From<Craft> for Design {
    fn from(craft: Craft) -> Self {
        Self::Craft(craft)
    }
}

impl From<Prop> for Design {
    fn from(prop: Prop) -> Self {
        Self::Prop(prop)
    }
}
