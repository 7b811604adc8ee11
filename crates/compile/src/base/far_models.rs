//! How far models are told from the rest of a finished level.

use farlands_goldsrc::Entity;
use farlands_goldsrc::bsp::{Bsp, Format};
use std::ops::Range;

/// Marks a generated entity.
pub const KEY: &str = "farlands_far_model";
/// Map units. The end of a node's box.
pub const EDGE: f32 = 32767.0;

/// The entities that came from the map; the generated ones follow them.
pub fn own_entities(bsp: &Bsp) -> &[Entity] {
    let generated = bsp
        .entities
        .iter()
        .skip(1)
        .rev()
        .take_while(|entity| entity.get(KEY).is_some());
    &bsp.entities[..bsp.entities.len() - generated.count()]
}

pub fn generated_entities(bsp: &Bsp) -> &[Entity] {
    &bsp.entities[own_entities(bsp).len()..]
}

/// Whether no node's box can hold a face.
pub fn is_beyond(bsp: &Bsp, face: usize) -> bool {
    let mut corners = bsp.corners(&bsp.faces[face]);
    bsp.format == Format::Version30 && corners.any(|corner| corner.abs().max_element() > EDGE)
}

/// No engine draws sky on an entity, so that stays in the world.
pub fn is_sky(bsp: &Bsp, face: usize) -> bool {
    bsp.texture_of(&bsp.faces[face])
        .is_some_and(|texture| texture.kind().is_sky())
}

/// The world's faces, with those of its far models, which follow them.
pub fn world_faces(bsp: &Bsp) -> Range<u32> {
    let ends = generated_entities(bsp)
        .iter()
        .filter_map(|entity| Some(bsp.models.get(entity.brush_model()?)?.faces.end));
    let own = &bsp.models[0].faces;
    own.start..ends.fold(own.end, u32::max)
}
