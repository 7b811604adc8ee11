//! The clusters and their portals, laid out for following lines through them.

use super::slabs::Slabs;
use crate::base::clusters::Clusters;
use crate::base::planes::PlaneTable;
use farlands_goldsrc::geometry::{Bounds, Plane};
use glam::DVec3;

/// A portal, in one direction. Portal `i ^ 1` is the way back.
pub struct Portal<'a> {
    pub shape: Slabs,
    pub to: u32,
    /// The plane table's index, doubled, and 1 more if it is crossed from behind.
    pub way: u32,
    /// Its normal points onward.
    pub plane: Plane,
    pub corners: &'a [DVec3],
}

pub struct Network<'a> {
    pub clusters: &'a Clusters,
    pub planes: &'a PlaneTable,
    /// What every [`Slabs`] is measured from.
    pub origin: DVec3,
    pub portals: Vec<Portal<'a>>,
    /// For each cell, the portals that lead out.
    pub exits: Vec<Vec<u32>>,
}

impl<'a> Network<'a> {
    pub fn new(clusters: &'a Clusters, planes: &'a PlaneTable) -> Self {
        let corners = clusters.portals.iter().flat_map(|portal| &portal.winding.0);
        let bounds = Bounds::of(corners.copied());
        let origin = if bounds.is_empty() {
            DVec3::ZERO
        } else {
            bounds.centre().round()
        };
        let (mut portals, mut exits) = (Vec::new(), vec![Vec::new(); clusters.cells.len()]);
        for portal in &clusters.portals {
            let (plane, corners) = (*planes.at(portal.plane), &portal.winding.0[..]);
            let shape = Slabs::around(corners.iter().copied(), origin);
            for (side, plane) in [plane.flipped(), plane].into_iter().enumerate() {
                exits[portal.leaves[side]].push(portals.len() as u32);
                portals.push(Portal {
                    shape,
                    to: portal.leaves[1 - side] as u32,
                    way: 2 * portal.plane + side as u32,
                    plane,
                    corners,
                });
            }
        }
        Self {
            clusters,
            planes,
            origin,
            portals,
            exits,
        }
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let exits = self.exits[cell].iter();
        exits.map(|&portal| self.portals[portal as usize].to as usize)
    }
}
