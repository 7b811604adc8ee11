//! Which bodies may meet in a tick.

use crate::check::{Check, Checked};
use crate::entry::Entry;
use crate::error::Item;
use crate::level::Hull;
use crate::math::local;
use crate::moment::Moment;
use crate::motion::Frame;
use crate::physics::{Neighbours, Sweep};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use glam::{DMat3, DQuat, DVec3};

/// Metres that a body may leave its straight path by, before its neighbours are looked for again.
pub const LEEWAY: f64 = 0.1;
/// Of the bodies that one lies deep inside, it is pushed out of so many at a time.
const MOST_BURIED: u8 = 4;
/// Steps of a position in a metre.
const STEPS: f64 = 4_294_967_296.0;
/// Props that may start in one place. Parting more would take time by their square.
const LARGEST_HEAP: usize = 32;

pub struct Crowd<'a> {
    entries: &'a [Entry],
    neighbours: Neighbours,
    /// For each entry: what turns its frame's axes into those of space.
    axes: Vec<DQuat>,
    /// Whether its neighbours have been looked for.
    is_known: Vec<bool>,
    buried: Vec<u8>,
    /// Indices of entries, the lesser first; in order.
    pub pairs: Vec<[usize; 2]>,
}

/// A body's bounds, flying straight on. Legs and wheels are in them.
fn sweep_of(entry: &Entry, now: &Moment) -> (Sweep, DQuat) {
    let (motion, collider) = (&entry.body.motion, entry.collider());
    let seen = now.convert(motion, Frame::Space).unwrap_or(*motion);
    let axes = seen.rotation * motion.rotation.inverse();
    let (mut half, mut radius) = (collider.half_size + collider.centre.abs(), collider.reach());
    if let Some(chassis) = entry.body.chassis() {
        half.z = chassis.craft.reach();
        radius = half.length();
    }
    // A walker looks for steps as far as their ball goes.
    let turning = if entry.body.walker().is_some() {
        1.0
    } else {
        seen.spin.length() * TICK
    };
    let half = DMat3::from_quat(seen.rotation).abs() * half + turning * radius;
    let sweep = Sweep {
        from: seen.position,
        way: seen.velocity * TICK,
        radius: radius + LEEWAY,
        half_size: half.min(DVec3::splat(radius)) + LEEWAY,
    };
    (sweep, axes)
}

fn is_buried(a: &Entry, b: &Entry) -> bool {
    let core = a
        .collider()
        .half_size
        .min(b.collider().half_size)
        .min_element();
    let (a, b) = (&a.body.motion, &b.body.motion);
    let is_near = |axis: usize| {
        a.position.steps()[axis].abs_diff(b.position.steps()[axis]) <= (core * STEPS) as u64 as u128
    };
    a.frame == b.frame && (0..3).all(is_near)
}

/// Refuses a plan whose props start in a heap. The entries are the plan's bodies.
pub fn check_heaps(entries: &[Entry], now: &Moment) -> Checked {
    let still = |entry: &Entry| Sweep {
        way: DVec3::ZERO,
        half_size: DVec3::splat(entry.collider().half_size.min_element() / 2.0),
        ..sweep_of(entry, now).0
    };
    let neighbours = Neighbours::new(entries.iter().map(still).collect());
    let is_prop = |index: &usize| entries[*index].body.is_prop();
    for index in (0..entries.len()).filter(is_prop) {
        let others = neighbours
            .meeting(index, &neighbours.sweep(index))
            .into_iter();
        let count = 1 + others
            .filter(|other| is_prop(other) && is_buried(&entries[index], &entries[*other]))
            .count();
        if count > LARGEST_HEAP {
            let problem = format!(
                "is shared by {count} props, which start inside each other; at most {LARGEST_HEAP} may, so spread them out"
            );
            return Err(Check(Item::Body(index)).fault("position", problem));
        }
    }
    Ok(())
}

impl<'a> Crowd<'a> {
    /// Finds the neighbours of some entries, and theirs in turn.
    pub fn new(entries: &'a [Entry], first: Vec<usize>, around: &Surroundings) -> Self {
        let (sweeps, axes) = entries
            .iter()
            .map(|entry| sweep_of(entry, &around.now))
            .unzip();
        let mut crowd = Self {
            entries,
            neighbours: Neighbours::new(sweeps),
            axes,
            is_known: vec![false; entries.len()],
            buried: vec![0; entries.len()],
            pairs: Vec::new(),
        };
        if 4 * first.len() < entries.len() {
            crowd.spread(first, around);
            return crowd;
        }
        // With so many awake, it is quicker to find every pair.
        let mut pairs = Vec::new();
        crowd.neighbours.each_pair(|pair| pairs.push(pair));
        pairs.sort_unstable_by_key(|&[a, b]| (a as u64) << 32 | b as u64);
        pairs.retain(|&pair| crowd.admits(pair, around));
        crowd.pairs = pairs;
        crowd.is_known.fill(true);
        crowd
    }

    fn spread(&mut self, mut todo: Vec<usize>, around: &Surroundings) {
        while let Some(index) = todo.pop() {
            if std::mem::replace(&mut self.is_known[index], true) {
                continue;
            }
            for other in self
                .neighbours
                .meeting(index, &self.neighbours.sweep(index))
            {
                if !self.is_known[other] && self.admits([index, other], around) {
                    self.pairs.push([index.min(other), index.max(other)]);
                    todo.push(other);
                }
            }
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }

    /// Looks again for bodies that have left their straight paths: each with the metres by which its
    /// end has moved, along its frame's axes, and those by which it may stray from the new path.
    /// Returns the pairs that are new.
    pub fn widen(
        &mut self,
        strays: &[(usize, DVec3, f64)],
        around: &Surroundings,
    ) -> Vec<[usize; 2]> {
        let mut new = Vec::new();
        for &(index, shift, spare) in strays {
            let mut sweep = self.neighbours.sweep(index);
            (sweep.way, sweep.radius) =
                (sweep.way + self.axes[index] * shift, sweep.radius + spare);
            sweep.half_size = DVec3::splat(sweep.radius);
            for other in self.neighbours.meeting(index, &sweep) {
                let pair = [index.min(other), index.max(other)];
                if self.pairs.binary_search(&pair).is_err() && self.admits(pair, around) {
                    new.push(pair);
                }
            }
        }
        if !new.is_empty() {
            self.pairs.extend(&new);
            self.spread(new.concat(), around);
        }
        new
    }

    fn admits(&mut self, pair: [usize; 2], around: &Surroundings) -> bool {
        let (a, b) = (&self.entries[pair[0]], &self.entries[pair[1]]);
        let are_walkers = a.body.walker().is_some() && b.body.walker().is_some();
        if a.body.is_riding()
            || b.body.is_riding()
            || are_walkers && around.universe().plan().walkers_pass
        {
            return false;
        }
        if is_buried(a, b) {
            let has_room = pair.iter().all(|&index| self.buried[index] < MOST_BURIED);
            pair.into_iter()
                .for_each(|index| self.buried[index] += u8::from(has_room));
            return has_room;
        }
        a.body.motion.frame == b.body.motion.frame
            || is_in_sight(a, b, around) && is_in_sight(b, a, around)
    }
}

/// Whether no sealed site and no ship's hull keeps one body from another that is outside it.
fn is_in_sight(one: &Entry, other: &Entry, around: &Surroundings) -> bool {
    let motion = &one.body.motion;
    match around.universe().level(motion.frame) {
        Some(level) if !level.is_open => false,
        Some(level) if level.is_carried() => {
            let is_own_ship = other.body.cabin().map(Frame::Site) == Some(motion.frame);
            let seen = around.now.convert(&other.body.motion, motion.frame);
            !is_own_ship
                && seen.is_ok_and(|seen| {
                    let way = DVec3::from(seen.position - motion.position)
                        .clamp_length_max(level.zone.size().length());
                    let footing = around.footing(motion, way.length());
                    footing
                        .cast(local(motion.position), way, Hull::Point)
                        .is_none()
                })
        }
        _ => true,
    }
}
