//! The world as vis sees it: convex clusters of leaves, joined by portals. Detail is left out.

use crate::base::planes::PlaneTable;
use crate::base::portals::{self, Portal};
use crate::base::tree::{Link, Node, Tree, Walk};
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::{Bounds, Cell, MAX_COORDINATE, ON_PLANE};
use glam::DVec3;
use std::ops::Range;

/// A cell of the structure that can be looked through.
pub struct Cluster {
    /// In the BSP's numbering. There are none if detail fills it.
    pub leaves: Range<usize>,
    pub bounds: Bounds,
}

pub struct Clusters {
    /// The drawn tree down to where detail starts.
    pub tree: Tree,
    /// For each of that tree's leaves; `None` for walls and sky.
    pub cells: Vec<Option<Cluster>>,
    /// Between cells of equal contents, since liquids are drawn opaque.
    pub portals: Vec<Portal>,
    /// Whoever sees the first cell must see the second, which lists one of its walls.
    pub listed_elsewhere: Vec<[usize; 2]>,
}

impl Clusters {
    /// Of a finished level, which does not say what is detail: each leaf is a cluster. The planes
    /// are [`PlaneTable::of_bsp`]. It is `None` if the world is no tree.
    pub fn of_bsp(bsp: &Bsp, planes: &PlaneTable) -> Option<Self> {
        /// Map units of void kept round the world.
        const SURROUND: f64 = 64.0;
        let (tree, numbers) = Tree::of_bsp(bsp)?;
        let corners = bsp.vertices.iter().chain(&bsp.models[0].bounds);
        let reach = DVec3::splat(MAX_COORDINATE);
        let bounds = Bounds::of(corners.map(|corner| corner.as_dvec3().clamp(-reach, reach)));
        let leaves = numbers.iter().map(|&leaf| leaf..leaf + 1).collect();
        let space = Cell::new(bounds.grown(SURROUND));
        let mut clusters = Self::new(tree, leaves, space, |_| Contents::SOLID, planes);
        clusters.listed_elsewhere = clusters.walls_listed_elsewhere(bsp, planes);
        Some(clusters)
    }

    /// A compiler whose leaves shared their vis need not list a face in each leaf that it bounds.
    fn walls_listed_elsewhere(&self, bsp: &Bsp, planes: &PlaneTable) -> Vec<[usize; 2]> {
        let listed = |cell: usize| {
            let cluster = self.cells[cell].as_ref();
            cluster.map(|cluster| bsp.faces_of(cluster.leaves.start))
        };
        let mut listers = vec![None; bsp.faces.len()];
        for cell in 0..self.cells.len() {
            for &face in listed(cell).unwrap_or_default() {
                listers[face as usize] = Some(cell);
            }
        }
        let mut pairs = Vec::new();
        for ((face, lister), number) in bsp.faces.iter().zip(listers).zip(0..) {
            let Some(lister) = lister else { continue };
            let normal = planes.at(face.plane).normal;
            let walk = Walk {
                planes,
                towards: if face.reversed { -normal } else { normal },
                tolerance: ON_PLANE,
            };
            // Stored corners are only near their plane.
            let mut lifted = bsp.winding(face);
            for corner in &mut lifted.0 {
                *corner += walk.towards * 2.0 * ON_PLANE;
            }
            let mut note = |cell: usize, _| {
                if listed(cell).is_some_and(|faces| !faces.contains(&number)) {
                    pairs.push([cell, lister]);
                }
            };
            self.tree.pieces(self.tree.root, lifted, &walk, &mut note);
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Of a tree that has just been built in `space`. `structure` tells what a solid cell would
    /// hold without detail.
    pub fn without_detail(
        drawn: &Tree,
        space: Cell,
        structure: impl Fn(&Cell) -> Contents,
        planes: &PlaneTable,
    ) -> Self {
        let mut pruning = Pruning {
            drawn,
            tree: Tree {
                root: Link::Leaf(0),
                nodes: Vec::new(),
                leaves: Vec::new(),
            },
            leaves: Vec::new(),
        };
        pruning.tree.root = pruning.copy(drawn.root);
        Self::new(pruning.tree, pruning.leaves, space, structure, planes)
    }

    /// `leaves` are the BSP's in each of the tree's.
    fn new(
        mut tree: Tree,
        leaves: Vec<Range<usize>>,
        space: Cell,
        structure: impl Fn(&Cell) -> Contents,
        planes: &PlaneTable,
    ) -> Self {
        debug_assert_eq!(tree.leaves.len(), leaves.len());
        let mut cells: Vec<Option<Cluster>> = leaves.iter().map(|_| None).collect();
        let (mut contents, mut cuts) = (tree.leaves.clone(), Vec::new());
        tree.cells(space, planes, |link, cell| match link {
            Link::Node(node) => cuts.extend(portals::cut(&tree, node, cell, planes)),
            Link::Leaf(index) => {
                let (index, filling) = (index as usize, &mut contents[index as usize]);
                if *filling == Contents::SOLID {
                    *filling = structure(cell);
                }
                cells[index] =
                    (![Contents::SOLID, Contents::SKY].contains(filling)).then(|| Cluster {
                        leaves: leaves[index].clone(),
                        bounds: cell.bounds(),
                    });
            }
        });
        tree.leaves = contents;
        let mut portals = portals::between(&tree, cuts, planes, |cell| cells[cell].is_some());
        portals.retain(|portal| {
            let [front, back] = portal.leaves.map(|cell| tree.leaves[cell]);
            front == back && portal.is_wider_than(ON_PLANE)
        });
        Self {
            tree,
            cells,
            portals,
            listed_elsewhere: Vec::new(),
        }
    }
}

struct Pruning<'a> {
    drawn: &'a Tree,
    tree: Tree,
    /// The BSP's leaves in each leaf of `tree`.
    leaves: Vec<Range<usize>>,
}

impl Pruning<'_> {
    fn copy(&mut self, link: Link) -> Link {
        if let Link::Node(index) = link
            && let node = &self.drawn.nodes[index as usize]
            && !node.is_detail
        {
            let copy = self.tree.nodes.len();
            self.tree.nodes.push(Node {
                drawn: Vec::new(),
                ..*node
            });
            self.tree.nodes[copy].children = node.children.map(|child| self.copy(child));
            return Link::Node(copy as u32);
        }
        let mut open = Vec::new();
        self.open_leaves(link, &mut open);
        let first = self.leaves.last().map_or(1, |before| before.end);
        self.leaves.push(first..first + open.len());
        self.tree
            .leaves
            .push(open.first().copied().unwrap_or(Contents::SOLID));
        Link::Leaf(self.leaves.len() as u32 - 1)
    }

    fn open_leaves(&self, link: Link, open: &mut Vec<Contents>) {
        match link {
            Link::Node(node) => {
                for child in self.drawn.nodes[node as usize].children {
                    self.open_leaves(child, open);
                }
            }
            Link::Leaf(leaf) => {
                let contents = self.drawn.leaves[leaf as usize];
                open.extend((contents != Contents::SOLID).then_some(contents));
            }
        }
    }
}
