//! A planet, made ready: its terrain, its pull and the zones round it.

use crate::gravity::Source;
use crate::math::about;
use crate::plan::{Path, Plan, Planet};
use crate::terrain::Terrain;
use crate::units::TICK;
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// What follows from a [`Planet`].
#[derive(Debug)]
pub struct Globe {
    pub terrain: Terrain,
    pub source: Source,
    /// Metres from the centre to the sea; 0 without one.
    pub sea: f64,
    air: Air,
    /// Radians a second.
    pub spin: f64,
    /// How the Coriolis force turns a velocity in half a tick.
    pub deflection: DQuat,
    pub lean: DQuat,
    /// Seconds.
    pub year: f64,
    /// Tips the plane of its orbit.
    pub plane: DQuat,
    /// Metres from the centre within which bodies turn with it.
    pub ground_zone: f64,
    /// Metres from the centre within which bodies move with it.
    pub influence: f64,
    /// 0 if it is at rest, 1 if it orbits such a one, and so on.
    pub generation: u32,
    pub landing: DVec3,
}

#[derive(Debug)]
struct Air {
    /// Kilograms in a cubic metre, at `radius` and below.
    density: f64,
    radius: f64,
    /// Metres in which it thins to 1/e.
    height: f64,
}

impl Globe {
    /// Kilograms in a cubic metre, at some metres from the centre.
    pub fn air_density(&self, point: DVec3) -> f64 {
        /// Scale heights; a millionth is left there, and orbits above last.
        const TOP: f64 = 14.0;
        let Air {
            density,
            radius,
            height,
        } = self.air;
        if density == 0.0 {
            return 0.0;
        }
        match (point.length() - radius).max(0.0) / height {
            TOP.. => 0.0,
            heights => density * libm::exp(-heights),
        }
    }

    pub fn new(planet: &Planet, plan: &Plan, before: &[Globe]) -> Self {
        let (terrain, source) = (
            Terrain::new(planet),
            plan.gravity.source(planet.mass, planet.radius),
        );
        let ground_zone = 1.5 * (planet.radius + planet.relief) + 100.0;
        let (mut year, mut plane, mut influence) = (f64::INFINITY, DQuat::IDENTITY, 0.0);
        let mut generation = 0;
        if let Path::Orbit(orbit) = planet.path {
            generation = before[orbit.parent].generation + 1;
            let pull = before[orbit.parent].source.strength;
            let natural = TAU * orbit.radius * (orbit.radius / pull).sqrt();
            year = orbit.period.unwrap_or(natural.max(1.0));
            plane = about(DVec3::X, orbit.inclination.to_radians());
            // Laplace's sphere of influence.
            influence = orbit.radius * libm::pow(source.strength / pull, 0.4).min(0.5);
        }
        let spin = if planet.day == 0.0 {
            0.0
        } else {
            TAU / planet.day
        };
        Self {
            terrain,
            source,
            sea: planet.ocean.map_or(0.0, |height| planet.radius + height),
            air: Air {
                density: planet.air_density,
                radius: planet.radius,
                height: (planet.air_height).unwrap_or((planet.radius / 50.0).min(8500.0)),
            },
            spin,
            deflection: about(DVec3::Z, -spin * TICK),
            lean: about(DVec3::X, planet.tilt.to_radians()),
            year,
            plane,
            ground_zone,
            influence: influence.max(1.2 * ground_zone),
            generation,
            landing: DVec3::ZERO,
        }
    }
}
