//! Joins pieces into boxes, greedily. A hidden face agrees with any other.

use super::pieces::{BOTTOM, Form, Piece, TOP, Top};
use super::textures::Look;
use crate::block::{Compass, Slope};
use crate::coords::{Cube, LEVELS};
use crate::region::Region;
use crate::volume::Fill;
use std::ops::Range;

/// Along x, y and z.
type Span = [Range<usize>; 3];
type Faces = [Option<Look>; 6];

/// The faces that look towards less and towards more, on each axis.
const ENDS: [[usize; 2]; 3] = [
    [Compass::West as usize, Compass::East as usize],
    [Compass::North as usize, Compass::South as usize],
    [TOP, BOTTOM],
];

/// A box of cubes that is one piece.
pub struct Merged {
    pub span: Span,
    pub piece: Piece,
}

/// The pieces that no box has yet.
struct Lattice {
    region: Region,
    pieces: Vec<Option<Piece>>,
}

pub fn merged(region: Region, piece: impl Fn(Cube) -> Option<Piece>) -> Vec<Merged> {
    let cubes = || region.columns().flat_map(Cube::stack);
    let mut lattice = Lattice {
        region,
        pieces: cubes().map(piece).collect(),
    };
    let mut boxes = Vec::new();
    for seed in cubes().map(|cube| cube.to_array().map(usize::from)) {
        let Some(&piece) = lattice.get(seed) else {
            continue;
        };
        let grown = [[2, 0, 1], [2, 1, 0]].map(|axes| {
            let span = seed.map(|n| n..n + 1);
            let mut merged = Merged { span, piece };
            for axis in axes {
                while lattice.grow(&mut merged, axis).is_some() {}
            }
            merged
        });
        let size = |it: &Merged| it.span.iter().map(Range::len).product::<usize>();
        let [across, down] = grown;
        let best = if size(&down) > size(&across) {
            down
        } else {
            across
        };
        for index in cells(&best.span)
            .filter_map(|at| lattice.index(at))
            .collect::<Vec<_>>()
        {
            lattice.pieces[index] = None;
        }
        boxes.push(best);
    }
    boxes
}

fn cells([xs, ys, zs]: &Span) -> impl Iterator<Item = [usize; 3]> {
    let columns = ys.clone().flat_map(|y| xs.clone().map(move |x| (x, y)));
    columns.flat_map(|(x, y)| zs.clone().map(move |z| [x, y, z]))
}

/// Whether a piece may grow along an axis.
fn stretches(form: Form, axis: usize) -> bool {
    match form {
        Form::Bulk(Fill::Deck | Fill::Grating) => axis != 2,
        Form::Bulk(_) => true,
        Form::Sheet(side) => axis != side.axis(),
    }
}

impl Lattice {
    fn index(&self, [x, y, z]: [usize; 3]) -> Option<usize> {
        let ([west, north], [width, length]) = (self.region.first(), self.region.size());
        let (x, y) = (x - usize::from(west), y - usize::from(north));
        (x < width && y < length && z < LEVELS).then_some((y * width + x) * LEVELS + z)
    }

    fn get(&self, at: [usize; 3]) -> Option<&Piece> {
        self.pieces[self.index(at)?].as_ref()
    }

    /// Takes in the next slice of cubes along an axis, if all of them fit.
    fn grow(&self, merged: &mut Merged, axis: usize) -> Option<()> {
        if !stretches(merged.piece.body.form, axis) {
            return None;
        }
        let (mut whole, mut slice) = (merged.span.clone(), merged.span.clone());
        whole[axis].end += 1;
        slice[axis] = whole[axis].end - 1..whole[axis].end;
        let mut faces: Faces = merged.piece.faces;
        faces[ENDS[axis][1]] = None;
        for at in cells(&slice) {
            let piece = self.get(at)?;
            // Only the highest cubes may be cut by a slope, and all by the same one.
            let top = if at[2] == whole[2].start {
                merged.piece.top
            } else {
                Top::new(Cube::new(at.map(|n| n as i64))?, Slope::LEVEL)
            };
            if (piece.body, piece.top) != (merged.piece.body, top) {
                return None;
            }
            for (i, [low, high]) in ENDS.into_iter().enumerate() {
                let outer = [(low, whole[i].start), (high, whole[i].end - 1)];
                for (face, _) in outer.into_iter().filter(|&(_, end)| at[i] == end) {
                    faces[face] = match (faces[face], piece.faces[face]) {
                        (Some(one), Some(other)) if one != other => return None,
                        (one, other) => one.or(other),
                    };
                }
            }
        }
        (merged.span, merged.piece.faces) = (whole, faces);
        Some(())
    }
}
