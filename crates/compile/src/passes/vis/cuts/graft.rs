//! Puts cuts into a BSP's tree, and takes them out again.
//!
//! Their planes go after all others, and their nodes after the world's own: Xash3D stops on a model
//! whose nodes do not follow its head in one run.

use super::plan::Part;
use crate::base::marks;
use farlands_goldsrc::bsp::{Bsp, Leaf, Node, Plane};
use fixedbitset::FixedBitSet;
use glam::IVec3;
use std::ops::Range;

/// What takes the place of a BSP's leaves.
#[derive(Default)]
pub struct Grafting {
    leaves: Vec<Leaf>,
    /// Each one's faces, sorted.
    lists: Vec<Vec<u32>>,
    nodes: Vec<Node>,
    planes: Vec<Plane>,
    /// For each old leaf, the link that replaces it and its first new number.
    successors: Vec<(i32, usize)>,
}

impl Grafting {
    /// Replaces leaves, given by number, with their parts.
    pub fn new<'a>(bsp: &Bsp, plans: impl Iterator<Item = (usize, &'a Part)>) -> Self {
        let mut parts = vec![None; bsp.leaves.len()];
        plans.for_each(|(number, part)| parts[number] = Some(part));
        let mut new = Self::default();
        for ((number, leaf), part) in bsp.leaves.iter().enumerate().zip(parts) {
            let first = new.leaves.len();
            let link = match part {
                Some(part) => new.add_part(part, leaf.clone(), bsp),
                None => new.add(leaf.clone(), bsp.faces_of(number).to_vec()),
            };
            new.successors.push((link, first));
        }
        new
    }

    /// How many the BSP would have.
    pub fn marksurfaces(&self) -> usize {
        marks::pack(&self.lists).0.len()
    }

    /// Returns each old leaf's first new number.
    pub fn apply(self, bsp: &mut Bsp) -> Vec<usize> {
        let (others, count) = (world_end(bsp)..bsp.nodes.len(), self.nodes.len());
        let children = bsp.nodes.iter_mut().flat_map(|node| &mut node.children);
        for child in children.filter(|child| **child < 0) {
            *child = self.successors[!*child as usize].0;
        }
        bsp.nodes.extend(self.nodes);
        if count > 0 {
            move_to_end(bsp, others);
        }
        bsp.planes.extend(self.planes);
        // The world's leaves are the only ones whose count has changed.
        let others = bsp.leaves.len() - bsp.models[0].leaf_count as usize;
        bsp.models[0].leaf_count = (self.leaves.len() - others) as u32;
        bsp.leaves = self.leaves;
        marks::store(bsp, &self.lists);
        self.successors.iter().map(|&(_, first)| first).collect()
    }

    /// Returns the link to it.
    fn add(&mut self, leaf: Leaf, mut faces: Vec<u32>) -> i32 {
        faces.sort_unstable();
        faces.dedup();
        self.leaves.push(leaf);
        self.lists.push(faces);
        -(self.leaves.len() as i32)
    }

    fn add_part(&mut self, part: &Part, leaf: Leaf, bsp: &Bsp) -> i32 {
        let Some(cut) = &part.cut else {
            return self.add(leaf, part.faces.clone());
        };
        let index = self.nodes.len();
        let plane = (bsp.planes.len() + index) as u32;
        self.nodes.push(Node {
            plane,
            children: [0; 2],
            bounds: leaf.bounds,
            faces: 0..0,
        });
        self.planes.push(cut.plane);
        // The boxes above are not grown, so a half's stays inside the whole's.
        let [low, high] = leaf.bounds.map(IVec3::from_array);
        self.nodes[index].children = cut.halves.each_ref().map(|half| {
            let corners = [half.bounds.min.floor(), half.bounds.max.ceil()];
            let bounds = corners.map(|corner| corner.as_ivec3().clamp(low, high).to_array());
            self.add_part(
                half,
                Leaf {
                    bounds,
                    ..leaf.clone()
                },
                bsp,
            )
        });
        (bsp.nodes.len() + index) as i32
    }
}

/// One past the last node that the world reaches.
fn world_end(bsp: &Bsp) -> usize {
    let mut is_reached = FixedBitSet::with_capacity(bsp.nodes.len());
    let mut todo = vec![bsp.models[0].heads[0]];
    while let Some(link) = todo.pop() {
        if link >= 0 && !is_reached.put(link as usize) {
            todo.extend(bsp.nodes[link as usize].children);
        }
    }
    is_reached.maximum().map_or(0, |last| last + 1)
}

/// Puts a run of nodes after all others.
fn move_to_end(bsp: &mut Bsp, run: Range<usize>) {
    let (start, end, all) = (run.start as i32, run.end as i32, bsp.nodes.len() as i32);
    bsp.nodes[run.start..].rotate_left(run.len());
    let children = bsp.nodes.iter_mut().flat_map(|node| &mut node.children);
    let heads = bsp.models.iter_mut().map(|model| &mut model.heads[0]);
    for link in children.chain(heads).filter(|link| **link >= start) {
        *link += if *link < end { all - end } else { start - end };
    }
}

/// A valid BSP as it was before it was cut, when its world had `own` nodes. It is `None` if the
/// nodes below those are not cuts.
pub fn without_cuts(bsp: &Bsp, own: usize) -> Option<Bsp> {
    let below = |node: &Node| {
        node.children
            .into_iter()
            .filter_map(|child| usize::try_from(child).ok())
    };
    let world = bsp.nodes.get(..own.max(1))?;
    let Some(first) = world
        .iter()
        .flat_map(below)
        .filter(|&node| node >= own)
        .min()
    else {
        return Some(bsp.clone());
    };
    let mut whole = bsp.clone();
    let run = first..world_end(bsp).max(first);
    let first = bsp.nodes.len() - run.len();
    move_to_end(&mut whole, run);
    let cuts = whole.nodes.split_off(first);
    whole
        .planes
        .truncate(bsp.planes.len().checked_sub(cuts.len())?);
    // A cut's leaves follow one another. For each cut: its first leaf, and how many it has.
    let mut spans = vec![(0, 0); cuts.len()];
    for (index, cut) in cuts.iter().enumerate().rev() {
        let [front, back] = cut.children.map(|child| match usize::try_from(child) {
            Ok(node) => spans
                .get(node.checked_sub(first).filter(|&later| later > index)?)
                .copied(),
            Err(_) => Some((!child as usize, 1)),
        });
        let ((start, count), (next, more)) = (front?, back?);
        let is_cut = cut.faces.is_empty()
            && start + count == next
            && bsp.leaves[start].contents == bsp.leaves[next].contents;
        spans[index] = is_cut.then_some((start, count + more))?;
    }
    let mut merged = vec![None; bsp.leaves.len()];
    for child in whole.nodes.iter_mut().flat_map(|node| &mut node.children) {
        if let Some(index) = usize::try_from(*child)
            .ok()
            .and_then(|node| node.checked_sub(first))
        {
            let (start, count) = spans[index];
            merged[start] = Some((count, cuts[index].bounds));
            *child = !(start as i32);
        }
    }
    let mut new = Grafting::default();
    while let Some(leaf) = bsp.leaves.get(new.successors.len()) {
        let start = new.successors.len();
        let (count, bounds) = merged[start].unwrap_or((1, leaf.bounds));
        let faces = (start..start + count)
            .flat_map(|piece| bsp.faces_of(piece))
            .copied()
            .collect();
        let link = new.add(
            Leaf {
                bounds,
                ..leaf.clone()
            },
            faces,
        );
        new.successors.resize(start + count, (link, !link as usize));
    }
    let world_leaves = bsp.models[0].leaf_count as usize;
    if world_leaves + new.leaves.len() <= bsp.leaves.len() {
        return None;
    }
    new.apply(&mut whole);
    whole.validate().is_ok().then_some(whole)
}
