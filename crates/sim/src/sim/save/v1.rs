//! Version 1 of a save, as postcard has it. **Files depend on every field here, and on its order.**
//!
//! When a live type changes, its conversion below stops compiling. Give a new field a value there,
//! and store it in a later version.

use super::frozen::{Frozen, converts, frozen};
use crate::table::Table;
use crate::{body, craft, id, input, level, motion, plan, shape, walker};
use farlands_space::{Displacement, Position};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct Saved<'a> {
    /// The names of the planets and of the sites.
    pub universe: [Table<String>; 2],
    pub offset: Offset,
    pub tick: u64,
    pub next_id: u64,
    pub players: u64,
    pub doors: Table<Vec<Door>>,
    /// By id.
    pub entries: Vec<Entry>,
    /// These two held the caches of a solver, which is no part of what a save means.
    pub solver_name: &'a str,
    pub solver: &'a [u8],
}

frozen!(Door for level::Door {
    travel: f64,
    is_opening: bool,
    is_reversed: bool,
    waited: u32,
});

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub id: u64,
    pub name: String,
    pub body: Body,
    pub input: Input,
}

frozen!(Input for input::Input {
    forward: f32,
    left: f32,
    up: f32,
    yaw: f32,
    pitch: f32,
    turn: [f32; 3],
    jump: bool,
    duck: bool,
    activate: bool,
    cruise: bool,
    autopilot: Option<u16>,
} dock = None, game = Default::default());

frozen!(Body for body::Body {
    motion: Motion,
    kind: Kind,
});

frozen!(Motion for motion::Motion {
    frame: Frame,
    position: Place,
    rotation: [f64; 4],
    velocity: [f64; 3],
    spin: [f64; 3],
});

#[derive(PartialEq, Serialize, Deserialize)]
pub enum Frame {
    Space,
    Orbit(u16),
    Ground(u16),
    Site(u16),
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Kind {
    Walker(Walker),
    Craft(Chassis),
    Prop(Prop),
}

frozen!(Walker for walker::Walker {
    yaw: f32,
    pitch: f32,
    is_grounded: bool,
    is_ducked: bool,
    ducking: u8,
    has_jumped: bool,
    is_activating: bool,
    water_level: u8,
    hopping: u8,
    riding: Option<u64>,
} seat = 0, support = None, is_lifted = false, game = Default::default());

frozen!(Chassis for craft::Chassis {
    craft: Craft,
    springs: [Option<f64>; 4],
    steering: f64,
    rested: u8,
    driver: Option<u64>,
} is_cruising = false, docked = None);

frozen!(Craft for plan::Craft {
    flies: bool,
    half_size: [f64; 3],
    travel: f64,
    mass: f64,
    acceleration: f64,
    top_speed: f64,
} seats = 1, cabin = None);

frozen!(Prop for shape::Prop {
    parts: Vec<Part>,
    mass: f64,
    friction: f64,
    bounce: f64,
});

frozen!(Part for shape::Part {
    shape: Shape,
    offset: [f64; 3],
    rotation: [f64; 4],
});

#[derive(PartialEq, Serialize, Deserialize)]
enum Shape {
    Ball(f64),
    Box([f64; 3]),
    Cylinder { radius: f64, half_height: f64 },
    Capsule { radius: f64, half_height: f64 },
    Convex(Vec<[f64; 3]>),
}

/// Declares a type that is stored as three counts of 2⁻³² m, and is in range once it is read.
macro_rules! in_steps {
    ($name:ident for $live:ident) => {
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "[i128; 3]", into = "[i128; 3]")]
        pub struct $name(pub $live);

        impl TryFrom<[i128; 3]> for $name {
            type Error = farlands_space::OutOfRange;

            fn try_from(steps: [i128; 3]) -> Result<Self, Self::Error> {
                $live::from_steps(steps).map(Self)
            }
        }

        impl From<$name> for [i128; 3] {
            fn from(stored: $name) -> Self {
                stored.0.steps()
            }
        }
    };
}

in_steps!(Place for Position);
in_steps!(Offset for Displacement);

converts! {
    u64, id::BodyId: |it| it.0, id::BodyId(it);
    [f64; 3], DVec3: |it| it.to_array(), DVec3::from_array(it);
    [f64; 4], DQuat: |it| it.to_array(), DQuat::from_array(it);
    Place, Position: |it| Self(*it), it.0;
    Frame, motion::Frame: |it| match *it {
        motion::Frame::Space => Self::Space,
        motion::Frame::Orbit(planet) => Self::Orbit(planet),
        motion::Frame::Ground(planet) => Self::Ground(planet),
        motion::Frame::Site(site) => Self::Site(site),
    }, match it {
        Self::Space => motion::Frame::Space,
        Self::Orbit(planet) => motion::Frame::Orbit(planet),
        Self::Ground(planet) => motion::Frame::Ground(planet),
        Self::Site(site) => motion::Frame::Site(site),
    };
    Kind, body::Kind: |it| match it {
        body::Kind::Walker(walker) => Self::Walker(Walker::freeze(walker)),
        body::Kind::Craft(chassis) => Self::Craft(Chassis::freeze(chassis)),
        body::Kind::Prop(prop) => Self::Prop(Prop::freeze(prop)),
    }, match it {
        Self::Walker(walker) => body::Kind::Walker(walker.thaw()),
        Self::Craft(chassis) => body::Kind::Craft(chassis.thaw()),
        Self::Prop(prop) => body::Kind::Prop(Arc::new(prop.thaw())),
    };
    Shape, shape::Shape: |it| match *it {
        shape::Shape::Ball(radius) => Self::Ball(radius),
        shape::Shape::Box(half_size) => Self::Box(half_size.to_array()),
        shape::Shape::Cylinder { radius, half_height } => Self::Cylinder { radius, half_height },
        shape::Shape::Capsule { radius, half_height } => Self::Capsule { radius, half_height },
        shape::Shape::Convex(ref points) => Self::Convex(Frozen::freeze(points)),
    }, match it {
        Self::Ball(radius) => shape::Shape::Ball(radius),
        Self::Box(half_size) => shape::Shape::Box(half_size.into()),
        Self::Cylinder { radius, half_height } => shape::Shape::Cylinder { radius, half_height },
        Self::Capsule { radius, half_height } => shape::Shape::Capsule { radius, half_height },
        Self::Convex(points) => shape::Shape::Convex(points.thaw()),
    };
}
