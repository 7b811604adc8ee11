//! Planes that part a huge world before any of its own do.
//!
//! The engine lights monsters, places decals and finds footstep sounds through the world's nodes, and
//! a node names one run of faces. So a node's faces must all go to one far model, and these planes keep
//! that from being a whole floor.

use crate::base::far_models::EDGE;
use crate::base::planes::PlaneTable;
use farlands_goldsrc::geometry::{Bounds, EXACT};
use glam::DVec3;

/// Along the world's longest side. A flat world then has about as many parts as there may be models.
const MOST_PARTS: f64 = 8.0;
/// Map units. A part that is no larger than the stock world needs no fence.
const SHORTEST_PITCH: f64 = 8192.0;
/// Map units. A fence cuts off nothing thinner.
const THINNEST: f64 = 1.0;

/// A plane across an axis.
#[derive(Clone, Copy)]
struct Fence {
    axis: usize,
    at: f64,
    plane: u32,
}

/// The sides of the box that nodes reach, and a lattice beyond it.
#[derive(Default)]
pub struct Fences {
    edges: Vec<Fence>,
    /// By axis, then by place.
    lattice: Vec<Fence>,
}

fn is_far(bounds: Bounds) -> bool {
    (-bounds.min).max(bounds.max).max_element() > f64::from(EDGE) + THINNEST
}

impl Fence {
    fn crosses(&self, bounds: Bounds) -> bool {
        self.at > bounds.min[self.axis] + THINNEST && self.at < bounds.max[self.axis] - THINNEST
    }
}

impl Fences {
    /// Adds their planes. A world that nodes reach has none.
    pub fn new(world: Bounds, planes: &mut PlaneTable) -> Self {
        let mut fences = Self::default();
        if world.is_empty() || !is_far(world) {
            return fences;
        }
        let pitch = (world.size().max_element() / MOST_PARTS).max(SHORTEST_PITCH);
        for (axis, normal) in DVec3::AXES.into_iter().enumerate() {
            let (low, length) = (world.min[axis], world.size()[axis]);
            let mut fence = |at: f64| Fence {
                axis,
                at,
                plane: planes.intern(normal, normal * at, EXACT).index(),
            };
            let edges = [-EDGE, EDGE].map(f64::from).into_iter();
            let edges = edges.filter(|at| (low..low + length).contains(at));
            fences.edges.extend(edges.map(&mut fence));
            // Walls seldom stand at odd coordinates, and one on a fence would not be parted.
            let parts = (length / pitch).ceil() as u32;
            let place = |part: u32| (low + length * f64::from(part) / f64::from(parts)) as i32 | 1;
            (fences.lattice).extend((1..parts).map(|part| fence(place(part).into())));
        }
        fences
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty() && self.lattice.is_empty()
    }

    /// The plane that should cut a cell with this box.
    pub fn across(&self, bounds: Bounds) -> Option<u32> {
        let crosses = |fence: &&Fence| is_far(bounds) && fence.crosses(bounds);
        let thinner_part =
            |own: &Fence| (own.at - bounds.min[own.axis]).min(bounds.max[own.axis] - own.at);
        let evenest = || {
            let crossing = self.lattice.iter().filter(crosses);
            crossing.max_by(|a, b| thinner_part(a).total_cmp(&thinner_part(b)))
        };
        Some(self.edges.iter().find(crosses).or_else(evenest)?.plane)
    }
}
