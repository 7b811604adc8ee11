//! Picks the plane that splits a cell.

use super::Purpose;
use super::fragments::{Fragment, Fragments};
use super::rollout::Rollout;
use super::sides::{Sides, planes_in};
use crate::base::planes::PlaneTable;
use crate::geometry::csg::Role;
use farlands_goldsrc::geometry::Bounds;

/// From this many planes on, a cell may also be halved by a plane that is no surface's.
const CROWDED: usize = 256;

#[derive(Clone, Copy)]
pub struct Choice {
    pub plane: u32,
    pub surface: u32,
    pub is_detail: bool,
}

impl Choice {
    fn of(fragment: &Fragment) -> Self {
        Self {
            plane: fragment.plane,
            surface: fragment.surface,
            is_detail: fragment.level > 0,
        }
    }
}

/// What a tree's planes are chosen to save, and how hard to look.
#[derive(Clone, Copy)]
pub struct Policy {
    /// The most planes that are weighed for one split.
    candidates: usize,
    /// How many of the best-looking ones are judged by finishing their trees.
    rollouts: usize,

    /// How much faster than their planes the nodes of a subtree are taken to grow.
    growth: f32,
    /// Of cutting a drawn face, in nodes.
    pub face_cost: f32,
    /// Of a second fragment on one plane, in nodes.
    fragment_cost: f32,
    /// Of splitting by an upright plane, in nodes. Subtrees of upright planes alone can be shared.
    upright_cost: f32,
}

impl Policy {
    pub fn of(purpose: Purpose) -> Self {
        let hasty = Self {
            candidates: 8,
            rollouts: 0,
            growth: 0.1,
            face_cost: 0.0,
            fragment_cost: 1.0,
            upright_cost: 0.0,
        };
        let careful = Self {
            fragment_cost: 0.5,
            ..hasty
        };
        match purpose {
            Purpose::Fill { .. } => hasty,
            Purpose::Draw => Self {
                candidates: 64,
                rollouts: 4,
                growth: 0.2,
                face_cost: 1.0,
                ..careful
            },
            Purpose::Clip { has_twin } => Self {
                candidates: 128,
                rollouts: 8,
                growth: 0.12,
                upright_cost: if has_twin { 3.0 } else { 0.0 },
                ..careful
            },
        }
    }

    /// About how many nodes a subtree with this many planes will have. The bits of a float are a
    /// rough logarithm, and unlike a library's they are the same on every system.
    #[inline]
    pub fn guess(&self, planes: u32) -> f32 {
        self.guess_of(planes as f32)
    }

    #[inline]
    fn guess_of(&self, planes: f32) -> f32 {
        let log = (planes + 1.0).to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0;
        planes * (1.0 + self.growth * log)
    }

    /// Up to `wanted` planes, the best first; none if no surface is left.
    pub fn choose(
        &self,
        fragments: &Fragments,
        planes: &PlaneTable,
        halving: bool,
        wanted: usize,
    ) -> Vec<Choice> {
        // Coarser detail goes first, and slivers get a plane only once nothing else is left.
        let Some(level) = fragments
            .list
            .iter()
            .filter(|f| f.counts())
            .map(|f| f.level)
            .min()
        else {
            let sliver = fragments.list.iter().find(|f| f.role != Role::Optional);
            return Vec::from_iter(sliver.map(|sliver| Choice {
                is_detail: false,
                ..Choice::of(sliver)
            }));
        };
        let candidates = self.candidates(fragments, level, planes, halving);
        if let [(_, only)] = candidates[..] {
            return vec![only];
        }
        debug_assert!(candidates.is_sorted_by_key(|(_, choice)| choice.plane));
        let sides = Sides::new(
            fragments,
            &candidates
                .iter()
                .map(|(_, choice)| choice.plane)
                .collect::<Vec<_>>(),
            planes,
        );
        let ranked = self.ranked(&candidates, &sides, planes, wanted.max(self.rollouts));
        // Where the sets are small enough, the best few are judged by finishing their trees.
        let finalists = ranked.iter().take(self.rollouts).map(|finalist| finalist.1);
        let best = match sides.words {
            _ if self.rollouts == 0 => None,
            1 => self.best_rollout::<1>(&sides, finalists),
            2 => self.best_rollout::<2>(&sides, finalists),
            _ => None,
        };
        let others = ranked
            .iter()
            .map(|other| other.1)
            .filter(|&other| Some(other) != best);
        best.into_iter()
            .chain(others)
            .take(wanted)
            .map(|index| candidates[index].1)
            .collect()
    }

    /// The `kept` candidates whose halves look cheapest, each with that cost, the best first. One
    /// that leaves every fragment on one side is never among them.
    fn ranked(
        &self,
        candidates: &[(f32, Choice)],
        sides: &Sides,
        planes: &PlaneTable,
        kept: usize,
    ) -> Vec<(f32, usize)> {
        // The planes and the fragments in a set.
        let count = |set: &[u64]| -> [u32; 2] {
            let words = set.iter().zip(&sides.tops);
            words.fold([0; 2], |[planes, all], (&word, &tops)| {
                [
                    planes + planes_in(word, tops).count_ones(),
                    all + word.count_ones(),
                ]
            })
        };
        let [_, total_fragments] = count(&sides.all);
        let weigh = |index: usize| {
            let [front, back] = sides.of(index);
            let cut_faces: u32 = front
                .iter()
                .zip(back)
                .zip(&sides.drawn)
                .map(|((a, b), drawn)| (a & b & drawn).count_ones())
                .sum();
            let counts = [count(front), count(back)];
            let guesses = counts.map(|[planes, all]| {
                self.guess_of(planes as f32 + self.fragment_cost * (all - planes) as f32)
            });
            let makes_headway = counts.iter().all(|&[_, all]| all < total_fragments);
            let upright = if planes.at(candidates[index].1.plane).normal.z == 0.0 {
                self.upright_cost
            } else {
                0.0
            };
            let cost = upright + guesses[0] + guesses[1] + self.face_cost * cut_faces as f32;
            makes_headway.then_some((cost, index))
        };
        let mut ranked: Vec<(f32, usize)> = (0..candidates.len()).filter_map(weigh).collect();
        // Of equal costs, the plane with more area wins.
        let order = |a: &(f32, usize), b: &(f32, usize)| {
            a.0.total_cmp(&b.0)
                .then(candidates[b.1].0.total_cmp(&candidates[a.1].0))
                .then(a.1.cmp(&b.1))
        };
        if ranked.len() > kept {
            ranked.select_nth_unstable_by(kept, order);
            ranked.truncate(kept);
        }
        ranked.sort_unstable_by(order);
        ranked
    }

    fn best_rollout<const W: usize>(
        &self,
        sides: &Sides,
        finalists: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let rollout = Rollout::<W>::new(sides, self);
        finalists
            .map(|index| (rollout.cost_from(sides.of(index)), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|best| best.1)
    }

    /// Planes of this detail level, each with its area, sorted by plane.
    fn candidates(
        &self,
        fragments: &Fragments,
        level: u32,
        planes: &PlaneTable,
        halving: bool,
    ) -> Vec<(f32, Choice)> {
        let mut candidates: Vec<(f32, Choice)> = Vec::with_capacity(fragments.list.len());
        for group in fragments.list.chunk_by(|a, b| a.plane == b.plane) {
            let mut members = group
                .iter()
                .filter(|f| !f.is_sliver && f.level <= level)
                .peekable();
            if let Some(&first) = members.peek() {
                // Planes along the axes seldom graze other surfaces, and are quicker to trace.
                let favour = if planes.at(first.plane).axis().is_some() {
                    4.0
                } else {
                    1.0
                };
                candidates.push((
                    favour * members.map(|f| f.area).sum::<f32>(),
                    Choice {
                        is_detail: level > 0,
                        ..Choice::of(first)
                    },
                ));
            }
        }
        let (count, any) = (candidates.len(), candidates[0].1);
        if count > self.candidates {
            candidates.select_nth_unstable_by(self.candidates, |a, b| {
                b.0.total_cmp(&a.0).then(a.1.plane.cmp(&b.1.plane))
            });
            candidates.truncate(self.candidates);
            if count >= CROWDED && halving {
                let sample = fragments.list.iter().step_by(fragments.list.len() / 64 + 1);
                let middle = Bounds::of(sample.map(|fragment| fragment.centre)).centre();
                candidates.extend(
                    (0..3)
                        .filter_map(|axis| planes.axial_near(axis, middle[axis]))
                        .map(|plane| (0.0, Choice { plane, ..any })),
                );
            }
            candidates.sort_by_key(|(_, choice)| choice.plane);
            candidates.dedup_by_key(|(_, choice)| choice.plane);
        }
        candidates
    }
}
