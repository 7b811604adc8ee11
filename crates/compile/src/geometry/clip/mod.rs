//! Hulls 1 to 3: trees made safe to slide on, then folded into one graph with few nodes.

mod brinks;
mod guarded;
pub mod rebuild;
mod tails;

use crate::base::planes::PlaneTable;
use crate::geometry::csg::Surface;
use crate::geometry::graph::{Graph, renamed};
use crate::geometry::hull::Boundary;
use crate::geometry::partition::Purpose;
use brinks::Brinks;
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::{ClipNode, Model};
use guarded::Guarded;

/// Planes tried for each split in a thorough search. More save next to nothing.
const THOROUGH_TRIALS: usize = 12;

/// One hull of one model.
pub struct ClipHull {
    pub graph: Graph,
    pub head: i32,
}

impl ClipHull {
    pub fn empty() -> Self {
        Self {
            graph: Graph::default(),
            head: Contents::EMPTY.0,
        }
    }
}

/// Every clip hull of a level, in one graph.
pub struct Folded {
    pub graph: Graph,
    /// For each model, those of hulls 1 to 3.
    pub heads: Vec<[i32; 3]>,
}

impl Folded {
    /// From hulls 1 to 3 of each model in turn.
    pub fn new<'a>(
        hulls: impl DoubleEndedIterator<Item = &'a ClipHull>,
        planes: &PlaneTable,
    ) -> Self {
        let mut graph = Graph::default();
        // Going backwards gives the world the last nodes here, and so the first in the file.
        let mut heads: Vec<i32> = hulls
            .rev()
            .map(|hull| graph.absorb(&hull.graph, hull.head))
            .collect();
        heads.reverse();
        Self {
            graph: tails::shared(&graph, &mut heads, planes),
            heads: heads.as_chunks().0.to_vec(),
        }
    }

    /// The graph's node for each clipnode of the file.
    ///
    /// Parents come first, since the engine refuses a node below its hull's head. Player movement
    /// takes a hull whose head is the last clipnode for empty, so such a node is stored twice.
    pub fn order(&self) -> Vec<usize> {
        let heads = self.heads.as_flattened();
        let reached = self.graph.reached(heads.iter().copied());
        let mut order: Vec<usize> = (0..reached.len())
            .rev()
            .filter(|&node| reached[node])
            .collect();
        if self.needs_spare(&order) {
            order.insert(0, order[0]);
        }
        order.extend(
            order
                .last()
                .copied()
                .filter(|&last| heads.contains(&(last as i32))),
        );
        order
    }

    /// The file's clipnodes, on the planes of the table. The models get their heads.
    pub fn store(&self, models: &mut [Model]) -> Vec<ClipNode> {
        let order = self.order();
        let spare = usize::from(self.needs_spare(&order));
        let mut numbers = vec![0; self.graph.nodes.len()];
        for (number, &node) in order.iter().enumerate().skip(spare).rev() {
            numbers[node] = number as i32;
        }
        let renumbered = |link: i32| renamed(&numbers, link);
        for (model, heads) in models.iter_mut().zip(&self.heads) {
            model.heads[1..].copy_from_slice(&heads.map(renumbered));
        }
        let nodes = order.into_iter().map(|node| self.graph.nodes[node]);
        let stored = |node: ClipNode| ClipNode {
            children: node.children.map(renumbered),
            ..node
        };
        nodes.map(stored).collect()
    }

    /// Whether clipnode 0 must stay unused: older builds of Xash3D take a hull 2 or 3 that starts
    /// there for no hull.
    fn needs_spare(&self, order: &[usize]) -> bool {
        let mut heads = self.heads.iter().flat_map(|heads| &heads[1..]);
        order
            .first()
            .is_some_and(|&first| heads.any(|&head| head == first as i32))
    }
}

pub fn clip_hull(
    boundary: &Boundary,
    planes: &PlaneTable,
    thorough: bool,
    has_twin: bool,
) -> ClipHull {
    let tree = boundary.tree(
        Purpose::Clip { has_twin },
        if thorough { THOROUGH_TRIALS } else { 1 },
        planes,
    );
    let solid = |surface: &Surface| &boundary.csg.solids[surface.solid as usize];
    let is_wall = |surface: &&Surface| solid(surface).filling() == Some(Contents::SOLID);
    Guarded {
        tree: &tree,
        surfaces: &boundary.surfaces,
        planes,
        brinks: Brinks::new(boundary.surfaces.iter().filter(is_wall), planes),
        has_wedges: false,
        brush_of: &|surface| solid(surface).brush,
        mend: &|_, _, _| None,
    }
    .hull(boundary.space.clone())
}
