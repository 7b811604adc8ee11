//! Which fragments lie on which side of each candidate plane, as sets of bits, so that whole
//! trees can be tried out with a few machine words to a node.

use super::fragments::{Fragment, Fragments};
use crate::base::planes::PlaneTable;
use crate::geometry::csg::Role;
use farlands_goldsrc::geometry::ON_PLANE;
use glam::Vec3;

/// Planes are tested this many at a time, which the compiler turns into SIMD.
const LANES: usize = 8;
/// A plane's fragments take adjacent bits of one word. Past this many, they count as several planes.
const LONGEST_RUN: usize = 16;

/// One bit for each fragment that counts.
pub struct Sides {
    /// Words in a set.
    pub words: usize,
    pub all: Vec<u64>,
    /// The highest bit of each plane's run.
    pub tops: Vec<u64>,
    pub drawn: Vec<u64>,
    /// For each bit in `tops`, its plane's place among the candidates.
    pub candidate_at: Vec<Option<u16>>,
    /// For each candidate: the set in front, then the set behind.
    rows: Vec<u64>,
}

/// Of a word of a set, the top bit of each plane that has a fragment there.
#[inline]
pub fn planes_in(word: u64, tops: u64) -> u64 {
    // Adding ones to the rest of a run carries into its top bit unless the rest is empty.
    (((word & !tops).wrapping_add(!tops)) | word) & tops
}

impl Sides {
    /// `candidates` are indices into the plane table, sorted.
    pub fn new(fragments: &Fragments, candidates: &[u32], planes: &PlaneTable) -> Self {
        let counted: Vec<&Fragment> = fragments.list.iter().filter(|f| f.counts()).collect();
        let mut slots: Vec<Option<&Fragment>> =
            Vec::with_capacity(counted.len() + counted.len() / 4);
        let mut runs = Vec::with_capacity(counted.len());
        for run in counted
            .chunk_by(|a, b| a.plane == b.plane)
            .flat_map(|group| group.chunks(LONGEST_RUN))
        {
            if slots.len() % 64 + run.len() > 64 {
                slots.resize(slots.len().next_multiple_of(64), None);
            }
            slots.extend(run.iter().copied().map(Some));
            runs.push((slots.len() - 1, run[0].plane));
        }
        let words = slots.len().div_ceil(64);
        let set = |member: &dyn Fn(&Fragment) -> bool| -> Vec<u64> {
            let word = |slots: &[Option<&Fragment>]| {
                slots.iter().rev().fold(0, |word, slot| {
                    word << 1 | u64::from(slot.is_some_and(member))
                })
            };
            slots.chunks(64).map(word).collect()
        };
        let mut sides = Self {
            words,
            all: set(&|_| true),
            tops: vec![0; words],
            drawn: set(&|fragment| fragment.role == Role::Drawn),
            candidate_at: vec![None; slots.len()],
            rows: vec![0; 2 * words * candidates.len()],
        };
        sides.classify(fragments, &slots, candidates, planes);
        for (top, plane) in runs {
            sides.tops[top / 64] |= 1 << (top % 64);
            if let Ok(candidate) = candidates.binary_search(&plane) {
                sides.candidate_at[top] = Some(candidate as u16);
                // Far from the cell's middle, `f32` may not see that a fragment lies in its own plane.
                for bit in (0..=top)
                    .rev()
                    .take_while(|&bit| slots[bit].is_some_and(|f| f.plane == plane))
                    .take(LONGEST_RUN)
                {
                    (0..2).for_each(|side| {
                        sides.rows[(2 * candidate + side) * words + bit / 64] &= !(1 << (bit % 64))
                    });
                }
            }
        }
        sides
    }

    fn classify(
        &mut self,
        fragments: &Fragments,
        slots: &[Option<&Fragment>],
        candidates: &[u32],
        planes: &PlaneTable,
    ) {
        let Some(middle) = slots
            .iter()
            .flatten()
            .next()
            .map(|fragment| fragments.points(fragment)[0])
        else {
            return;
        };
        let lanes = |batch: &[u32]| {
            let mut lanes = [[0.0_f32; LANES]; 4];
            for (lane, plane) in batch.iter().map(|&index| planes.at(index)).enumerate() {
                let equation = plane.normal.extend(plane.distance(middle)).as_vec4();
                (0..4).for_each(|part| lanes[part][lane] = equation[part]);
            }
            lanes
        };
        let batches: Vec<[[f32; LANES]; 4]> = candidates.chunks(LANES).map(lanes).collect();
        let (mut points, mut ends): (Vec<Vec3>, Vec<usize>) =
            (Vec::with_capacity(192), Vec::with_capacity(32));
        for (half_word, slots) in slots.chunks(32).enumerate() {
            points.clear();
            ends.clear();
            for slot in slots {
                points.extend(
                    slot.iter()
                        .flat_map(|fragment| fragments.points(fragment))
                        .map(|&point| (point - middle).as_vec3()),
                );
                ends.push(points.len());
            }
            for (batch, equations) in batches.iter().enumerate() {
                let bits = reaches(equations, &points, &ends);
                for lane in 0..LANES.min(candidates.len() - batch * LANES) {
                    for (side, bits) in bits.iter().enumerate() {
                        let row = 2 * (batch * LANES + lane) + side;
                        self.rows[row * self.words + half_word / 2] |=
                            u64::from(bits[lane]) << (32 * (half_word % 2));
                    }
                }
            }
        }
    }

    /// The sets in front of a candidate and behind it.
    #[inline]
    pub fn of(&self, candidate: usize) -> [&[u64]; 2] {
        self.rows[2 * candidate * self.words..][..2 * self.words]
            .split_at(self.words)
            .into()
    }
}

/// For each of a batch of planes, which of up to 32 polygons reach in front of it, and behind.
#[inline(never)]
fn reaches(
    [x, y, z, offset]: &[[f32; LANES]; 4],
    points: &[Vec3],
    ends: &[usize],
) -> [[u32; LANES]; 2] {
    let (mut front, mut back, mut start) = ([0; LANES], [0; LANES], 0);
    for (bit, &end) in ends.iter().enumerate() {
        let (mut low, mut high) = ([0.0_f32; LANES], [0.0_f32; LANES]);
        for point in &points[start..end] {
            for lane in 0..LANES {
                let distance =
                    x[lane] * point.x + y[lane] * point.y + z[lane] * point.z + offset[lane];
                low[lane] = if low[lane] < distance {
                    low[lane]
                } else {
                    distance
                };
                high[lane] = if high[lane] > distance {
                    high[lane]
                } else {
                    distance
                };
            }
        }
        for lane in 0..LANES {
            front[lane] |= u32::from(high[lane] > ON_PLANE as f32) << bit;
            back[lane] |= u32::from(low[lane] < -ON_PLANE as f32) << bit;
        }
        start = end;
    }
    [front, back]
}
