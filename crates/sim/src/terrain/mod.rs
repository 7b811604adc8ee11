//! A planet's ground: one mesh of triangles, which is both collided with and drawn.
//!
//! It is a cube's six faces, each cut into square cells and seen from the centre. So the edges of
//! the triangles lie in planes through the centre, and the one under a point is found by division.

mod cast;
mod mesh;
mod noise;
mod patch;
mod recent;

pub use patch::{Patch, PatchId};

use crate::code::Heights;
use crate::math::{about, horizon, ramp};
use crate::plan::Planet;
use farlands_goldsrc::geometry::Bounds;
use glam::{DQuat, DVec2, DVec3};
use noise::{Hills, Knolls};

/// Metres. No cell of the finest level is wider.
const WIDEST_CELL: f64 = 2.5;

/// A planet's ground, in metres in the planet's own turning frame.
#[derive(Clone, Debug)]
pub struct Terrain {
    radius: f64,
    relief: f64,
    hills: Hills,
    /// In place of the hills.
    heights: Option<Heights>,
    knolls: Knolls,
    /// Along a face of the cube, at the finest level; a power of two.
    cells: u32,
    clearings: Vec<Clearing>,
    /// Metres from the centre; no ground is further out.
    top: f64,
    /// Tells its vertices from those of any other ground.
    stamp: u64,
}

/// The level ground under a site.
#[derive(Clone, Debug)]
pub(crate) struct Clearing {
    /// Turns the site's axes into the planet's. Its Z goes through the clearing's middle.
    pub rotation: DQuat,
    /// Metres from the planet's centre to the plane.
    pub level: f64,
    /// Metres from the middle; the ground is level this far, and wild again at twice that.
    pub reach: f64,
    /// Where the ground makes room for what lies below it, in metres from the middle.
    pub pit: Option<Bounds>,
}

/// The triangle under a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// Metres from the planet's centre.
    pub radius: f64,
    /// Of unit length, pointing out of the ground.
    pub normal: DVec3,
}

impl Terrain {
    pub(crate) fn new(planet: &Planet) -> Self {
        let cells = ((2.0 * planet.radius / WIDEST_CELL).ceil() as u64).next_power_of_two();
        let size = planet.feature_size.unwrap_or(planet.radius / 1.5);
        let octaves = ((size / (2.0 * WIDEST_CELL)) as u64).max(1).ilog2() + 1;
        let knolls = Knolls::new(planet.seed, planet.radius, planet.roughness);
        Self {
            radius: planet.radius,
            relief: planet.relief,
            hills: Hills {
                seed: planet.seed,
                frequency: planet.radius / size,
                octaves: if planet.relief > 0.0 { octaves } else { 0 },
            },
            cells: cells.clamp(PatchId::CELLS.into(), 1 << 31) as u32,
            clearings: Vec::new(),
            top: planet.radius + planet.relief + knolls.height,
            heights: planet.heights.clone(),
            knolls,
            stamp: recent::new_stamp(),
        }
    }

    pub(crate) fn clear(&mut self, clearing: Clearing) {
        self.top = self
            .top
            .max(DVec2::new(clearing.level, 2.5 * clearing.reach).length());
        self.clearings.push(clearing);
        self.stamp = recent::new_stamp();
    }

    /// Metres from the centre, beyond which there is no ground.
    pub fn top(&self) -> f64 {
        self.top
    }

    /// Metres from the centre, within which there is no valley.
    pub fn bottom(&self) -> f64 {
        self.radius - self.relief - self.knolls.height
    }

    /// Metres over the radius, in a unit direction, before sites have levelled any.
    fn height(&self, direction: DVec3) -> f64 {
        let own = self.heights.as_ref().and_then(|own| own.code.as_ref());
        let broad = match own.map(|metres| metres(direction)) {
            Some(metres) if metres.is_nan() => 0.0,
            Some(metres) => metres.clamp(-self.relief, self.relief),
            None => self.relief * self.hills.at(direction),
        };
        broad + self.knolls.at(direction)
    }

    /// Metres across the widest cell of the finest level.
    pub(crate) fn cell_size(&self) -> f64 {
        2.0 * self.radius / f64::from(self.cells)
    }

    /// Metres from the centre to a vertex in a unit direction, of a mesh with cells of some size.
    fn radius_at(&self, direction: DVec3, cell_size: f64) -> f64 {
        let mut radius = self.radius + self.height(direction);
        for clearing in &self.clearings {
            let seen = clearing.rotation.inverse() * direction;
            let place = seen.truncate() * (clearing.level / seen.z);
            if seen.z > 0.0 && place.length_squared() < 4.0 * clearing.reach * clearing.reach {
                // A triangle with a corner in the pit must not reach out of it.
                let holds = |pit: &Bounds| {
                    let inner = pit.grown(-1.5 * cell_size);
                    (place.cmpgt(inner.min.truncate()) & place.cmplt(inner.max.truncate())).all()
                };
                let level = (clearing.level
                    + clearing.pit.filter(holds).map_or(0.0, |pit| pit.min.z))
                    / seen.z;
                radius = level + (radius - level) * ramp(1.0, 2.0, place.length() / clearing.reach);
            }
        }
        radius
    }

    /// The vertex at a place on a face, counted in the finest cells.
    fn vertex(&self, face: u8, place: [i64; 2], cell_size: f64) -> DVec3 {
        let work_out = || {
            let (scale, [x, y]) = (2.0 / f64::from(self.cells), place);
            let direction =
                from_face(face, DVec2::new(x as f64, y as f64) * scale - 1.0).normalize();
            direction * self.radius_at(direction, cell_size)
        };
        match cell_size == self.cell_size() {
            true => recent::vertex(self.stamp, face, place, work_out),
            false => work_out(),
        }
    }

    /// The face, the cell and the place within it that lie under a point.
    fn cell_under(&self, point: DVec3) -> (u8, [i64; 2], DVec2) {
        let (face, place) = to_face(point);
        let place = (place + 1.0) * (f64::from(self.cells) / 2.0);
        let cell = place.floor().min(DVec2::splat(f64::from(self.cells - 1)));
        (face, [cell.x as i64, cell.y as i64], place - cell)
    }

    /// The ground straight below or above a point.
    pub fn ground(&self, point: DVec3) -> Ground {
        let direction = point.normalize_or(DVec3::Z);
        let (face, [x, y], within) = self.cell_under(direction);
        let vertex = |x: i64, y: i64| self.vertex(face, [x, y], self.cell_size());
        let (first, last) = (vertex(x, y), vertex(x + 1, y + 1));
        let normal = if within.x >= within.y {
            (vertex(x + 1, y) - first).cross(last - first)
        } else {
            (last - first).cross(vertex(x, y + 1) - first)
        }
        .normalize();
        Ground {
            radius: normal.dot(first) / normal.dot(direction),
            normal,
        }
    }

    /// The nearest level ground above `sea` metres from the centre, or failing that the place asked for.
    pub(crate) fn landing_near(&self, [latitude, longitude]: [f64; 2], sea: f64) -> DVec3 {
        const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
        const TRIES: u32 = 600;
        let start = horizon(latitude, longitude);
        let spiral = (0..TRIES).map(|index| {
            let share = f64::from(index) / f64::from(TRIES);
            let round = about(DVec3::Z, f64::from(index) * GOLDEN_ANGLE);
            start * round * about(DVec3::X, 3.0 * share * share)
        });
        let is_good = |place: &DQuat| {
            let (up, aside) = (
                *place * DVec3::Z,
                [DVec3::X, DVec3::Y, -DVec3::X, -DVec3::Y],
            );
            let is_level = |way: &DVec3| {
                let ground = self.ground(up * self.radius + *place * *way * 5.0);
                ground.radius > sea + 1.5 && ground.normal.dot(up) > 0.992
            };
            let is_built_on = |clearing: &Clearing| {
                (clearing.rotation * DVec3::Z).distance(up) * self.radius < clearing.reach
            };
            aside.iter().all(is_level) && !self.clearings.iter().any(is_built_on)
        };
        let up = spiral.into_iter().find(is_good).unwrap_or(start) * DVec3::Z;
        up * self.ground(up).radius
    }
}

/// Faces 0 to 2 look along +X, +Y and +Z, and 3 to 5 the other way. `place` runs from −1 to 1.
fn from_face(face: u8, place: DVec2) -> DVec3 {
    let (axis, sign) = (usize::from(face % 3), if face < 3 { 1.0 } else { -1.0 });
    let mut point = DVec3::ZERO;
    (point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]) = (sign, place.x * sign, place.y);
    point
}

fn to_face(point: DVec3) -> (u8, DVec2) {
    let axis = point.abs().max_position();
    let depth = point[axis];
    let place = DVec2::new(
        point[(axis + 1) % 3] / depth,
        point[(axis + 2) % 3] / depth.abs(),
    );
    (axis as u8 + if depth < 0.0 { 3 } else { 0 }, place)
}
