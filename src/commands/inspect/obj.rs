//! A hull as a Wavefront OBJ.

use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{DVec3, TooManyPaths};
use std::collections::BTreeMap;

/// Map units round a model's box that its clip hulls may reach, with custom sizes too.
const SURROUND: f64 = 8192.0;

/// The file's text and its number of polygons. Each model is an object at its entity's origin.
pub fn hull(bsp: &Bsp, hull: usize) -> Result<(String, usize), TooManyPaths> {
    let mut text = format!("# Hull {hull}, in map units with Z up\n");
    let (mut vertices, mut polygons) = (0, 0);
    let entities: BTreeMap<usize, _> = bsp
        .entities
        .iter()
        .rev()
        .filter_map(|entity| Some((entity.brush_model()?, entity)))
        .collect();
    for (index, model) in bsp.models.iter().enumerate() {
        let entity = entities.get(&index).filter(|_| index > 0);
        let origin = entity
            .and_then(|entity| entity.vector("origin"))
            .filter(|origin| origin.is_finite())
            .unwrap_or_default();
        let within = Bounds::of(model.bounds.map(|corner| corner.as_dvec3())).grown(SURROUND);
        let mut surface = bsp
            .hull(index, hull)
            .map(|hull| hull.surface(within))
            .transpose()?
            .unwrap_or_default();
        surface.sort_by_key(|polygon| -polygon.contents.0);
        for group in surface.chunk_by(|a, b| a.contents == b.contents) {
            let class = entity.map_or(&b"world"[..], |entity| entity.class());
            let class: String = class
                .iter()
                .take(64)
                .map(|&b| {
                    if b.is_ascii_alphanumeric() {
                        b as char
                    } else {
                        '_'
                    }
                })
                .collect();
            text += &format!("o {class}_{index}_{}\n", group[0].contents.name());
            for polygon in group {
                // OBJ winds the other way.
                for &corner in polygon.winding.0.iter().rev() {
                    let DVec3 { x, y, z } = ((corner + origin) * 1e4).round() / 1e4 + 0.0;
                    text += &format!("v {x} {y} {z}\n");
                }
                let numbers: String = (1..=polygon.winding.0.len())
                    .map(|n| format!(" {}", vertices + n))
                    .collect();
                text += &format!("f{numbers}\n");
                vertices += polygon.winding.0.len();
            }
        }
        polygons += surface.len();
    }
    Ok((text, polygons))
}
