//! Tells from a coarse look how many rays each probe needs to show no grain.

use super::gather::View;
use super::patches::Patch;
use crate::passes::light::layers::Layers;
use crate::passes::light::tone::Tone;
use glam::Vec3A;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Patches along the side of a neighbourhood.
const NEIGHBOURHOOD: f32 = 3.0;

/// What a look has brought.
pub struct Estimate {
    pub light: Layers<Vec3A>,
    /// Of what one ray brings.
    pub variance: f32,
}

pub fn level(layers: &Layers<Vec3A>) -> f32 {
    layers.0.iter().map(|layer| layer.1.max_element()).sum()
}

/// For each patch, how many rays would leave a grain of one byte.
///
/// A probe whose rays all missed a small, bright window cannot know that. So its variance is that of
/// its neighbourhood, or else that of the patches that it sees, which share its room.
pub fn rays_needed(
    tone: &Tone,
    patches: &[Patch],
    views: &[View],
    estimates: &[Estimate],
) -> Vec<f32> {
    let pooled = by_neighbourhood(patches, estimates);
    let own = patches
        .iter()
        .zip(pooled)
        .map(|(patch, (variance, bounced))| {
            let per_variance = tone.step(level(&patch.direct) + bounced).powi(-2);
            (variance, per_variance)
        });
    let own: Vec<(f32, f32)> = own.collect();
    let needed = |(view, &(variance, per_variance)): (&View, &(f32, f32))| {
        let seen = view.links.iter().map(|link| own[link.patch as usize]);
        // Whichever of the two is brighter says how much that variance would show.
        let theirs: f32 = seen
            .map(|(variance, other)| variance * per_variance.min(other))
            .sum();
        (variance * per_variance).max(theirs / view.links.len().max(1) as f32)
    };
    views
        .par_iter()
        .zip(&own)
        .with_min_len(256)
        .map(needed)
        .collect()
}

/// For each patch, the mean variance and the mean light of those nearby that face its way.
fn by_neighbourhood(patches: &[Patch], estimates: &[Estimate]) -> Vec<(f32, f32)> {
    let mut numbers: FxHashMap<([i32; 3], usize, u32), usize> = FxHashMap::default();
    let mut sums: Vec<Vec3A> = Vec::new();
    let mut homes = Vec::with_capacity(patches.len());
    for (patch, estimate) in patches.iter().zip(estimates) {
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
            sums[home] += Vec3A::new(estimate.variance, level(&estimate.light), 1.0);
            home
        }));
    }
    let mean = |home: Option<usize>| {
        home.map_or((0.0, 0.0), |home| {
            (sums[home].x / sums[home].z, sums[home].y / sums[home].z)
        })
    };
    homes.into_iter().map(mean).collect()
}
