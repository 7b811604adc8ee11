//! Light from the sky's dome and from other surfaces.
//!
//! A coarse look from every patch gives the links over which light is bounced. Each probe then
//! looks again, with as many rays as its neighbourhood needs to show no grain, and the samples
//! take a blend of the probes round them.

mod blend;
mod gather;
mod patches;
mod solve;

pub use blend::Probes;

use super::Scenery;
use super::keys::Sun;
use super::layers::{Glow, Layers};
use super::options::LightQuality;
use super::rays::gated;
use super::samples::Samples;
use crate::base::progress::{self, Progress, Report};
use gather::{Gatherer, Patterns, View};
use glam::Vec3A;
use patches::{Patch, Patches};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use solve::Radiosity;

/// Patches along the side of a neighbourhood.
const NEIGHBOURHOOD: f32 = 3.0;

struct GatherQuality {
    /// Rays of a whole patch's first look, and the most of its second.
    rays: [f32; 2],
    /// The grain that one probe may have, in steps of a lightmap's byte.
    grain: f32,
}

/// The size of the smallest pattern that has about this many rays.
fn pattern_for(rays: f32) -> usize {
    let doublings = (rays / Patterns::FEWEST as f32).log2() + 0.7;
    (doublings as usize).min(Patterns::SIZES - 1)
}

/// Small patches are blended with their neighbours, and need fewer rays.
fn share(patch: &Patch) -> f32 {
    (patch.area / (patch.size * patch.size).max(1.0))
        .sqrt()
        .clamp(0.25, 1.0)
}

pub fn probes(
    scenery: &Scenery,
    suns: &[Sun],
    samples: &Samples,
    direct: &[Layers<Glow>],
    report: Report,
) -> Probes {
    let quality = match scenery.settings.quality {
        LightQuality::Fast => GatherQuality {
            rays: [32.0, 128.0],
            grain: 12.0,
        },
        LightQuality::Normal => GatherQuality {
            rays: [64.0, 1024.0],
            grain: 1.5,
        },
        LightQuality::Extra => GatherQuality {
            rays: [256.0, 4096.0],
            grain: 0.7,
        },
    };
    let patches = Patches::new(scenery, samples, direct);
    let count = patches.list.len();
    let progress = Progress::begin(report, progress::Stage::BouncedLight, 4 * count);
    let gatherer = Gatherer {
        scenery,
        patches: &patches,
        suns,
        patterns: Patterns::new(),
    };
    let first_size = |patch: &Patch| pattern_for(quality.rays[0] * share(patch));
    let first_looks = patches
        .list
        .par_iter()
        .enumerate()
        .with_max_len(256)
        .map_init(
            || scenery.obstacles.tracer(),
            |tracer, (index, patch)| {
                let mut view = View::default();
                view.links.reserve(Patterns::FEWEST << first_size(patch));
                gatherer.look(index, first_size(patch), tracer, &mut view);
                if index % 64 == 63 {
                    progress.advance(64);
                }
                view
            },
        );
    let views: Vec<View> = first_looks.collect();
    let radiosity = solve::solve(scenery, &patches, &views);
    let first: Vec<(Layers<Vec3A>, f32)> = views
        .into_par_iter()
        .map(|view| received(&view, &radiosity))
        .collect();
    let rays = rays_needed(scenery, &patches, &first, |patch| {
        Patterns::FEWEST << first_size(patch)
    });
    let second_looks = first.into_par_iter().enumerate().with_max_len(64).map_init(
        || (scenery.obstacles.tracer(), View::default()),
        |(tracer, view), (index, (first, _))| {
            let patch = &patches.list[index];
            let size = pattern_for(
                (rays[index] / quality.grain.powi(2)).min(quality.rays[1]) * share(patch),
            );
            if index % 64 == 63 {
                progress.advance(3 * 64);
            }
            if size <= first_size(patch) {
                return first;
            }
            gatherer.look(index, size, tracer, view);
            received(view, &radiosity).0
        },
    );
    let light = second_looks.collect();
    Probes::new(&patches.list, light)
}

/// The light of a view, and the sum over its rays of the square of what each adds.
fn received(view: &View, radiosity: &Radiosity) -> (Layers<Vec3A>, f32) {
    let (mut layers, mut steady, mut squares) = (view.sky.clone(), Vec3A::ZERO, view.sky_squares);
    for link in &view.links {
        let light = radiosity.steady[link.patch as usize] * link.weight;
        let mut brightest = light.max_element();
        match link.gate {
            0 => steady += light,
            gate => *layers.of(gate) += light,
        }
        for &(style, light) in &radiosity.styled[link.patch as usize].0 {
            if let Some(style) = gated(style, link.gate) {
                *layers.of(style) += light * link.weight;
                brightest += light.max_element() * link.weight;
            }
        }
        squares += brightest * brightest;
    }
    *layers.of(0) += steady;
    (layers, squares)
}

/// For each patch, how many rays would leave a grain of one byte. A probe whose first look missed
/// a small, bright window cannot know that, so the variance is that of its whole neighbourhood.
fn rays_needed(
    scenery: &Scenery,
    patches: &Patches,
    first: &[(Layers<Vec3A>, f32)],
    first_rays: impl Fn(&Patch) -> usize,
) -> Vec<f32> {
    let level = |layers: &Layers<Vec3A>| {
        layers
            .0
            .iter()
            .map(|layer| layer.1.max_element())
            .sum::<f32>()
    };
    let mut numbers: FxHashMap<([i32; 3], usize, u32), usize> = FxHashMap::default();
    let mut sums: Vec<Vec3A> = Vec::new();
    let mut homes = Vec::with_capacity(first.len());
    for (patch, (light, squares)) in patches.list.iter().zip(first) {
        homes.push(patch.probe.map(|probe| {
            let (axis, octave) = (
                probe.normal.abs().max_position(),
                patch.size.to_bits() & 0xFF80_0000,
            );
            let cell = (probe.position / (NEIGHBOURHOOD * f32::from_bits(octave))).floor();
            let key = (
                cell.as_ivec3().to_array(),
                2 * axis + usize::from(probe.normal[axis] < 0.0),
                octave,
            );
            let home = *numbers.entry(key).or_insert(sums.len());
            sums.resize(numbers.len(), Vec3A::ZERO);
            let variance = squares * first_rays(patch) as f32 - level(light).powi(2);
            sums[home] += Vec3A::new(variance.max(0.0), level(light), 1.0);
            home
        }));
    }
    let needed = |(patch, home): (&Patch, Option<usize>)| {
        let [variance, bounced, _] =
            home.map_or([0.0; 3], |home| (sums[home] / sums[home].z).to_array());
        variance / scenery.tone.step(level(&patch.direct) + bounced).powi(2)
    };
    patches.list.iter().zip(homes).map(needed).collect()
}
