//! Which bodies may meet within a tick: a tree of boxes that move.
//!
//! Each node has a box at the tick's start and one at its end, and is passed over if it lies
//! to one side in both. So a speed that bodies share costs nothing, and changes no answer.

use farlands_space::Position;
use glam::DVec3;

/// Metres that one tree may span. An `f64` there tells 0.1 mm.
const WIDEST: f64 = 1e12;

/// What lies in both a ball and a box, and moves in a straight line. In absolute coordinates.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub from: Position,
    pub way: DVec3,
    pub radius: f64,
    pub half_size: DVec3,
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
            let reach = sweep.half_size + 1e-15 * centre.abs().max_element();
            [centre - reach, centre + reach]
        }))
    }

    fn join(&self, other: &Self) -> Self {
        let ([[a, b], [c, d]], [[e, f], [g, h]]) = (self.0, other.0);
        Self([[a.min(e), b.max(f)], [c.min(g), d.max(h)]])
    }

    /// For two leaves.
    fn balls_meet(&self, other: &Self, radii: f64) -> bool {
        let ([[a, b], [c, d]], [[e, f], [g, h]]) = (self.0, other.0);
        let (from, to) = ((a - e + (b - f)) / 2.0, (c - g + (d - h)) / 2.0);
        comes_within(from, to - from, radii + 2e-15 * a.abs().max_element())
    }

    /// Whether neither box is beyond the other, on one side, from start to end.
    #[inline]
    fn may_meet(&self, other: &Self) -> bool {
        let ([[a, b], [c, d]], [[e, f], [g, h]]) = (&self.0, &other.0);
        let is_apart = |i: usize| (a[i] > f[i]) & (c[i] > h[i]) | (e[i] > b[i]) & (g[i] > d[i]);
        !(is_apart(0) | is_apart(1) | is_apart(2))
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

    /// Offers each pair that meets, once.
    pub fn each_pair(&self, mut each: impl FnMut([usize; 2])) {
        for Region { nodes, .. } in &self.regions {
            let mut offer = |a: usize, b: usize| {
                let [one, other] = [nodes[a].sweep as usize, nodes[b].sweep as usize];
                let radii = self.sweeps[one].radius + self.sweeps[other].radius;
                if nodes[a].prism.balls_meet(&nodes[b].prism, radii) {
                    each([one.min(other), one.max(other)]);
                }
            };
            for node in (0..nodes.len()).filter(|&node| nodes[node].after as usize > node + 1) {
                overlaps(
                    nodes,
                    [node + 1, nodes[node + 1].after as usize],
                    &mut offer,
                );
            }
        }
    }

    /// The others that a body would meet if it moved so, in order.
    pub fn meeting(&self, index: usize, sweep: &Sweep) -> Vec<usize> {
        let Region { origin, nodes } = &self.regions[self.homes[index]];
        let (prism, mut found, mut next) = (Prism::of(sweep, *origin), Vec::new(), 0);
        while let Some(node) = nodes.get(next) {
            let (after, other) = (node.after as usize, node.sweep as usize);
            let may_meet = node.prism.may_meet(&prism);
            if may_meet
                && after == next + 1
                && other != index
                && node
                    .prism
                    .balls_meet(&prism, sweep.radius + self.sweeps[other].radius)
            {
                found.push(other);
            }
            next = if may_meet { next + 1 } else { after };
        }
        found.sort_unstable();
        found
    }
}

/// Offers each leaf under one node with each under another that it may meet.
fn overlaps(nodes: &[Node], [a, b]: [usize; 2], each: &mut impl FnMut(usize, usize)) {
    let size = |node: usize| nodes[node].after as usize - node;
    if !nodes[a].prism.may_meet(&nodes[b].prism) {
        return;
    }
    let [large, small] = if size(a) > size(b) { [a, b] } else { [b, a] };
    if size(large) == 1 {
        each(a, b);
    } else {
        overlaps(nodes, [large + 1, small], each);
        overlaps(nodes, [nodes[large + 1].after as usize, small], each);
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
