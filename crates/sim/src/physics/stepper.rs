//! One tick of rigids that may touch: in one step, or in as many as their impacts take.

use super::island::{Island, Pass};
use super::links::Link;
use super::manifold::{Manifold, Point, Scratch};
use super::pair::{MARGIN, Pair};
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
const STEPS: [usize; 3] = [4, 96, 2048];
/// How often a step looks again for contacts that its own impulses have brought within reach.
const LOOKS: usize = 4;
/// Radians that what is jointed may turn in one step.
const JOINTED_TURN: f64 = 0.15;

/// Two rigids that may touch, the smaller first.
pub struct Candidate {
    pub pair: [usize; 2],
    /// Whether the last tick's impulses are a guess for this one's.
    pub remembers: bool,
    /// Metres ahead that it has been looked at in this step; below 0 if it has not.
    looked: f64,
}

impl Candidate {
    pub fn new(pair: [usize; 2], remembers: bool) -> Self {
        Self {
            pair,
            remembers,
            looked: -1.0,
        }
    }
}

/// What the tick has done to a rigid, beyond its free flight.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub is_touched: bool,
    pub shift: DVec3,
    /// The furthest that `shift` has been.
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
}

impl<'a> Stepper<'a> {
    fn pair(&self, [one, other]: [usize; 2]) -> Pair<'_, 'a> {
        Pair(&self.rigids[one], &self.rigids[other])
    }

    fn awake_pairs(&self) -> impl Iterator<Item = Pair<'_, 'a>> {
        let pairs = self.candidates.iter().map(|own| self.pair(own.pair));
        pairs.filter(|Pair(one, other)| !(one.is_asleep && other.is_asleep))
    }

    pub fn run(&mut self) {
        self.effects = vec![Effect::default(); self.rigids.len()];
        let free: Vec<DVec3> = self.rigids.iter().map(|own| own.velocity.linear).collect();
        let [least, most, shared] = STEPS;
        let (mut left, mut scratch) = (TICK, Scratch::new());
        let mut earlier: Vec<Touch> = Vec::new();
        for to_go in (0..(shared / self.rigids.len()).clamp(least, most)).rev() {
            // Steps that are cut short for turning leave one in four for impacts.
            let shortest = left / (to_go - to_go / 4 + 1) as f64;
            let mut seconds = self.steady_for(left).max(shortest);

            let mut carried = Vec::new();
            for look in 0..LOOKS {
                let recent = (left < TICK).then_some(&earlier[..]);
                if !self.look(seconds, to_go == 0, recent, &mut scratch) && look > 0 {
                    break;
                }
                carried = self.solve(Pass::Move, seconds);
            }
            if to_go > 0 {
                seconds = self.steady_for(seconds).max(shortest);
                let meetings = self.awake_pairs().filter_map(|pair| pair.meeting(seconds));
                seconds = meetings.fold(seconds, f64::min);
            }
            left = if left - seconds < 1e-9 * TICK {
                0.0
            } else {
                left - seconds
            };
            self.advance(seconds, &carried, &free);
            self.solve(Pass::Velocity(left == 0.0), seconds);
            earlier = self.step_touches();
            if left == 0.0 {
                self.touches.append(&mut earlier);
                break;
            }
            let impulses = Default::default();
            self.touches
                .extend(earlier.iter().map(|&touch| Touch { impulses, ..touch }));
            self.patches.retain(|patch| patch.role != Role::Solids);
            self.candidates.iter_mut().for_each(|own| own.looked = -1.0);
            self.rigids
                .iter_mut()
                .for_each(|own| own.moving = own.velocity);
        }
        self.touches.sort_by_key(Touch::key);
    }

    /// Seconds of some in which nothing turns too far.
    fn steady_for(&self, seconds: f64) -> f64 {
        let jointed = self.links.iter().flat_map(|link| link.pair);
        let spins = jointed.map(|index| self.rigids[index].moving.angular.length());
        let most = seconds.min(JOINTED_TURN / spins.fold(0.0, f64::max));
        self.awake_pairs()
            .map(|pair| pair.steady_for(seconds))
            .fold(most, f64::min)
    }

    /// Finds the patches that the present moves call for, and wakes what they touch. Returns whether
    /// there are new ones. In the last step, what would be swept gets its contact ahead of time.
    fn look(
        &mut self,
        seconds: f64,
        is_last: bool,
        recent: Option<&[Touch]>,
        scratch: &mut Scratch,
    ) -> bool {
        let (mut has_found, mut has_woken, mut found) = (false, true, Vec::new());
        let mut stale = Vec::new();
        let old = self.patches.len();
        while std::mem::take(&mut has_woken) {
            let joined = self.links.iter().map(|link| link.pair);
            for pair in joined.chain(self.patches[..old].iter().map(|patch| patch.pair)) {
                has_woken |= wake(&mut self.rigids, pair);
            }
            for index in 0..self.candidates.len() {
                let Candidate { pair, looked, .. } = self.candidates[index];
                let both @ Pair(one, other) = self.pair(pair);
                if one.is_asleep && other.is_asleep || looked == f64::INFINITY {
                    continue;
                }
                let (reach, meeting) = (
                    both.reach(seconds),
                    is_last.then(|| both.meeting(seconds)).flatten(),
                );
                if reach <= looked && meeting.is_none() {
                    continue;
                }
                found.clear();
                both.touch(DVec3::ZERO, reach + MARGIN, scratch, &mut found);
                if let Some(meeting) = meeting {
                    let mut ahead = Vec::new();
                    both.touch(
                        both.velocity() * meeting,
                        reach + MARGIN,
                        scratch,
                        &mut ahead,
                    );
                    found.extend(ahead);
                }
                self.candidates[index].looked = meeting.map_or(reach + MARGIN, |_| f64::INFINITY);
                if !found.is_empty() {
                    stale.extend((looked >= 0.0).then_some(pair));
                    has_woken |= wake(&mut self.rigids, pair);
                    has_found = true;
                    self.admit(index, &found, recent);
                }
            }
        }
        stale.sort_unstable();
        let mut places = 0..;
        self.patches.retain(|patch| {
            let is_old = places.next().is_some_and(|place| place < old);
            !(is_old && patch.role == Role::Solids && stale.binary_search(&patch.pair).is_ok())
        });
        has_found
    }

    /// Makes patches of a candidate's manifolds.
    fn admit(&mut self, candidate: usize, found: &[Manifold], recent: Option<&[Touch]>) {
        let Candidate {
            pair, remembers, ..
        } = self.candidates[candidate];
        let Target::Body(body) = self.rigids[pair[0]].target else {
            return;
        };
        let key = (body, self.rigids[pair[1]].target);
        let memory = recent.unwrap_or(if remembers { self.memory } else { &[] });
        let known = &memory[memory.partition_point(|touch| touch.key() < key)..];
        let known = &known[..known.iter().take_while(|touch| touch.key() == key).count()];
        let first = self.patches.len();
        for manifold in found {
            let rigids @ [one, other] = pair.map(|index| &self.rigids[index]);
            let friction = match (one.friction(), other.friction()) {
                (0.0, _) | (_, 0.0) => 0.0,
                (one, other) => (one + other) / 2.0,
            };
            let patch = Patch::new(pair, Role::Solids, *manifold, friction);
            let over = one.velocity.linear - other.velocity.at(one.at - other.at);
            let is_crash = other.collider.is_none() && over.dot(manifold.normal) < -CRASH_SPEED;
            if is_crash && manifold.gap() < MARGIN {
                let lost = over - over.clamp_length_max(CRASH_SPEED);
                self.touches.push(Touch {
                    impulse: lost.length() * one.mass,
                    impulses: Default::default(),
                    ..patch.touch(body, rigids)
                });
                let (one, effect) = (&mut self.rigids[pair[0]], &mut self.effects[pair[0]]);
                one.velocity.linear -= lost;
                one.velocity.angular = one
                    .velocity
                    .angular
                    .clamp_length_max(CRASH_SPEED / one.radius());
                (one.moving, effect.is_touched) = (one.velocity, true);
            }
            if !self.is_underfoot(&patch) {
                self.patches.push(patch);
            }
        }
        for touch in known {
            touch.hand_over(
                &mut self.patches[first..],
                pair.map(|index| &self.rigids[index]),
            );
        }
    }

    /// Whether a patch is one that a walker's feet already stand for, or would only stub their toes.
    fn is_underfoot(&self, patch: &Patch) -> bool {
        [(0, 1.0), (1, -1.0)].into_iter().any(|(side, sign)| {
            let (walker, normal) = (&self.rigids[patch.pair[side]], patch.manifold.normal * sign);
            walker
                .underfoot
                .zip(walker.collider)
                .is_some_and(|((base, floor), own)| {
                    let up = walker.rotation * DVec3::Z;
                    let is_low =
                        |point: &Point| (point.at - walker.at).dot(up) < MARGIN - own.half_size.z;
                    match floor.dot(normal) > 0.7 {
                        true => base == patch.pair[1 - side],
                        false => patch.manifold.points().iter().all(is_low),
                    }
                })
        })
    }

    /// Solves each set of rigids that touch. Returns what joints gave each.
    fn solve(&mut self, pass: Pass, seconds: f64) -> Vec<(usize, Twist)> {
        let mut sets = Sets::new(self.rigids.len());
        let pairs = self.patches.iter().map(|patch| patch.pair);
        for [one, other] in pairs.chain(self.links.iter().map(|link| link.pair)) {
            if self.rigids[other].collider.is_some() {
                sets.join(one, other);
            }
        }
        let sets: Vec<usize> = (0..self.rigids.len()).map(|own| sets.find(own)).collect();
        if !self.patches.is_sorted_by_key(|patch| sets[patch.pair[0]]) {
            self.patches.sort_by_cached_key(|patch| sets[patch.pair[0]]);
        }
        self.links.sort_by_key(|link| sets[link.pair[0]]);

        let (mut slots, mut results) = (vec![0; self.rigids.len()], Vec::new());
        let (mut patches, mut links) = (&mut self.patches[..], &self.links[..]);
        let firsts = |patches: &[Patch], links: &[Link]| {
            let pairs = [
                patches.first().map(|own| own.pair),
                links.first().map(|own| own.pair),
            ];
            pairs.into_iter().flatten().map(|pair| sets[pair[0]]).min()
        };
        while let Some(set) = firsts(patches, links) {
            let (own, joints);
            let count = patches.partition_point(|patch| sets[patch.pair[0]] == set);
            (own, patches) = patches.split_at_mut(count);
            (joints, links) =
                links.split_at(links.partition_point(|link| sets[link.pair[0]] == set));
            let is_braced = |patch: &Patch| matches!(patch.role, Role::Wall | Role::Tyres(_));
            if self.rigids[set].is_asleep || joints.is_empty() && own.iter().all(is_braced) {
                continue;
            }
            let mut island = Island::new(&self.rigids, &mut slots, pass, seconds);
            joints.iter().for_each(|link| link.add_to(&mut island));
            results.extend(island.solve(own));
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
                Pass::Velocity(_) => rigid.velocity = rigid.velocity + change,
            }
            carried.extend((by_joints != Twist::ZERO).then_some((index, by_joints)));
        }
        carried
    }

    /// Moves the rigids, and the patches with them. `free` is each one's velocity in free flight.
    fn advance(&mut self, seconds: f64, carried: &[(usize, Twist)], free: &[DVec3]) {
        for patch in &mut self.patches {
            let ([one, other], normal) = (
                patch.pair.map(|own| &self.rigids[own]),
                patch.manifold.normal,
            );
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
            effect.shift += (rigid.moving.linear - *free) * seconds;
            effect.strayed = effect.strayed.max(effect.shift.length());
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
            let rigids = patch.pair.map(|index| &self.rigids[index]);
            match (rigids[0].target, patch.role) {
                (Target::Body(body), Role::Solids | Role::Feet(_)) if patch.has_borne() => {
                    Some(patch.touch(body, rigids))
                }
                _ => None,
            }
        };
        let mut touches: Vec<Touch> = self.patches.iter().filter_map(touch).collect();
        touches.sort_by_cached_key(Touch::key);
        touches
    }
}

/// Wakes both bodies of a pair if either is awake. Returns whether that woke one.
fn wake(rigids: &mut [Rigid], pair: [usize; 2]) -> bool {
    let sleeper = |&index: &usize| rigids[index].is_asleep && rigids[index].collider.is_some();
    let is_stirred = pair.iter().any(|&index| !rigids[index].is_asleep);
    let woken = pair.into_iter().find(sleeper).filter(|_| is_stirred);
    woken
        .inspect(|&index| rigids[index].is_asleep = false)
        .is_some()
}
