//! A plan, checked and made ready.

use crate::check::Check;
use crate::gravity::Source;
use crate::level::Level;
use crate::math::{about, horizon, local, yaw};
use crate::{
    Door, Frame, Item, Location, MAP_UNIT, Moment, Motion, Path, Placement, Plan, PlanError,
    Planet, TICK, Terrain,
};
use farlands_space::{OutOfRange, Position};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;
use std::sync::Arc;

/// The part of a world that never changes: planets with their terrain, and sites. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Universe(Arc<Built>);

#[derive(Debug)]
struct Built {
    plan: Plan,
    globes: Vec<Globe>,
    levels: Vec<Level>,
}

/// What follows from a [`Planet`].
#[derive(Debug)]
pub(crate) struct Globe {
    pub terrain: Terrain,
    pub source: Source,
    /// Metres from the centre to the sea; 0 without one.
    pub sea: f64,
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

impl Globe {
    fn new(planet: &Planet, plan: &Plan, before: &[Globe]) -> Self {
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

impl Universe {
    /// Checks a plan, and levels the terrain under its sites.
    pub fn new(plan: Plan) -> Result<Self, PlanError> {
        Check::plan(&plan)?;
        let mut globes: Vec<Globe> = Vec::new();
        let mut ranges: Vec<(Position, f64)> = Vec::new();
        for (index, planet) in plan.planets.iter().enumerate() {
            let globe = Globe::new(planet, &plan, &globes);
            let (centre, reach) = match planet.path {
                Path::Fixed(position) => (position, 0.0),
                Path::Orbit(orbit) => (
                    ranges[orbit.parent].0,
                    ranges[orbit.parent].1 + orbit.radius,
                ),
            };
            has_room(centre, reach + globe.influence)
                .map_err(|_| Check(Item::Planet(index)).fault("position", AT_THE_EDGE))?;
            ranges.push((centre, reach));
            globes.push(globe);
        }
        let mut levels = Vec::new();
        for (index, site) in plan.sites.iter().enumerate() {
            let check = Check(Item::Site(index));
            let level = Level::new(site, plan.gravity, &mut globes, check)?;
            has_room(
                level.link.origin,
                level.zone.min.length() + level.zone.max.length(),
            )
            .map_err(|_| check.fault("position", AT_THE_EDGE))?;
            levels.push(level);
        }
        for (globe, planet) in globes.iter_mut().zip(&plan.planets) {
            globe.landing = globe.terrain.landing_near(planet.landing, globe.sea);
        }
        Ok(Self(Arc::new(Built {
            plan,
            globes,
            levels,
        })))
    }

    /// What it was built from. With serde, this is how a universe is stored or sent.
    pub fn plan(&self) -> &Plan {
        &self.0.plan
    }

    /// The ground of the planet of this index.
    pub fn terrain(&self, planet: usize) -> Option<&Terrain> {
        self.0.globes.get(planet).map(|globe| &globe.terrain)
    }

    /// Where its planets are after a number of ticks, which for drawing may have a fraction.
    pub fn moment(&self, ticks: f64) -> Moment {
        Moment::new(self, if ticks.is_finite() { ticks } else { 0.0 })
    }

    /// Where a site's brush entities are, with its doors as given: the index of each in the BSP's
    /// entities, its origin in map units, and how it is turned.
    pub fn brush_entities<'a>(
        &'a self,
        site: usize,
        doors: &'a [Door],
    ) -> impl Iterator<Item = (usize, DVec3, DQuat)> + 'a {
        self.0.levels.get(site).into_iter().flat_map(move |level| {
            level.pieces.iter().map(move |piece| {
                let (origin, rotation) = piece.pose(&level.tracks, doors);
                (piece.entity, origin, rotation)
            })
        })
    }

    /// The index in the BSP's entities of each of a site's doors.
    pub fn door_entities(&self, site: usize) -> impl Iterator<Item = usize> {
        self.0.levels.get(site).into_iter().flat_map(|level| {
            level
                .tracks
                .iter()
                .map(|track| level.pieces[track.piece].entity)
        })
    }

    /// Whether a frame's planet or site is one of this universe's.
    pub fn has_frame(&self, frame: Frame) -> bool {
        match frame {
            Frame::Space => true,
            Frame::Orbit(planet) | Frame::Ground(planet) => {
                usize::from(planet) < self.0.globes.len()
            }
            Frame::Site(site) => usize::from(site) < self.0.levels.len(),
        }
    }

    /// Where players start: the plan's spawns, or else those of the first site that has any.
    pub fn spawns(&self) -> Vec<Placement> {
        let of_site = |(site, level): (usize, &Level)| {
            Some(level.spawns(site)).filter(|spawns| !spawns.is_empty())
        };
        match &self.0.plan.spawns[..] {
            [] => self
                .0
                .levels
                .iter()
                .enumerate()
                .find_map(of_site)
                .unwrap_or_default(),
            spawns => spawns.to_vec(),
        }
    }

    /// Props on a planet keep to its frame, so that no border runs through a pile of them.
    pub(crate) fn frame_for_props(&self, frame: Frame) -> Frame {
        let Frame::Site(site) = frame else {
            return frame;
        };
        let level = &self.0.levels[usize::from(site)];
        if level.is_open && level.parent != Frame::Space {
            level.parent
        } else {
            frame
        }
    }

    pub(crate) fn globes(&self) -> &[Globe] {
        &self.0.globes
    }

    pub(crate) fn levels(&self) -> &[Level] {
        &self.0.levels
    }
}

const AT_THE_EDGE: &str =
    "leaves no room before the edge of space, at ±1.98e28 m; move it further in";

fn has_room(centre: Position, reach: f64) -> Result<(), OutOfRange> {
    [-2.0, 2.0]
        .into_iter()
        .try_for_each(|side| centre.offset([side * reach; 3]).map(drop))
}

impl Moment {
    /// The motion of a checked placement, for a body whose centre is `height` over its underside.
    pub(crate) fn place(&self, placement: &Placement, height: f64) -> Result<Motion, OutOfRange> {
        let facing = yaw(placement.heading);
        let mut orbiting = DVec3::ZERO;
        let (frame, position, axes) = match placement.location {
            Location::Space(position) => (Frame::Space, position, DQuat::IDENTITY),
            Location::Site { site, point } => {
                let point = point * MAP_UNIT + DVec3::Z * height;
                (
                    Frame::Site(site as u16),
                    Position::ORIGIN.offset(point)?,
                    DQuat::IDENTITY,
                )
            }
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude,
            } => {
                let (globe, axes) = (
                    &self.universe.globes()[planet],
                    horizon(latitude, longitude),
                );
                let radius =
                    globe.terrain.ground(axes * DVec3::Z).radius.max(globe.sea) + altitude + height;
                let point = axes * DVec3::Z * radius;
                if placement.is_in_orbit {
                    let speed = (globe.source.strength / radius).sqrt();
                    orbiting =
                        axes * facing * DVec3::X * speed - DVec3::Z.cross(point) * globe.spin;
                }
                (
                    Frame::Ground(planet as u16),
                    Position::ORIGIN.offset(point)?,
                    axes,
                )
            }
        };
        let mut motion = Motion {
            frame,
            position,
            rotation: axes * facing,
            velocity: axes * placement.velocity + orbiting,
            spin: axes * placement.spin,
        };
        let mut settled = motion;
        self.settle(&mut settled, false);
        if let (Frame::Ground(planet), false) = (
            settled.frame,
            matches!(placement.location, Location::Surface { .. }),
        ) {
            let point = local(settled.position);
            let ground = self.universe.globes()[usize::from(planet)]
                .terrain
                .ground(point);
            if point.length() < ground.radius + height {
                motion = settled;
                motion.position = Position::ORIGIN
                    .offset(point.normalize_or(DVec3::Z) * (ground.radius + height))?;
            }
        }
        Ok(motion)
    }
}
