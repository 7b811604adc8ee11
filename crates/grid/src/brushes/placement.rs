//! Where a grid lies in its map.

use crate::grid::Grid;
use crate::raycast::Camera;
use crate::things::Door;
use farlands_goldsrc::Entity;
use glam::{DVec2, DVec3};

/// The key that gives a `func_door` its index in [`Grid::doors`].
pub(super) const DOOR_KEY: &str = "farlands_door";

/// Converts between a grid and the map that [`Grid::to_map`] makes of it.
///
/// The grid's middle is at the origin, its ground is at z = 0, and its north is the map's +y. So
/// nothing is mirrored, and a yaw is the same in both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    scale: f64,
    /// The corner of cells that lies at the map's origin.
    centre: DVec2,
}

impl Placement {
    /// Map units to a cell. At 64 a ceiling would be lower than the player.
    pub const DEFAULT_SCALE: f64 = 128.0;

    /// For this many map units to a cell.
    pub fn new(grid: &Grid, scale: f64) -> Self {
        Self {
            scale,
            centre: grid.size().map(|side| f64::from(side / 2)).into(),
        }
    }

    /// Map units to a cell.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The map's point for a position and a height, both in cells.
    pub fn to_map(&self, position: DVec2, height: f64) -> DVec3 {
        let offset = position - self.centre;
        DVec3::new(offset.x, -offset.y, height) * self.scale + 0.0
    }

    /// The position and the height, both in cells, of a map's point.
    pub fn to_grid(&self, point: DVec3) -> (DVec2, f64) {
        let cells = point / self.scale;
        (DVec2::new(cells.x, -cells.y) + self.centre, cells.z)
    }

    /// The camera for an eye in the map, with degrees anticlockwise from +x and degrees up.
    pub fn camera(&self, eye: DVec3, yaw: f64, pitch: f64) -> Camera {
        let (position, height) = self.to_grid(eye);
        Camera {
            pitch,
            ..Camera::new(position, height, yaw)
        }
    }

    /// The index in [`Grid::doors`] of an entity of the map or its BSP, if it is a door's.
    pub fn door_of(entity: &Entity) -> Option<usize> {
        str::from_utf8(entity.get(DOOR_KEY)?).ok()?.parse().ok()
    }

    /// How far a door is open, from 0 to 1, when its entity has moved by `offset` from shut.
    pub fn openness(&self, door: &Door, offset: DVec3) -> f32 {
        let travel = (door.travel() * self.scale).max(f64::MIN_POSITIVE);
        (offset.length() / travel).min(1.0) as f32
    }
}
