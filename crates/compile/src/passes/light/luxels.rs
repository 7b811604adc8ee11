//! From samples to a surface's luxels.

use super::Scenery;
use super::layers::{Glow, Layers};
use super::rays::{LANES, Tracer};
use super::samples::{Knot, Samples};
use glam::Vec3A;

/// The weight of a luxel's own knot, if that was moved, beside neighbours that were not.
const MOVED: f32 = 0.2;
/// The share of a covered luxel's light that its neighbour behind a door gets, as by the usual blur.
const BLURRED: f32 = 0.2;

/// Each style's light on a surface's luxels, by rows.
pub fn luxels(
    scenery: &Scenery,
    samples: &Samples,
    light: &[Layers<Glow>],
    index: usize,
    tracer: &mut Tracer,
) -> Layers<Vec<Vec3A>> {
    let (knots, lattice) = (&samples.knots[index], samples.lattice);
    let size = scenery.mesh.surfaces[index].grid.size;
    let width = lattice.knots(size)[0];
    let mut at_knots: Layers<Vec<Vec3A>> = Layers::default();
    let mut normals = vec![Vec3A::ZERO; knots.len()];
    at_knots.of(0).resize(knots.len(), Vec3A::ZERO);
    for (number, knot) in knots
        .iter()
        .enumerate()
        .filter(|(_, knot)| knot.sample != Knot::DEAD)
    {
        normals[number] = samples.normal(knot.sample);
        for (style, glow) in &light[knot.sample as usize / LANES].0 {
            let layer = at_knots.of(*style);
            layer.resize(knots.len(), Vec3A::ZERO);
            layer[number] = glow.lane(knot.sample as usize % LANES);
        }
    }
    light_jambs(knots, (width, lattice.fineness), &mut at_knots);
    let half_width = scenery.settings.given.blur * lattice.fineness as f32 / 2.0;
    let window = Window {
        knots,
        width,
        weights: (0..=lattice.margin)
            .map(|step| (half_width + 0.5 - step as f32).min(1.0))
            .collect(),
    };
    let count = size[0] * size[1];
    let mut layers = Layers(
        at_knots
            .0
            .iter()
            .map(|layer| (layer.0, vec![Vec3A::ZERO; count]))
            .collect(),
    );
    let (mut is_known, mut parts) = (vec![false; count], Vec::new());
    for (luxel, is_known) in is_known.iter_mut().enumerate() {
        let centre = lattice.centre([luxel % size[0], luxel / size[0]], width);
        if knots[centre].sample == Knot::DEAD {
            continue;
        }
        window.parts(centre, &mut parts);
        for (knot, weight) in &mut parts {
            *weight *= normals[*knot].dot(normals[centre]).max(0.0).powi(2);
        }
        let total: f32 = parts.iter().map(|part| part.1).sum();
        for ((_, layer), (_, source)) in layers.0.iter_mut().zip(&at_knots.0) {
            layer[luxel] = parts
                .iter()
                .map(|&(knot, weight)| source[knot] * weight)
                .sum::<Vec3A>()
                / total;
        }
        if let Some(occluder) = &scenery.settings.occluder {
            let share = occluder.share(
                samples.position(knots[centre].sample),
                normals[centre],
                tracer,
            );
            layers
                .0
                .iter_mut()
                .for_each(|layer| layer.1[luxel] *= 1.0 - share);
            layers.of(0)[luxel] += occluder.colour * share;
        }
        *is_known = true;
    }
    fill_gaps(&mut layers, is_known, size[0]);
    layers
}

/// A door may cover the one luxel that serves a narrow face on both its sides. Where the face ends
/// just behind the door, that luxel takes the brighter side's light, or the jamb would be black.
fn light_jambs(knots: &[Knot], (width, fineness): (usize, usize), layers: &mut Layers<Vec<Vec3A>>) {
    let is_bare = |knot: &usize| {
        knots
            .get(*knot)
            .is_some_and(|own| own.sample != Knot::DEAD && !own.was_covered)
    };
    for centre in (0..knots.len()).filter(|&knot| knots[knot].was_covered) {
        for (stride, has_room) in [
            (1, (fineness..width - fineness).contains(&(centre % width))),
            (width, true),
        ] {
            let before = centre
                .checked_sub(fineness * stride)
                .filter(|_| has_room)
                .filter(is_bare);
            let Some((before, after)) =
                before.zip(Some(centre + fineness * stride).filter(is_bare))
            else {
                continue;
            };
            let level = |knot: usize| {
                layers
                    .0
                    .iter()
                    .map(|layer| layer.1[knot].element_sum())
                    .sum::<f32>()
            };
            let [bright, dark] = if level(before) > level(after) {
                [before, after]
            } else {
                [after, before]
            };
            if !knots[dark].is_in_place && level(centre) < level(bright) / 2.0 {
                for (_, layer) in &mut layers.0 {
                    let behind = layer[dark].lerp(layer[bright], BLURRED);
                    (layer[centre], layer[dark]) = (layer[bright], behind);
                }
            }
        }
    }
}

/// The square of knots that a luxel is the mean of.
struct Window<'a> {
    knots: &'a [Knot],
    width: usize,
    /// By steps from the centre.
    weights: Vec<f32>,
}

impl Window<'_> {
    /// Replaces `parts` with the knots that can be reached from the centre, and their weights.
    #[inline]
    fn parts(&self, centre: usize, parts: &mut Vec<(usize, f32)>) {
        parts.clear();
        self.line(centre, 1, |middle, row_weight| {
            self.line(middle, 0, |knot, weight| {
                parts.push((knot, weight * row_weight))
            });
        });
        // A knot that was moved may be in a dark corner, so those in place count for more.
        if parts.iter().any(|part| self.knots[part.0].is_in_place) {
            if !self.knots[centre].is_in_place {
                parts[0].1 *= MOVED;
            }
            parts.retain(|part| part.0 == centre || self.knots[part.0].is_in_place);
        }
    }

    /// Visits a knot, and those on either side along an axis until a wall is in the way.
    #[inline]
    fn line(&self, start: usize, axis: usize, mut visit: impl FnMut(usize, f32)) {
        let stride = [1, self.width][axis];
        let is_linked = |knot: usize| self.knots[knot].links >> axis & 1 == 1;
        visit(start, self.weights[0]);
        let steps = || (1..self.weights.len()).map(|step| (step * stride, self.weights[step]));
        for (offset, weight) in steps().take_while(|(offset, _)| is_linked(start + offset - stride))
        {
            visit(start + offset, weight);
        }
        for (offset, weight) in steps().take_while(|(offset, _)| is_linked(start - offset)) {
            visit(start - offset, weight);
        }
    }
}

/// Gives each luxel that has no sample the light of the nearest that has.
fn fill_gaps(layers: &mut Layers<Vec<Vec3A>>, mut is_known: Vec<bool>, width: usize) {
    if !is_known.contains(&false) {
        return;
    }
    let mut queue: Vec<usize> = (0..is_known.len())
        .filter(|&luxel| is_known[luxel])
        .collect();
    let mut next = 0;
    while let Some(&from) = queue.get(next) {
        let sideways = [
            (from % width > 0).then(|| from - 1),
            ((from + 1) % width > 0).then_some(from + 1),
        ];
        for to in sideways
            .into_iter()
            .chain([from.checked_sub(width), Some(from + width)])
            .flatten()
        {
            if is_known.get(to) == Some(&false) {
                is_known[to] = true;
                layers
                    .0
                    .iter_mut()
                    .for_each(|(_, layer)| layer[to] = layer[from]);
                queue.push(to);
            }
        }
        next += 1;
    }
}
