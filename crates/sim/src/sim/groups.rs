//! Gathers the bodies that may meet into groups, and solves each.

use super::State;
use super::crowd::{Crowd, LEEWAY};
use super::step::map;
use crate::entry::Entry;
use crate::group::{Group, Member, scenery_near};
use crate::joint::Joint;
use crate::moves::{Change, Move};
use crate::physics::{Sets, Touch};
use crate::surroundings::Surroundings;
use glam::DVec3;

/// How often groups are solved again, when impacts have sent bodies towards others.
const ROUNDS: usize = 5;

/// Bodies that may meet, by their indices among the entries, with pairs by their places in that.
#[derive(Default)]
struct Gathering<'a> {
    bodies: Vec<usize>,
    pairs: Vec<[usize; 2]>,
    joints: Vec<&'a Joint>,
}

impl State {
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

    /// Returns what contact does to each body, and the touches.
    pub(super) fn solve(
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
}
