//! Copies a tree into a graph, with the tests that make it safe to slide on.

use super::ClipHull;
use super::brinks::Brinks;
use crate::base::planes::{PlaneRef, PlaneTable};
use crate::base::tree::{Link, Tree, halves};
use crate::geometry::csg::Surface;
use crate::geometry::graph::Graph;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::Cell;

pub struct Guarded<'a> {
    pub tree: &'a Tree,
    /// Those that the tree was built from.
    pub surfaces: &'a [Surface],
    pub planes: &'a PlaneTable,
    pub brinks: Brinks<'a>,
    /// Whether planes may meet at slight angles, as they do in other compilers' hulls.
    pub has_wedges: bool,
    /// Who pays for a surface's nodes.
    pub brush_of: &'a dyn Fn(&Surface) -> u32,
    /// May give a leaf, by its cell and its contents, nodes to stand in its place.
    pub mend: &'a dyn Fn(&Cell, Contents, &mut Graph) -> Option<i32>,
}

impl Guarded<'_> {
    pub fn hull(&self, space: Cell) -> ClipHull {
        let mut graph = Graph::default();
        let head = self.copy(self.tree.root, Some(space), &mut Vec::new(), &mut graph);
        ClipHull { graph, head }
    }

    fn copy(
        &self,
        link: Link,
        cell: Option<Cell>,
        path: &mut Vec<PlaneRef>,
        graph: &mut Graph,
    ) -> i32 {
        let node = match link {
            Link::Node(index) => &self.tree.nodes[index as usize],
            Link::Leaf(leaf) => {
                let contents = self.tree.leaves[leaf as usize];
                return cell.map_or(contents.0, |cell| self.leaf(contents, &cell, path, graph));
            }
        };
        let mut halves = cell
            .map(|cell| halves(&cell, node.plane, self.planes))
            .unwrap_or_default();
        let [front, back] = [0, 1].map(|side| {
            path.push(PlaneRef::new(node.plane, side == 0));
            let child = self.copy(node.children[side], halves[side].take(), path, graph);
            path.pop();
            child
        });
        let brush = (self.brush_of)(&self.surfaces[node.surface as usize]);
        graph.test(PlaneRef::new(node.plane, false), front, back, brush)
    }

    fn leaf(&self, contents: Contents, cell: &Cell, path: &[PlaneRef], graph: &mut Graph) -> i32 {
        if let Some(mended) = (self.mend)(cell, contents, graph) {
            return mended;
        }
        let mut guards = Vec::new();
        if contents == Contents::SOLID {
            guards = self.brinks.guards(cell, path);
            if self.has_wedges {
                self.brinks.guard_wedges(cell, path, &mut guards);
            }
        }
        guards.into_iter().fold(contents.0, |inside, guard| {
            graph.test(
                guard.plane,
                Contents::EMPTY.0,
                inside,
                (self.brush_of)(guard),
            )
        })
    }
}
