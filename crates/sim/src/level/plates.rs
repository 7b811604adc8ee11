//! A mesh as solids, which boxes are traced against as they are against brushes. In map units.
//!
//! Each triangle is a thin prism. A box meets that when no axis parts the two (Gottschalk 1996), so a
//! move is clipped by the slab that the prism takes along each such axis.

use crate::mesh::Mesh;
use crate::units::MAP_UNIT;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::trace::MARGIN;
use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};

/// More than contact looks beyond an edge to find a seam.
const THICKNESS: f64 = 0.5;
/// Far more than rounding, and less than contact keeps its probes off a face.
const HAIR: f64 = 1e-7;

#[derive(Debug)]
pub struct Plates {
    plates: Vec<Plate>,
    tree: Bvh,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug)]
struct Plate {
    corners: [DVec3; 3],
    normal: DVec3,
}

/// A unit axis, and where along it a box's centre touches a plate.
type Slab = (DVec3, [f64; 2]);

impl Plate {
    fn back(&self) -> [DVec3; 3] {
        let [a, b, c] = self.corners.map(|own| own - self.normal * THICKNESS);
        [a, c, b]
    }

    fn slabs(&self, half: DVec3) -> impl Iterator<Item = Slab> {
        let ([a, b, c], normal) = (self.corners, self.normal);
        let edges = [b - a, c - b, a - c].map(DVec3::normalize);
        let bevels = (edges.into_iter().chain([normal]))
            .flat_map(|edge| DVec3::AXES.map(|axis| edge.cross(axis)))
            .filter(|axis| axis.length_squared() > 1e-12);
        let of_box = (DVec3::AXES.into_iter().chain(bevels)).filter(move |_| half != DVec3::ZERO);
        let own = [normal]
            .into_iter()
            .chain(edges.map(|edge| edge.cross(normal)));
        own.chain(of_box).map(move |axis| {
            let axis = axis.normalize();
            let (along, behind) = (
                DVec3::new(a.dot(axis), b.dot(axis), c.dot(axis)),
                -THICKNESS * normal.dot(axis),
            );
            let reach = half.dot(axis.abs());
            let low = along.min_element() + behind.min(0.0) - reach;
            (axis, [low, along.max_element() + behind.max(0.0) + reach])
        })
    }

    /// Neighbours overlap by a hair, so that nothing passes along the edge between them.
    fn holds(&self, point: DVec3, half: DVec3) -> bool {
        (self.slabs(half))
            .all(|(axis, [low, high])| (low - HAIR..high + HAIR).contains(&point.dot(axis)))
    }

    /// The part of a move that ends [`MARGIN`] short of it, and the normal there; zero from inside.
    fn entry(&self, [from, to]: [DVec3; 2], half: DVec3) -> Option<(f64, DVec3)> {
        let (mut enters, mut leaves, mut stop) = (0.0_f64, 1.0_f64, (f64::MIN, DVec3::ZERO));
        let sides = |(axis, [low, high]): Slab| [(axis, high + HAIR), (-axis, HAIR - low)];
        for (normal, distance) in self.slabs(half).flat_map(sides) {
            let (start, end) = (normal.dot(from) - distance, normal.dot(to) - distance);
            match (start >= 0.0, end >= 0.0) {
                (true, true) => return None,
                (true, false) => {
                    enters = enters.max(start / (start - end));
                    let short = (start - MARGIN) / (start - end);
                    if short > stop.0 {
                        stop = (short, normal);
                    }
                }
                (false, true) => leaves = leaves.min(start / (start - end)),
                (false, false) => {}
            }
        }
        (enters <= leaves).then_some((stop.0.max(0.0), stop.1))
    }
}

impl Plates {
    pub fn new(mesh: &Mesh) -> Self {
        let plate = |corners: [DVec3; 3]| {
            let corners @ [a, b, c] = corners.map(|own| own / MAP_UNIT);
            let normal = (b - a).cross(c - a).normalize();
            Plate { corners, normal }
        };
        let plates: Vec<Plate> = mesh.corners().map(plate).collect();
        let boxes = plates
            .iter()
            .map(|own| Aabb::from_points(own.corners.into_iter().chain(own.back())));
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes.collect::<Vec<Aabb>>());
        let bounds = Bounds::of(plates.iter().flat_map(|own| own.corners));
        Self {
            plates,
            tree,
            bounds,
        }
    }

    fn near(&self, within: Bounds) -> impl Iterator<Item = &Plate> {
        let within = Aabb::new(within.min, within.max);
        let touches =
            move |own: Aabb| own.mins.cmple(within.maxs).all() && own.maxs.cmpge(within.mins).all();
        (self.tree.leaves(move |node| touches(node.aabb())))
            .map(|index| &self.plates[index as usize])
    }

    pub fn holds(&self, point: DVec3, half: DVec3) -> bool {
        let within = Bounds::of([point - half, point + half]).grown(MARGIN);
        self.near(within).any(|own| own.holds(point, half))
    }

    /// The first entry of a box's move.
    pub fn entry(&self, ends @ [from, to]: [DVec3; 2], half: DVec3) -> Option<(f64, DVec3)> {
        let is_crossed = |own: Aabb| {
            let [low, high] = [own.mins - half - MARGIN, own.maxs + half + MARGIN];
            let [a, b] = [low, high].map(|side| (side - from) / (to - from));
            // Along an axis that it does not move on, these are infinite.
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
        };
        let near = self.tree.leaves(|node| is_crossed(node.aabb()));
        let entries = near.filter_map(|index| self.plates[index as usize].entry(ends, half));
        // Where a floor and its neighbour's edge stop a box alike, it is the floor that it stands on.
        entries.min_by(|a, b| a.0.total_cmp(&b.0).then(rank(b.1).total_cmp(&rank(a.1))))
    }

    /// Offers the front and the back of each that may reach into a box.
    pub fn faces(&self, within: Bounds, mut each: impl FnMut([DVec3; 3])) {
        (self.near(within).flat_map(|own| [own.corners, own.back()])).for_each(&mut each);
    }
}

/// A start in solid comes first, and then the most level ground.
fn rank(normal: DVec3) -> f64 {
    if normal == DVec3::ZERO { 2.0 } else { normal.z }
}
