//! Hulls 1 to 3: trees made safe to slide on, then folded into one graph with few nodes.

mod brinks;
mod tails;

use crate::base::planes::{PlaneRef, PlaneTable};
use crate::base::tree::{Link, Tree, halves};
use crate::geometry::graph::Graph;
use crate::geometry::hull::Boundary;
use crate::geometry::partition::Purpose;
use brinks::Brinks;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::Cell;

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

    /// Whether clipnode 0 must stay unused: older builds of Xash3D take a hull 2 or 3 that starts
    /// there for no hull.
    pub fn needs_spare(&self, order: &[usize]) -> bool {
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
    let mut guarded = Guarded {
        tree: &tree,
        boundary,
        planes,
        brinks: Brinks::new(boundary, planes),
        path: Vec::new(),
        graph: Graph::default(),
    };
    let head = guarded.copy(tree.root, Some(boundary.space.clone()));
    ClipHull {
        graph: guarded.graph,
        head,
    }
}

struct Guarded<'a> {
    tree: &'a Tree,
    boundary: &'a Boundary<'a>,
    planes: &'a PlaneTable,
    brinks: Brinks<'a>,
    path: Vec<PlaneRef>,
    graph: Graph,
}

impl Guarded<'_> {
    fn copy(&mut self, link: Link, cell: Option<Cell>) -> i32 {
        let brush_of = |surface: &crate::geometry::csg::Surface| {
            self.boundary.csg.solids[surface.solid as usize].brush
        };
        match link {
            Link::Leaf(leaf) => {
                let contents = self.tree.leaves[leaf as usize];
                let guards = cell
                    .filter(|_| contents == Contents::SOLID)
                    .map(|cell| self.brinks.guards(&cell, &self.path));
                guards
                    .into_iter()
                    .flatten()
                    .fold(contents.0, |inside, guard| {
                        self.graph
                            .test(guard.plane, Contents::EMPTY.0, inside, brush_of(guard))
                    })
            }
            Link::Node(index) => {
                let node = &self.tree.nodes[index as usize];
                let brush = brush_of(&self.boundary.surfaces[node.surface as usize]);
                let mut halves = cell
                    .map(|cell| halves(&cell, node.plane, self.planes))
                    .unwrap_or_default();
                let [front, back] = [0, 1].map(|side| {
                    self.path.push(PlaneRef::new(node.plane, side == 0));
                    let child = self.copy(node.children[side], halves[side].take());
                    self.path.pop();
                    child
                });
                self.graph
                    .test(PlaneRef::new(node.plane, false), front, back, brush)
            }
        }
    }
}
