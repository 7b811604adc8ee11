//! Judges a plane by finishing the tree below it with greedy choices, and counting.
//!
//! A fragment that is cut goes whole to both sides, so the count errs on the high side.

use super::choose::Policy;
use super::sides::{Sides, planes_in};

/// `W` is the number of words in a set.
pub struct Rollout<'a, const W: usize> {
    policy: &'a Policy,
    all: [u64; W],
    tops: [u64; W],
    drawn: [u64; W],
    /// The top bits of the candidates.
    usable: [u64; W],
    /// By top bit: the sets in front and behind.
    rows: Vec<[[u64; W]; 2]>,
}

fn padded<const W: usize>(set: &[u64]) -> [u64; W] {
    std::array::from_fn(|word| set.get(word).copied().unwrap_or(0))
}

#[inline]
fn both<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    std::array::from_fn(|word| a[word] & b[word])
}

impl<'a, const W: usize> Rollout<'a, W> {
    pub fn new(sides: &Sides, policy: &'a Policy) -> Self {
        let mut usable = [0; W];
        let row = |(bit, candidate): (usize, &Option<u16>)| {
            usable[bit / 64] |= u64::from(candidate.is_some()) << (bit % 64);
            candidate.map_or([[0; W]; 2], |candidate| {
                sides.of(candidate.into()).map(padded)
            })
        };
        let rows = sides.candidate_at.iter().enumerate().map(row).collect();
        Self {
            policy,
            all: padded(&sides.all),
            tops: padded(&sides.tops),
            drawn: padded(&sides.drawn),
            usable,
            rows,
        }
    }

    /// The cost of the tree that starts with a candidate.
    pub fn cost_from(&self, sides: [&[u64]; 2]) -> f32 {
        self.cost_of_split(&self.all, &sides.map(padded))
    }

    fn cost_of_split(&self, set: &[u64; W], sides: &[[u64; W]; 2]) -> f32 {
        let [front, back] = sides.map(|side| both(set, &side));
        let cut_faces: u32 = (0..W)
            .map(|word| (front[word] & back[word] & self.drawn[word]).count_ones())
            .sum();
        1.0 + self.policy.face_cost * cut_faces as f32 + self.cost(&front) + self.cost(&back)
    }

    #[inline]
    fn count(&self, set: &[u64; W]) -> u32 {
        (0..W)
            .map(|word| planes_in(set[word], self.tops[word]).count_ones())
            .sum()
    }

    fn cost(&self, set: &[u64; W]) -> f32 {
        let total = self.count(set);
        if total <= 1 {
            return total as f32;
        }
        let mut best: Option<(f32, &[[u64; W]; 2])> = None;
        for word in 0..W {
            let mut left = planes_in(set[word], self.tops[word]) & self.usable[word];
            while left != 0 {
                let sides = &self.rows[64 * word + left.trailing_zeros() as usize];
                left &= left - 1;
                let [front, back] = [
                    self.count(&both(set, &sides[0])),
                    self.count(&both(set, &sides[1])),
                ];
                // A plane that cuts nothing can do no harm, so there is no need to look further.
                if front + back < total {
                    return self.cost_of_split(set, sides);
                }
                let guess = self.policy.guess(front) + self.policy.guess(back);
                if best.is_none_or(|(least, _)| guess < least) {
                    best = Some((guess, sides));
                }
            }
        }
        best.map_or_else(
            || self.policy.guess(total),
            |(_, sides)| self.cost_of_split(set, sides),
        )
    }
}
