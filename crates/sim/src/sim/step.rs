//! One tick of every body: each plans its move alone, those that meet are solved in groups, and
//! each takes what contact has changed.

use super::State;
use super::crowd::{Crowd, LEEWAY};
use crate::body::Contact;
use crate::entry::Entry;
use crate::error::SimError;
use crate::id::Target;
use crate::joint::Joint;
use crate::motion::Frame;
use crate::moves::{Change, Move, put_to_sleep};
use crate::physics::{Rigid, Touch};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use glam::DVec3;
use rayon::prelude::*;

/// Fewer bodies than this are not worth waking threads for.
const MANY: usize = 128;

/// In order, on as many threads as a number of bodies is worth.
pub fn map<T: Send>(
    count: usize,
    bodies: usize,
    each: impl Fn(usize) -> T + Sync + Send,
) -> Vec<T> {
    if bodies >= MANY && rayon::current_num_threads() > 1 {
        (0..count)
            .into_par_iter()
            .with_min_len((count / 32).max(1))
            .map(each)
            .collect()
    } else {
        (0..count).map(each).collect()
    }
}

impl State {
    /// Returns what bodies ran into by their own steps, and what has gone wrong for one.
    pub(super) fn move_bodies(
        &mut self,
        around: &mut Surroundings,
    ) -> (Vec<Contact>, Option<SimError>) {
        let count = self.entries.len();
        let ships: Vec<(usize, u16)> = (self.entries.iter().enumerate())
            .filter_map(|(index, entry)| Some((index, entry.body.cabin()?)))
            .collect();
        let mut awake: Vec<usize> = (0..count)
            .filter(|&own| !self.entries[own].is_asleep())
            .collect();
        if awake.is_empty() {
            self.carry_cabins(&ships, around);
            return (Vec::new(), None);
        }
        let joined = self.joints.iter().filter_map(|(_, joint)| self.ends(joint));
        awake.extend(joined.flatten());
        let mut crowd = Crowd::new(&self.entries, awake, around);
        let mut moves = self.plan_moves(&mut crowd, &ships, around);
        let (changes, touches) = self.solve(&moves, &mut crowd, around);
        self.remember(touches, &changes);

        let expected: Vec<DVec3> = (ships.iter())
            .map(|&(ship, _)| self.cargo_momentum(ship, Some(around)).0)
            .collect();
        let impacts = self.finish(&mut moves, &changes, around);
        for (&(ship, _), expected) in ships.iter().zip(expected) {
            self.recoil(ship, expected);
            self.jolt(ship, changes[ship].boost, around.universe());
        }

        // Frames are changed last, and ships' before those of what may enter them.
        for &(ship, _) in ships.iter().filter(|&&(ship, _)| !changes[ship].is_asleep) {
            self.entries[ship].body.settle(&around.next);
        }
        self.carry_cabins(&ships, around);
        for (entry, change) in self.entries.iter_mut().zip(&changes) {
            if !change.is_asleep && entry.body.cabin().is_none() {
                entry.body.settle(&around.next);
            }
        }
        let trouble = |(plan, entry): (&Move, &Entry)| match plan.fault {
            Some(fault) => Some(SimError::Controller(entry.name.to_string(), fault)),
            None => plan
                .is_stopped
                .then(|| SimError::Edge(entry.name.to_string())),
        };
        (impacts, moves.iter().zip(&self.entries).find_map(trouble))
    }

    fn carry_cabins(&self, ships: &[(usize, u16)], around: &mut Surroundings) {
        for &(ship, cabin) in ships {
            around
                .next
                .carry(cabin, Some(&self.entries[ship].body.motion));
        }
    }

    /// The indices of a joint's bodies; the same twice if it is to scenery. `None` while one rides.
    pub(super) fn ends(&self, joint: &Joint) -> Option<[usize; 2]> {
        let other = if let Target::Body(id) = joint.other {
            id
        } else {
            joint.body
        };
        let index = |id| {
            self.index_of(id)
                .filter(|&index| !self.entries[index].body.is_riding())
        };
        Some([index(joint.body)?, index(other)?])
    }

    /// The bodies that a walker or a craft may stand on, as it sees them.
    fn footholds<'a>(
        &'a self,
        index: usize,
        near: &[[usize; 2]],
        around: &'a Surroundings,
    ) -> Vec<Rigid<'a>> {
        let own = &self.entries[index].body;
        if own.chassis().is_none() && !own.walker().is_some_and(|walker| walker.is_grounded) {
            return Vec::new();
        }
        let rigid = |&[_, other]: &[usize; 2]| {
            let entry @ Entry { id, body, .. } = &self.entries[other];
            let mut motion = body.motion;
            motion.rotation = body.solid_rotation(&motion);
            let motion = around.now.convert(&motion, own.motion.frame).ok()?;
            let rigid = body.rigid(
                (*id, entry.collider()),
                &motion,
                own.motion.position,
                around,
            );
            // Most walkers near are beside, and not under.
            let is_beside =
                body.walker().is_some() && rigid.at.dot(own.motion.rotation * DVec3::Z) > -0.4;
            (!is_beside).then_some(rigid)
        };
        let near = &near[near.partition_point(|pair| pair[0] < index)..];
        near.iter()
            .take_while(|pair| pair[0] == index)
            .filter_map(rigid)
            .collect()
    }

    fn plan_moves(
        &self,
        crowd: &mut Crowd,
        ships: &[(usize, u16)],
        around: &mut Surroundings,
    ) -> Vec<Move> {
        let is_mover = |pair: &[usize; 2]| !self.entries[pair[0]].body.is_prop();
        let both_ways = crowd.pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let mut near: Vec<[usize; 2]> = both_ways.filter(is_mover).collect();
        near.sort_unstable();
        let plan = |index: usize, around: &Surroundings| {
            let (entry, footholds) = (&self.entries[index], self.footholds(index, &near, around));
            Move::plan(
                (&entry.body, entry.collider()),
                &entry.input,
                entry.is_asleep(),
                Some(&footholds),
                around,
            )
        };
        // What is in a ship must know where that is going.
        for &(ship, cabin) in ships {
            let Move { flight, start, .. } = plan(ship, around);
            around.next.carry(cabin, Some(&flight.ending(&start)));
        }
        let count = self.entries.len();
        let mut moves = map(count, count, |index| plan(index, around));
        for index in 0..count {
            for reaction in moves[index].reactions.clone() {
                let Target::Body(id) = reaction.on else {
                    continue;
                };
                let (Some(under), from) = (self.index_of(id), &moves[index].start) else {
                    continue;
                };
                let seen = around
                    .now
                    .convert(from, moves[under].start.frame)
                    .unwrap_or(*from);
                let impulse = reaction
                    .impulse
                    .turned(seen.rotation * from.rotation.inverse());
                moves[under].press(impulse, self.entries[under].collider());
            }
        }
        // Whether a body pressed on an entry in the last tick.
        let is_pressed = |index: usize, id| {
            let touches = &self.touches[self.touches.partition_point(|own| own.body < id)..];
            let mut own = touches.iter().take_while(|own| own.body == id);
            own.any(|own| own.other == Target::Body(self.entries[index].id))
        };
        for &[own, other] in near
            .iter()
            .filter(|pair| self.entries[pair[0]].body.chassis().is_some())
        {
            let ids = [own, other].map(|index| self.entries[index].id);
            if moves[own].is_pressed || is_pressed(own, ids[1]) || is_pressed(other, ids[0]) {
                moves[own].bear_load();
            }
        }
        let stray = |(index, (plan, entry)): (usize, (&Move, &Entry))| {
            let motion = &entry.body.motion;
            let shift = DVec3::from(plan.start.position - motion.position)
                + (plan.flight.drift.linear - motion.velocity) * TICK;
            (shift.length() > LEEWAY && !plan.is_asleep).then_some((index, shift, 0.0))
        };
        let strays: Vec<_> = moves
            .iter()
            .zip(&self.entries)
            .enumerate()
            .filter_map(stray)
            .collect();
        crowd.widen(&strays, around);
        moves
    }

    /// Keeps this tick's touches, and the old ones of what has slept through it.
    fn remember(&mut self, mut touches: Vec<Touch>, changes: &[Change]) {
        let sleeps = |id| {
            self.index_of(id)
                .is_some_and(|index| changes[index].is_asleep)
        };
        touches.extend(self.touches.iter().filter(|touch| {
            sleeps(touch.body) && !matches!(touch.other, Target::Body(id) if !sleeps(id))
        }));
        if !touches.is_sorted_by_key(Touch::key) {
            touches.sort_by_cached_key(Touch::key);
        }
        self.touches = touches;
    }

    /// Ends each move. Bodies that press on each other fall asleep together, once scenery bears them.
    fn finish(
        &mut self,
        moves: &mut [Move],
        changes: &[Change],
        around: &Surroundings,
    ) -> Vec<Contact> {
        let (mut impacts, mut islands) = (Vec::new(), vec![(true, false); moves.len()]);
        let all = self.entries.iter_mut().zip(moves).zip(changes);
        for ((entry, plan), change) in all.filter(|(_, change)| !change.is_asleep) {
            plan.finish(entry.collider(), change, around);
            entry.body.clone_from(&plan.body);
            impacts.extend(impact_of(entry, plan));
            let mut rested = *entry.rested();
            let is_ready = plan.count_rest(&mut rested, entry.collider(), around);
            *entry.rested() = rested;
            let (are_ready, is_held) = &mut islands[change.island];
            *are_ready &= is_ready && entry.body.walker().is_none();
            *is_held |= plan.is_held(change);
        }
        for (entry, change) in self.entries.iter_mut().zip(changes) {
            if !change.is_asleep && islands[change.island] == (true, true) {
                let mut motion = entry.body.motion;
                put_to_sleep(&mut motion, entry.rested());
                entry.body.motion = motion;
            }
        }
        impacts
    }
}

fn impact_of(entry: &Entry, plan: &Move) -> Option<Contact> {
    let (impact, motion) = (
        plan.impact.filter(|own| own.speed > 0.0)?,
        &entry.body.motion,
    );
    let other = match motion.frame {
        Frame::Site(site) => Target::Site(site),
        Frame::Ground(planet) => Target::Planet(planet),
        _ => return None,
    };
    let across = entry.body.solid_rotation(motion).inverse() * impact.normal;
    let depth = across.abs().dot(entry.collider().half_size);
    Some(Contact {
        body: entry.id,
        other,
        frame: motion.frame,
        position: motion.position.offset(impact.normal * -depth).ok()?,
        normal: impact.normal,
        impulse: impact.speed * entry.body.mass(),
    })
}
