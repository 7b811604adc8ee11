//! The places that wpoly is counted from.

use crate::base::far_models;
use farlands_goldsrc::bsp::{Bsp, Face, TexInfo};
use farlands_goldsrc::{Contents, classes};
use glam::DVec3;

/// Map units over a floor: a standing player's eyes, and the middle of a crouching one.
const EYE_HEIGHT: f64 = 64.0;
const CROUCHED: f64 = 18.0;
/// The steepest floor, by its normal's height.
const FLOOR: f64 = 0.7;
/// Of a level with more floors, an even selection is taken.
const MOST_EYES: usize = 2048;

pub struct Eye {
    pub at: DVec3,
    pub leaf: usize,
    /// Of the floor that it stands for.
    pub area: f64,
}

/// One over each of the world's floors that has room for a player, and one at each spawn point.
pub fn of(bsp: &Bsp) -> Vec<Eye> {
    let faces = far_models::world_faces(bsp).map(|face| &bsp.faces[face as usize]);
    let floors: Vec<&Face> = faces.filter(|face| is_floor(bsp, face)).collect();
    let stride = floors.len().div_ceil(MOST_EYES).max(1);
    let over = |face: &&Face| {
        let floor = bsp.winding(face);
        // On a slope, a box rests on its edge.
        let middle = floor.centre() + DVec3::Z * (CROUCHED + 24.0);
        let has_room = bsp
            .hull(0, 3)
            .is_none_or(|hull| hull.contents(middle.to_array()) != Contents::SOLID);
        eye(bsp, floor.centre() + DVec3::Z * EYE_HEIGHT, floor.area()).filter(|_| has_room)
    };
    let spawns = bsp
        .entities
        .iter()
        .filter(|entity| classes::is_spawn(entity))
        .take(MOST_EYES);
    let spawns = spawns.filter_map(|spawn| {
        eye(
            bsp,
            spawn.vector("origin")? + DVec3::Z * (EYE_HEIGHT - 2.0 * CROUCHED),
            0.0,
        )
    });
    floors
        .iter()
        .step_by(stride)
        .filter_map(over)
        .chain(spawns)
        .collect()
}

fn is_floor(bsp: &Bsp, face: &Face) -> bool {
    let is_special = bsp.texinfos[face.texinfo as usize].flags & TexInfo::SPECIAL != 0;
    !is_special && face.surfedges.len() >= 3 && bsp.plane_of(face).normal.z > FLOOR
}

fn eye(bsp: &Bsp, near: DVec3, area: f64) -> Option<Eye> {
    // In whole units, so that it is the very point that a report names.
    let at = near.round();
    let leaf = bsp.leaf_at(at.as_vec3());
    let is_open = ![Contents::SOLID, Contents::SKY].contains(&bsp.leaves[leaf].contents);
    (is_open && at.is_finite()).then_some(Eye {
        at,
        leaf,
        area: area.max(1.0),
    })
}
