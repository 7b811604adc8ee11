//! The surface of a hull, recovered from its tree.

use crate::contents::Contents;
use crate::geometry::{Bounds, Cell, EXACT, Split, Winding};
use crate::trace::Hull;

/// Steps through the tree; a full 32,767 clipnodes take about a million.
const MOST_STEPS: usize = 20_000_000;
const MOST_POLYGONS: usize = 2_000_000;

/// A piece of the border between two contents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HullPolygon {
    /// Its front looks out of `contents`.
    pub winding: Winding,
    /// What it encloses: solid, or else a liquid or sky.
    pub contents: Contents,
    /// The index of the BSP's plane that it lies in.
    pub plane: u32,
    /// Whether its front is that plane's back.
    pub is_reversed: bool,
}

/// The hull shares its nodes so heavily that walking every path would not end in useful time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the hull has too many paths through its nodes to be drawn")]
#[non_exhaustive]
pub struct TooManyPaths;

impl Hull<'_> {
    /// Every border between different contents inside a box.
    pub fn surface(&self, within: Bounds) -> Result<Vec<HullPolygon>, TooManyPaths> {
        let (mut polygons, mut steps) = (Vec::new(), 0);
        let mut todo = vec![(self.head, Cell::new(within))];
        while let Some((index, cell)) = todo.pop() {
            let Ok((plane, children)) = self.node(index) else {
                continue;
            };
            let (plane, number, tag) = (plane.widened(), self.plane_of(index), index as u32);
            steps += cell.corners().count();
            let halves = [cell.behind(&plane.flipped(), tag), cell.behind(&plane, tag)];
            if let [Some(_), Some(back)] = &halves
                && let Some(cut) = back.face(tag)
            {
                for (front, piece) in self.leaves_beside(children[0], cut, 1.0, &mut steps)? {
                    let borders = self.leaves_beside(children[1], piece, -1.0, &mut steps)?;
                    polygons.extend(
                        borders
                            .into_iter()
                            .filter_map(|(back, piece)| border([front, back], piece, number)),
                    );
                }
            }
            if steps > MOST_STEPS || polygons.len() > MOST_POLYGONS {
                return Err(TooManyPaths);
            }
            todo.extend(
                children
                    .into_iter()
                    .zip(halves)
                    .filter_map(|(child, half)| Some((child, half?))),
            );
        }
        Ok(polygons)
    }

    /// Whether any of a box is solid or sky.
    pub fn is_touched_by(&self, bounds: Bounds) -> bool {
        /// Nodes. A small box meets a few dozen, unless the hull is damaged.
        const PATIENCE: usize = 4096;
        let mut todo = vec![(self.head, Cell::new(bounds))];
        for _ in 0..PATIENCE {
            let Some((index, cell)) = todo.pop() else {
                return false;
            };
            match self.node(index) {
                Err(Contents::SOLID | Contents::SKY) => break,
                Err(_) => {}
                Ok((plane, children)) => {
                    let plane = plane.widened();
                    let halves = [cell.behind(&plane.flipped(), 0), cell.behind(&plane, 0)];
                    let halves = children.into_iter().zip(halves);
                    todo.extend(halves.filter_map(|(child, half)| Some((child, half?))));
                }
            }
        }
        true
    }

    /// Cuts a polygon into the leaves just in front of it (`side` 1) or just behind (-1).
    fn leaves_beside(
        &self,
        index: i32,
        winding: Winding,
        side: f64,
        steps: &mut usize,
    ) -> Result<Vec<(Contents, Winding)>, TooManyPaths> {
        let towards = winding.area_vector() * side;
        let (mut pieces, mut todo) = (Vec::new(), vec![(index, winding)]);
        while let Some((index, piece)) = todo.pop() {
            *steps += 1;
            if *steps > MOST_STEPS || pieces.len() > MOST_POLYGONS {
                return Err(TooManyPaths);
            }
            match self.node(index) {
                Err(contents) => pieces.push((contents, piece)),
                Ok((plane, [front, back])) => match piece.split(&plane.widened(), EXACT) {
                    Split::Coplanar if plane.widened().normal.dot(towards) < 0.0 => {
                        todo.push((back, piece))
                    }
                    Split::Front | Split::Coplanar => todo.push((front, piece)),
                    Split::Back => todo.push((back, piece)),
                    Split::Both {
                        front: ahead,
                        back: behind,
                    } => todo.extend([(front, ahead), (back, behind)]),
                },
            }
        }
        Ok(pieces)
    }
}

fn border([front, back]: [Contents; 2], winding: Winding, plane: u32) -> Option<HullPolygon> {
    let is_reversed = front == Contents::SOLID || back == Contents::EMPTY;
    (front != back).then(|| HullPolygon {
        winding: if is_reversed {
            winding.reversed()
        } else {
            winding
        },
        contents: if is_reversed { front } else { back },
        plane,
        is_reversed,
    })
}
