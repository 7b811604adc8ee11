//! A plan, checked and made ready.

use crate::check::Check;
use crate::error::{Item, PlanError};
use crate::globe::Globe;
use crate::level::{Door, Level};
use crate::motion::{Frame, Motion, TOP_SPEED, TOP_SPIN};
use crate::plan::{Location, Path, Placement, Plan};
use crate::terrain::Terrain;
use farlands_space::{OutOfRange, Position};
use glam::{DQuat, DVec3};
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
            if let Location::Space(position) = site.location {
                has_room(position, level.zone.min.length() + level.zone.max.length())
                    .map_err(|_| check.fault("position", AT_THE_EDGE))?;
            }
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

    /// The sites that a ship can dock at: those with an `info_dock` that are no ship's inside.
    pub fn docks(&self) -> impl Iterator<Item = u16> {
        let sites = (0..).zip(&self.0.levels);
        sites.filter_map(|(site, level)| level.berth().map(|_| site))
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

    /// The site that a frame is.
    pub(crate) fn level(&self, frame: Frame) -> Option<&Level> {
        match frame {
            Frame::Site(site) => self.0.levels.get(usize::from(site)),
            _ => None,
        }
    }

    pub(crate) fn globes(&self) -> &[Globe] {
        &self.0.globes
    }

    pub(crate) fn levels(&self) -> &[Level] {
        &self.0.levels
    }
}

impl Check {
    pub fn motion(self, motion: &Motion, universe: &Universe) -> Result<(), PlanError> {
        self.that(
            universe.has_frame(motion.frame),
            "frame",
            "is not in this universe",
        )?;
        self.that(
            motion.rotation.is_normalized(),
            "rotation",
            "must be a quaternion of length 1",
        )?;
        self.each_within(
            "velocity",
            motion.velocity,
            -2.0 * TOP_SPEED,
            2.0 * TOP_SPEED,
        )?;
        self.each_within("spin", motion.spin, -2.0 * TOP_SPIN, 2.0 * TOP_SPIN)
    }
}

const AT_THE_EDGE: &str =
    "leaves no room before the edge of space, at ±1.98e28 m; move it further in";

fn has_room(centre: Position, reach: f64) -> Result<(), OutOfRange> {
    [-2.0, 2.0]
        .into_iter()
        .try_for_each(|side| centre.offset([side * reach; 3]).map(drop))
}
