//! The triangles of the ground that lie under a body.

use super::Terrain;
use farlands_goldsrc::geometry::Bounds;
use glam::{DVec2, DVec3};

/// Cells each way that one body meets. A wider one meets a coarser level, as is drawn from afar.
const MOST_CELLS: f64 = 32.0;

impl Terrain {
    /// Metres round a point that are surely empty, as no slope is steeper than 60°.
    pub(crate) fn clearance(&self, point: DVec3) -> f64 {
        let distance = point.length();
        match distance - self.top {
            high if high > self.relief + 10.0 => high,
            _ => (distance - self.ground(point).radius) / 2.0,
        }
    }

    /// Offers each triangle under or over a box, anticlockwise from outside.
    pub(crate) fn triangles(&self, within: Bounds, each: &mut impl FnMut([DVec3; 3])) {
        let cells = f64::from(self.cells);
        for face in 0..6_u8 {
            let Some([low, high]) = shadow(face, within) else {
                continue;
            };
            let [low, high] = [low, high].map(|place| (place + 1.0) * (cells / 2.0));
            let step =
                (((high - low).max_element() / MOST_CELLS).ceil() as u64).next_power_of_two();
            let last = DVec2::splat(cells / step as f64 - 1.0);
            let [low, high] = [low, high].map(|place| (place / step as f64).min(last).as_i64vec2());
            let row = |y: i64, vertices: &mut Vec<DVec3>| {
                let (size, step) = (self.cell_size() * step as f64, step as i64);
                vertices.clear();
                vertices.extend(
                    (low.x..=high.x + 1).map(|x| self.vertex(face, [x * step, y * step], size)),
                );
            };
            let (mut near, mut far) = (Vec::new(), Vec::new());
            row(low.y, &mut far);
            for y in low.y..=high.y {
                std::mem::swap(&mut near, &mut far);
                row(y + 1, &mut far);
                for (near, far) in near.windows(2).zip(far.windows(2)) {
                    each([near[0], near[1], far[1]]);
                    each([near[0], far[1], far[0]]);
                }
            }
        }
    }
}

/// The part of a face that a box covers, as seen from the planet's centre.
fn shadow(face: u8, within: Bounds) -> Option<[DVec2; 2]> {
    let (axis, sign) = (usize::from(face % 3), if face < 3 { 1.0 } else { -1.0 });
    let [a, b] = [within.min, within.max].map(|corner| {
        DVec3::new(
            corner[(axis + 1) % 3] * sign,
            corner[(axis + 2) % 3],
            corner[axis] * sign,
        )
    });
    let (min, max) = (a.min(b), a.max(b));
    if max.z <= 0.0 {
        return None;
    }
    let (near, far) = (min.z.max(1e-9), max.z);
    let low = (min.truncate() / near)
        .min(min.truncate() / far)
        .max(DVec2::NEG_ONE);
    let high = (max.truncate() / near)
        .max(max.truncate() / far)
        .min(DVec2::ONE);
    low.cmple(high).all().then_some([low, high])
}
