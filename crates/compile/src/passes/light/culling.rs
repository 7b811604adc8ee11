//! Uses vis to tell which lights cannot reach a place.

use super::Scenery;
use super::keys::Sun;
use super::polygon::Aabb;
use super::space::Space;
use farlands_goldsrc::bsp::Bsp;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub struct Culling<'a> {
    space: &'a Space<'a>,
    /// For each leaf, an index into `lights`.
    rows: Vec<usize>,
    lights: Vec<FixedBitSet>,
    count: usize,
}

impl<'a> Culling<'a> {
    /// Lights are known by their place among these boxes.
    pub fn new(bsp: &Bsp, space: &'a Space, lights: &[Aabb]) -> Self {
        let homes: Vec<Vec<usize>> = lights
            .iter()
            .map(|light| space.leaves_in(&light.grown(0.1)))
            .collect();
        let mut numbers: FxHashMap<i32, usize> = FxHashMap::default();
        let mut viewers = Vec::new();
        let row = |(leaf, own): (usize, &farlands_goldsrc::bsp::Leaf)| {
            *numbers.entry(own.visibility).or_insert_with(|| {
                viewers.push(leaf);
                viewers.len() - 1
            })
        };
        let rows = bsp.leaves.iter().enumerate().map(row).collect();
        let seen = |leaf: usize| {
            let (visible, mut seen) = (
                bsp.visible_from(leaf),
                FixedBitSet::with_capacity(lights.len()),
            );
            for (light, leaves) in homes.iter().enumerate() {
                if leaves.iter().any(|&leaf| visible.get(leaf) != Some(&false)) {
                    seen.insert(light);
                }
            }
            seen
        };
        Self {
            space,
            rows,
            lights: viewers.into_par_iter().with_min_len(64).map(seen).collect(),
            count: lights.len(),
        }
    }

    pub fn lights_of(&self, region: &Aabb) -> FixedBitSet {
        let (mut lights, mut last) = (FixedBitSet::with_capacity(self.count), usize::MAX);
        for leaf in self.space.leaves_in(region) {
            if std::mem::replace(&mut last, self.rows[leaf]) != last {
                lights.union_with(&self.lights[last]);
            }
        }
        lights
    }
}

/// The suns, and where each of them shines.
pub struct Suns<'a> {
    pub all: &'a [Sun],
    culling: Option<Culling<'a>>,
}

impl<'a> Suns<'a> {
    /// `homes` are where their entities are.
    pub fn new(scenery: &Scenery<'a>, all: &'a [Sun], homes: &[Aabb]) -> Self {
        let is_local = scenery.settings.given.local_suns;
        Self {
            all,
            culling: is_local.then(|| Culling::new(scenery.bsp, scenery.space, homes)),
        }
    }

    pub fn over(&self, region: &Aabb) -> impl Iterator<Item = &'a Sun> + Clone + use<'a> {
        let seen = self
            .culling
            .as_ref()
            .map(|culling| culling.lights_of(region));
        let shines =
            move |(index, _): &(usize, &Sun)| seen.as_ref().is_none_or(|seen| seen[*index]);
        self.all
            .iter()
            .enumerate()
            .filter(shines)
            .map(|(_, sun)| sun)
    }
}
