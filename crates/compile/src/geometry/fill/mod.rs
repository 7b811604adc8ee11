//! Finds the void outside the world, which becomes solid, and leaks, which prevent that.

mod leak;

use crate::base::leak::Leak;
use crate::base::planes::{PlaneRef, PlaneTable};
use crate::base::portals::{self, Portal};
use crate::base::tree::{Link, Tree, Walk};
use crate::geometry::csg::{Csg, Role, Surface};
use crate::geometry::partition::{Builder, Purpose};
use crate::scene::Occupant;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Cell, ON_PLANE, Winding};
use glam::DVec3;
use rayon::prelude::*;

/// Map units. A gap that is nowhere wider is a crack left by rounding, and lets nothing through.
const CRACK: f64 = 2.5 * ON_PLANE;

/// The world's structure in one hull, cut into convex rooms.
pub struct Rooms<'a> {
    planes: &'a PlaneTable,
    tree: Tree,
    portals: Vec<Portal>,
    /// For each leaf, the portals that it has.
    portals_of: Vec<Vec<u32>>,
    /// The leaves that reach the edge of space, each with its cell.
    rim: Vec<(usize, Cell)>,
    is_thin: Vec<bool>,
}

/// Which rooms are left after filling.
pub struct Fill<'a> {
    rooms: Rooms<'a>,
    is_filled: Vec<bool>,
}

pub enum Sealing<'a> {
    Sealed(Box<Fill<'a>>),
    Leaks(Box<Leak>),
    /// No entity stands in open space, so inside cannot be told from outside.
    Unoccupied,
}

/// Whether a cell is no wider than a crack, across one of its own faces.
pub fn is_thin(cell: &Cell, planes: &PlaneTable) -> bool {
    let centre = cell.centre();
    let mut faces = cell
        .tags()
        .filter(|&tag| tag < Cell::BOX_TAGS)
        .map(|tag| planes.get(PlaneRef(tag)));
    faces.any(|plane| plane.distance(centre) > -CRACK && cell.range(&plane).0 > -CRACK)
}

fn is_passable(contents: Contents) -> bool {
    contents != Contents::SOLID && contents != Contents::SKY
}

impl<'a> Rooms<'a> {
    pub fn new(
        csg: &Csg,
        structure: &[Surface],
        space: &Cell,
        planes: &'a PlaneTable,
        is_exact: bool,
    ) -> Self {
        let label = |cell: &Cell| csg.contents(cell.centre(), 0);
        let tree = Builder {
            fence: &|_| None,
            planes,
            surfaces: structure,
            purpose: Purpose::Fill { is_exact },
            trials: 1,
            most_tried: 0,
            label: &label,
        }
        .build(space.clone());
        let (mut rim, mut thin, mut cuts) = (Vec::new(), vec![true; tree.leaves.len()], Vec::new());
        tree.cells(space.clone(), planes, |link, cell| match link {
            Link::Node(node) => cuts.extend(portals::cut(&tree, node, cell, planes)),
            Link::Leaf(leaf) if is_passable(tree.leaves[leaf as usize]) => {
                thin[leaf as usize] = is_thin(cell, planes);
                if cell.is_unbounded() {
                    rim.push((leaf as usize, cell.clone()));
                }
            }
            Link::Leaf(_) => {}
        });
        let portals = portals::between(&tree, cuts, planes, |leaf| is_passable(tree.leaves[leaf]));
        let mut portals_of = vec![Vec::new(); tree.leaves.len()];
        for (index, portal) in (0..).zip(&portals) {
            portal
                .leaves
                .iter()
                .for_each(|&leaf| portals_of[leaf].push(index));
        }
        Self {
            planes,
            tree,
            portals,
            portals_of,
            rim,
            is_thin: thin,
        }
    }

    fn is_open(&self, leaf: usize) -> bool {
        is_passable(self.tree.leaves[leaf])
    }

    /// The leaves that can be reached from `starts`, through portals that `admits` into a leaf.
    fn flood(
        &self,
        starts: impl Iterator<Item = usize>,
        admits: impl Fn(&Portal, usize) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.tree.leaves.len()];
        let mut todo: Vec<usize> = starts.collect();
        while let Some(leaf) = todo.pop() {
            if !std::mem::replace(&mut reached[leaf], true) {
                let portals = self.portals_of[leaf]
                    .iter()
                    .map(|&index| &self.portals[index as usize]);
                let beyond = portals.map(|portal| (portal, portal.beyond(leaf)));
                todo.extend(
                    beyond
                        .filter(|&(portal, next)| !reached[next] && admits(portal, next))
                        .map(|(_, next)| next),
                );
            }
        }
        reached
    }

    /// Where an entity marks the inside: just above its origin, or for a start, nearby.
    fn seed(&self, occupant: &Occupant) -> Option<(DVec3, usize)> {
        let tries = if occupant.keys.class() == b"info_player_start" {
            10
        } else {
            1
        };
        let steps = [-16.0, 0.0, 16.0];
        let nearby = steps
            .into_iter()
            .flat_map(|x| steps.map(|y| DVec3::new(x, y, 1.0)));
        let points = [DVec3::Z]
            .into_iter()
            .chain(nearby)
            .take(tries)
            .map(|offset| occupant.origin + offset);
        points
            .map(|point| (point, self.tree.leaf_at(point, self.planes)))
            .find(|&(_, leaf)| self.is_open(leaf))
    }

    fn touches_wall(&self, point: DVec3) -> bool {
        let side = |corner: usize, bit: usize| {
            if corner & bit == 0 {
                -ON_PLANE
            } else {
                ON_PLANE
            }
        };
        (0..8)
            .map(|corner| point + DVec3::from_array([1, 2, 4].map(|bit| side(corner, bit))))
            .any(|corner| !self.is_open(self.tree.leaf_at(corner, self.planes)))
    }

    pub fn fill(self, occupants: &[Occupant], hull: usize, keeps_pockets: bool) -> Sealing<'a> {
        let is_wide = |portal: &Portal, _: usize| portal.is_wider_than(CRACK);
        let outside = self.flood(self.rim.iter().map(|(leaf, _)| *leaf), is_wide);
        // A decal or a path on a wall's outer face is as much in the wall as outside the map.
        let seeds: Vec<(&Occupant, DVec3, usize)> = occupants
            .iter()
            .filter_map(|o| self.seed(o).map(|(point, leaf)| (o, point, leaf)))
            .filter(|&(_, point, leaf)| !(hull == 0 && outside[leaf] && self.touches_wall(point)))
            .collect();
        if seeds.is_empty() {
            return Sealing::Unoccupied;
        }
        if seeds.iter().any(|&(_, _, leaf)| outside[leaf]) {
            let exposed: Vec<_> = seeds.into_iter().filter(|seed| outside[seed.2]).collect();
            return Sealing::Leaks(Box::new(self.leak(&exposed, hull)));
        }
        let leaves = 0..self.tree.leaves.len();
        let kept = if hull == 0 && !keeps_pockets {
            let near = occupants
                .iter()
                .flat_map(|o| [o.origin + DVec3::Z, o.origin - DVec3::Z]);
            let near = near
                .map(|point| self.tree.leaf_at(point, self.planes))
                .filter(|&leaf| self.is_open(leaf) && !outside[leaf]);
            self.flood(near.chain(seeds.iter().map(|seed| seed.2)), is_wide)
        } else {
            // An item's origin may lie in the expanded walls of its pocket, so every pocket stays.
            leaves
                .clone()
                .map(|leaf| self.is_open(leaf) && !outside[leaf] && !self.is_thin[leaf])
                .collect()
        };
        let kept = self.flood(leaves.clone().filter(|&leaf| kept[leaf]), |_, next| {
            self.is_thin[next] && !outside[next]
        });
        let is_filled = leaves
            .map(|leaf| self.is_open(leaf) && !kept[leaf])
            .collect();
        Sealing::Sealed(Box::new(Fill {
            rooms: self,
            is_filled,
        }))
    }
}

impl Fill<'_> {
    fn is_solid(&self, leaf: usize) -> bool {
        self.is_filled[leaf] || self.rooms.tree.leaves[leaf] == Contents::SOLID
    }

    /// Whether filling, or the closing of cracks, has made a cell solid.
    pub fn covers(&self, cell: &Cell) -> bool {
        let leaf = self.rooms.tree.leaf_at(cell.centre(), self.rooms.planes);
        // Within tolerance of a wall, the rooms' tree may say solid where the brushes do not.
        self.is_filled[leaf] || (self.is_solid(leaf) && !is_thin(cell, self.rooms.planes))
    }

    /// The surfaces that still have something other than solid beside them.
    pub fn exposed(&self, surfaces: Vec<Surface>, csg: &Csg) -> Vec<Surface> {
        let Rooms { tree, planes, .. } = &self.rooms;
        let stays = |surface: &Surface| {
            let normal = planes.get(surface.plane).normal;
            let is_hollow = csg.solids[surface.solid as usize].filling() != Some(Contents::SOLID);
            let meets_space = |towards: DVec3, lift: f64| {
                let lifted = Winding(
                    surface
                        .winding
                        .0
                        .iter()
                        .map(|&point| point + towards * lift)
                        .collect(),
                );
                let (walk, mut found) = (
                    Walk {
                        planes,
                        towards,
                        tolerance: ON_PLANE,
                    },
                    false,
                );
                tree.pieces(tree.root, lifted, &walk, &mut |leaf, _| {
                    found |= !self.is_solid(leaf)
                });
                found
            };
            surface.role == Role::Optional
                || meets_space(normal, 0.0)
                || (is_hollow && meets_space(-normal, 0.0))
                || meets_space(normal, 2.0 * ON_PLANE)
        };
        surfaces
            .into_par_iter()
            .with_min_len(64)
            .filter(stays)
            .collect()
    }

    /// Surfaces across the cracks that part a filled room from a kept one.
    pub fn plugs(&self) -> impl Iterator<Item = Surface> + '_ {
        let plugged =
            self.rooms.portals.iter().filter(|portal| {
                self.is_filled[portal.leaves[0]] != self.is_filled[portal.leaves[1]]
            });
        plugged.map(|portal| Surface {
            plane: PlaneRef::new(portal.plane, false),
            winding: portal.winding.clone(),
            solid: 0,
            side: 0,
            level: 0,
            role: Role::Boundary,
            zone: None,
        })
    }
}
