//! Bunches of texture lights that face one way. From far off, a faint bunch is one light, so that the
//! work does not grow with the lights times the luxels (Walter et al. 2005, "Lightcuts").

use super::emitters::{Emitter, Piece};
use super::keys::Emission;
use super::polygon::Aabb;
use glam::Vec3A;
use std::ops::Range;

/// Steps of a normal's coordinates within which lights face one way.
const ALIKE: f32 = 8.0;

/// A node of a tree of emitters. The first nodes are those emitters themselves.
pub struct Bunch {
    /// All its members as one.
    pub emitter: Emitter,
    pub members: Range<usize>,
    pub halves: Option<[usize; 2]>,
}

pub struct Bunches {
    pub all: Vec<Bunch>,
    pub roots: Vec<usize>,
    /// How many are single emitters.
    pub singles: usize,
}

impl Bunches {
    pub fn new(mut emitters: Vec<Emitter>) -> Self {
        // A cone or a gap would not be the same for all members.
        let kind = |own: &Emitter| {
            let is_plain = own.emission.cone.is_none()
                && own.emission.gap == 0.0
                && own.emission.power.min_element() >= 0.0;
            is_plain.then(|| {
                (
                    own.emission.style,
                    (own.normal * ALIKE).round().as_ivec3().to_array(),
                )
            })
        };
        let is_alike = |a: &Emitter, b: &Emitter| kind(a).is_some() && kind(a) == kind(b);
        emitters.sort_by_cached_key(kind);
        let lengths: Vec<usize> = emitters.chunk_by_mut(is_alike).map(arrange).collect();
        let single = |(index, emitter): (usize, Emitter)| Bunch {
            emitter,
            members: index..index + 1,
            halves: None,
        };
        let mut bunches = Self {
            singles: emitters.len(),
            all: emitters.into_iter().enumerate().map(single).collect(),
            roots: Vec::new(),
        };
        let mut start = 0;
        for length in lengths {
            let root = bunches.add(start..start + length);
            bunches.roots.push(root);
            start += length;
        }
        bunches
    }

    fn add(&mut self, members: Range<usize>) -> usize {
        if members.len() == 1 {
            return members.start;
        }
        let middle = members.start + members.len() / 2;
        let halves = [members.start..middle, middle..members.end].map(|half| self.add(half));
        let emitter = joined(
            self.all[members.clone()]
                .iter()
                .map(|member| &member.emitter),
        );
        self.all.push(Bunch {
            emitter,
            members,
            halves: Some(halves),
        });
        self.all.len() - 1
    }
}

/// Sorts emitters so that each half is compact, and returns their count.
fn arrange(emitters: &mut [Emitter]) -> usize {
    if emitters.len() > 2 {
        let axis = Aabb::of(emitters.iter().map(|own| own.pieces[0].middle))
            .size()
            .max_position();
        emitters.sort_by(|a, b| a.pieces[0].middle[axis].total_cmp(&b.pieces[0].middle[axis]));
        let (low, high) = emitters.split_at_mut(emitters.len() / 2);
        arrange(low);
        arrange(high);
    }
    emitters.len()
}

/// The shadows of the whole are those of the member nearest its middle.
fn joined<'a>(members: impl Iterator<Item = &'a Emitter> + Clone) -> Emitter {
    let output = |own: &Emitter| own.emission.power * own.pieces[0].area * own.pieces[0].exposure;
    let weight = |own: &Emitter| output(own).element_sum().max(1e-6);
    let first = members.clone().next().expect("a bunch has members");
    let total: f32 = members.clone().map(weight).sum();
    let mean = |of: &dyn Fn(&Emitter) -> Vec3A| {
        members
            .clone()
            .map(|own| of(own) * (weight(own) / total))
            .sum::<Vec3A>()
    };
    let middle =
        first.pieces[0].middle + mean(&|own| own.pieces[0].middle - first.pieces[0].middle);
    let normal = mean(&|own| own.normal).normalize_or(first.normal);
    let bounds = members
        .clone()
        .map(|own| own.bounds)
        .fold(Aabb::EMPTY, Aabb::join);
    let reach = (bounds.max - middle).max(middle - bounds.min);
    let central = members
        .clone()
        .min_by_key(|own| own.pieces[0].middle.distance_squared(middle).to_bits());
    let area: f32 = members.clone().map(|own| own.pieces[0].area).sum();
    Emitter {
        emission: Emission {
            power: members.map(output).sum::<Vec3A>() / area.max(1e-6),
            ..first.emission
        },
        normal,
        thickness: normal.abs().dot(reach),
        pieces: vec![Piece {
            corners: Vec::new(),
            middle,
            radius: reach.length(),
            area,
            exposure: 1.0,
            target: central.unwrap_or(first).pieces[0].target,
            halves: 0,
        }],
        bounds,
    }
}
