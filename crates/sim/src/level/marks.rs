//! The point entities that say where bodies start, sit and dock.

use super::{Hull, Level, Solids};
use crate::math::yaw;
use crate::plan::{Craft, Location, NewBody, Placement};
use crate::units::{HALF_HEIGHT, MAP_UNIT};
use farlands_goldsrc::{Entity, classes};
use glam::{DQuat, DVec3};

/// A place in a map, with the way that it faces.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Metres.
    pub point: DVec3,
    pub rotation: DQuat,
}

impl Level {
    fn marks<'a>(&'a self, class: &'a [u8]) -> impl Iterator<Item = Mark> + 'a {
        let entities = self.bsp.entities.iter();
        entities
            .filter(move |entity| entity.class() == class)
            .filter_map(|entity| {
                Some(Mark {
                    point: entity
                        .vector("origin")
                        .filter(|own| own.abs().max_element() < 1e8)?
                        * MAP_UNIT,
                    rotation: yaw(entity.angles().y),
                })
            })
    }

    pub(super) fn find_port(&self) -> Option<Mark> {
        self.marks(b"info_dock").next()
    }

    /// Each `info_seat` that has room to stand.
    pub(super) fn find_seats(&self) -> Vec<Mark> {
        let solids = Solids::new(self, &[], None);
        let free = |mark: Mark| {
            let point = solids.room_near(mark.point / MAP_UNIT, Hull::Standing, 64.0)? * MAP_UNIT;
            Some(Mark { point, ..mark })
        };
        self.marks(b"info_seat")
            .filter_map(free)
            .take(u8::MAX.into())
            .collect()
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
}

fn placed(site: usize, point: DVec3, entity: &Entity) -> Placement {
    let mut placement = Placement::from(Location::Site { site, point });
    placement.heading = entity.angles().y;
    placement
}
