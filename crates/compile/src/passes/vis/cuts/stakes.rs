//! What is at stake in each leaf: the eyes that look from it, and the faces that it lists.

use crate::passes::vis::leaves::Leaves;
use crate::passes::vis::network::Network;
use crate::passes::vis::sight::Sight;
use farlands_goldsrc::bsp::{Bsp, Face};
use farlands_goldsrc::geometry::Bounds;
use glam::DVec3;
use rayon::prelude::*;

/// Map units. An eye is put this far in front of each face, and another at a player's height over a floor.
const OFF_FACE: f64 = 24.0;
const OVER_FLOOR: f64 = 64.0;
/// Faces. An eye weighs less the more it draws, from about this many on.
const FEW_FACES: f32 = 40.0;

/// A place that is looked from.
#[derive(Clone, Copy)]
pub struct Eye {
    pub at: DVec3,
    pub weight: f32,
}

/// A source that sees into another and is seen from it, and what it has in sight of that one.
#[derive(Clone, Copy)]
pub struct Onlooker {
    pub source: u32,
    pub bounds: Bounds,
    pub eyes: f32,
    pub faces: f32,
}

pub struct Stakes {
    /// For each leaf.
    pub eyes: Vec<Vec<Eye>>,
    /// For each of the BSP's faces, the part of it that each of its leaves answers for.
    pub shares: Vec<f32>,
    /// For each leaf: its source, the weight of its eyes, and its share of faces.
    sums: Vec<(u32, f32, f32)>,
    /// For each source.
    bounds: Vec<Bounds>,
    /// The faces in sight, summed over the eyes by weight.
    pub total: f32,
}

impl Stakes {
    pub fn new(bsp: &Bsp, network: &Network, leaves: &Leaves, sights: &[Sight]) -> Self {
        let mut listers = vec![0_u32; bsp.faces.len()];
        let mut leaf_of = vec![None; bsp.leaves.len()];
        for (leaf, &number) in leaves.numbers.iter().enumerate() {
            leaf_of[number] = Some(leaf);
            bsp.faces_of(number)
                .iter()
                .for_each(|&face| listers[face as usize] += 1);
        }
        let shares: Vec<f32> = listers
            .iter()
            .map(|&count| 1.0 / count.max(1) as f32)
            .collect();
        let faces = |&number: &usize| {
            bsp.faces_of(number)
                .iter()
                .map(|&face| shares[face as usize])
                .sum()
        };
        let faces: Vec<f32> = leaves.numbers.iter().map(faces).collect();

        let mut eyes = vec![Vec::new(); faces.len()];
        let places = |(face, _): (&Face, _)| {
            let (middle, normal) = (bsp.winding(face).centre(), bsp.plane_of(face).normal);
            let lifts = [Some(OFF_FACE), (normal.z > 0.7).then_some(OVER_FLOOR)]
                .into_iter()
                .flatten();
            lifts
                .map(move |lift| middle + normal * lift)
                .filter_map(|at| Some((leaf_of[bsp.leaf_at(at.as_vec3())]?, at)))
        };
        let listed = bsp
            .faces
            .par_iter()
            .zip(&listers)
            .with_min_len(256)
            .filter(|(_, count)| **count > 0);
        for (leaf, at) in listed.flat_map_iter(places).collect::<Vec<_>>() {
            eyes[leaf].push(Eye { at, weight: 1.0 });
        }

        let drawn: Vec<f32> = sights
            .par_iter()
            .map(|sight| sight.leaves.ones().map(|leaf| faces[leaf]).sum())
            .collect();
        let (mut sums, mut total) = (Vec::with_capacity(faces.len()), 0.0);
        for ((source, sight), drawn) in (0..).zip(sights).zip(drawn) {
            let weight = (drawn + FEW_FACES).sqrt().recip();
            for leaf in leaves.of(sight.cells.clone()) {
                eyes[leaf].iter_mut().for_each(|eye| eye.weight = weight);
                sums.push((source, weight * eyes[leaf].len() as f32, faces[leaf]));
                total += sums[leaf].1 * drawn;
            }
        }
        let bounds = |sight: &Sight| {
            let clusters = network.clusters.cells[sight.cells.clone()].iter().flatten();
            clusters.fold(Bounds::EMPTY, |all, cluster| all.join(cluster.bounds))
        };
        Self {
            eyes,
            shares,
            sums,
            bounds: sights.iter().map(bounds).collect(),
            total,
        }
    }

    /// The sources that have a leaf in a sight, in order.
    pub fn onlookers(&self, sight: &Sight) -> Vec<Onlooker> {
        let mut onlookers: Vec<Onlooker> = Vec::new();
        for (source, eyes, faces) in sight.leaves.ones().map(|leaf| self.sums[leaf]) {
            match onlookers.last_mut() {
                Some(last) if last.source == source => {
                    (last.eyes, last.faces) = (last.eyes + eyes, last.faces + faces)
                }
                _ => onlookers.push(Onlooker {
                    source,
                    bounds: self.bounds[source as usize],
                    eyes,
                    faces,
                }),
            }
        }
        onlookers
    }
}
