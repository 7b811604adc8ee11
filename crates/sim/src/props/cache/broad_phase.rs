//! The tree of boxes is a tree, and its pairs are those of the narrow phase.

use super::fault::{Fault, ensure};
use super::layout::{Bvh, BvhNode, Handle, World};
use super::sets::Sets;

/// rapier refits the tree by recursion.
const DEEPEST: u32 = 500;

pub fn check(sets: &Sets, world: &World) -> Result<(), Fault> {
    let (phase, slots) = (&world.broad_phase, sets.colliders.items.len());
    ensure(phase.tree.leaf_node_indices.is_sound(slots), "tree")?;
    tree(&phase.tree)?;

    // rapier may keep the pairs of a collider whose slot was filled again at once. They do nothing.
    let is_leaked = |handle: &Handle| !sets.knows(*handle) && sets.colliders.has_lost(*handle);
    let matters = |pair: &[Handle; 2]| !pair.iter().any(is_leaked);
    let pairs = sorted(phase.pairs.iter().map(|(pair, _)| *pair).filter(matters));
    let edges = sorted(world.narrow_phase.edges.iter().map(|edge| edge.colliders));
    ensure(pairs == edges && pairs.is_sorted_by(|a, b| a < b), "pairs")?;

    let both_ways = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
    let adjacent = (0..)
        .zip(&*phase.pair_adjacency)
        .flat_map(|(index, (generation, others))| {
            let own = Handle {
                index,
                generation: *generation,
            };
            others.iter().map(move |&other| [own, other])
        });
    ensure(
        phase.pair_adjacency.len() <= slots
            && sorted(adjacent.filter(matters)) == sorted(both_ways),
        "neighbours",
    )
}

fn sorted(pairs: impl Iterator<Item = [Handle; 2]>) -> Vec<[Handle; 2]> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs
}

impl BvhNode {
    fn leaves(&self) -> u32 {
        self.data & 0x3fff_ffff
    }

    fn is_box(&self) -> bool {
        (0..3).all(|axis| self.mins[axis].0 <= self.maxs[axis].0)
    }
}

fn tree(tree: &Bvh) -> Result<(), Fault> {
    ensure(tree.parents.len() == tree.nodes.len(), "tree")?;
    let mut is_taken = vec![false; tree.nodes.len()];
    let mut take = |pair: u32| {
        let flag = is_taken.get_mut(pair as usize);
        ensure(
            flag.is_some_and(|flag| !std::mem::replace(flag, true)),
            "tree",
        )
    };
    // Nodes, each with its depth. A root over one leaf has only its left side.
    let mut todo: Vec<(u32, u32)> = match tree.nodes.first() {
        None => Vec::new(),
        Some([left, right]) if left.leaves() == 1 && right.data == 0 => vec![(0, 0)],
        Some(_) => vec![(0, 0), (1, 0)],
    };
    if !todo.is_empty() {
        take(0)?;
    }
    let mut leaves = 0;
    while let Some((name, depth)) = todo.pop() {
        let node = &tree.nodes[name as usize / 2][name as usize % 2];
        ensure(node.is_box() && node.data >> 30 != 0b10, "tree")?;
        if node.leaves() == 1 {
            ensure(
                tree.leaf_node_indices.get(node.children) == Some(&name),
                "tree",
            )?;
            leaves += 1;
            continue;
        } else if depth == DEEPEST {
            return Err(Fault::Unusable);
        }
        take(node.children)?;
        let pair = node.children as usize;
        let below: u32 = tree.nodes[pair].iter().map(BvhNode::leaves).sum();
        ensure(tree.parents[pair] == name && node.leaves() == below, "tree")?;
        todo.extend([0, 1].map(|side| (2 * node.children + side, depth + 1)));
    }
    ensure(leaves == tree.leaf_node_indices.len, "tree")?;
    tree.free_wide_nodes.iter().try_for_each(|&pair| take(pair))
}
