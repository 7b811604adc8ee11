//! The clusters' leaves as shapes, which is what beams are held against.

use super::network::Network;
use super::slabs::Slabs;
use crate::base::planes::PlaneTable;
use crate::base::tree::{Link, Tree};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::{Bounds, Cell};
use rayon::prelude::*;
use std::ops::Range;

/// Every leaf that is in a cluster, cluster by cluster.
pub struct Leaves {
    /// Where each cell's leaves start, and then their count.
    pub starts: Vec<usize>,
    /// Each one's number in the BSP.
    pub numbers: Vec<usize>,
    /// `None` where the file's planes leave it no volume. Tags are of the file's planes.
    pub cells: Vec<Option<Cell>>,
    pub shapes: Vec<Slabs>,
    pub bounds: Vec<Bounds>,
}

impl Leaves {
    pub fn new(bsp: &Bsp, network: &Network) -> Self {
        let clusters = &network.clusters.cells;
        let space = clusters
            .iter()
            .flatten()
            .fold(Bounds::EMPTY, |all, cluster| all.join(cluster.bounds));
        let mut by_number: Vec<Option<Cell>> = vec![None; bsp.leaves.len()];
        if let Some((tree, numbers)) = Tree::of_bsp(bsp).filter(|_| !space.is_empty()) {
            tree.cells(
                Cell::new(space.grown(1.0)),
                &PlaneTable::of_bsp(bsp),
                |link, cell| {
                    if let Link::Leaf(leaf) = link
                        && numbers[leaf as usize] > 0
                    {
                        by_number[numbers[leaf as usize]] = Some(cell.clone());
                    }
                },
            );
        }
        let (mut starts, mut members) = (vec![0], Vec::new());
        for cluster in clusters {
            members.extend(cluster.iter().flat_map(|cluster| {
                cluster
                    .leaves
                    .clone()
                    .map(|number| (number, cluster.bounds))
            }));
            starts.push(members.len());
        }
        let shape = |&(number, bounds): &(usize, Bounds)| {
            let corners: Vec<_> = match &by_number[number] {
                Some(cell) => cell.corners().collect(),
                None => Cell::new(bounds).corners().collect(),
            };
            Slabs::around(corners.into_iter(), network.origin)
        };
        Self {
            starts,
            shapes: members.par_iter().with_min_len(256).map(shape).collect(),
            numbers: members.iter().map(|&(number, _)| number).collect(),
            bounds: members
                .iter()
                .map(|&(number, bounds)| by_number[number].as_ref().map_or(bounds, Cell::bounds))
                .collect(),
            cells: members
                .iter()
                .map(|&(number, _)| by_number[number].take())
                .collect(),
        }
    }

    /// The leaves of a run of cells.
    #[inline]
    pub fn of(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start]..self.starts[cells.end]
    }
}
