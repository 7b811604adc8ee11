//! Sends rays out from a probe, and tells what they meet.

use super::patches::{Patch, Patches};
use crate::passes::light::Scenery;
use crate::passes::light::keys::{Style, Sun};
use crate::passes::light::layers::Layers;
use crate::passes::light::rays::{Kind, Quad, Tracer, gated};
use glam::{Vec3A, Vec4};
use std::f32::consts::TAU;

/// Patterns of each size; probes take them in turn, so that neighbours' errors differ.
const VARIANTS: usize = 8;

/// Directions over a hemisphere, spread evenly by the cosine law. Neighbours in a list are near
/// each other, so that rays in turn take like paths through the tree.
pub struct Patterns(Vec<[Vec<Vec3A>; VARIANTS]>);

impl Patterns {
    /// The rays of the smallest pattern; each further one has twice as many.
    pub const FEWEST: usize = 16;
    pub const SIZES: usize = 9;

    pub fn new() -> Self {
        const GOLDEN: f32 = 0.618_034;
        let pattern = |count: usize, variant: usize| {
            let direction = |ray: usize| {
                let spread = (ray as f32 + (variant as f32 + 0.5) / VARIANTS as f32) / count as f32;
                let (turn, ring) = (
                    (ray as f32 * GOLDEN).fract(),
                    (spread.sqrt() * (count as f32).sqrt() / 2.5) as u32,
                );
                let (y, x) = (turn * TAU).sin_cos();
                (
                    (ring, turn.to_bits()),
                    Vec3A::new(x * spread.sqrt(), y * spread.sqrt(), (1.0 - spread).sqrt()),
                )
            };
            let mut directions: Vec<((u32, u32), Vec3A)> = (0..count).map(direction).collect();
            directions.sort_unstable_by_key(|direction| direction.0);
            directions
                .into_iter()
                .map(|direction| direction.1)
                .collect()
        };
        let sizes = (0..Self::SIZES)
            .map(|size| std::array::from_fn(|variant| pattern(Self::FEWEST << size, variant)));
        Self(sizes.collect())
    }
}

/// A patch that a ray brings light from.
#[derive(Clone, Copy)]
pub struct Link {
    pub patch: u32,
    /// The style that steady light takes on along the way; 0 to stay steady.
    pub gate: Style,
    pub weight: f32,
}

pub struct Gatherer<'a> {
    pub scenery: &'a Scenery<'a>,
    pub patches: &'a Patches<'a>,
    pub suns: &'a [Sun],
    pub patterns: Patterns,
}

/// What a probe's rays have met.
#[derive(Default)]
pub struct View {
    pub links: Vec<Link>,
    pub sky: Layers<Vec3A>,
    /// The sum over rays to the sky of the square of what each adds.
    pub sky_squares: f32,
}

impl Gatherer<'_> {
    /// Replaces `view` with that of one of the patterns.
    pub fn look(&self, index: usize, size: usize, tracer: &mut Tracer, view: &mut View) {
        view.links.clear();
        view.sky.0.clear();
        view.sky_squares = 0.0;
        let Patch {
            probe: Some(probe),
            surface,
            ..
        } = &self.patches.list[index]
        else {
            return;
        };
        let surface = &self.scenery.mesh.surfaces[*surface];
        let fade = self.scenery.materials[surface.material].fade;
        let hash = ((index + size) as u32).wrapping_mul(0x9E37_79B9);
        let (y, x) = (hash as f32 / u32::MAX as f32 * TAU).sin_cos();
        let (right, up) = surface.normal.any_orthonormal_pair();
        let (right, up) = (right * x + up * y, up * x - right * y);
        let pattern = &self.patterns.0[size][(3 * index + size) % VARIANTS];
        let share = 1.0 / pattern.len() as f32;
        for local in pattern {
            let way = right * local.x + up * local.y + surface.normal * local.z;
            let weight = share * fade.factor(Vec4::splat(local.z)).x;
            let hit = tracer.first_hit(probe.position, way);
            let mut link = |(distance, quad): (f32, &Quad), gate: Style| {
                if quad.normal.dot(way) < 0.0 {
                    let patch = self
                        .patches
                        .at(quad.surface, probe.position + way * distance);
                    view.links.extend(patch.map(|patch| Link {
                        patch,
                        gate,
                        weight,
                    }));
                }
            };
            for (count, &passed) in tracer.passed.iter().enumerate() {
                if let Some(filter) = tracer.filter(count) {
                    link(passed, filter.gate);
                }
            }
            match (hit, tracer.filter(tracer.passed.len())) {
                (Some((_, quad)), Some(filter)) if quad.kind == Kind::Sky => {
                    for sun in self.suns {
                        if let Some(style) = gated(sun.style, filter.gate) {
                            let light = sun.sky(way) * filter.tint * weight;
                            *view.sky.of(style) += light;
                            view.sky_squares += light.max_element().powi(2);
                        }
                    }
                }
                (Some(hit), Some(filter)) => link(hit, filter.gate),
                _ => {}
            }
        }
    }
}
