//! Doors that slide or swing.

use super::entities::facing;
use crate::math::turn;
use crate::units::TICK;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Entity, classes};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// The `spawnflags` of both classes of door.
mod flag {
    pub const STARTS_OPEN: i32 = 1;
    pub const BACKWARDS: i32 = 2;
    pub const ONE_WAY: i32 = 16;
    pub const TOGGLE: i32 = 32;
    pub const ABOUT_X: i32 = 64;
    pub const ABOUT_Y: i32 = 128;
}

/// How one door stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Door {
    /// From 0, as the map starts, to 1.
    pub travel: f64,
    /// Whether it is on its way to 1, or waits there.
    pub is_opening: bool,
    /// Whether it swings against its usual way, to move away from whoever opened it.
    pub is_reversed: bool,
    /// Ticks for which it has stood open.
    pub waited: u32,
}

/// The way that a door moves, in map units.
#[derive(Clone, Debug)]
pub struct Track {
    pub piece: usize,
    slide: DVec3,
    /// Its axis, times radians.
    swing: DVec3,
    starts_open: bool,
    swings_both_ways: bool,
    pub is_solid: bool,
    /// Of its travel, in a tick.
    pace: f64,
    /// Ticks; `None` if it stays open.
    wait: Option<u32>,
}

impl Track {
    pub fn of(entity: &Entity, shape: Bounds, piece: usize) -> Option<Self> {
        let number = |key: &str| {
            entity
                .numbers(key)
                .first()
                .copied()
                .filter(|n| n.abs() < 1e7)
                .unwrap_or(0.0)
        };
        let has = |flag: i32| entity.integer("spawnflags") & flag != 0;
        let (slide, swing, distance) = match entity.class() {
            b"func_door" => {
                let way = facing(entity);
                let distance = way.abs().dot(shape.size()) - number("lip");
                (way * distance, DVec3::ZERO, distance)
            }
            b"func_door_rotating" => {
                let axis = if has(flag::ABOUT_X) {
                    DVec3::X
                } else if has(flag::ABOUT_Y) {
                    DVec3::Y
                } else {
                    DVec3::Z
                };
                let degrees = number("distance") * if has(flag::BACKWARDS) { -1.0 } else { 1.0 };
                (DVec3::ZERO, axis * degrees.to_radians(), degrees)
            }
            _ => return None,
        };
        let speed = Some(number("speed"))
            .filter(|&speed| speed > 0.0)
            .unwrap_or(100.0);
        Some(Self {
            piece,
            slide,
            swing,
            starts_open: has(flag::STARTS_OPEN),
            swings_both_ways: swing.z != 0.0 && !has(flag::ONE_WAY) && !has(flag::STARTS_OPEN),
            is_solid: classes::is_solid(entity),
            pace: (speed * TICK / distance.abs()).min(1.0),
            wait: (number("wait") >= 0.0 && !has(flag::TOGGLE))
                .then(|| (number("wait") / TICK) as u32),
        })
    }

    /// Holds a model's box at every point of the way.
    pub fn reach(&self, shape: Bounds) -> Bounds {
        if self.swing == DVec3::ZERO {
            return shape.join(Bounds {
                min: shape.min + self.slide,
                max: shape.max + self.slide,
            });
        }
        Bounds::of([DVec3::ZERO]).grown(shape.min.abs().max(shape.max.abs()).length())
    }

    /// How far it has moved and turned from where it was compiled.
    pub fn pose(&self, door: Door) -> (DVec3, DQuat) {
        let part = if self.starts_open {
            1.0 - door.travel
        } else {
            door.travel
        };
        (
            self.slide * part,
            turn(self.swing * if door.is_reversed { -part } else { part }),
        )
    }

    /// Sets a door going. `opener` is from its hinge, and `shape` is its model's box.
    pub fn open(&self, door: &mut Door, opener: DVec3, shape: Bounds) {
        if door.travel == 0.0 && self.swings_both_ways {
            door.is_reversed = self
                .swing
                .cross(shape.centre())
                .dot(opener - shape.centre())
                > 0.0;
        }
        (door.is_opening, door.waited) = (true, 0);
    }

    /// A door one tick later, if nothing is in its way.
    pub fn advanced(&self, mut door: Door) -> Door {
        debug_assert!((0.0..=1.0).contains(&door.travel), "{door:?}");
        match (door.is_opening, self.wait) {
            (true, _) if door.travel < 1.0 => door.travel = (door.travel + self.pace).min(1.0),
            (true, Some(wait)) if door.waited < wait => door.waited += 1,
            (true, Some(_)) => (door.is_opening, door.waited) = (false, 0),
            (true, None) => {}
            (false, _) => door.travel = (door.travel - self.pace).max(0.0),
        }
        door
    }
}
