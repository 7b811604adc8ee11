//! One tick of rigids that may touch: in one step, or in as many as their impacts take.

mod looking;

use super::heap;
use super::island::{Island, Pass};
use super::links::Link;
use super::manifold::Scratch;
use super::pair::Pair;
use super::patch::{Patch, Role, Touch};
use super::rigid::Rigid;
use super::sets::Sets;
use crate::id::Target;
use crate::math::turn;
use crate::motion::Twist;
use crate::units::TICK;
use glam::DVec3;

/// Metres a second. A harder crash into scenery takes all speed above this, as a wreck would.
pub const CRASH_SPEED: f64 = 40.0;
/// Steps in a tick: at least, at most, and times the count of rigids.
const STEPS: [usize; 3] = [4, 256, 2048];
/// How often a step looks again for contacts that its own impulses have brought within reach.
const LOOKS: usize = 4;
/// With more rigids and patches than these, they are a heap.
const HEAP: [usize; 2] = [48, 160];
/// Steps of Newton's method for each solve: at least, at most, and times the tick's solves so far.
/// What is wedged in a wall has no answer, and must not take long to find none.
const EFFORT: [usize; 3] = [6, 150, 1200];

/// Two rigids that may touch, the smaller first.
pub struct Candidate {
    pub pair: [usize; 2],
    /// Whether the last tick's impulses are a guess for this one's.
    pub remembers: bool,
    /// Metres ahead that it has been looked at in this step; below 0 if it has not.
    looked: f64,
    /// Whether a plane that parts the two is among this step's patches.
    is_parted: bool,
}

impl Candidate {
    pub fn new(pair: [usize; 2], remembers: bool) -> Self {
        Self {
            pair,
            remembers,
            looked: -1.0,
            is_parted: false,
        }
    }
}

/// What the tick has done to a rigid, beyond its free flight.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub is_touched: bool,
    pub shift: DVec3,
    /// Where its touches begin among those of the last tick.
    memory: Option<usize>,
    /// Radians.
    turned: f64,
    /// The most metres that any point of it has been from its free flight.
    pub strayed: f64,
}

pub struct Stepper<'a> {
    pub rigids: Vec<Rigid<'a>>,
    pub candidates: Vec<Candidate>,
    pub links: Vec<Link<'a>>,
    /// Those that are no [`Role::Solids`] are given, and last through the tick.
    pub patches: Vec<Patch>,
    /// The last tick's, in order.
    pub memory: &'a [Touch],
    /// Of every step, in the end in order.
    pub touches: Vec<Touch>,
    pub effects: Vec<Effect>,
    /// How many it has made.
    pub solves: usize,
}

impl<'a> Stepper<'a> {
    fn pair(&self, [one, other]: [usize; 2]) -> Pair<'_, 'a> {
        Pair(&self.rigids[one], &self.rigids[other])
    }

    fn awake<'s>(
        &'s self,
        candidates: impl Iterator<Item = &'s Candidate>,
    ) -> impl Iterator<Item = Pair<'s, 'a>> {
        let pairs = candidates.map(|own| self.pair(own.pair));
        pairs.filter(|Pair(one, other)| !(one.is_asleep && other.is_asleep))
    }

    pub fn run(&mut self) {
        self.effects = vec![Effect::default(); self.rigids.len()];
        self.patches.reserve(self.candidates.len() / 2);
        let free: Vec<Twist> = self.rigids.iter().map(|own| own.velocity).collect();
        let ([least, most, shared], mut left) = (STEPS, TICK);
        let mut recent: Option<Vec<Touch>> = None;
        for to_go in (0..(shared / self.rigids.len()).clamp(least, most)).rev() {
            left = self.step(left, to_go, recent.as_deref(), &free);
            let mut touches = self.step_touches();
            if left == 0.0 {
                touches.splice(..0, self.touches.drain(..));
                self.touches = touches;
                break;
            }
            let impulses = Default::default();
            self.touches
                .extend(touches.iter().map(|&touch| Touch { impulses, ..touch }));
            recent = Some(touches);
            self.patches.retain(|patch| patch.role != Role::Solids);
            (self.candidates.iter_mut())
                .for_each(|own| *own = Candidate::new(own.pair, own.remembers));
            self.rigids
                .iter_mut()
                .for_each(|own| own.moving = own.velocity);
        }
        if !self.touches.is_sorted_by_key(Touch::key) {
            self.touches.sort_by_key(Touch::key);
        }
    }

    /// Goes as far into the seconds that are left as is safe, with so many more steps to go after
    /// it. Returns the seconds that are then left.
    fn step(&mut self, left: f64, to_go: usize, recent: Option<&[Touch]>, free: &[Twist]) -> f64 {
        // Steps that are cut short for turning leave one in four for impacts.
        let shortest = left / (to_go - to_go / 4 + 1) as f64;
        let (mut seconds, mut scratch) = (self.steady_for(left).max(shortest), Scratch::new());
        let mut look =
            |own: &mut Self, seconds: f64| own.look(seconds, to_go == 0, recent, &mut scratch);
        look(self, seconds);
        let is_heap =
            self.rigids.len() > HEAP[0] && self.patches.len() > HEAP[1] && self.links.is_empty();
        let mut carried = Vec::new();
        if is_heap {
            self.bring_kicks_forward();
            self.solve(Pass::Both, seconds);
            look(self, seconds);
            let effects = &mut self.effects;
            heap::part(&mut self.rigids, &self.patches, seconds, |index| {
                effects[index].is_touched = true
            });
        }
        for looks in (0..LOOKS).rev().filter(|_| !is_heap) {
            carried = self.solve(Pass::Move, seconds);
            // An impulse may have set something spinning, or sent it towards something else.
            let steady = self.steady_for(seconds).max(shortest);
            let is_cut = std::mem::replace(&mut seconds, steady) > 1.1 * steady;
            if looks == 0 || !(look(self, seconds) || is_cut) {
                break;
            }
        }
        if to_go > 0 {
            let open = self.candidates.iter().filter(|own| !own.is_parted);
            let meetings = self.awake(open).filter_map(|pair| pair.meeting(seconds));
            seconds = meetings.fold(seconds, f64::min);
        }
        let is_last = left - seconds < 1e-9 * TICK;
        self.advance(seconds, &carried, free);
        if !is_heap {
            self.solve(Pass::Velocity(is_last), seconds);
        }
        if is_last { 0.0 } else { left - seconds }
    }

    /// Seconds of some in which nothing turns too far.
    fn steady_for(&self, seconds: f64) -> f64 {
        let jointed = self.links.iter().map(|link| link.steady_for(&self.rigids));
        let most = jointed.fold(seconds, f64::min);
        // One tumbling crate is not worth a second step of a thousand.
        let tolerated = if self.rigids.len() > HEAP[0] {
            seconds / 2.0
        } else {
            seconds
        };
        self.awake(self.candidates.iter())
            .map(|pair| pair.steady_for(seconds))
            .filter(|&steady| steady < tolerated)
            .fold(most, f64::min)
    }

    /// Gives each rigid its second kick before the move, but for the part that it shares with the
    /// scenery. With no scenery they share one of theirs, so that a heap in orbit keeps its path.
    fn bring_kicks_forward(&mut self) {
        let scenery = self
            .rigids
            .iter()
            .find(|own| own.collider.is_none() && own.scenery.is_some());
        let shared = Twist::along(scenery.unwrap_or(&self.rigids[0]).kick.linear);
        for rigid in self
            .rigids
            .iter_mut()
            .filter(|own| own.collider.is_some() || own.scenery.is_none())
        {
            let early = std::mem::replace(&mut rigid.kick, shared) - shared;
            (rigid.velocity, rigid.fallen) = (rigid.velocity + early, rigid.fallen + early);
            rigid.moving = rigid.velocity;
        }
    }

    /// Solves each set of rigids that touch. Returns what joints gave each.
    fn solve(&mut self, pass: Pass, seconds: f64) -> Vec<(usize, Twist)> {
        self.solves += 1;
        let effort = (EFFORT[2] / self.solves).clamp(EFFORT[0], EFFORT[1]);
        let mut sets = Sets::new(self.rigids.len());
        let pairs = self.patches.iter().map(|patch| patch.pair);
        for [one, other] in pairs.chain(self.links.iter().map(|link| link.pair)) {
            if self.rigids[other].collider.is_some() {
                sets.join(one, other);
            }
        }
        let sets: Vec<usize> = (0..self.rigids.len()).map(|own| sets.find(own)).collect();
        let mut order: Vec<(usize, usize)> = (self.patches.iter().map(|patch| sets[patch.pair[0]]))
            .zip(0..)
            .collect();
        order.sort_unstable();
        self.links.sort_by_key(|link| sets[link.pair[0]]);

        let (mut slots, mut results) = (vec![0; self.rigids.len()], Vec::new());
        let (mut patches, mut links) = (&order[..], &self.links[..]);
        let firsts = |patches: &[(usize, usize)], links: &[Link]| {
            let joined = links.first().map(|own| sets[own.pair[0]]);
            patches
                .first()
                .map(|own| own.0)
                .into_iter()
                .chain(joined)
                .min()
        };
        while let Some(set) = firsts(patches, links) {
            let (own, joints);
            (own, patches) = patches.split_at(patches.partition_point(|patch| patch.0 == set));
            let own: Vec<usize> = own.iter().map(|patch| patch.1).collect();
            (joints, links) =
                links.split_at(links.partition_point(|link| sets[link.pair[0]] == set));
            let is_braced =
                |&own: &usize| matches!(self.patches[own].role, Role::Wall | Role::Tyres(_));
            if self.rigids[set].is_asleep || joints.is_empty() && own.iter().all(is_braced) {
                continue;
            }
            let mut island = Island::new(&self.rigids, &mut slots, pass, seconds);
            joints.iter().for_each(|link| link.add_to(&mut island));
            results.extend(island.solve(&mut self.patches, &own, effort));
        }
        let mut carried = Vec::new();
        for (index, [change, by_joints]) in results {
            let rigid = &mut self.rigids[index];
            if !(change.linear + change.angular + by_joints.linear).is_finite() {
                continue;
            }
            self.effects[index].is_touched |= change != Twist::ZERO;
            match pass {
                Pass::Move => rigid.moving = rigid.velocity + change,
                Pass::Both => {
                    (rigid.moving, rigid.velocity) =
                        (rigid.velocity + change, rigid.velocity + change)
                }
                Pass::Velocity(_) => rigid.velocity = rigid.velocity + change,
            }
            carried.extend((by_joints != Twist::ZERO).then_some((index, by_joints)));
        }
        carried
    }

    /// Moves the rigids, and the patches with them. `free` is each one's velocity in free flight.
    fn advance(&mut self, seconds: f64, carried: &[(usize, Twist)], free: &[Twist]) {
        for patch in &mut self.patches {
            let ([one, other], normal) = (both(&self.rigids, patch.pair), patch.manifold.normal);
            for point in patch.manifold.points_mut() {
                let over = one.moving.at(point.at - one.at) - other.moving.at(point.at - other.at);
                point.gap += over.dot(normal) * seconds;
                point.at += one.moving.linear * seconds;
            }
        }
        for &(index, by_joints) in carried {
            self.rigids[index].velocity = self.rigids[index].velocity + by_joints;
        }
        for ((rigid, effect), free) in self.rigids.iter_mut().zip(&mut self.effects).zip(free) {
            if rigid.is_asleep && rigid.collider.is_some() {
                continue;
            }
            effect.shift += (rigid.moving.linear - free.linear) * seconds;
            let swing = rigid.collider.map_or(0.0, |own| own.swing);
            effect.turned += rigid.moving.angular.distance(free.angular) * seconds;
            effect.strayed =
                (effect.shift.length() + swing * effect.turned.min(1.0)).max(effect.strayed);
            rigid.at += rigid.moving.linear * seconds;
            if rigid.moving.angular != DVec3::ZERO {
                let before = rigid.rotation;
                rigid.rotation = (turn(rigid.moving.angular * seconds) * before).normalize();
                if let Some(collider) = rigid.collider {
                    rigid.velocity.angular =
                        collider.carried_spin(rigid.velocity.angular, [before, rigid.rotation]);
                }
            }
        }
    }

    /// What is to be kept of this step's patches.
    fn step_touches(&self) -> Vec<Touch> {
        let touch = |patch: &Patch| {
            let rigids = both(&self.rigids, patch.pair);
            match (rigids[0].target, patch.role) {
                (Target::Body(body), Role::Solids | Role::Feet(_)) if patch.has_borne() => {
                    Some(patch.touch(body, rigids))
                }
                _ => None,
            }
        };
        let target = |index: usize| self.rigids[index].target;
        let key = |patch: &Patch| (target(patch.pair[0]), target(patch.pair[1]));
        let mut order: Vec<_> = self.patches.iter().map(key).zip(0..).collect();
        order.sort();
        let mut touches = Vec::with_capacity(self.patches.len());
        touches.extend(
            order
                .into_iter()
                .filter_map(|(_, own): (_, usize)| touch(&self.patches[own])),
        );
        touches
    }
}

#[inline]
fn both<'r, 'a>(rigids: &'r [Rigid<'a>], [one, other]: [usize; 2]) -> [&'r Rigid<'a>; 2] {
    [&rigids[one], &rigids[other]]
}
