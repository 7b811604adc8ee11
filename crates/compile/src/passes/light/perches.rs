//! The game lights a studio model by the luxel under its origin, which is in the model's own shadow.
//! So that one luxel is lit as if the model were not there.

use super::Scenery;
use super::copy::{Under, luxels_under};
use super::rays::{LANES, Packet, widened};
use super::samples::{Samples, Tile};
use super::surfaces::LIFT;
use glam::Vec3A;
use rustc_hash::FxHashMap;

/// Map units above an origin from which the game looks down.
const HEADROOM: f32 = 8.0;

/// By face: luxels, each with the sample that replaces it.
pub type Perches = FxHashMap<usize, Vec<(usize, usize)>>;

/// Adds those samples.
pub fn add(scenery: &Scenery, samples: &mut Samples) -> Perches {
    let mut perches = Perches::default();
    for (number, prop) in (1..).zip(scenery.props) {
        let floors = prop
            .lit_from
            .map(|origin| luxels_under(scenery, origin + Vec3A::Z * HEADROOM));
        for Under {
            surface: index,
            luxel,
            point,
        } in floors.into_iter().flatten()
        {
            let surface = &scenery.mesh.surfaces[index];
            perches
                .entry(surface.face)
                .or_default()
                .push((luxel, samples.tiles.len() * LANES));
            samples.tiles.push(Tile {
                packet: Packet::new(&[point + surface.normal * LIFT]),
                normals: widened(&[surface.normal]),
                is_flat: true,
                surface: index,
                fade: scenery.materials[surface.material].fade,
                ignored: number,
            });
        }
    }
    perches
}
