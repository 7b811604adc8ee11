//! `zhlt_copylight`. The game lights a model by the luxel under it, so that one is replaced.

use super::Scenery;
use super::keys::EntityList;
use super::lightmaps::Lightmap;
use super::surfaces::{Role, Surface};
use glam::Vec3A;

/// Map units that the game looks down for a floor.
const DEPTH: f32 = 2048.0;
const KEY: &str = "zhlt_copylight";

pub fn copy_light(scenery: &Scenery, list: &EntityList, lightmaps: &mut [Lightmap]) {
    for keys in list.all() {
        let Some(source) = keys.target(KEY) else {
            continue;
        };
        let (from, to) = (
            luxels_under(scenery, source.origin()),
            luxels_under(scenery, keys.origin()),
        );
        let Some(from) = from.first().filter(|_| !to.is_empty()) else {
            let allowed =
                "an entity with a lit floor under it, as this one needs too; it is ignored";
            keys.refuse(KEY.as_bytes(), allowed);
            continue;
        };
        let light: Vec<_> = lightmaps[scenery.mesh.surfaces[from.surface].face]
            .layers
            .iter()
            .map(|(style, luxels)| (*style, luxels[from.luxel]))
            .collect();
        for Under { surface, luxel, .. } in to {
            let Surface { face, grid, .. } = scenery.mesh.surfaces[surface];
            let count = grid.size[0] * grid.size[1];
            let layers = &mut lightmaps[face].layers;
            if layers.first().is_none_or(|layer| layer.0 != 0) {
                layers.insert(0, (0, vec![[0; 3]; count]));
            }
            for (style, luxels) in layers {
                luxels[luxel] = light
                    .iter()
                    .find(|own| own.0 == *style)
                    .map_or([0; 3], |own| own.1);
            }
        }
    }
}

/// A luxel that the game may light a model by.
pub struct Under {
    pub surface: usize,
    pub luxel: usize,
    /// Where the floor is under the model.
    pub point: Vec3A,
}

/// One for each face of the nearest floor whose grid lies under a point. The game takes the first of
/// them that its node lists.
pub fn luxels_under(scenery: &Scenery, point: Vec3A) -> Vec<Under> {
    let floors = scenery.mesh.surfaces.iter().enumerate();
    let floors =
        floors.filter(|(_, own)| own.body == 0 && own.role == Role::Lit && own.normal.z > 0.01);
    let drops = floors.map(|(index, floor)| {
        (
            index,
            floor,
            floor.normal.dot(point - floor.middle) / floor.normal.z,
        )
    });
    let drops: Vec<_> = drops
        .filter(|(.., drop)| (0.0..DEPTH).contains(drop))
        .collect();
    let beneath = drops
        .iter()
        .filter(|(_, floor, drop)| floor.depth(point - Vec3A::Z * drop) > -0.05);
    let nearest = beneath.map(|(.., drop)| *drop).fold(f32::MAX, f32::min);
    let under = |&(surface, floor, drop): &(usize, &Surface, f32)| {
        let point = point - Vec3A::Z * drop;
        let (place, [width, height]) = (floor.grid.luxel(point) + 1e-3, floor.grid.size);
        let is_inside = place.min_element() >= 0.0
            && place.x < width as f32 - 0.94
            && place.y < height as f32 - 0.94;
        (is_inside && (drop - nearest).abs() < 0.05).then(|| Under {
            surface,
            luxel: place.y as usize * width + place.x as usize,
            point,
        })
    };
    drops.iter().filter_map(under).collect()
}
