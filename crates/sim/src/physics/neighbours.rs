//! Which bodies may meet within a tick: a tree of boxes that move.
//!
//! Each node has a box at the tick's start and one at its end, and two nodes overlap only if they do
//! so at the same instant. So a speed that bodies share costs nothing, and changes no answer.

use farlands_space::Position;
use glam::DVec3;

/// Metres that one tree may span. An `f64` there tells 0.1 mm.
const WIDEST: f64 = 1e12;

/// A ball that moves in a straight line, in absolute coordinates.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub from: Position,
    pub way: DVec3,
    pub radius: f64,
}

impl Sweep {
    pub fn meets(&self, other: &Self) -> bool {
        comes_within(
            (self.from - other.from).into(),
            self.way - other.way,
            self.radius + other.radius,
        )
    }
}

/// Whether a move passes within a distance of the origin.
pub fn comes_within(from: DVec3, way: DVec3, distance: f64) -> bool {
    let nearest = (-from.dot(way) / way.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (from + way * nearest).length_squared() <= distance * distance
}

/// A box at the start, then at the end: each its least corner and its greatest.
#[derive(Clone, Copy)]
struct Prism([[DVec3; 2]; 2]);

impl Prism {
    fn of(sweep: &Sweep, origin: Position) -> Self {
        let from = DVec3::from(sweep.from - origin);
        Self([from, from + sweep.way].map(|centre| {
            let reach = sweep.radius + 1e-15 * centre.abs().max_element();
            [centre - reach, centre + reach]
        }))
    }

    fn join(&self, other: &Self) -> Self {
        Self([0, 1].map(|time| {
            let ([a, b], [c, d]) = (self.0[time], other.0[time]);
            [a.min(c), b.max(d)]
        }))
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for (low, high) in [(self, other), (other, self)] {
            let [before, after] = [0, 1].map(|time| low.0[time][0] - high.0[time][1]);
            if before.min(after).max_element() > 0.0 {
                return false;
            }
            for (before, after) in before.to_array().into_iter().zip(after.to_array()) {
                if before > 0.0 {
                    first = first.max(before / (before - after));
                } else if after > 0.0 {
                    last = last.min(before / (before - after));
                }
            }
        }
        first <= last
    }
}

struct Node {
    prism: Prism,
    /// The node that follows all of this one's own.
    after: u32,
    /// A leaf's sweep.
    sweep: u32,
}

/// Bodies that are near enough to share an origin. Nodes come before their children.
struct Region {
    origin: Position,
    nodes: Vec<Node>,
}

pub struct Neighbours {
    sweeps: Vec<Sweep>,
    regions: Vec<Region>,
    /// For each sweep.
    homes: Vec<usize>,
}

impl Neighbours {
    pub fn new(sweeps: Vec<Sweep>) -> Self {
        let (mut regions, mut homes) = (Vec::new(), vec![0; sweeps.len()]);
        let mut todo = vec![(0..sweeps.len()).collect::<Vec<usize>>()];
        while let Some(mut members) = todo.pop().filter(|members| !members.is_empty()) {
            let parts = split(&mut members, &sweeps);
            if parts.len() > 1 {
                todo.extend(parts);
                continue;
            }
            let origin = sweeps[members[0]].from;
            let mut leaves: Vec<(DVec3, usize)> = (members.iter())
                .map(|&index| ((sweeps[index].from - origin).into(), index))
                .collect();
            let mut nodes = Vec::with_capacity(2 * leaves.len());
            build(&mut leaves, &mut nodes, &|index| {
                Prism::of(&sweeps[index], origin)
            });
            members
                .into_iter()
                .for_each(|index| homes[index] = regions.len());
            regions.push(Region { origin, nodes });
        }
        Self {
            sweeps,
            regions,
            homes,
        }
    }

    pub fn sweep(&self, index: usize) -> Sweep {
        self.sweeps[index]
    }

    /// The others that a body would meet if it moved so, in order.
    pub fn meeting(&self, index: usize, sweep: &Sweep) -> Vec<usize> {
        let Region { origin, nodes } = &self.regions[self.homes[index]];
        let (prism, mut found, mut next) = (Prism::of(sweep, *origin), Vec::new(), 0);
        while let Some(node) = nodes.get(next) {
            let (after, other) = (node.after as usize, node.sweep as usize);
            if after > next + 1 {
                next = if node.prism.meets(&prism) {
                    next + 1
                } else {
                    after
                };
                continue;
            }
            if other != index && node.prism.meets(&prism) && sweep.meets(&self.sweeps[other]) {
                found.push(other);
            }
            next = after;
        }
        found.sort_unstable();
        found
    }
}

/// Parts bodies that lie too far apart for one tree, at gaps that none of them can cross.
fn split(members: &mut [usize], sweeps: &[Sweep]) -> Vec<Vec<usize>> {
    let first = sweeps[members[0]];
    let (mut spread, mut reach) = (DVec3::ZERO, 0.0_f64);
    for sweep in members.iter().map(|&index| &sweeps[index]) {
        spread = spread.max(DVec3::from(sweep.from - first.from).abs());
        reach = reach.max((sweep.way - first.way).length() + sweep.radius);
    }
    for axis in (0..3).filter(|&axis| spread[axis] > WIDEST) {
        members.sort_by_key(|&index| sweeps[index].from.steps()[axis]);
        let is_near = |&a: &usize, &b: &usize| {
            sweeps[b].from.relative_to(sweeps[a].from)[axis] < 4.0 * reach + 1e-3 * WIDEST
        };
        let parts: Vec<Vec<usize>> = members.chunk_by(is_near).map(Vec::from).collect();
        if parts.len() > 1 {
            return parts;
        }
    }
    Vec::new()
}

/// Halves the leaves along their longest side.
fn build(
    leaves: &mut [(DVec3, usize)],
    nodes: &mut Vec<Node>,
    prism_of: &impl Fn(usize) -> Prism,
) -> Prism {
    let (place, (centre, sweep)) = (nodes.len(), leaves[0]);
    let is_leaf = leaves.len() == 1;
    nodes.push(Node {
        prism: if is_leaf {
            prism_of(sweep)
        } else {
            Prism([[centre; 2]; 2])
        },
        after: 0,
        sweep: sweep as u32,
    });
    if !is_leaf {
        let (min, max) = (leaves.iter()).fold((centre, centre), |(min, max), leaf| {
            (min.min(leaf.0), max.max(leaf.0))
        });
        let (axis, half) = ((max - min).max_position(), leaves.len() / 2);
        leaves.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = leaves.split_at_mut(half);
        nodes[place].prism = build(low, nodes, prism_of).join(&build(high, nodes, prism_of));
    }
    nodes[place].after = nodes.len() as u32;
    nodes[place].prism
}
