//! Cuts lit faces down to the size of a lightmap.

use super::mapping::Mapping;
use crate::scene::Projection;
use farlands_goldsrc::geometry::{EXACT, ON_PLANE, Plane, Split, Winding};
use farlands_goldsrc::lightmap::LUXEL;

/// Texels between the first and the last luxel of the largest lightmap.
fn widest(mapping: &Mapping) -> f64 {
    f64::from(mapping.most_luxels - 1) * LUXEL
}

fn texels(winding: &Winding, projection: &Projection) -> (f64, f64) {
    winding.range(&Plane {
        normal: projection.gradient,
        dist: -projection.offset,
    })
}

/// Texels by which welding, rounding to `f32` and a nudge may yet move a corner.
fn margin(winding: &Winding, projection: &Projection) -> f64 {
    let bounds = winding.bounds();
    let reach = bounds
        .min
        .abs()
        .max(bounds.max.abs())
        .dot(projection.gradient.abs())
        + projection.offset.abs();
    1.5 * ON_PLANE * projection.gradient.length() + 0.05 + 2.5e-7 * reach.min(1e7)
}

/// Whether cutting can make a polygon's pieces fit their lightmaps.
pub fn is_possible(winding: &Winding, mapping: &Mapping) -> bool {
    mapping
        .projection
        .iter()
        .all(|projection| margin(winding, projection) < widest(mapping) / 4.0)
}

/// The pieces of a polygon, each as large as the luxel grid allows; `None` if it fits whole.
pub fn subdivide(winding: &Winding, mapping: &Mapping) -> Option<Vec<Winding>> {
    if mapping.is_special {
        return None;
    }
    let margins = mapping.projection.map(|p| {
        if mapping.may_touch_lines {
            0.0
        } else {
            margin(winding, &p)
        }
    });
    let cut = |piece: &Winding| {
        mapping
            .projection
            .iter()
            .zip(margins)
            .find_map(|(projection, margin)| {
                let (low, high) = texels(piece, projection);
                let last =
                    ((low - margin) / LUXEL + 1e-6).floor() * LUXEL + widest(mapping) - margin;
                let steepness = projection.gradient.length();
                // Where little is left over, an earlier cut avoids a sliver.
                let at = if high - last < LUXEL {
                    last - 2.0 * LUXEL
                } else {
                    last
                };
                let plane = Plane {
                    normal: projection.gradient / steepness,
                    dist: (at - projection.offset) / steepness,
                };
                match (high > last + 1e-5).then(|| piece.split(&plane, EXACT))? {
                    Split::Both { front, back } => Some([front, back]),
                    _ => None,
                }
            })
    };
    let (mut pieces, mut todo) = (Vec::new(), Vec::from(cut(winding)?));
    while let Some(piece) = todo.pop() {
        match cut(&piece) {
            Some(halves) => todo.extend(halves),
            None => pieces.push(piece),
        }
    }
    Some(pieces)
}
