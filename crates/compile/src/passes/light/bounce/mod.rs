//! Light from the sky's dome and from other surfaces.
//!
//! A coarse look from every patch gives the links over which light is bounced. Each probe then
//! looks again, with as many rays as its neighbourhood needs to show no grain, and the samples
//! take a blend of the probes round them.

mod blend;
mod gather;
mod grain;
mod patches;
mod solve;

pub use blend::Probes;

use super::Scenery;
use super::culling::Suns;
use super::layers::{Glow, Layers};
use super::options::LightQuality;
use super::rays::{Density, gated};
use super::samples::Samples;
use crate::base::progress::{self, Progress, Report};
use gather::{Gatherer, View};
use glam::Vec3A;
use grain::Estimate;
use patches::{Patch, Patches};
use rayon::prelude::*;
use solve::{Radiosity, Solver};

/// Rays are spread evenly, so past this many, more of them help more than chance would.
const PLENTY: f32 = 512.0;

struct GatherQuality {
    /// Rays of a whole patch's first look, and the most of its second.
    rays: [f32; 2],
    /// The grain that one probe may have, in steps of a lightmap's byte.
    grain: f32,
}

impl GatherQuality {
    fn of(quality: LightQuality) -> Self {
        let (rays, grain) = match quality {
            LightQuality::Fast => ([32.0, 4096.0], 2.3),
            LightQuality::Normal => ([64.0, 4096.0], 2.0),
            LightQuality::Extra => ([256.0, 16384.0], 0.7),
        };
        Self { rays, grain }
    }

    fn first(&self, patch: &Patch) -> Density {
        Density::of(self.rays[0] * share(patch))
    }

    /// `needed` random rays would leave a grain of one byte.
    fn second(&self, patch: &Patch, needed: f32) -> Density {
        let random = needed / (self.grain * self.grain);
        let even = random.min((random * PLENTY).sqrt());
        Density::of(even.min(self.rays[1]) * share(patch))
    }
}

/// Small patches are blended with their neighbours, and need fewer rays.
fn share(patch: &Patch) -> f32 {
    (patch.area / (patch.size * patch.size).max(1.0))
        .sqrt()
        .clamp(0.25, 1.0)
}

pub fn probes(
    scenery: &Scenery,
    suns: &Suns,
    samples: &Samples,
    direct: &[Layers<Glow>],
    report: Report,
) -> Probes {
    let quality = GatherQuality::of(scenery.settings.quality);
    let patches = Patches::new(scenery, samples, direct);
    let count = patches.list.len();
    let progress = Progress::begin(report, progress::Stage::BouncedLight, 4 * count);
    let gatherer = Gatherer {
        scenery,
        patches: &patches,
        suns,
    };
    let first_looks = patches
        .list
        .par_iter()
        .enumerate()
        .with_max_len(256)
        .map_init(
            || scenery.obstacles.tracer(),
            |tracer, (index, patch)| {
                let mut view = View::default();
                gatherer.look(index, quality.first(patch), tracer, &mut view);
                if index % 64 == 63 {
                    progress.advance(64);
                }
                view
            },
        );
    let mut views: Vec<View> = first_looks.collect();
    let solved = || {
        let solver = Solver::new(scenery, &patches, &views);
        (solver.solve(&views), solver)
    };
    let ((coarse, solver), probes) = rayon::join(solved, || Probes::new(&patches.list));
    let estimate = |(view, patch): (&View, &Patch)| received(view, &coarse, quality.first(patch));
    let first: Vec<Estimate> = views
        .par_iter()
        .zip(&patches.list)
        .with_min_len(256)
        .map(estimate)
        .collect();
    let needed = grain::rays_needed(scenery.tone, &patches.list, &views, &first);
    let second_looks = first
        .into_par_iter()
        .zip(&mut views)
        .enumerate()
        .with_max_len(64)
        .map_init(
            || (scenery.obstacles.tracer(), View::default()),
            |(tracer, view), (index, (first, first_view))| {
                let patch = &patches.list[index];
                let density = quality.second(patch, needed[index]);
                if index % 64 == 63 {
                    progress.advance(3 * 64);
                }
                if density <= quality.first(patch) {
                    return first.light;
                }
                gatherer.look(index, density, tracer, view);
                first_view.sky.clone_from(&view.sky);
                received(view, &coarse, density).light
            },
        );
    let mut light: Vec<Layers<Vec3A>> = second_looks.collect();
    // The sky's light is now known far better than when it was bounced.
    if !suns.all.is_empty() {
        let fine = solver.solve(&views);
        let each = light
            .par_iter_mut()
            .zip(&views)
            .zip(&patches.list)
            .with_min_len(256);
        each.for_each(|((light, view), patch)| {
            let [new, old] =
                [&fine, &coarse].map(|all| received(view, all, quality.first(patch)).light);
            for (style, sign, layer) in
                [(new, 1.0), (old, -1.0)].iter().flat_map(|(layers, sign)| {
                    layers.0.iter().map(move |layer| (layer.0, sign, layer.1))
                })
            {
                *light.of(style) += layer * sign;
            }
            light
                .0
                .iter_mut()
                .for_each(|layer| layer.1 = layer.1.max(Vec3A::ZERO));
        });
    }
    probes.lit(light)
}

fn received(view: &View, radiosity: &Radiosity, density: Density) -> Estimate {
    let (mut layers, mut steady, mut squares) = (view.sky.clone(), Vec3A::ZERO, view.sky_squares);
    for link in &view.links {
        let light = link.carry(radiosity.steady[link.patch as usize]);
        let mut brightest = light.max_element();
        match link.gate {
            0 => steady += light,
            gate => *layers.of(gate) += light,
        }
        for &(style, light) in &radiosity.styled[link.patch as usize].0 {
            if let Some(style) = gated(style, link.gate) {
                let light = link.carry(light);
                *layers.of(style) += light;
                brightest += light.max_element();
            }
        }
        squares += brightest * brightest;
    }
    *layers.of(0) += steady;
    let variance = squares * density.rays() as f32 - grain::level(&layers).powi(2);
    Estimate {
        light: layers,
        variance: variance.max(0.0),
    }
}
