//! Clipnodes in which equal subtrees are one.

use crate::base::planes::PlaneRef;
use farlands_goldsrc::bsp::ClipNode;
use rustc_hash::FxHashMap;

/// Children come before their parents. Planes are indices into the plane table, and a negative
/// link is a contents value.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<ClipNode>,
    /// For each node, the brush whose surface first asked for it.
    pub brushes: Vec<u32>,
    known: FxHashMap<ClipNode, i32>,
}

/// A link after the nodes have been given new numbers.
pub fn renamed(numbers: &[i32], link: i32) -> i32 {
    usize::try_from(link).map_or(link, |index| numbers[index])
}

impl Graph {
    /// The link that leads to `front` in front of a plane, and to `back` behind it.
    pub fn test(&mut self, plane: PlaneRef, front: i32, back: i32, brush: u32) -> i32 {
        if front == back {
            return front;
        }
        debug_assert!(
            front.max(back) < self.nodes.len() as i32,
            "children come before their parents"
        );
        let node = ClipNode {
            plane: plane.index(),
            children: if plane.is_flipped() {
                [back, front]
            } else {
                [front, back]
            },
        };
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.brushes.push(brush);
            self.nodes.len() as i32 - 1
        })
    }

    /// Takes in another graph, and returns the new link for its `head`.
    pub fn absorb(&mut self, other: &Self, head: i32) -> i32 {
        let mut links: Vec<i32> = Vec::with_capacity(other.nodes.len());
        for (node, &brush) in other.nodes.iter().zip(&other.brushes) {
            let [front, back] = node.children.map(|child| renamed(&links, child));
            links.push(self.test(PlaneRef::new(node.plane, false), front, back, brush));
        }
        renamed(&links, head)
    }

    /// Whether each node can be reached from these heads.
    pub fn reached(&self, heads: impl IntoIterator<Item = i32>) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        let mut todo: Vec<i32> = heads.into_iter().collect();
        while let Some(link) = todo.pop() {
            if link >= 0 && !std::mem::replace(&mut reached[link as usize], true) {
                todo.extend(self.nodes[link as usize].children);
            }
        }
        reached
    }
}
