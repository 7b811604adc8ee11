//! Cuts the world's leaves down to a size that the mapper has asked for. No face is cut by this.

use crate::base::planes::PlaneTable;
use crate::base::tree::{Link, Node, Tree, halves};
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Bounds, Cell, ON_PLANE};
use glam::DVec3;

/// Planes to choose from in each leaf's length.
const STEPS: f64 = 4.0;
/// Twice what any engine takes: a size that would give more is refused by the limit all the same.
const MOST_LEAVES: usize = 1 << 16;

/// Map units. The longest side that a leaf's box may have.
#[derive(Clone, Copy)]
pub struct LeafSize(f64);

impl LeafSize {
    /// Adds the planes that the cuts are made on. A size under 64 counts as that.
    pub fn new(units: u32, world: Bounds, planes: &mut PlaneTable) -> Self {
        let size = f64::from(units.max(64));
        if !world.is_empty() {
            planes.add_lattice(world, DVec3::splat((size / STEPS).floor()));
        }
        Self(size)
    }

    pub fn cut(self, tree: &mut Tree, space: Cell, planes: &PlaneTable) {
        let most = tree.nodes.len() + MOST_LEAVES;
        tree.root = self.below(tree.root, space, false, most, tree, planes);
    }

    fn below(
        self,
        link: Link,
        cell: Cell,
        is_detail: bool,
        most: usize,
        tree: &mut Tree,
        planes: &PlaneTable,
    ) -> Link {
        let index = match link {
            Link::Node(index) => index,
            Link::Leaf(leaf) => {
                let (contents, bounds) = (tree.leaves[leaf as usize], cell.bounds());
                let axis = bounds.size().max_position();
                let is_long = bounds.size()[axis] > self.0 + ON_PLANE
                    && tree.nodes.len() < most
                    && ![Contents::SOLID, Contents::SKY].contains(&contents);
                let middle = bounds.centre()[axis] - self.0 / STEPS / 2.0;
                let Some(plane) = planes
                    .axial_near(axis, middle)
                    .filter(|&plane| is_long && planes.at(plane).dist < bounds.max[axis] - 1.0)
                else {
                    return link;
                };
                tree.leaves.push(contents);
                tree.nodes.push(Node {
                    plane,
                    children: [link, Link::Leaf(tree.leaves.len() as u32 - 1)],
                    surface: 0,
                    is_detail,
                    drawn: Vec::new(),
                });
                tree.nodes.len() as u32 - 1
            }
        };
        let Node {
            plane,
            children,
            is_detail,
            ..
        } = tree.nodes[index as usize];
        for (side, half) in halves(&cell, plane, planes).into_iter().enumerate() {
            if let Some(half) = half {
                tree.nodes[index as usize].children[side] =
                    self.below(children[side], half, is_detail, most, tree, planes);
            }
        }
        Link::Node(index)
    }
}
