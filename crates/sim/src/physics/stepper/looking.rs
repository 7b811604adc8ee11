//! Finds a step's patches.

use super::{CRASH_SPEED, Candidate, HEAP, Stepper, both};
use crate::id::{BodyId, Target};
use crate::physics::manifold::{Manifold, Point, Scratch};
use crate::physics::pair::{MARGIN, Pair};
use crate::physics::patch::{Patch, Role, Touch};
use crate::physics::rigid::Rigid;
use glam::DVec3;

impl Stepper<'_> {
    /// Finds the patches that the present moves call for, and wakes what they touch. Returns whether
    /// there are new ones. In the last step, what would be swept gets its contact ahead of time.
    pub(super) fn look(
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
                let two @ Pair(one, other) = self.pair(pair);
                if one.is_asleep && other.is_asleep || looked == f64::INFINITY {
                    continue;
                }
                let (reach, meeting) = (
                    two.reach(seconds),
                    is_last.then(|| two.meeting(seconds)).flatten(),
                );
                if reach <= looked && meeting.is_none() {
                    continue;
                }
                found.clear();
                two.touch(DVec3::ZERO, reach + MARGIN, scratch, &mut found);
                if let Some(meeting) = meeting {
                    let mut ahead = Vec::new();
                    two.touch(
                        two.velocity() * meeting,
                        reach + MARGIN,
                        scratch,
                        &mut ahead,
                    );
                    found.extend(ahead);
                }
                let is_convex =
                    other.scenery.is_none() && one.parts().len() * other.parts().len() == 1;
                let is_parted = is_convex && !found.is_empty();
                // For the bodies of a heap, that plane is enough.
                let is_settled = meeting.is_some() || is_parted && self.rigids.len() > HEAP[0];
                self.candidates[index].is_parted = is_parted;
                self.candidates[index].looked = if is_settled {
                    f64::INFINITY
                } else {
                    reach + MARGIN
                };
                if !found.is_empty() {
                    stale.extend((looked >= 0.0).then_some(pair));
                    has_woken |= wake(&mut self.rigids, pair);
                    has_found = true;
                    self.admit(index, &found, recent);
                }
            }
        }
        stale.sort_unstable();
        for place in (0..old).rev().filter(|_| !stale.is_empty()) {
            let patch = &self.patches[place];
            if patch.role == Role::Solids && stale.binary_search(&patch.pair).is_ok() {
                self.patches.swap_remove(place);
            }
        }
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
        let start = match recent {
            None if remembers => *self.effects[pair[0]]
                .memory
                .get_or_insert_with(|| memory.partition_point(|own| own.body < body)),
            _ => 0,
        };
        let known = &memory[start..];
        let known = &known[gallop(known, key)..];
        let known = &known[..known.iter().take_while(|touch| touch.key() == key).count()];
        let first = self.patches.len();
        for manifold in found {
            let rigids @ [one, other] = both(&self.rigids, pair);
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
            touch.hand_over(&mut self.patches[first..], both(&self.rigids, pair));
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
}

/// Where a key's touches begin, which is most often near the start.
fn gallop(touches: &[Touch], key: (BodyId, Target)) -> usize {
    let is_before = |touch: &Touch| touch.key() < key;
    match touches.iter().take(8).position(|touch| !is_before(touch)) {
        Some(place) => place,
        None => touches.partition_point(is_before),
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
