//! Covers cells with few rectangles.

use super::cuboid::Skin;

/// What one layer has in a cell.
#[derive(Clone, Copy, PartialEq)]
pub struct Piece {
    /// Units from the ground to its bottom and its top.
    pub span: [i32; 2],
    /// A hidden face agrees with any other.
    pub skins: [Skin; 6],
}

impl Piece {
    fn joined(mut self, other: Self) -> Option<Self> {
        for (own, other) in self.skins.iter_mut().zip(other.skins) {
            if *own == Skin::Hidden {
                *own = other;
            } else if other != Skin::Hidden && other != *own {
                return None;
            }
        }
        (self.span == other.span).then_some(self)
    }

    fn is_seen(&self) -> bool {
        self.skins != [Skin::Hidden; 6]
    }
}

/// Cells from `min` up to but not including `end`.
#[derive(Clone, Copy)]
pub struct Rectangle {
    pub min: [i32; 2],
    pub end: [i32; 2],
    pub piece: Piece,
    /// How many of its cells show each face.
    pub shown: [u32; 6],
}

struct Layer<F> {
    min: [i32; 2],
    end: [i32; 2],
    piece_at: F,
    is_taken: Vec<bool>,
}

impl<F: Fn([i32; 2]) -> Option<Piece>> Layer<F> {
    fn index(&self, [x, y]: [i32; 2]) -> usize {
        (y - self.min[1]) as usize * (self.end[0] - self.min[0]) as usize
            + (x - self.min[0]) as usize
    }

    fn free(&self, at: [i32; 2]) -> Option<Piece> {
        let is_free = at[0] < self.end[0] && at[1] < self.end[1] && !self.is_taken[self.index(at)];
        is_free.then(|| (self.piece_at)(at)).flatten()
    }

    /// Adds lines of cells along an axis while they agree, and keeps it up to the last one seen.
    fn grown(&self, mut kept: Rectangle, axis: usize) -> Rectangle {
        /// Lines of hidden cells that are bridged; without a limit, time could be quadratic.
        const LONGEST_GAP: i32 = 16;
        let mut trial = kept;
        while trial.end[axis] - kept.end[axis] <= LONGEST_GAP {
            for across in trial.min[1 - axis]..trial.end[1 - axis] {
                let mut at = [across; 2];
                at[axis] = trial.end[axis];
                let piece = self.free(at);
                let Some((piece, both)) = piece.and_then(|p| Some((p, trial.piece.joined(p)?)))
                else {
                    return kept;
                };
                trial.piece = both;
                count(&mut trial.shown, &piece);
            }
            trial.end[axis] += 1;
            if trial.shown != kept.shown {
                kept = trial;
            }
        }
        kept
    }
}

fn count(shown: &mut [u32; 6], piece: &Piece) {
    for (count, skin) in shown.iter_mut().zip(piece.skins) {
        *count += u32::from(skin != Skin::Hidden);
    }
}

/// Covers every piece that is seen, and hidden ones where that saves a rectangle. Each starts at
/// the first cell left, and is grown along the axis first that takes in more.
pub fn rectangles(
    min: [i32; 2],
    end: [i32; 2],
    piece_at: impl Fn([i32; 2]) -> Option<Piece>,
) -> Vec<Rectangle> {
    let cells = (end[0] - min[0]) as usize * (end[1] - min[1]) as usize;
    let mut layer = Layer {
        min,
        end,
        piece_at,
        is_taken: vec![false; cells],
    };
    let mut all = Vec::new();
    for at in (min[1]..end[1]).flat_map(|y| (min[0]..end[0]).map(move |x| [x, y])) {
        let Some(piece) = layer.free(at).filter(Piece::is_seen) else {
            continue;
        };
        let mut seed = Rectangle {
            min: at,
            end: at.map(|n| n + 1),
            piece,
            shown: [0; 6],
        };
        count(&mut seed.shown, &piece);
        let grown = |axis: usize| layer.grown(layer.grown(seed, axis), 1 - axis);
        let wide = grown(0);
        let tall = if wide.end[1] == end[1] {
            wide
        } else {
            grown(1)
        };
        let worth = |rectangle: &Rectangle| rectangle.shown.iter().sum::<u32>();
        let best = if worth(&tall) > worth(&wide) {
            tall
        } else {
            wide
        };
        for y in at[1]..best.end[1] {
            let first = layer.index([at[0], y]);
            layer.is_taken[first..][..(best.end[0] - at[0]) as usize].fill(true);
        }
        all.push(best);
    }
    all
}
