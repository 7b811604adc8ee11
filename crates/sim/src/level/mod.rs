//! A site, made ready: its place, its zone, and what in it is solid or moves.

mod doors;
mod entities;
mod solids;

pub use doors::Door;
pub use entities::{Piece, Purpose, Role};
pub use solids::{Hull, Solids};

use crate::check::Check;
use crate::error::PlanError;
use crate::globe::Globe;
use crate::gravity::Gravity;
use crate::math::{horizon, yaw};
use crate::motion::Frame;
use crate::plan::{Craft, Location, NewBody, Placement, Site};
use crate::terrain::Clearing;
use crate::units::{HALF_HEIGHT, MAP_GRAVITY, MAP_UNIT};
use doors::Track;
use entities::Trigger;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Contents, Entity, classes};
use farlands_space::{self as space, Position};
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// Metres round a map within which bodies are in its frame: more than a ship's reach.
const ZONE_MARGIN: f64 = 8.0;
/// Metres by which the terrain lies under the map's ground, so that a floor there is what is drawn.
const CLEARANCE: f64 = 0.05;

#[derive(Debug)]
pub struct Level {
    pub bsp: Arc<Bsp>,
    pub is_open: bool,
    pub parent: Frame,
    pub link: space::Frame,
    /// Metres.
    pub bounds: Bounds,
    /// Metres.
    pub zone: Bounds,
    /// What vehicles and props fall by, in m/s².
    pub gravity: f64,
    /// The level terrain that it stands on, if it is open and on a planet.
    floor: Option<Floor>,
    pub pieces: Vec<Piece>,
    pub tracks: Vec<Track>,
    pub triggers: Vec<Trigger>,
}

/// In map units.
#[derive(Clone, Copy, Debug)]
struct Floor {
    height: f64,
    pit: Option<Bounds>,
}

impl Level {
    pub fn new(
        site: &Site,
        gravity: Gravity,
        globes: &mut [Globe],
        check: Check,
    ) -> Result<Self, PlanError> {
        let (pieces, tracks, triggers) = entities::read(&site.bsp);
        let world = Bounds::of(site.bsp.models[0].bounds.map(|corner| corner.as_dvec3()));
        check.that(
            world.min.abs().max(world.max.abs()).max_element() < 1e8,
            "map",
            "is damaged: its size is absurd; compile it again",
        )?;
        let bounds = scaled(world, MAP_UNIT);
        let mut level = Self {
            bsp: site.bsp.clone(),
            is_open: site.is_open,
            parent: Frame::Space,
            link: space::Frame::default(),
            bounds,
            zone: bounds.grown(ZONE_MARGIN),
            gravity: if let Gravity::Flat(pull) = gravity {
                pull
            } else {
                MAP_GRAVITY * MAP_UNIT
            },
            floor: None,
            pieces,
            tracks,
            triggers,
        };
        match site.location {
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude,
            } => {
                level.parent = Frame::Ground(planet as u16);
                let rotation = horizon(latitude, longitude) * yaw(site.heading);
                level.stand_on(&mut globes[planet], rotation, altitude, site.ground, check)?;
            }
            Location::Space(position) => {
                (level.link.origin, level.link.rotation) = (position, yaw(site.heading).into())
            }
            Location::Site { .. } => {}
        }
        Ok(level)
    }

    fn stand_on(
        &mut self,
        globe: &mut Globe,
        rotation: DQuat,
        altitude: f64,
        ground: Option<f64>,
        check: Check,
    ) -> Result<(), PlanError> {
        let up = rotation * DVec3::Z;
        let level = globe.terrain.ground(up).radius.max(globe.sea + 2.0) + altitude;
        let reach =
            self.zone.grown(1.0).size().truncate().length() / 2.0 + 2.0 * globe.terrain.cell_size();
        let fits =
            4.0 * reach < level && level + self.zone.size().z + reach < 0.85 * globe.ground_zone;
        check.that(fits, "planet", &format!("is too small for a site {:.0} m across at that altitude; give the planet a larger radius", 2.0 * reach))?;
        let height = ground.map_or(self.bounds.min.z, |units| units * MAP_UNIT) - CLEARANCE;
        let middle = self.bounds.centre().with_z(height);
        let bottom = self.bounds.min.z - CLEARANCE;
        let pit = (bottom < height).then_some(Bounds {
            min: self.bounds.min.with_z(bottom),
            ..self.bounds
        });
        globe.terrain.clear(Clearing {
            rotation,
            level,
            reach,
            pit: pit.map(|pit| Bounds {
                min: pit.min - middle,
                max: pit.max - middle,
            }),
        });
        self.link.rotation = rotation.into();
        self.link.origin = Position::ORIGIN
            .offset(up * level - rotation * middle)
            .map_err(|error| check.fault("altitude", error))?;
        self.zone.max.z = self.zone.max.z.max(height + ZONE_MARGIN);
        if globe.source.strength > 0.0 {
            self.gravity = globe.source.pull(up * level).length();
        }
        self.floor = self.is_open.then(|| Floor {
            height: height / MAP_UNIT,
            pit: pit.map(|pit| scaled(pit, 1.0 / MAP_UNIT)),
        });
        Ok(())
    }

    /// Turns its axes into its parent's.
    pub fn rotation(&self) -> DQuat {
        self.link.rotation.into()
    }

    /// Metres in its own frame, for a position in its parent's.
    pub fn seen(&self, position: Position) -> DVec3 {
        self.rotation().inverse() * DVec3::from(position - self.link.origin)
    }

    pub fn zone_holds(&self, point: DVec3, slack: f64) -> bool {
        self.zone.grown(slack).touches(&Bounds::of([point]))
    }

    /// The part of a move at which it is well inside the zone.
    pub fn entry(&self, from: DVec3, way: DVec3) -> Option<f64> {
        let inner = self.zone.grown(-1.0);
        let (low, high) = ((inner.min - from) / way, (inner.max - from) / way);
        let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
        (enters <= leaves && (0.0..1.0).contains(&enters)).then_some(enters)
    }

    /// The map's starts that have room for a player, or else its first point entity that has.
    pub fn spawns(&self, site: usize) -> Vec<Placement> {
        let solids = Solids::new(self, &[], None);
        let free = |entity: &Entity| {
            let origin = entity
                .vector("origin")
                .filter(|_| entity.brush_model().is_none())?;
            let centre = solids.room_near(origin, Hull::Standing, 8.0)?;
            Some(placed(
                site,
                centre - DVec3::Z * (HALF_HEIGHT / MAP_UNIT),
                entity,
            ))
        };
        let mut starts: Vec<&Entity> = self
            .bsp
            .entities
            .iter()
            .filter(|entity| classes::is_spawn(entity))
            .collect();
        starts.sort_by_cached_key(|entity| classes::spawn_rank(entity));
        let starts: Vec<Placement> = starts.into_iter().filter_map(free).collect();
        if starts.is_empty() {
            self.bsp
                .entities
                .iter()
                .skip(1)
                .find_map(free)
                .into_iter()
                .collect()
        } else {
            starts
        }
    }

    /// A rover for each `info_vehicle`.
    pub fn vehicles<'a>(
        &'a self,
        site: usize,
        name: &'a str,
    ) -> impl Iterator<Item = NewBody> + 'a {
        let entities = self
            .bsp
            .entities
            .iter()
            .filter(|entity| entity.class() == b"info_vehicle");
        let parked = entities.filter_map(move |entity| {
            Some(placed(
                site,
                entity
                    .vector("origin")
                    .filter(|origin| origin.abs().max_element() < 1e8)?,
                entity,
            ))
        });
        (1..).zip(parked).map(move |(number, placement)| {
            NewBody::new(
                format!("{name} vehicle {number}"),
                Craft::rover(),
                placement,
            )
        })
    }

    /// Whether a point, in map units, is in the world's liquids.
    fn liquid_at(&self, point: DVec3) -> Option<Contents> {
        let contents = self.bsp.hull(0, 0)?.contents(point.to_array());
        let is_liquid = [Contents::WATER, Contents::SLIME, Contents::LAVA].contains(&contents);
        if Contents::CURRENTS.contains(&contents) {
            Some(Contents::WATER)
        } else {
            is_liquid.then_some(contents)
        }
    }
}

fn placed(site: usize, point: DVec3, entity: &Entity) -> Placement {
    let mut placement = Placement::from(Location::Site { site, point });
    placement.heading = entities::angles(entity).y;
    placement
}

pub fn scaled(bounds: Bounds, factor: f64) -> Bounds {
    Bounds {
        min: bounds.min * factor,
        max: bounds.max * factor,
    }
}
