//! Sends rays out from a probe, and tells what they meet.

use super::patches::{Patch, Patches};
use crate::passes::light::Scenery;
use crate::passes::light::culling::Suns;
use crate::passes::light::keys::Style;
use crate::passes::light::layers::Layers;
use crate::passes::light::options::BounceFilter;
use crate::passes::light::polygon::Aabb;
use crate::passes::light::rays::{Density, FAR, Filter, Kind, Quad, Tracer, gated};
use glam::{Vec3A, Vec4};

/// Even where bounced light is not filtered, an entity that lets less than this through stops it.
const BLACK: f32 = 0.01;
const CLEAR: [u8; 3] = [u8::MAX; 3];

/// A patch that a ray brings light from.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub patch: u32,
    /// The style that steady light takes on along the way; 0 to stay steady.
    pub gate: Style,
    tint: [u8; 3],
    weight: f32,
}

impl Link {
    /// What arrives of the light that leaves.
    #[inline]
    pub fn carry(&self, light: Vec3A) -> Vec3A {
        if self.tint == CLEAR {
            light * self.weight
        } else {
            light * Vec3A::from(self.tint.map(f32::from)) * (self.weight / 255.0)
        }
    }

    /// The same link, as it is known at its other end.
    pub fn towards(self, patch: u32) -> Self {
        Self { patch, ..self }
    }
}

pub struct Gatherer<'a> {
    pub scenery: &'a Scenery<'a>,
    pub patches: &'a Patches,
    pub suns: &'a Suns<'a>,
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
    /// Replaces `view` with that of a patch's probe.
    pub fn look(&self, index: usize, density: Density, tracer: &mut Tracer, view: &mut View) {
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
        let share = 1.0 / density.rays() as f32;
        let suns: Vec<_> = self.suns.over(&Aabb::at(probe.position)).collect();
        view.links.reserve(density.rays());
        tracer.fan(
            probe.position,
            density.pattern(surface.normal, index),
            FAR,
            |tracer, way, hit| {
                let weight = share * fade.factor(Vec4::splat(way.dot(surface.normal))).x;
                let mut link = |(distance, quad): (f32, &Quad), gate: Style, tint: [u8; 3]| {
                    if quad.normal.dot(way) < 0.0
                        && let Some(patch) = self
                            .patches
                            .at(quad.surface, probe.position + way * distance)
                    {
                        view.links.push(Link {
                            patch,
                            gate,
                            tint,
                            weight,
                        });
                    }
                };
                let (mut filter, mut tint) = (Filter::CLEAR, CLEAR);
                for (count, &passed) in (1..).zip(&tracer.passed) {
                    link(passed, filter.gate, tint);
                    let Some(next) = tracer.filter(count) else {
                        return;
                    };
                    (filter, tint) = (next, self.tint(next));
                }
                match hit {
                    Some((_, quad)) if quad.kind == Kind::Sky => {
                        for sun in &suns {
                            if let Some(style) = gated(sun.style, filter.gate) {
                                let light = sun.sky(way) * filter.tint * weight;
                                *view.sky.of(style) += light;
                                view.sky_squares += light.max_element().powi(2);
                            }
                        }
                    }
                    Some(hit) => link(hit, filter.gate, tint),
                    None => {}
                }
            },
        );
    }

    fn tint(&self, Filter { tint, .. }: Filter) -> [u8; 3] {
        let shares = match self.scenery.settings.bounce_filter {
            _ if tint.max_element() < BLACK => Vec3A::ZERO,
            BounceFilter::None => Vec3A::ONE,
            BounceFilter::Grey => Vec3A::splat(tint.element_sum() / 3.0),
            BounceFilter::Colour => tint,
        };
        (shares * 255.0 + 0.5).to_array().map(|share| share as u8)
    }
}
