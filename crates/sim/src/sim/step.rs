//! One tick of every body: each plans its move alone, those that meet are solved in groups, and
//! each takes what contact has changed.

use super::State;
use super::crowd::{Crowd, LEEWAY};
use crate::body::Contact;
use crate::entry::Entry;
use crate::group::{Group, Member, scenery_near};
use crate::id::Target;
use crate::joint::Joint;
use crate::motion::Frame;
use crate::moves::{Change, Move, put_to_sleep};
use crate::physics::{Rigid, Sets, Touch};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use glam::DVec3;
use rayon::prelude::*;

/// Fewer bodies than this are not worth waking threads for.
const MANY: usize = 128;
/// How often groups are solved again, when impacts have sent bodies towards others.
const ROUNDS: usize = 5;

/// In order, on as many threads as a number of bodies is worth.
fn map<T: Send>(count: usize, bodies: usize, each: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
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

/// Bodies that may meet, by their indices among the entries, with pairs by their places in that.
#[derive(Default)]
struct Gathering<'a> {
    bodies: Vec<usize>,
    pairs: Vec<[usize; 2]>,
    joints: Vec<&'a Joint>,
}

impl State {
    /// Returns what bodies ran into by their own steps, and one that has reached the edge of space.
    pub(super) fn move_bodies(
        &mut self,
        around: &mut Surroundings,
    ) -> (Vec<Contact>, Option<usize>) {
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
        for is_ship in [true, false] {
            for (entry, change) in self.entries.iter_mut().zip(&changes) {
                if !change.is_asleep && entry.body.cabin().is_some() == is_ship {
                    entry.body.settle(&around.next);
                }
            }
            self.carry_cabins(&ships, around);
        }
        (impacts, moves.iter().position(|plan| plan.is_stopped))
    }

    fn carry_cabins(&self, ships: &[(usize, u16)], around: &mut Surroundings) {
        for &(ship, cabin) in ships {
            around
                .next
                .carry(cabin, Some(&self.entries[ship].body.motion));
        }
    }

    /// The indices of a joint's bodies; the same twice if it is to scenery. `None` while one rides.
    fn ends(&self, joint: &Joint) -> Option<[usize; 2]> {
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

    /// The groups that have a body which is to be solved and one that is awake.
    fn gather<'a>(
        &self,
        moves: &[Move],
        pairs: &[[usize; 2]],
        joints: &'a [Joint],
        is_due: &[bool],
    ) -> Vec<Gathering<'a>> {
        let mut sets = Sets::new(moves.len());
        let joined = joints
            .iter()
            .filter_map(|joint| Some((joint, self.ends(joint)?)));
        let linked = pairs
            .iter()
            .copied()
            .chain(joined.clone().map(|(_, ends)| ends));
        linked.for_each(|[a, b]| sets.join(a, b));
        let mut needs = vec![[false; 2]; moves.len()];
        for (index, plan) in moves.iter().enumerate() {
            let [due, awake] = &mut needs[sets.find(index)];
            (*due, *awake) = (*due || is_due[index], *awake || !plan.is_asleep);
        }
        // For each body: its group, and its place in that.
        let (mut homes, mut groups) = (vec![None; moves.len()], Vec::<Gathering>::new());
        for index in 0..moves.len() {
            let set = sets.find(index);
            if needs[set] == [true; 2] {
                let group = homes[set].map_or(groups.len(), |(group, _)| group);
                groups.resize_with(groups.len().max(group + 1), Gathering::default);
                homes[index] = Some((group, groups[group].bodies.len()));
                groups[group].bodies.push(index);
            }
        }
        for pair in pairs {
            if let [Some((group, a)), Some((_, b))] = pair.map(|index| homes[index]) {
                groups[group].pairs.push([a, b]);
            }
        }
        for (joint, [body, _]) in joined {
            homes[body].inspect(|&(group, _)| groups[group].joints.push(joint));
        }
        groups
    }

    fn solve(
        &self,
        moves: &[Move],
        crowd: &mut Crowd,
        around: &Surroundings,
    ) -> (Vec<Change>, Vec<Touch>) {
        let (entries, universe, count) = (&self.entries, around.universe(), moves.len());
        let latch = |(entry, plan): (&Entry, &Move)| plan.body.chassis()?.latch(entry.id, universe);
        let latches = entries.iter().zip(moves).filter_map(latch);
        let joints: Vec<Joint> = self.joints.iter().map(|own| own.1).chain(latches).collect();
        let mut is_due = vec![false; count];
        let linked = joints.iter().filter_map(|joint| self.ends(joint));
        (crowd.pairs.iter().copied().chain(linked).flatten())
            .for_each(|index| is_due[index] = true);
        let look = |index: usize, spare: f64| {
            scenery_near(&moves[index], entries[index].collider(), spare, around)
        };
        let mut scenery = map(count, count, |index| {
            match is_due[index] || !moves[index].is_asleep {
                true => look(index, 0.0),
                false => Vec::new(),
            }
        });
        (is_due.iter_mut().zip(&scenery)).for_each(|(is_due, own)| *is_due |= !own.is_empty());

        let untouched = |(island, plan): (usize, &Move)| Change {
            is_asleep: plan.is_asleep,
            island,
            ..Change::default()
        };
        let mut changes: Vec<Change> = moves.iter().enumerate().map(untouched).collect();
        // Each group's, with its first body.
        let mut touches: Vec<(usize, Vec<Touch>)> = Vec::new();
        for _ in 0..ROUNDS {
            let groups = self.gather(moves, &crowd.pairs, &joints, &is_due);
            let outcomes = map(
                groups.len(),
                groups.iter().map(|own| own.bodies.len()).sum(),
                |index| {
                    let Gathering {
                        bodies,
                        pairs,
                        joints,
                    } = &groups[index];
                    let member = |&own: &usize| Member {
                        id: entries[own].id,
                        plan: &moves[own],
                        collider: entries[own].collider(),
                        cargo: self.cargo(own, universe),
                        scenery: &scenery[own],
                    };
                    let members = &bodies.iter().map(member).collect::<Vec<Member>>();
                    Group {
                        members,
                        pairs,
                        joints,
                        memory: &self.touches,
                        around,
                    }
                    .step()
                },
            );
            groups
                .iter()
                .flat_map(|own| &own.bodies)
                .for_each(|&index| is_due[index] = true);
            touches.retain(|(first, _)| !is_due[*first]);
            let mut strays = Vec::new();
            for (Gathering { bodies, .. }, outcome) in groups.iter().zip(outcomes) {
                let Some(outcome) = outcome else { continue };
                touches.push((bodies[0], outcome.touches));
                for (&index, change) in bodies.iter().zip(outcome.changes) {
                    changes[index] = Change {
                        island: bodies[change.island],
                        ..change
                    };
                    // By less than its own thickness, it cannot have passed through anything.
                    if change.strayed
                        > LEEWAY.max(entries[index].collider().half_size.min_element())
                    {
                        strays.push((index, DVec3::ZERO, 1.5 * change.strayed));
                    }
                }
            }
            is_due.fill(false);
            let new = crowd.widen(&strays, around).concat();
            new.iter().for_each(|&index| is_due[index] = true);
            let met = new.into_iter().map(|index| (index, 0.0));
            for (index, spare) in
                met.chain(strays.into_iter().map(|(index, _, spare)| (index, spare)))
            {
                for target in look(index, spare) {
                    if !scenery[index].contains(&target) {
                        scenery[index].push(target);
                        is_due[index] = true;
                    }
                }
            }
            if !is_due.contains(&true) {
                break;
            }
        }
        let all = touches
            .into_iter()
            .map(|(_, own)| own)
            .reduce(|mut all, mut own| {
                all.append(&mut own);
                all
            });
        (changes, all.unwrap_or_default())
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
