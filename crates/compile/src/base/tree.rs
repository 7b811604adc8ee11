//! A binary space partition as data, whether it has just been built or is read from a BSP.

use crate::base::planes::{PlaneRef, PlaneTable};
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::{Cell, Split, Winding};
use glam::DVec3;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Node(u32),
    Leaf(u32),
}

pub struct Node {
    /// Index into the plane table.
    pub plane: u32,
    /// Front, then back.
    pub children: [Link; 2],
    /// The surface that gave the plane, or one that it was cutting.
    pub surface: u32,
    /// Whether all structure lies above it.
    pub is_detail: bool,
    /// Pieces of the drawn surfaces that lie in its plane, each with its surface's index.
    pub drawn: Vec<(Winding, u32)>,
}

/// Parents come before their children.
pub struct Tree {
    pub root: Link,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Contents>,
}

/// A cell's halves in front of and behind a plane. Each new face is tagged with its outward plane.
pub fn halves(cell: &Cell, plane: u32, planes: &PlaneTable) -> [Option<Cell>; 2] {
    [true, false].map(|flipped| {
        let outward = PlaneRef::new(plane, flipped);
        cell.behind(&planes.get(outward), outward.0)
    })
}

impl Tree {
    /// The world's hull 0 of a valid BSP, on the BSP's own planes, with each leaf's number there.
    /// It is `None` if a node or an open leaf has two parents, which no engine can draw.
    pub fn of_bsp(bsp: &Bsp) -> Option<(Self, Vec<usize>)> {
        let mut reading = Reading {
            bsp,
            nodes: Vec::new(),
            numbers: Vec::new(),
            is_met: FxHashSet::default(),
        };
        let root = reading.copy(bsp.models.first()?.heads[0])?;
        let Reading { nodes, numbers, .. } = reading;
        let leaves = numbers
            .iter()
            .map(|&leaf| bsp.leaves[leaf].contents)
            .collect();
        Some((
            Self {
                root,
                nodes,
                leaves,
            },
            numbers,
        ))
    }

    /// Whether this tree, on these planes, is the one that a BSP stores for its world.
    pub fn is_stored_in(&self, bsp: &Bsp, planes: &PlaneTable) -> bool {
        Self::of_bsp(bsp).is_some_and(|(stored, numbers)| {
            let is_same = |(own, theirs): (&Node, &Node)| {
                own.children == theirs.children
                    && planes.stored(own.plane) == bsp.planes[theirs.plane as usize]
            };
            let open = numbers
                .iter()
                .filter(|&&leaf| bsp.leaves[leaf].contents != Contents::SOLID);
            self.leaves == stored.leaves
                && self.nodes.iter().zip(&stored.nodes).all(is_same)
                && open.zip(1..).all(|(&leaf, expected)| leaf == expected)
        })
    }

    pub fn leaf_at(&self, point: DVec3, planes: &PlaneTable) -> usize {
        let mut link = self.root;
        loop {
            match link {
                Link::Leaf(leaf) => return leaf as usize,
                Link::Node(index) => {
                    let node = &self.nodes[index as usize];
                    link = node.children[usize::from(planes.at(node.plane).distance(point) < 0.0)];
                }
            }
        }
    }

    /// Without the nodes that have only solid below them, which some engines refuse.
    pub fn without_buried_nodes(mut self) -> Self {
        let mut kept = Self {
            root: Link::Leaf(0),
            nodes: Vec::new(),
            leaves: Vec::new(),
        };
        kept.root = self.move_open(self.root, &mut kept);
        kept
    }

    fn move_open(&mut self, link: Link, kept: &mut Self) -> Link {
        let contents = match link {
            Link::Leaf(leaf) => self.leaves[leaf as usize],
            Link::Node(index) => {
                let (node, leaves) = (kept.nodes.len(), kept.leaves.len());
                let own = &mut self.nodes[index as usize];
                kept.nodes.push(Node {
                    drawn: std::mem::take(&mut own.drawn),
                    ..*own
                });
                kept.nodes[node].children = own.children.map(|child| self.move_open(child, kept));
                if kept.leaves[leaves..] != [Contents::SOLID; 2] {
                    return Link::Node(node as u32);
                }
                kept.nodes.truncate(node);
                kept.leaves.truncate(leaves);
                Contents::SOLID
            }
        };
        kept.leaves.push(contents);
        Link::Leaf(kept.leaves.len() as u32 - 1)
    }

    /// Visits every node and leaf with the part of `cell` that it stands for.
    pub fn cells(&self, cell: Cell, planes: &PlaneTable, mut visit: impl FnMut(Link, &Cell)) {
        let mut todo = vec![(self.root, cell)];
        while let Some((link, cell)) = todo.pop() {
            visit(link, &cell);
            if let Link::Node(index) = link {
                let node = &self.nodes[index as usize];
                let below = node
                    .children
                    .into_iter()
                    .zip(halves(&cell, node.plane, planes));
                todo.extend(below.filter_map(|(child, half)| Some((child, half?))));
            }
        }
    }

    /// Cuts a polygon into the leaves below `start`. Where it lies in a node's plane, it goes to
    /// the side that `towards` points at.
    pub fn pieces(
        &self,
        start: Link,
        winding: Winding,
        walk: &Walk,
        visit: &mut impl FnMut(usize, Winding),
    ) {
        let mut link = start;
        loop {
            let node = match link {
                Link::Leaf(leaf) => return visit(leaf as usize, winding),
                Link::Node(index) => &self.nodes[index as usize],
            };
            let plane = walk.planes.at(node.plane);
            link = match winding.split(plane, walk.tolerance) {
                Split::Front => node.children[0],
                Split::Back => node.children[1],
                Split::Coplanar => node.children[usize::from(plane.normal.dot(walk.towards) < 0.0)],
                Split::Both { front, back } => {
                    self.pieces(node.children[0], front, walk, visit);
                    return self.pieces(node.children[1], back, walk, visit);
                }
            };
        }
    }
}

struct Reading<'a> {
    bsp: &'a Bsp,
    nodes: Vec<Node>,
    numbers: Vec<usize>,
    is_met: FxHashSet<i32>,
}

impl Reading<'_> {
    fn copy(&mut self, link: i32) -> Option<Link> {
        let is_first_time = self.is_met.insert(link);
        let Ok(index) = usize::try_from(link) else {
            let leaf = !link as usize;
            self.numbers.push(leaf);
            let is_sound = is_first_time || self.bsp.leaves.get(leaf)?.contents == Contents::SOLID;
            return is_sound.then_some(Link::Leaf(self.numbers.len() as u32 - 1));
        };
        let (stored, own) = (
            self.bsp.nodes.get(index).filter(|_| is_first_time)?,
            self.nodes.len(),
        );
        self.nodes.push(Node {
            plane: stored.plane,
            children: [Link::Leaf(0); 2],
            surface: 0,
            is_detail: false,
            drawn: Vec::new(),
        });
        self.nodes[own].children = [
            self.copy(stored.children[0])?,
            self.copy(stored.children[1])?,
        ];
        Some(Link::Node(own as u32))
    }
}

/// How [`Tree::pieces`] cuts.
pub struct Walk<'a> {
    pub planes: &'a PlaneTable,
    pub towards: DVec3,
    pub tolerance: f64,
}
