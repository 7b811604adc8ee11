//! Slopes that are too far out for the engine's floats.

use crate::base::planes::PlaneTable;
use crate::geometry::hull::Boundary;
use farlands_goldsrc::Contents;
use glam::DVec3;
use std::collections::BTreeSet;

/// Map units. A plane whose equation has terms this large errs by most of the gap that the engine keeps from walls.
const STICKY: f64 = 65_536.0;

/// The brushes that have a slanted surface in a hull, so far out that a player may stick on it.
pub fn far_slopes(boundary: &Boundary, origin: DVec3, planes: &PlaneTable) -> Vec<u32> {
    let mut brushes = BTreeSet::new();
    for surface in &boundary.surfaces {
        let (plane, solid) = (
            planes.get(surface.plane),
            &boundary.csg.solids[surface.solid as usize],
        );
        let is_far = |&corner: &DVec3| plane.normal.abs().dot((corner + origin).abs()) >= STICKY;
        if plane.axis().is_none()
            && solid.filling() == Some(Contents::SOLID)
            && surface.winding.0.iter().any(is_far)
        {
            brushes.insert(solid.brush);
        }
    }
    brushes.into_iter().collect()
}
