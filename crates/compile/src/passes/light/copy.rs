//! `zhlt_copylight`. The game lights a model by the luxel under it, so that one is replaced.

use super::Scenery;
use super::keys::EntityList;
use super::lightmaps::Lightmap;
use super::surfaces::Role;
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
        let Some(&(face, luxel, _)) = from.first().filter(|_| !to.is_empty()) else {
            let allowed =
                "an entity with a lit floor under it, as this one needs too; it is ignored";
            keys.refuse(KEY.as_bytes(), allowed);
            continue;
        };
        let light: Vec<_> = lightmaps[face]
            .layers
            .iter()
            .map(|(style, luxels)| (*style, luxels[luxel]))
            .collect();
        for (face, luxel, count) in to {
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

/// The faces of the nearest floor whose grids lie under a point, each with the luxel that the game
/// reads there and its number of luxels. The game takes the first of them that its node lists.
fn luxels_under(scenery: &Scenery, point: Vec3A) -> Vec<(usize, usize, usize)> {
    let floors = scenery
        .mesh
        .surfaces
        .iter()
        .filter(|s| s.body == 0 && s.role == Role::Lit && s.normal.z > 0.01);
    let drops = floors.map(|floor| {
        (
            floor,
            floor.normal.dot(point - floor.middle) / floor.normal.z,
        )
    });
    let drops: Vec<_> = drops
        .filter(|(_, drop)| (0.0..DEPTH).contains(drop))
        .collect();
    let beneath = drops
        .iter()
        .filter(|(floor, drop)| floor.depth(point - Vec3A::Z * drop) > -0.05);
    let nearest = beneath.map(|(_, drop)| *drop).fold(f32::MAX, f32::min);
    let luxel = |&(floor, drop): &(&super::surfaces::Surface, f32)| {
        let (place, [width, height]) = (
            floor.grid.luxel(point - Vec3A::Z * drop) + 1e-3,
            floor.grid.size,
        );
        let is_inside = place.min_element() >= 0.0
            && place.x < width as f32 - 0.94
            && place.y < height as f32 - 0.94;
        (is_inside && (drop - nearest).abs() < 0.05).then(|| {
            (
                floor.face,
                place.y as usize * width + place.x as usize,
                width * height,
            )
        })
    };
    drops.iter().filter_map(luxel).collect()
}
