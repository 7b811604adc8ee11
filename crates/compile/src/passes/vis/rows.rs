//! Turns what the sources see into a row for each leaf.

use super::leaves::Leaves;
use super::overrides::Overrides;
use super::sight::Sight;
use farlands_goldsrc::bsp::Bsp;
use fixedbitset::FixedBitSet;
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How much more than its own a leaf may be shown, so as to share a row. The first that fits is used.
const SLACKS: [f64; 4] = [0.03, 0.1, 0.3, f64::INFINITY];

pub struct Rows<'a> {
    pub leaves: &'a Leaves,
    pub sights: &'a [Sight],
    pub overrides: &'a Overrides,
    pub max_distance: Option<f64>,
}

impl Rows<'_> {
    /// Fills in the visibility lump, in no more than `most` bytes if a row for each source fits that.
    pub fn store(&self, bsp: &mut Bsp, most: usize) {
        for slack in SLACKS {
            let rows = self
                .sights
                .par_iter()
                .flat_map_iter(|sight| self.of_source(bsp, sight, slack));
            let rows: Vec<(Range<usize>, Vec<u8>)> = rows.collect();
            let mut offsets: FxHashMap<&[u8], i32> = FxHashMap::default();
            bsp.visibility.clear();
            for (leaves, row) in &rows {
                let offset = *offsets.entry(row).or_insert_with(|| {
                    bsp.visibility.extend(row);
                    (bsp.visibility.len() - row.len()) as i32
                });
                self.leaves.numbers[leaves.clone()]
                    .iter()
                    .for_each(|&number| bsp.leaves[number].visibility = offset);
            }
            if bsp.visibility.len() <= most {
                return;
            }
        }
    }

    /// Runs of a source's leaves, each with its compressed row. Leaves share one as long as none
    /// of them gains more than `slack` times what it sees.
    fn of_source(&self, bsp: &Bsp, sight: &Sight, slack: f64) -> Vec<(Range<usize>, Vec<u8>)> {
        let others = self
            .sights
            .iter()
            .map(|other| (other, self.leaves.of(other.cells.clone())));
        let others: Vec<_> = others
            .filter(|(_, leaves)| sight.leaves.contains_any_in_range(leaves.clone()))
            .collect();
        let mut runs: Vec<(Range<usize>, FixedBitSet, usize)> = Vec::new();
        for cell in sight.cells.clone() {
            for leaf in self.leaves.of(cell..cell + 1) {
                // Sight is mutual, and each direction errs in its own way.
                let mut row = sight.leaves.clone();
                let blind = others.iter().filter(|(other, _)| !other.leaves[leaf]);
                blind.for_each(|(_, leaves)| row.remove_range(leaves.clone()));
                self.drop_far(leaf, &mut row);
                self.overrides.apply(cell, self.leaves, &mut row);
                let count = row.count_ones(..);
                match runs.last_mut() {
                    Some((leaves, shared, least))
                        if shared.union_count(&row) as f64
                            <= (1.0 + slack) * count.min(*least) as f64 =>
                    {
                        shared.union_with(&row);
                        (leaves.end, *least) = (leaf + 1, count.min(*least));
                    }
                    _ => runs.push((leaf..leaf + 1, row, count)),
                }
            }
        }
        let compressed =
            |row: FixedBitSet| bsp.visibility_row(row.ones().map(|leaf| self.leaves.numbers[leaf]));
        runs.into_iter()
            .map(|(leaves, row, _)| (leaves, compressed(row)))
            .collect()
    }

    fn drop_far(&self, leaf: usize, row: &mut FixedBitSet) {
        let Some(most) = self.max_distance else {
            return;
        };
        let own = self.leaves.bounds[leaf];
        for other in row.clone().ones() {
            let theirs = self.leaves.bounds[other];
            let apart = (own.min - theirs.max)
                .max(theirs.min - own.max)
                .max(DVec3::ZERO);
            row.set(other, apart.length() <= most);
        }
    }
}
