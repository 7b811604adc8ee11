//! The design of a vehicle or a ship.

use crate::check::Check;
use crate::error::PlanError;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The share of its springs' travel that a craft's own weight takes, under any gravity.
pub const SAG: f64 = 1.0 / 3.0;

/// What a vehicle or a ship is like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Craft {
    /// Whether it has thrusters and legs in place of wheels.
    pub flies: bool,
    /// Of its box, in metres.
    pub half_size: DVec3,
    /// Metres that its springs reach below the box.
    pub travel: f64,
    /// Kilograms.
    pub mass: f64,
    /// Of its engine or its thrusters, in m/s².
    pub acceleration: f64,
    /// Of its wheels or its cruise drive, in metres a second.
    pub top_speed: f64,
    /// How many walkers can sit in it. Whoever has the first seat drives.
    pub seats: u8,
    /// The site that is its inside, which lies at [`Location::Aboard`](crate::Location::Aboard).
    /// That map then gives its size, its shape and its seats, and has its nose along +X.
    pub cabin: Option<u16>,
}

impl Craft {
    /// A car for rough ground, 3.6 m long.
    pub fn rover() -> Self {
        Self {
            flies: false,
            half_size: DVec3::new(1.8, 0.95, 0.35),
            travel: 0.75,
            mass: 900.0,
            acceleration: 7.0,
            top_speed: 22.0,
            seats: 1,
            cabin: None,
        }
    }

    /// A ship 9 m long, whose cruise drive crosses a solar system in a minute.
    pub fn ship() -> Self {
        Self {
            flies: true,
            half_size: DVec3::new(4.5, 3.0, 1.0),
            travel: 1.5,
            mass: 12_000.0,
            acceleration: 40.0,
            top_speed: 1e13,
            seats: 4,
            cabin: None,
        }
    }

    /// Where its springs hang, in its own axes: front left, front right, rear left, rear right.
    pub fn mounts(&self) -> [DVec3; 4] {
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[x, y]| DVec3::new(0.72 * x, 0.9 * y, 0.0) * self.half_size)
    }

    /// Metres from a mount to the end of a spring that hangs free.
    pub fn reach(&self) -> f64 {
        self.half_size.z + self.travel
    }

    pub(crate) fn ride_height(&self) -> f64 {
        self.reach() - SAG * self.travel
    }

    pub(crate) fn check(&self, check: Check) -> Result<(), PlanError> {
        let (field, longest) = self.cabin.map_or(("size", 100.0), |_| ("map", 1000.0));
        check.each_within(field, 2.0 * self.half_size, 0.2, longest)?;
        check.within("travel", self.travel, 0.1, 20.0)?;
        check.within("mass", self.mass, 1.0, 1e12)?;
        check.within("acceleration", self.acceleration, 0.0, 1e6)?;
        check.within("top_speed", self.top_speed, 0.1, 1e17)
    }
}
