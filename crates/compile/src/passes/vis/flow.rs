//! Follows bundles of lines from a source through the portals.
//!
//! The classic method follows every chain of portals, and their number grows exponentially in open
//! space. Here a portal keeps only a few beams, and widens one of them to take in any more. That
//! never loses a line, and the work grows only with what is seen.

use super::network::{Network, Portal};
use super::order::Order;
use super::sight::{Sight, Watch};
use super::slabs::{Cone, Slabs};
use farlands_goldsrc::geometry::{Bounds, Cell, ON_PLANE, Plane};
use fixedbitset::FixedBitSet;
use glam::DVec3;
use std::ops::Range;

/// Map units, summed over all directions. A beam that adds less than this to another is not followed.
const NOTHING_NEW: f32 = 0.02;
const MOST_BEAMS: usize = 16;
/// Each of a source's sides has a bit of a word. Those that are left over share the last.
const LAST_SIDE: usize = 63;
/// A side with more is known by its box.
const MOST_CORNERS: usize = 16;

/// How closely lines are followed.
#[derive(Clone, Copy)]
pub struct FlowQuality {
    /// Whether the lines through each side of a source are followed apart from the others'.
    pub parts_sides: bool,
    /// How many beams a portal keeps apart.
    pub beams: usize,
    /// Map units, summed over all directions. Beams that differ by less become one at once.
    pub apart: f32,
}

impl FlowQuality {
    /// All that crosses a portal is one beam.
    pub const COARSE: Self = Self {
        parts_sides: false,
        beams: 1,
        apart: 0.0,
    };
}

/// The portals out of a source that lie in one plane.
struct Side {
    plane: Plane,
    /// Their convex hull holds the portals.
    corners: Vec<DVec3>,
}

impl Side {
    fn new(portals: &[&Portal]) -> Self {
        let mut corners: Vec<DVec3> = portals
            .iter()
            .flat_map(|portal| portal.corners)
            .copied()
            .collect();
        if corners.len() > MOST_CORNERS {
            corners = Cell::new(Bounds::of(corners)).corners().collect();
        }
        Self {
            plane: portals[0].plane,
            corners,
        }
    }
}

/// The lines that cross both shapes.
#[derive(Clone, Copy)]
struct Beam {
    source: Slabs,
    window: Slabs,
    /// Which of the sides they may have come from.
    sides: u64,
    portal: u32,
    is_waiting: bool,
}

#[derive(Clone, Copy, Default)]
struct PortalState {
    /// The rest is valid only if this is the current flood's number.
    flood: u32,
    /// The sides from which a line can cross it.
    faced: u64,
    count: u8,
    beams: [u32; MOST_BEAMS],
}

/// One thread's working memory.
pub struct Flow<'a> {
    network: &'a Network<'a>,
    quality: FlowQuality,
    /// Beams are followed from near to far, so that most portals have all theirs before the first
    /// goes on.
    order: Order<'a>,
    watch: Watch<'a>,
    flood: u32,
    /// The cells that are looked from.
    home: Range<usize>,
    /// Those that have a bit of their own in this flood.
    sides: Vec<Side>,
    states: Vec<PortalState>,
    beams: Vec<Beam>,
    /// By rank, the beams that have yet to cross each cell.
    waiting: Vec<Vec<u32>>,
    pending: FixedBitSet,
    work: usize,
}

impl<'a> Flow<'a> {
    pub fn new(network: &'a Network<'a>, order: Order<'a>, watch: Watch<'a>) -> Self {
        let cells = network.exits.len();
        Self {
            network,
            quality: FlowQuality::COARSE,
            order,
            watch,
            flood: 0,
            home: 0..0,
            sides: Vec::new(),
            states: vec![PortalState::default(); network.portals.len()],
            beams: Vec::new(),
            waiting: vec![Vec::new(); cells],
            pending: FixedBitSet::with_capacity(cells),
            work: 0,
        }
    }

    /// What some line from a run of cells may reach, and how many shapes were held against beams.
    pub fn seen_from(&mut self, cells: Range<usize>, quality: FlowQuality) -> (Sight, usize) {
        debug_assert!(quality.beams <= MOST_BEAMS);
        let network = self.network;
        let exits = network.exits[cells.clone()].iter().flatten();
        let exits = exits.map(|&portal| &network.portals[portal as usize]);
        let mut exits: Vec<&Portal> = exits
            .filter(|exit| !cells.contains(&(exit.to as usize)))
            .collect();
        exits.sort_by_key(|exit| exit.way);
        let corners = exits.iter().flat_map(|exit| exit.corners);
        self.order
            .look_from(corners.clone().sum::<DVec3>() / corners.count().max(1) as f64);
        (self.home, self.quality, self.work) = (cells.clone(), quality, 0);
        let near = cells
            .clone()
            .chain(exits.iter().map(|exit| exit.to as usize));
        near.for_each(|cell| self.watch.see_all(cell));

        let sides: Vec<&[&Portal]> = exits.chunk_by(|a, b| a.way == b.way).collect();
        for sides in sides.chunks(if quality.parts_sides { 1 } else { usize::MAX }) {
            self.start(sides);
            let mut rank = 0;
            // A beam that turns back waits for the next sweep, or the same cells would be crossed
            // again for each.
            while let Some(next) = self.first_pending(rank).or_else(|| self.first_pending(0)) {
                rank = next;
                self.pending.remove(rank);
                while let Some(beam) = self.waiting[rank].pop() {
                    self.advance(beam as usize);
                }
            }
        }
        (self.watch.finish(cells), self.work)
    }

    /// The nearest rank, from this one on, at which a beam waits.
    fn first_pending(&self, from: usize) -> Option<usize> {
        const WORD: usize = usize::BITS as usize;
        let (first, words) = (from / WORD, self.pending.as_slice());
        let head = words[first] >> (from % WORD) << (from % WORD);
        let words = [head].into_iter().chain(words[first + 1..].iter().copied());
        let (index, word) = (first..).zip(words).find(|&(_, word)| word != 0)?;
        Some(WORD * index + word.trailing_zeros() as usize)
    }

    /// Any two portals of one convex cell see all of each other, so beams start at the second.
    fn start(&mut self, sides: &[&[&Portal]]) {
        let Network { portals, exits, .. } = self.network;
        self.sides = sides
            .iter()
            .take(LAST_SIDE)
            .map(|side| Side::new(side))
            .collect();
        self.flood += 1;
        self.beams.clear();
        for (index, side) in sides.iter().enumerate() {
            let bit = index.min(LAST_SIDE);
            for first in *side {
                for &second in &exits[first.to as usize] {
                    let window = &portals[second as usize];
                    if self.faced(second) >> bit & 1 == 1
                        && is_onward((&first.plane, first.corners), window)
                    {
                        self.offer(Beam {
                            source: first.shape,
                            window: window.shape,
                            sides: 1 << bit,
                            portal: second,
                            is_waiting: true,
                        });
                    }
                }
            }
        }
    }

    fn faced(&mut self, portal: u32) -> u64 {
        let state = &mut self.states[portal as usize];
        if state.flood != self.flood {
            let portal = &self.network.portals[portal as usize];
            let faces = |(bit, side): (usize, &Side)| {
                u64::from(is_onward((&side.plane, &side.corners), portal)) << bit
            };
            // A line that comes home again is followed from where it leaves for the last time.
            state.faced = match self.home.contains(&(portal.to as usize)) {
                true => 0,
                false => 1 << LAST_SIDE | self.sides.iter().enumerate().map(faces).sum::<u64>(),
            };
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
        let exits = &exits[entry.to as usize];
        self.work += exits.len() + self.watch.see(entry.to as usize, &onward);
        for &portal in exits {
            let exit = &portals[portal as usize];
            if exit.way == entry.way ^ 1 {
                continue;
            }
            let sides = beam.sides & self.faced(portal);
            if sides != 0
                && let Some(window) = onward.clip(&exit.shape)
                && let Some(source) = Cone::new(&window, &beam.window).clip(&beam.source)
            {
                self.offer(Beam {
                    source,
                    window,
                    sides,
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
            if added < NOTHING_NEW && beam.sides & !old.sides == 0 {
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
            old.sides |= beam.sides;
            if std::mem::replace(&mut old.is_waiting, true) {
                return;
            }
            nearest.1
        };
        let rank = self
            .order
            .rank(self.network.portals[beam.portal as usize].to);
        self.waiting[rank].push(index);
        self.pending.insert(rank);
    }
}

/// Whether a line that has crossed a polygon can go on through a portal.
#[inline]
fn is_onward((plane, corners): (&Plane, &[DVec3]), portal: &Portal) -> bool {
    let is_ahead = |&corner: &DVec3| plane.distance(corner) > ON_PLANE / 4.0;
    let is_behind = |&corner: &DVec3| portal.plane.distance(corner) < -ON_PLANE / 4.0;
    portal.corners.iter().any(is_ahead) && corners.iter().any(is_behind)
}
