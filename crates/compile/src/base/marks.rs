//! Lays out the leaves' lists of faces in few marksurfaces.

use farlands_goldsrc::bsp::Bsp;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How many of the following lists decide the order of a list's faces.
const LOOK_AHEAD: usize = 3;

/// Gives each of a BSP's leaves its list, which must be sorted.
pub fn store(bsp: &mut Bsp, lists: &[Vec<u32>]) {
    let runs;
    (bsp.marksurfaces, runs) = pack(lists);
    for (leaf, run) in bsp.leaves.iter_mut().zip(runs) {
        leaf.marksurfaces = run;
    }
}

/// The marksurfaces, and each list's run of them. The lists must be sorted.
///
/// Leaves that follow one another have faces in common, so one run ends with what the next begins.
pub fn pack(lists: &[Vec<u32>]) -> (Vec<u32>, Vec<Range<u32>>) {
    let mut marks: Vec<u32> = Vec::new();
    let mut known: FxHashMap<&[u32], Range<u32>> = FxHashMap::default();
    let has = |list: &[u32], face: &u32| list.binary_search(face).is_ok();
    let mut runs = Vec::with_capacity(lists.len());
    for (index, list) in lists.iter().enumerate() {
        debug_assert!(list.is_sorted());
        let run = known.entry(list).or_insert_with(|| {
            let mut is_placed = vec![false; list.len()];
            let mut place = |face: &&u32| {
                let found = list.binary_search(face);
                found.is_ok_and(|at| !std::mem::replace(&mut is_placed[at], true))
            };
            let end = marks.len();
            let start = end - marks.iter().rev().take_while(&mut place).count();
            marks.extend(list.iter().filter(place));
            let following = lists[index + 1..].iter().filter(|list| !list.is_empty());
            let following: Vec<&Vec<u32>> = following.take(LOOK_AHEAD).collect();
            marks[end..].sort_by_cached_key(|face| {
                following.iter().take_while(|next| has(next, face)).count()
            });
            if list.is_empty() {
                0..0
            } else {
                start as u32..marks.len() as u32
            }
        });
        runs.push(run.clone());
    }
    (marks, runs)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_run_holds_just_its_list_and_neighbours_overlap() {
        let mut random = fastrand::Rng::with_seed(1);
        let list = |index: u32| (index..index + 8).filter(|_| random.u8(..4) > 0).collect();
        let lists: Vec<Vec<u32>> = (0..500).map(list).collect();
        let (marks, runs) = crate::base::marks::pack(&lists);
        for (list, run) in lists.iter().zip(runs) {
            let mut held = marks[run.start as usize..run.end as usize].to_vec();
            held.sort_unstable();
            assert_eq!(&held, list);
        }
        assert!(4 * marks.len() < 3 * lists.concat().len());
    }
}
