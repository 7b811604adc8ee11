//! Cuts leaves whose parts are seen from different places, as a mapper would with HINT.
//!
//! Such a cut pays twice: an eye in one part no longer draws what only the other part sees, and an
//! eye that sees one part no longer draws the other's faces. Faces stay whole, on their nodes.

mod graft;
mod plan;
mod stakes;

pub use graft::without_cuts;

use super::leaves::Leaves;
use super::network::Network;
use super::sight::Sight;
use super::slabs::{Glimpse, Slabs};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Target};
use fixedbitset::FixedBitSet;
use graft::Grafting;
use plan::{Part, Planner};
use rayon::prelude::*;
use stakes::Stakes;

/// Map units. A leaf that is nowhere longer is not cut.
const SHORTEST_CUT: f32 = 48.0;
/// Of a leaf's length. One that is seen but for this much, summed over the ways, is wholly seen.
const OVERLOOKED: f32 = 0.25;
/// What a cut must save, in faces drawn, as a share of what an average leaf answers for.
const LEAST_GAIN: f32 = 0.1;

/// What cuts may make of a level.
#[derive(Clone, Copy)]
pub struct Room {
    /// Each takes a node, a leaf and a plane.
    cuts: usize,
    /// In all.
    marksurfaces: usize,
}

impl Room {
    /// Cuts at most double the leaves, and make no limit tight. `None` if one is so already.
    pub fn of(bsp: &Bsp, target: Target) -> Option<Self> {
        use Resource::{Leaves, Marksurfaces, Nodes, Planes, WorldLeaves};
        let usages =
            [Nodes, Leaves, WorldLeaves, Planes].map(|resource| bsp.usage_of(resource, target));
        let free = usages
            .iter()
            .map(|usage| usage.ample().saturating_sub(usage.used));
        let room = Self {
            cuts: free.fold(bsp.models[0].leaf_count as usize, usize::min),
            marksurfaces: bsp.usage_of(Marksurfaces, target).ample(),
        };
        (room.cuts > 0 && room.marksurfaces > bsp.marksurfaces.len()).then_some(room)
    }
}

/// For each leaf, how much of it may be unseen, summed over the ways, and no cut be worth it.
pub fn slack(leaves: &Leaves, may_cut: bool) -> Vec<f32> {
    let of_leaf = |(shape, cell): (&Slabs, &Option<_>)| {
        let length = shape.widths().into_iter().fold(0.0, f32::max);
        if may_cut && cell.is_some() && length >= SHORTEST_CUT {
            OVERLOOKED * length
        } else {
            f32::INFINITY
        }
    };
    leaves
        .shapes
        .iter()
        .zip(&leaves.cells)
        .map(of_leaf)
        .collect()
}

/// Makes the cuts that pay, and brings the sights and the leaves' numbers and bounds up to date.
pub fn make(
    bsp: &mut Bsp,
    network: &Network,
    leaves: &mut Leaves,
    sights: &mut [Sight],
    room: Room,
) {
    let mut plans = plan_all(bsp, network, leaves, sights);
    let mut most = room.cuts;
    let grafting = loop {
        most = plan::keep_best(&mut plans, most);
        let cut = leaves.numbers.iter().zip(&plans);
        let grafting = Grafting::new(
            bsp,
            cut.filter_map(|(&number, plan)| Some((number, plan.as_ref()?))),
        );
        if most == 0 || grafting.marksurfaces() <= room.marksurfaces {
            break grafting;
        }
        most = most * 3 / 4;
    };
    let firsts = grafting.apply(bsp);

    let mut bounds = Vec::new();
    for (&whole, plan) in leaves.bounds.iter().zip(&plans) {
        match plan {
            Some(part) => part.add_bounds(&mut bounds),
            None => bounds.push(whole),
        }
    }
    leaves.bounds = bounds;
    let starts = narrow(sights, &plans);
    let pieces =
        |(&number, run): (&usize, &[usize])| firsts[number]..firsts[number] + run[1] - run[0];
    leaves.numbers = leaves
        .numbers
        .iter()
        .zip(starts.windows(2))
        .flat_map(pieces)
        .collect();
    leaves
        .starts
        .iter_mut()
        .for_each(|start| *start = starts[*start]);
}

/// For each leaf, all its cuts that pay. This uses up the sights' glimpses.
fn plan_all(
    bsp: &Bsp,
    network: &Network,
    leaves: &Leaves,
    sights: &mut [Sight],
) -> Vec<Option<Part>> {
    let mut glimpses: Vec<Vec<(u32, Glimpse)>> = vec![Vec::new(); leaves.numbers.len()];
    for (source, sight) in (0..).zip(&mut *sights) {
        for (leaf, glimpse) in std::mem::take(&mut sight.glimpses) {
            glimpses[leaf as usize].push((source, glimpse));
        }
    }
    let stakes = Stakes::new(bsp, network, leaves, sights);
    let planner = Planner::new(
        bsp,
        network.origin,
        leaves,
        &stakes,
        stakes.total * LEAST_GAIN / leaves.numbers.len() as f32,
    );
    let plan_source = |sight: &Sight| {
        let onlookers = stakes.onlookers(sight);
        let own = leaves.of(sight.cells.clone()).into_par_iter();
        own.map(|leaf| planner.plan(leaf, &glimpses[leaf], &onlookers))
            .collect::<Vec<_>>()
    };
    sights.par_iter().flat_map_iter(plan_source).collect()
}

/// Makes the sights tell of pieces. Returns where each leaf's pieces start, and then their count.
fn narrow(sights: &mut [Sight], plans: &[Option<Part>]) -> Vec<usize> {
    let (mut starts, mut blind) = (vec![0], vec![Vec::new(); sights.len()]);
    for plan in plans {
        let start = starts[starts.len() - 1];
        let end = plan.as_ref().map_or(start + 1, |plan| {
            plan.unseen(start, &mut |source, pieces| blind[source].push(pieces))
        });
        starts.push(end);
    }
    let count = starts[plans.len()];
    sights.par_iter_mut().zip(blind).for_each(|(sight, blind)| {
        let mut seen = FixedBitSet::with_capacity(count);
        sight
            .leaves
            .ones()
            .for_each(|leaf| seen.insert_range(starts[leaf]..starts[leaf + 1]));
        blind
            .into_iter()
            .for_each(|pieces| seen.remove_range(pieces));
        sight.leaves = seen;
    });
    starts
}
