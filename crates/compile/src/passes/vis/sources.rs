//! Decides where to look from: each cluster by itself indoors, and many at once in the open.
//!
//! A flow costs what it sees, so where all sees all, a flow from every cluster would cost the square
//! of their number. Sight is mutual, so a cluster that is looked from together with its neighbours
//! still loses whatever does not find it in return.

use super::flow::{Flow, FlowQuality};
use super::leaves::Leaves;
use super::network::Network;
use super::order::{Family, Order};
use super::poll::Poll;
use super::sight::{Sight, Watch};
use crate::base::progress::{Progress, Report, Stage};
use std::sync::Mutex;

/// The share of hidden faces that earns a source its allowance. With less to hide it gets far less,
/// and with more far more, within these multiples.
const WORTH_HIDING: f64 = 0.3;
const MULTIPLES: [f64; 2] = [0.1, 6.0];

/// How much work vis may do, in shapes held against beams.
#[derive(Clone, Copy)]
pub struct Effort {
    /// For each cluster.
    pub each: usize,
    /// For the whole map, if that is more.
    pub least: usize,
}

struct Survey<'a> {
    new_flow: &'a (dyn Fn() -> Flow<'a> + Sync),
    idle: Mutex<Vec<Flow<'a>>>,
    family: &'a Family<'a>,
    leaves: &'a Leaves,
    poll: &'a Poll,
    quality: FlowQuality,
    allowance: usize,
    progress: Progress<'a>,
}

/// What each source sees, in the order of the cells. Each leaf is in one source.
pub fn survey(
    network: &Network,
    leaves: &Leaves,
    slack: &[f32],
    poll: &Poll,
    (quality, effort): (FlowQuality, Effort),
    report: Report,
) -> Vec<Sight> {
    let family = Family::new(&network.clusters.tree, network.planes);
    let cells = (0..network.exits.len()).filter(|&cell| !leaves.of(cell..cell + 1).is_empty());
    let cells: Vec<usize> = cells.collect();
    let survey = Survey {
        new_flow: &|| Flow::new(network, Order::new(&family), Watch::new(leaves, slack)),
        idle: Mutex::default(),
        family: &family,
        leaves,
        poll,
        quality,
        allowance: effort.each.max(effort.least / cells.len().max(1)),
        progress: Progress::begin(report, Stage::Vis, cells.len()),
    };
    if cells.is_empty() {
        Vec::new()
    } else {
        survey.sights(&cells, None)
    }
}

impl Survey<'_> {
    /// Looks from some cells as one, if that is all that their allowance pays for, and else from each
    /// half. The `sample` is the flow from one of them.
    fn sights(&self, cells: &[usize], sample: Option<(Sight, usize)>) -> Vec<Sight> {
        let middle = cells.len() / 2;
        let (sight, work) = sample.unwrap_or_else(|| self.flow(&cells[middle..=middle]));
        let eye = self.leaves.bounds[self.leaves.starts[sight.cells.start]].centre();
        let hidden = self.poll.hidden(&sight, eye);
        let multiple = hidden * hidden / (WORTH_HIDING * WORTH_HIDING);
        let allowance = self.allowance as f64 * multiple.clamp(MULTIPLES[0], MULTIPLES[1]);
        if cells.len() == 1 || work as f64 >= cells.len() as f64 * allowance {
            let sight = if cells.len() == 1 {
                sight
            } else {
                self.flow(cells).0
            };
            self.progress.advance(cells.len());
            return vec![sight];
        }
        // Cells that a node near the root parts have least in common.
        let partings = (middle / 2).max(1)..=middle + (cells.len() - 1 - middle) / 2;
        let parting = |&at: &usize| {
            (cells[at - 1] + 1..=cells[at])
                .filter_map(|cell| self.family.parting(cell))
                .min()
        };
        let (first, second) = cells.split_at(partings.min_by_key(parting).unwrap_or(middle));
        let mut samples = [None, None];
        let half = usize::from(sight.cells.start >= second[0]);
        samples[half] = Some((sight, work));
        let [early, late] = samples;
        let (mut sights, rest) =
            rayon::join(|| self.sights(first, early), || self.sights(second, late));
        sights.extend(rest);
        sights
    }

    fn flow(&self, cells: &[usize]) -> (Sight, usize) {
        let idle = || {
            self.idle
                .lock()
                .expect("no thread panics while it holds the lock")
        };
        let spare = idle().pop();
        let mut flow = spare.unwrap_or_else(self.new_flow);
        let outcome = flow.seen_from(
            cells[0]..cells[cells.len() - 1] + 1,
            if cells.len() == 1 {
                self.quality
            } else {
                FlowQuality::COARSE
            },
        );
        idle().push(flow);
        outcome
    }
}
