//! The ground as vertex arrays, at any level of detail.

use super::{Terrain, from_face};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A square of terrain, in a quadtree over each of the cube's six faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PatchId {
    face: u8,
    level: u8,
    x: u32,
    y: u32,
}

/// A grid of [`PatchId::CELLS`] + 1 vertices each way, row by row. Its triangles are
/// [`PatchId::triangles`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Metres from the planet's centre, in its turning frame.
    pub origin: DVec3,
    /// Metres from `origin`, so that they stay precise as `f32`.
    pub vertices: Vec<DVec3>,
    /// Smooth, of unit length.
    pub normals: Vec<DVec3>,
}

impl PatchId {
    /// Cells along a side of every patch.
    pub const CELLS: u32 = 32;

    /// The six that cover a planet.
    pub fn roots() -> [Self; 6] {
        [0, 1, 2, 3, 4, 5].map(|face| Self {
            face,
            level: 0,
            x: 0,
            y: 0,
        })
    }

    /// 0 for a root; each level has cells half as wide.
    pub fn level(self) -> u8 {
        self.level
    }

    /// The unit direction of its middle from the planet's centre.
    pub fn direction(self) -> DVec3 {
        let middle = DVec2::new(self.x.into(), self.y.into()) + 0.5;
        from_face(
            self.face,
            middle * 2.0 / f64::from(1_u32 << self.level) - 1.0,
        )
        .normalize()
    }

    /// Indices into a patch's vertices, anticlockwise from outside; the same for every patch.
    pub fn triangles() -> Vec<[u32; 3]> {
        const ROW: u32 = PatchId::CELLS + 1;
        let corners = (0..Self::CELLS).flat_map(|y| (0..Self::CELLS).map(move |x| y * ROW + x));
        corners
            .flat_map(|i| [[i, i + 1, i + ROW + 1], [i, i + ROW + 1, i + ROW]])
            .collect()
    }
}

impl Terrain {
    /// The level whose patches are the very ground that bodies collide with.
    pub fn finest_level(&self) -> u8 {
        (self.cells / PatchId::CELLS).ilog2() as u8
    }

    /// The four that replace a patch; `None` at the finest level.
    pub fn children(&self, id: PatchId) -> Option<[PatchId; 4]> {
        let child = |[x, y]: [u32; 2]| PatchId {
            face: id.face,
            level: id.level + 1,
            x: 2 * id.x + x,
            y: 2 * id.y + y,
        };
        (id.level < self.finest_level()).then(|| [[0, 0], [1, 0], [0, 1], [1, 1]].map(child))
    }

    /// The patch of the finest level that lies under a point.
    pub fn patch_under(&self, point: DVec3) -> PatchId {
        let (face, cell, _) = self.cell_under(point.normalize_or(DVec3::Z));
        let [x, y] = cell.map(|index| index as u32 / PatchId::CELLS);
        PatchId {
            face,
            level: self.finest_level(),
            x,
            y,
        }
    }

    /// Builds a patch. Neighbours of one level share the vertices on their border.
    pub fn patch(&self, id: PatchId) -> Patch {
        const CELLS: i64 = PatchId::CELLS as i64;
        // A ring of vertices beyond the border gives normals that match the neighbours'.
        const ROW: i64 = CELLS + 3;
        let step = 1_i64 << self.finest_level().saturating_sub(id.level);
        let vertex = |index: i64| {
            let place = [
                i64::from(id.x) * CELLS + index % ROW - 1,
                i64::from(id.y) * CELLS + index / ROW - 1,
            ];
            self.vertex(
                id.face,
                place.map(|n| n * step),
                self.cell_size() * step as f64,
            )
        };
        let grid: Vec<DVec3> = (0..ROW * ROW).map(vertex).collect();
        let at = |index: i64| grid[index as usize];
        let origin = at(ROW * ROW / 2);
        let inner = || (1..ROW - 1).flat_map(|y| (1..ROW - 1).map(move |x| y * ROW + x));
        Patch {
            origin,
            vertices: inner().map(|i| at(i) - origin).collect(),
            normals: inner()
                .map(|i| {
                    (at(i + 1) - at(i - 1))
                        .cross(at(i + ROW) - at(i - ROW))
                        .normalize()
                })
                .collect(),
        }
    }
}
