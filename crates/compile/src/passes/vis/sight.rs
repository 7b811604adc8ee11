//! What the beams from one source have met: which leaves, and which part of each.

use super::leaves::Leaves;
use super::slabs::{Cone, Glimpse, Slabs};
use fixedbitset::FixedBitSet;
use std::ops::Range;

/// What may be seen from a source.
pub struct Sight {
    /// The run of cells that is the source.
    pub cells: Range<usize>,
    pub leaves: FixedBitSet,
    /// Those of the leaves that are seen only in part.
    pub glimpses: Vec<(u32, Glimpse)>,
}

/// One thread's tally of a flow.
pub struct Watch<'a> {
    leaves: &'a Leaves,
    /// For each leaf, how much of it may stay unseen while it counts as wholly seen.
    slack: &'a [f32],
    seen: FixedBitSet,
    /// For each leaf that is seen, how much of it.
    parts: Vec<Slabs>,
    /// The leaves of each cell, with those first that are not yet wholly seen.
    queue: Vec<u32>,
    /// For each cell, how many of its leaves are wholly seen; `None` until a beam enters it.
    settled: Vec<Option<u32>>,
    entered: Vec<usize>,
}

impl<'a> Watch<'a> {
    pub fn new(leaves: &'a Leaves, slack: &'a [f32]) -> Self {
        Self {
            leaves,
            slack,
            seen: FixedBitSet::with_capacity(leaves.shapes.len()),
            parts: leaves.shapes.clone(),
            queue: (0..leaves.shapes.len() as u32).collect(),
            settled: vec![None; leaves.starts.len() - 1],
            entered: Vec::new(),
        }
    }

    /// The part of the queue that holds a cell's unsettled leaves.
    fn enter(&mut self, cell: usize) -> Range<usize> {
        let settled = self.settled[cell].get_or_insert_with(|| {
            self.entered.push(cell);
            0
        });
        self.leaves.starts[cell]..self.leaves.starts[cell + 1] - *settled as usize
    }

    pub fn see_all(&mut self, cell: usize) {
        self.enter(cell);
        let leaves = self.leaves.of(cell..cell + 1);
        self.settled[cell] = Some(leaves.len() as u32);
        self.seen.insert_range(leaves);
    }

    /// Takes note of a beam in a cell, and returns how many leaves were held against it.
    #[inline]
    pub fn see(&mut self, cell: usize, beam: &Cone) -> usize {
        let unsettled = self.enter(cell);
        let mut end = unsettled.end;
        for place in unsettled.clone().rev() {
            let leaf = self.queue[place] as usize;
            let (shape, known) = (&self.leaves.shapes[leaf], &mut self.parts[leaf]);
            if let Some(part) = beam.clip(shape) {
                *known = if self.seen.put(leaf) {
                    known.join(&part)
                } else {
                    part
                };
                if known.excess(shape) <= self.slack[leaf] {
                    end -= 1;
                    self.queue.swap(place, end);
                }
            }
        }
        self.settled[cell] = Some((self.leaves.starts[cell + 1] - end) as u32);
        unsettled.len()
    }

    /// Ends the tally, and is ready for the next.
    pub fn finish(&mut self, cells: Range<usize>) -> Sight {
        let mut glimpses = Vec::new();
        for cell in std::mem::take(&mut self.entered) {
            let unsettled = self.enter(cell);
            let met = self.queue[unsettled]
                .iter()
                .filter(|&&leaf| self.seen[leaf as usize]);
            glimpses.extend(met.map(|&leaf| {
                (
                    leaf,
                    Glimpse::new(
                        &self.parts[leaf as usize],
                        &self.leaves.shapes[leaf as usize],
                    ),
                )
            }));
            self.settled[cell] = None;
        }
        glimpses.shrink_to_fit();
        let leaves = self.seen.clone();
        self.seen.clear();
        Sight {
            cells,
            leaves,
            glimpses,
        }
    }
}
