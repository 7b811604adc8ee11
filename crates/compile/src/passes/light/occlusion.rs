//! Ambient occlusion: darkens a luxel by the share of its view that something nearby blocks.

use super::options::{Occlusion, within};
use super::rays::{Density, Kind, Tracer};
use glam::Vec3A;

pub struct Occluder {
    distance: f32,
    density: Density,
    gain: f32,
    opacity: f32,
    /// What fully occluded light becomes.
    pub colour: Vec3A,
}

impl Occluder {
    pub fn new(options: &Occlusion) -> Self {
        Self {
            distance: within(options.distance, 1.0, 1024.0),
            density: Density::of((8_u32 << (2 * options.level.clamp(1, 8) - 2)) as f32),
            gain: within(options.gain, 0.125, 8.0),
            opacity: within(options.opacity, 0.0, 1.0),
            colour: options
                .colour
                .map(|channel| within(channel, 0.0, 255.0))
                .into(),
        }
    }

    /// How much of the light at a point gives way to the colour.
    pub fn share(&self, point: Vec3A, normal: Vec3A, tracer: &mut Tracer) -> f32 {
        // Faces that meet must agree, so the pattern goes by the place alone.
        let seed = (point * 8.0)
            .as_ivec3()
            .as_uvec3()
            .wrapping_mul([7, 131, 2503].into());
        let pattern = self
            .density
            .pattern(normal, (seed.x ^ seed.y ^ seed.z) as usize % 65521);
        let mut blocked = 0.0;
        tracer.fan(point, pattern, self.distance, |tracer, _, hit| {
            blocked += match hit {
                Some((_, quad)) if quad.kind != Kind::Sky => 1.0,
                _ => tracer
                    .filter(tracer.passed.len())
                    .map_or(0.0, |filter| 1.0 - filter.tint.element_sum() / 3.0),
            };
        });
        self.opacity * (blocked / self.density.rays() as f32).powf(self.gain)
    }
}
