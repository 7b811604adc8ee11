//! A site, made ready: its place, its zone, and what in it is solid or moves.

mod course;
mod doors;
mod entities;
mod marks;
mod plates;
mod solids;
mod stance;
mod surface;

pub use doors::Door;
pub use entities::{Piece, Purpose, Role};
pub use marks::Mark;
pub use solids::{Hull, Solids};

use crate::check::Check;
use crate::error::PlanError;
use crate::globe::Globe;
use crate::gravity::Gravity;
use crate::math::{horizon, yaw};
use crate::motion::{Frame, Twist};
use crate::plan::{Location, Site};
use crate::units::{MAP_GRAVITY, MAP_UNIT};
use course::Course;
use doors::Track;
use entities::Trigger;
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_space as space;
use glam::DVec3;
use parry3d_f64::shape::SharedShape;
use plates::Plates;
use std::sync::Arc;

/// Metres round a map within which bodies are in its frame: more than a ship's reach.
const ZONE_MARGIN: f64 = 8.0;
/// The same for a map that moves: room to jump on its roof.
const HEADROOM: f64 = 3.0;

#[derive(Debug)]
pub struct Level {
    pub bsp: Arc<Bsp>,
    plates: Option<Plates>,
    pub is_open: bool,
    pub course: Course,
    /// Metres, of its world.
    pub bounds: Bounds,
    /// Metres, with its entities wherever they move.
    pub extent: Bounds,
    /// Metres.
    pub zone: Bounds,
    /// What vehicles and props fall by, in m/s².
    pub gravity: f64,
    /// What walkers do.
    pub walker_gravity: f64,
    /// Whether it moves, and what is in it feels that.
    pub is_undamped: bool,
    /// The level terrain that it stands on, if it is open and on a planet.
    floor: Option<Floor>,
    pub pieces: Vec<Piece>,
    pub tracks: Vec<Track>,
    pub triggers: Vec<Trigger>,
    /// Its first `info_dock`, facing out.
    pub port: Option<Mark>,
    /// For a ship's inside: where the centre of a walker is who has got up from each seat.
    pub seats: Vec<Mark>,
    /// For a ship's inside: what that ship meets larger things with.
    pub hull: Option<SharedShape>,
    tiles: surface::Tiles,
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
        let plates = site.mesh.as_deref().map(Plates::new);
        let brushes = Bounds::of(site.bsp.models[0].bounds.map(|corner| corner.as_dvec3()));
        let world = match &plates {
            Some(plates) if site.bsp.nodes.is_empty() => plates.bounds,
            Some(plates) => plates.bounds.join(brushes),
            None => brushes,
        };
        check.that(
            world.min.abs().max(world.max.abs()).max_element() < 1e8,
            "map",
            "is damaged: its size is absurd; compile it again",
        )?;
        let bounds = scaled(world, MAP_UNIT);
        let reaches = pieces.iter().map(|piece| piece.reach);
        let half_life = MAP_GRAVITY * MAP_UNIT;
        let mut level = Self {
            bsp: site.bsp.clone(),
            plates,
            is_open: site.is_open,
            course: Course::Carried,
            bounds,
            extent: scaled(reaches.fold(world, Bounds::join), MAP_UNIT),
            zone: bounds.grown(ZONE_MARGIN),
            gravity: match gravity {
                Gravity::Flat(pull) => pull,
                _ => half_life,
            },
            walker_gravity: site.deck_gravity.unwrap_or(half_life),
            is_undamped: false,
            floor: None,
            pieces,
            tracks,
            triggers,
            port: None,
            seats: Vec::new(),
            hull: None,
            tiles: surface::Tiles::default(),
        };
        level.port = level.find_port();
        match site.location {
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude,
            } => {
                let rotation = horizon(latitude, longitude) * yaw(site.heading);
                let (place, globe) = ((planet as u16, rotation, altitude), &mut globes[planet]);
                match site.is_in_orbit {
                    true => level.orbit(globe, place, check)?,
                    false => level.stand_on(globe, place, site.ground, check)?,
                }
            }
            Location::Space(position) => {
                let (mut link, linear, angular) =
                    (space::Frame::at(position), site.velocity, site.spin);
                link.rotation = yaw(site.heading).into();
                level.course = match (Twist { linear, angular }) {
                    Twist::ZERO => Course::Fixed(Frame::Space, link),
                    twist => Course::Drift(link, twist),
                };
            }
            Location::Site { .. } | Location::Aboard => {
                (level.seats, level.hull) = (level.find_seats(), level.convex_hull());
            }
        }
        if level.moves() {
            (level.zone, level.is_undamped) = (level.extent.grown(HEADROOM), !site.has_dampers);
        }
        if level.moves() || site.deck_gravity.is_some() {
            level.gravity = level.walker_gravity;
        }
        Ok(level)
    }

    pub fn moves(&self) -> bool {
        !matches!(self.course, Course::Fixed(..))
    }

    pub fn is_carried(&self) -> bool {
        matches!(self.course, Course::Carried)
    }

    /// Its port, if ships can dock there.
    pub fn berth(&self) -> Option<Mark> {
        self.port.filter(|_| self.is_open && !self.is_carried())
    }

    pub fn zone_holds(&self, point: DVec3, slack: f64) -> bool {
        self.zone.grown(slack).touches(&Bounds::of([point]))
    }

    /// Whether a box at a point of the zone has any of the map under it.
    pub fn has_deck_under(&self, point: DVec3, hull: Hull) -> bool {
        let ends = [point, point.with_z(self.zone.min.z)].map(|end| end / MAP_UNIT);
        let solids = || Solids::new(self, &[], Some(Bounds::of(ends).grown(64.0)));
        self.zone_holds(point, 0.0) && solids().sweep(ends[0], ends[1], hull).fraction < 1.0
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

pub fn scaled(bounds: Bounds, factor: f64) -> Bounds {
    Bounds {
        min: bounds.min * factor,
        max: bounds.max * factor,
    }
}
