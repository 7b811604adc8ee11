//! The cells from near to far, worked out only for those that a flow reaches.

use crate::base::planes::PlaneTable;
use crate::base::tree::{Link, Tree};
use glam::DVec3;

/// A tree, to be read from below. Its nodes come first, and then its leaves.
pub struct Family<'a> {
    tree: &'a Tree,
    planes: &'a PlaneTable,
    /// The node above, and whether this is its back.
    parents: Vec<Option<(u32, bool)>>,
    /// For each node, how many leaves are in front of it, and behind.
    sizes: Vec<[u32; 2]>,
}

impl<'a> Family<'a> {
    pub fn new(tree: &'a Tree, planes: &'a PlaneTable) -> Self {
        let count = tree.nodes.len();
        let (mut parents, mut sizes) = (vec![None; count + tree.leaves.len()], vec![[1; 2]; count]);
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            for (side, child) in node.children.into_iter().enumerate() {
                let member = match child {
                    Link::Leaf(leaf) => count + leaf as usize,
                    Link::Node(node) => {
                        sizes[index][side] = sizes[node as usize].iter().sum();
                        node as usize
                    }
                };
                parents[member] = Some((index as u32, side == 1));
            }
        }
        Self {
            tree,
            planes,
            parents,
            sizes,
        }
    }

    /// The node that parts a leaf from the one before it. Nodes nearer the root have lower numbers.
    pub fn parting(&self, leaf: usize) -> Option<u32> {
        let first = self.parents[self.sizes.len() + leaf];
        let mut above = std::iter::successors(first, |&(node, _)| self.parents[node as usize]);
        above.find(|&(_, is_back)| is_back).map(|(node, _)| node)
    }
}

/// The order in which lines from an eye meet a tree's leaves.
pub struct Order<'a> {
    family: &'a Family<'a>,
    eye: DVec3,
    ranks: Vec<Option<u32>>,
    ranked: Vec<usize>,
}

impl<'a> Order<'a> {
    pub fn new(family: &'a Family<'a>) -> Self {
        Self {
            family,
            eye: DVec3::ZERO,
            ranks: vec![None; family.parents.len()],
            ranked: Vec::new(),
        }
    }

    pub fn look_from(&mut self, eye: DVec3) {
        self.eye = eye;
        self.ranked
            .drain(..)
            .for_each(|member| self.ranks[member] = None);
    }

    #[inline]
    pub fn rank(&mut self, leaf: u32) -> usize {
        let member = self.family.sizes.len() + leaf as usize;
        self.ranks[member].unwrap_or_else(|| self.first_below(member)) as usize
    }

    fn first_below(&mut self, member: usize) -> u32 {
        let Family {
            tree,
            planes,
            parents,
            sizes,
        } = self.family;
        let rank = parents[member].map_or(0, |(node, is_back)| {
            let node = node as usize;
            let is_eye_behind = planes.at(tree.nodes[node].plane).distance(self.eye) < 0.0;
            let nearer = if is_back == is_eye_behind {
                0
            } else {
                sizes[node][usize::from(is_eye_behind)]
            };
            nearer + self.ranks[node].unwrap_or_else(|| self.first_below(node))
        });
        self.ranks[member] = Some(rank);
        self.ranked.push(member);
        rank
    }
}
