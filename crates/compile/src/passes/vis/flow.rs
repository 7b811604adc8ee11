//! Follows bundles of lines from one cluster through the portals.
//!
//! The classic method follows every chain of portals, and their number grows exponentially in open
//! space. Here a portal keeps only a few beams, and widens one of them to take in any more. That
//! never loses a line, and the work grows only with what is seen.

use super::slabs::{Cone, Slabs};
use crate::base::clusters::Clusters;
use crate::base::planes::PlaneTable;
use crate::base::tree::Link;
use farlands_goldsrc::geometry::{Bounds, ON_PLANE, Plane};
use fixedbitset::FixedBitSet;
use glam::DVec3;

/// Map units, summed over all directions. A beam that adds less than this to another is not followed.
const NOTHING_NEW: f32 = 0.02;
const MOST_BEAMS: usize = 16;

/// How closely lines are followed.
#[derive(Clone, Copy)]
pub struct FlowQuality {
    /// How many of a cluster's portals are followed together; at most 64.
    pub sources: usize,
    /// How many beams a portal keeps apart.
    pub beams: usize,
    /// Map units, summed over all directions. Beams that differ by less become one at once.
    pub apart: f32,
}

/// A portal, in one direction. Portal `i ^ 1` is the way back.
struct Portal<'a> {
    shape: Slabs,
    to: u32,
    /// The plane table's index, doubled, and 1 more if it is crossed from behind.
    way: u32,
    /// Its normal points onward.
    plane: Plane,
    corners: &'a [DVec3],
}

pub struct Network<'a> {
    clusters: &'a Clusters,
    planes: &'a PlaneTable,
    portals: Vec<Portal<'a>>,
    /// For each cell, the portals that lead out.
    exits: Vec<Vec<u32>>,
}

impl<'a> Network<'a> {
    pub fn new(clusters: &'a Clusters, planes: &'a PlaneTable) -> Self {
        let corners = clusters.portals.iter().flat_map(|portal| &portal.winding.0);
        let origin = Bounds::of(corners.copied()).centre().round();
        let (mut portals, mut exits) = (Vec::new(), vec![Vec::new(); clusters.cells.len()]);
        for portal in &clusters.portals {
            let (plane, corners) = (*planes.at(portal.plane), &portal.winding.0[..]);
            for (side, plane) in [plane.flipped(), plane].into_iter().enumerate() {
                exits[portal.leaves[side]].push(portals.len() as u32);
                portals.push(Portal {
                    shape: Slabs::of_portal(corners, origin),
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
            portals,
            exits,
        }
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let exits = self.exits[cell].iter();
        exits.map(|&portal| self.portals[portal as usize].to as usize)
    }
}

/// The lines that cross both shapes.
#[derive(Clone, Copy)]
struct Beam {
    source: Slabs,
    window: Slabs,
    /// Which of the sources they may have come from.
    sources: u64,
    portal: u32,
    is_waiting: bool,
}

#[derive(Clone, Copy, Default)]
struct PortalState {
    /// The rest is valid only if this is the current flood's number.
    flood: u32,
    /// The sources from which a line can cross it.
    faced: u64,
    count: u8,
    beams: [u32; MOST_BEAMS],
}

/// One thread's working memory.
pub struct Flow<'a> {
    network: &'a Network<'a>,
    quality: FlowQuality,
    flood: u32,
    sources: &'a [u32],
    states: Vec<PortalState>,
    beams: Vec<Beam>,
    /// The cells from near to far, and each one's place in that order.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// By rank, the beams that have yet to cross each cell.
    waiting: Vec<Vec<u32>>,
    nearest_waiting: usize,
    pending: FixedBitSet,
}

impl<'a> Flow<'a> {
    pub fn new(network: &'a Network<'a>, quality: FlowQuality) -> Self {
        debug_assert!(quality.beams <= MOST_BEAMS);
        let cells = network.exits.len();
        Self {
            network,
            quality,
            flood: 0,
            sources: &[],
            states: vec![PortalState::default(); network.portals.len()],
            beams: Vec::new(),
            order: Vec::new(),
            ranks: vec![0; cells],
            waiting: vec![Vec::new(); cells],
            nearest_waiting: 0,
            pending: FixedBitSet::with_capacity(cells),
        }
    }

    /// The cells that some line from this one may reach.
    pub fn seen_from(&mut self, cell: usize) -> FixedBitSet {
        let network = self.network;
        let mut seen = FixedBitSet::with_capacity(network.exits.len());
        let Some(cluster) = &network.clusters.cells[cell] else {
            return seen;
        };
        seen.insert(cell);
        if cluster.leaves.is_empty() {
            return seen;
        }
        let exits = network.exits[cell].iter();
        let corners = exits.flat_map(|&portal| network.portals[portal as usize].corners);
        self.rank_from(corners.clone().sum::<DVec3>() / corners.count().max(1) as f64);
        for sources in network.exits[cell].chunks(self.quality.sources) {
            self.start(sources);
            while let Some(rank) = self.first_pending() {
                self.pending.remove(rank);
                self.nearest_waiting = rank;
                seen.insert(self.order[rank] as usize);
                while let Some(beam) = self.waiting[rank].pop() {
                    self.advance(beam as usize);
                }
            }
        }
        network.neighbours(cell).for_each(|next| seen.insert(next));
        seen
    }

    /// The nearest rank at which a beam waits.
    fn first_pending(&self) -> Option<usize> {
        const WORD: usize = usize::BITS as usize;
        let mut words = self
            .pending
            .as_slice()
            .iter()
            .enumerate()
            .skip(self.nearest_waiting / WORD);
        let (index, word) = words.find(|(_, word)| **word != 0)?;
        Some(WORD * index + word.trailing_zeros() as usize)
    }

    /// Lines from a point meet cells in this order, so that most portals have all their beams before
    /// the first is followed.
    fn rank_from(&mut self, eye: DVec3) {
        let Network {
            clusters, planes, ..
        } = self.network;
        self.order.clear();
        let mut todo = vec![clusters.tree.root];
        while let Some(link) = todo.pop() {
            match link {
                Link::Leaf(cell) => {
                    self.ranks[cell as usize] = self.order.len() as u32;
                    self.order.push(cell);
                }
                Link::Node(node) => {
                    let node = &clusters.tree.nodes[node as usize];
                    let near = usize::from(planes.at(node.plane).distance(eye) < 0.0);
                    todo.extend([node.children[1 - near], node.children[near]]);
                }
            }
        }
    }

    /// Any two portals of one convex cell see all of each other, so beams start at the second.
    fn start(&mut self, sources: &'a [u32]) {
        let Network { portals, exits, .. } = self.network;
        debug_assert!(sources.len() <= 64, "each source is a bit of a word");
        self.flood += 1;
        self.sources = sources;
        self.beams.clear();
        for (bit, first) in sources.iter().enumerate() {
            let first = &portals[*first as usize];
            for &second in &exits[first.to as usize] {
                if self.faced(second) >> bit & 1 == 1 {
                    self.offer(Beam {
                        source: first.shape,
                        window: portals[second as usize].shape,
                        sources: 1 << bit,
                        portal: second,
                        is_waiting: true,
                    });
                }
            }
        }
    }

    fn faced(&mut self, portal: u32) -> u64 {
        let (portals, state) = (&self.network.portals, &mut self.states[portal as usize]);
        if state.flood != self.flood {
            let portal = &portals[portal as usize];
            let is_faced = |source: &Portal| {
                let is_ahead = |&corner: &DVec3| source.plane.distance(corner) > ON_PLANE / 4.0;
                let is_behind = |&corner: &DVec3| portal.plane.distance(corner) < -ON_PLANE / 4.0;
                source.corners.iter().any(is_behind) && portal.corners.iter().any(is_ahead)
            };
            let bits = self.sources.iter().enumerate();
            state.faced = bits.fold(0, |faced, (bit, &source)| {
                faced | u64::from(is_faced(&portals[source as usize])) << bit
            });
            (state.flood, state.count) = (self.flood, 0);
        }
        state.faced
    }

    /// Takes a beam across the cell beyond its portal.
    fn advance(&mut self, index: usize) {
        let Network { portals, exits, .. } = self.network;
        self.beams[index].is_waiting = false;
        let beam = self.beams[index];
        let (entry, onward) = (
            &portals[beam.portal as usize],
            Cone::new(&beam.source, &beam.window),
        );
        for &portal in &exits[entry.to as usize] {
            let exit = &portals[portal as usize];
            if exit.way == entry.way ^ 1 {
                continue;
            }
            let sources = beam.sources & self.faced(portal);
            if sources != 0
                && let Some(window) = onward.clip(&exit.shape)
                && let Some(source) = Cone::new(&window, &beam.window).clip(&beam.source)
            {
                self.offer(Beam {
                    source,
                    window,
                    sources,
                    portal,
                    is_waiting: true,
                });
            }
        }
    }

    fn offer(&mut self, beam: Beam) {
        let state = &mut self.states[beam.portal as usize];
        let count = usize::from(state.count);
        let mut nearest = (f32::MAX, 0);
        for &index in &state.beams[..count] {
            let old = &self.beams[index as usize];
            let added = old.window.excess(&beam.window) + old.source.excess(&beam.source);
            if added < NOTHING_NEW && beam.sources & !old.sources == 0 {
                return;
            }
            let spare = beam.window.excess(&old.window) + beam.source.excess(&old.source);
            let gap = added.min(spare);
            if gap < nearest.0 {
                nearest = (gap, index);
            }
        }
        let index = if count < self.quality.beams && nearest.0 >= self.quality.apart {
            state.beams[count] = self.beams.len() as u32;
            state.count += 1;
            self.beams.push(beam);
            state.beams[count]
        } else {
            let old = &mut self.beams[nearest.1 as usize];
            old.source = old.source.join(&beam.source);
            old.window = old.window.join(&beam.window);
            old.sources |= beam.sources;
            if std::mem::replace(&mut old.is_waiting, true) {
                return;
            }
            nearest.1
        };
        let rank = self.ranks[self.network.portals[beam.portal as usize].to as usize] as usize;
        self.waiting[rank].push(index);
        self.pending.insert(rank);
        self.nearest_waiting = self.nearest_waiting.min(rank);
    }
}
