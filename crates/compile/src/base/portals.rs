//! The openings between a tree's leaves.

use crate::base::planes::PlaneTable;
use crate::base::tree::{Tree, Walk};
use farlands_goldsrc::geometry::{Cell, EXACT, Winding};
use glam::DVec3;
use rayon::prelude::*;

pub struct Portal {
    /// In front of its plane, and behind.
    pub leaves: [usize; 2],
    /// Index into the plane table.
    pub plane: u32,
    pub winding: Winding,
    girth: f64,
}

impl Portal {
    /// Whether it would not fit between two parallel lines this far apart.
    pub fn is_wider_than(&self, width: f64) -> bool {
        let reaches_past = |(from, to): (DVec3, DVec3)| {
            let along = (to - from).normalize_or_zero();
            along == DVec3::ZERO
                || self
                    .winding
                    .0
                    .iter()
                    .any(|&corner| along.cross(corner - from).length() > width)
        };
        self.girth > width || (2.0 * self.girth > width && self.winding.edges().all(reaches_past))
    }

    pub fn beyond(&self, leaf: usize) -> usize {
        self.leaves[usize::from(self.leaves[0] == leaf)]
    }
}

/// A node, with the polygon in which its plane cuts its cell.
pub fn cut(tree: &Tree, node: u32, cell: &Cell, planes: &PlaneTable) -> Option<(u32, Winding)> {
    const TAG: u32 = Cell::BOX_TAGS - 1;
    Some((
        node,
        cell.behind(planes.at(tree.nodes[node as usize].plane), TAG)?
            .face(TAG)?,
    ))
}

/// Divides the nodes' cuts among the leaves on either side, and keeps the parts between open ones.
pub fn between(
    tree: &Tree,
    cuts: Vec<(u32, Winding)>,
    planes: &PlaneTable,
    is_open: impl Fn(usize) -> bool + Sync,
) -> Vec<Portal> {
    let portals_of = |(node, cut): (u32, Winding)| {
        let node = &tree.nodes[node as usize];
        let normal = planes.at(node.plane).normal;
        let [ahead, behind] = [normal, -normal].map(|towards| Walk {
            planes,
            towards,
            tolerance: EXACT,
        });
        let mut portals = Vec::new();
        tree.pieces(node.children[0], cut, &ahead, &mut |front, piece| {
            if is_open(front) {
                tree.pieces(node.children[1], piece, &behind, &mut |back, winding| {
                    if is_open(back) {
                        portals.push(Portal {
                            leaves: [front, back],
                            plane: node.plane,
                            girth: winding.girth(),
                            winding,
                        });
                    }
                });
            }
        });
        portals
    };
    cuts.into_par_iter()
        .with_min_len(64)
        .flat_map_iter(portals_of)
        .collect()
}
