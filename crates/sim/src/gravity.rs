//! The laws of falling.

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// m³ kg⁻¹ s⁻² (CODATA 2018).
const NEWTONS_CONSTANT: f64 = 6.6743e-11;
/// Metres a second squared, which keeps the densest planet finite.
const STRONGEST: f64 = 1e15;

/// How things fall. Within a planet's radius its pull fades evenly to nothing at the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gravity {
    /// Each planet gives an acceleration of G × mass / distance².
    #[default]
    Newton,
    /// Each planet gives mass² / distance², from its centre: the rule of Robert Wooden's
    /// "Overcoming Floating Point Precision Errors!" (2015), taken as an acceleration.
    MassSquared,
    /// This many m/s² along −Z everywhere. Planets do not pull.
    Flat(f64),
}

impl Gravity {
    /// The mass that pulls with `acceleration` at `radius`; 0 for flat gravity.
    pub fn mass_for(self, acceleration: f64, radius: f64) -> f64 {
        match self {
            Self::Newton => acceleration * radius * radius / NEWTONS_CONSTANT,
            Self::MassSquared => acceleration.sqrt() * radius,
            Self::Flat(_) => 0.0,
        }
    }

    pub(crate) fn source(self, mass: f64, radius: f64) -> Source {
        let strength = match self {
            Self::Newton => NEWTONS_CONSTANT * mass,
            Self::MassSquared => mass * mass,
            Self::Flat(_) => 0.0,
        };
        Source {
            strength: strength.min(STRONGEST * radius * radius),
            radius,
        }
    }
}

/// One planet's pull.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// Acceleration times distance squared.
    pub strength: f64,
    radius: f64,
}

impl Source {
    /// `away` is metres from its centre.
    pub fn pull(&self, away: DVec3) -> DVec3 {
        let distance = away.length().max(self.radius);
        away * (-self.strength / (distance * distance * distance))
    }
}
