//! Reorders tests whose order does not matter, so that paths can share their tails.
//!
//! A run is a row of tests that all leave for the same place, as a convex solid's sides all leave
//! for empty space. Two runs with the same two ends can share whichever tests they have in common,
//! if those come last. A box's upright sides serve both the standing and the crouching hull that way.

use crate::base::planes::{PlaneRef, PlaneTable};
use crate::geometry::graph::{Graph, renamed};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many other runs are looked at for each test, on either side in the list of its users.
const NEIGHBOURS: usize = 12;
/// A longer run is taken as two, which bounds the work.
const LONGEST_RUN: usize = 96;

/// Links are indices of runs, or contents if negative.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Run {
    /// Where a point in front of any test goes.
    exit: i32,
    /// Where a point behind them all goes.
    end: i32,
    /// Sorted.
    tests: Vec<PlaneRef>,
}

#[derive(Default)]
struct Runs {
    list: Vec<Run>,
    known: FxHashMap<Run, i32>,
}

impl Runs {
    fn test(&mut self, plane: PlaneRef, front: i32, back: i32) -> i32 {
        if front == back {
            return front;
        }
        let run = self
            .longer(plane, front, back)
            .or_else(|| self.longer(plane.flipped(), back, front));
        let run = run.unwrap_or_else(|| {
            // Contents are the likeliest exit to be shared, and empty space the likeliest of those.
            let leaves_in_front = if front < 0 && back < 0 {
                front > back
            } else {
                front < back
            };
            if leaves_in_front {
                Run {
                    exit: front,
                    end: back,
                    tests: vec![plane],
                }
            } else {
                Run {
                    exit: back,
                    end: front,
                    tests: vec![plane.flipped()],
                }
            }
        });
        *self.known.entry(run).or_insert_with_key(|run| {
            self.list.push(run.clone());
            self.list.len() as i32 - 1
        })
    }

    /// The run at `next` with one more test, if that leaves for the same place.
    fn longer(&self, test: PlaneRef, exit: i32, next: i32) -> Option<Run> {
        let next = self.list.get(usize::try_from(next).ok()?)?;
        let mut run = match next.tests[..] {
            _ if next.exit == exit && next.tests.len() < LONGEST_RUN => next.clone(),
            [only] if next.end == exit => Run {
                exit,
                end: next.exit,
                tests: vec![only.flipped()],
            },
            _ => return None,
        };
        if let Err(place) = run.tests.binary_search(&test) {
            run.tests.insert(place, test);
        }
        Some(run)
    }
}

/// The same hulls in fewer nodes. The heads are changed to suit.
pub fn shared(graph: &Graph, heads: &mut [i32], planes: &PlaneTable) -> Graph {
    let (mut runs, mut links) = (Runs::default(), Vec::new());
    for node in &graph.nodes {
        let [front, back] = node.children.map(|child| renamed(&links, child));
        links.push(runs.test(PlaneRef::new(node.plane, false), front, back));
    }
    let run_brushes: FxHashMap<i32, u32> = links
        .iter()
        .copied()
        .zip(graph.brushes.iter().copied())
        .collect();
    heads
        .iter_mut()
        .for_each(|head| *head = renamed(&links, *head));

    let mut is_used = vec![false; runs.list.len()];
    let mark = |is_used: &mut [bool], link: i32| {
        usize::try_from(link)
            .into_iter()
            .for_each(|run| is_used[run] = true)
    };
    heads.iter().for_each(|&head| mark(&mut is_used, head));
    let mut by_ends: Vec<usize> = Vec::new();
    for (index, run) in runs.list.iter().enumerate().rev() {
        if is_used[index] {
            by_ends.push(index);
            [run.exit, run.end]
                .into_iter()
                .for_each(|link| mark(&mut is_used, link));
        }
    }
    let ends = |&index: &usize| (runs.list[index].exit, runs.list[index].end);
    by_ends.sort_by_key(ends);
    let order_group = |group: &[usize]| {
        let orders = ordered(
            group
                .iter()
                .map(|&index| runs.list[index].tests.clone())
                .collect(),
            planes,
        );
        group.iter().copied().zip(orders).collect::<Vec<_>>()
    };
    let mut orders: Vec<(usize, Vec<PlaneRef>)> = by_ends
        .par_chunk_by(|a, b| ends(a) == ends(b))
        .flat_map_iter(order_group)
        .collect();
    orders.sort_unstable_by_key(|(index, _)| *index);

    let (mut result, mut starts) = (Graph::default(), vec![0; runs.list.len()]);
    for (index, order) in orders {
        let Run { exit, end, .. } = runs.list[index];
        let [exit, end] = [exit, end].map(|link| renamed(&starts, link));
        let brush = run_brushes[&(index as i32)];
        starts[index] = order
            .into_iter()
            .fold(end, |next, test| result.test(test, exit, next, brush));
    }
    heads
        .iter_mut()
        .for_each(|head| *head = renamed(&starts, *head));
    result
}

/// Each set's tests from last to first. The two sets with most in common are given that as their
/// tail, which then stands in for them both, until no two have anything in common.
fn ordered(sets: Vec<Vec<PlaneRef>>, planes: &PlaneTable) -> Vec<Vec<PlaneRef>> {
    debug_assert!(sets.iter().all(|set| set.is_sorted()));
    let count = sets.len();
    let mut pairing = Pairing::new(sets);
    // Each place waits with the most that it could have in common with another.
    let mut queue: BinaryHeap<(usize, Reverse<usize>)> = (0..count)
        .map(|place| (pairing.sets[place].len(), Reverse(place)))
        .collect();
    while let Some((hope, Reverse(place))) = queue.pop() {
        let Some((size, pair)) = pairing.best_partner(place) else {
            continue;
        };
        // Otherwise a better pair may be waiting, and this one takes its turn again.
        if size >= hope {
            pairing.share_tail(pair);
        }
        queue.push((size, Reverse(place)));
    }
    let mut orders = with_tails_last(&pairing.sets, &pairing.tails, planes);
    orders.truncate(count);
    orders
}

/// Sets that are being paired off. A tail takes the place of one of its two sets, so that
/// neighbours stay neighbours.
struct Pairing {
    /// The given ones, then the tails.
    sets: Vec<Vec<PlaneRef>>,
    /// For each of those, the set that is its tail.
    tails: Vec<Option<usize>>,
    /// For each place, the set that stands there.
    holders: Vec<Option<usize>>,
    /// For each test, the places that have it, sorted.
    users: FxHashMap<PlaneRef, Vec<usize>>,
    /// Working memory.
    near: Vec<usize>,
}

/// A place, and the set that stands there.
type Holder = (usize, usize);

impl Pairing {
    fn new(sets: Vec<Vec<PlaneRef>>) -> Self {
        let mut users: FxHashMap<PlaneRef, Vec<usize>> = FxHashMap::default();
        for (place, set) in sets.iter().enumerate() {
            set.iter()
                .for_each(|&test| users.entry(test).or_default().push(place));
        }
        Self {
            tails: vec![None; sets.len()],
            holders: (0..sets.len()).map(Some).collect(),
            sets,
            users,
            near: Vec::new(),
        }
    }

    /// The nearby set that has most in common with the one at a place, and how much.
    fn best_partner(&mut self, place: usize) -> Option<(usize, [Holder; 2])> {
        let Self {
            sets,
            holders,
            users,
            near,
            ..
        } = self;
        let own = holders[place]?;
        near.clear();
        for list in sets[own].iter().map(|test| &users[test]) {
            let at = list.partition_point(|&other| other < place);
            near.extend(&list[at.saturating_sub(NEIGHBOURS)..list.len().min(at + NEIGHBOURS + 1)]);
        }
        near.sort_unstable();
        near.dedup();
        let others = near.iter().filter(|&&other| other != place);
        let partners = others.filter_map(|&other| Some((other, holders[other]?)));
        let overlap = |(other, set): Holder| {
            let size = common(&sets[own], &sets[set]).count();
            (size, Reverse(sets[set].len()), (other, set))
        };
        let (size, _, partner) = partners.map(overlap).max()?;
        Some((size, [(place, own), partner]))
    }

    /// Puts what two sets have in common in the first one's place, and empties the second's.
    fn share_tail(&mut self, [first, second]: [Holder; 2]) {
        let Self {
            sets,
            tails,
            holders,
            users,
            ..
        } = self;
        let tail: Vec<PlaneRef> = common(&sets[first.1], &sets[second.1]).collect();
        for ((place, set), kept) in [(first, &tail[..]), (second, &[])] {
            for test in sets[set]
                .iter()
                .filter(|test| kept.binary_search(test).is_err())
            {
                let list = users.entry(*test).or_default();
                if let Ok(at) = list.binary_search(&place) {
                    list.remove(at);
                }
            }
            tails[set] = Some(sets.len());
        }
        (holders[first.0], holders[second.0]) = (Some(sets.len()), None);
        sets.push(tail);
        tails.push(None);
    }
}

/// Each set's tests from last to first, those of its tail before its own.
fn with_tails_last(
    sets: &[Vec<PlaneRef>],
    tails: &[Option<usize>],
    planes: &PlaneTable,
) -> Vec<Vec<PlaneRef>> {
    // Tails come after their sets, so going backwards finds each one ordered already.
    let mut orders: Vec<Vec<PlaneRef>> = vec![Vec::new(); sets.len()];
    for index in (0..sets.len()).rev() {
        let (mut order, shared) = tails[index].map_or((Vec::new(), &[][..]), |tail| {
            (orders[tail].clone(), &sets[tail])
        });
        let own = order.len();
        order.extend(
            sets[index]
                .iter()
                .filter(|test| shared.binary_search(test).is_err()),
        );
        // Most traces pass beside a solid, and leave soonest if the sides of its box come first.
        order[own..].sort_by_key(|test| {
            let plane = planes.at(test.index());
            (plane.normal.z.abs() < 0.7, plane.axis().is_some())
        });
        debug_assert_eq!(
            order.len(),
            sets[index].len(),
            "a tail is a part of its set"
        );
        orders[index] = order;
    }
    orders
}

fn common<'a>(a: &'a [PlaneRef], b: &'a [PlaneRef]) -> impl Iterator<Item = PlaneRef> + 'a {
    a.iter()
        .copied()
        .filter(|test| b.binary_search(test).is_ok())
}
