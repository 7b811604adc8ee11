//! The engine's trace of a point through one hull.
//!
//! In `f32` it rounds as the engine does; in `f64` it is the same algorithm with more digits.

use crate::bsp::{Bsp, Plane};
use crate::contents::Contents;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// Map units. The engine cuts a trace this far short of every plane that it crosses.
pub const MARGIN: f64 = 1.0 / 32.0;

mod sealed {
    pub trait Convert: From<f32> {}
    impl Convert for f32 {}
    impl Convert for f64 {}
}

/// `f32` or `f64`.
pub trait Real:
    sealed::Convert
    + Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
}
impl Real for f32 {}
impl Real for f64 {}

/// One hull of one model. Points are relative to the model's entity.
#[derive(Clone, Copy, Debug)]
pub struct Hull<'a> {
    bsp: &'a Bsp,
    is_point_hull: bool,
    pub(crate) head: i32,
}

/// What a move through a hull met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace<R> {
    /// Whether it started in solid.
    pub start_solid: bool,
    /// Whether it never left solid.
    pub all_solid: bool,
    /// Whether it passed through open air.
    pub in_open: bool,
    /// Whether it passed through anything else that is not solid.
    pub in_water: bool,
    /// How much of the move was made; 1 if nothing was hit.
    pub fraction: R,
    /// Where it ended.
    pub end: [R; 3],
    /// The normal and the distance of the plane that was hit, which faces the start.
    pub plane: Option<([R; 3], R)>,
}

/// A point on the move, and how far along the whole move it is.
#[derive(Clone, Copy)]
struct Stop<R> {
    at: [R; 3],
    fraction: R,
}

impl<R: Real> Stop<R> {
    fn towards(self, end: Self, part: R) -> Self {
        Self {
            at: [0, 1, 2].map(|i| self.at[i] + part * (end.at[i] - self.at[i])),
            fraction: self.fraction + (end.fraction - self.fraction) * part,
        }
    }
}

/// A plane that the move crosses, waiting for the piece before it to come out clear.
struct Crossing<'a, R> {
    plane: &'a Plane,
    from_behind: bool,
    beyond: i32,
    ends: [Stop<R>; 2],
    part: R,
}

impl Bsp {
    /// Hull 0 to 3 of a model, of which the world is 0; `None` if there is no such thing.
    pub fn hull(&self, model: usize, hull: usize) -> Option<Hull<'_>> {
        let mut head = *self.models.get(model)?.heads.get(hull)?;
        if hull > 0 && usize::try_from(head) == Ok(self.clipnodes.len()) {
            head = Contents::EMPTY.0;
        }
        Some(Hull {
            bsp: self,
            is_point_hull: hull == 0,
            head,
        })
    }
}

impl<'a> Hull<'a> {
    /// The plane and the children of a node, or the contents of a leaf.
    pub(crate) fn node(&self, index: i32) -> Result<(&'a Plane, [i32; 2]), Contents> {
        let (plane, children) = match (usize::try_from(index), self.is_point_hull) {
            (Ok(i), true) => (self.bsp.nodes[i].plane, self.bsp.nodes[i].children),
            (Ok(i), false) => (self.bsp.clipnodes[i].plane, self.bsp.clipnodes[i].children),
            (Err(_), true) => return Err(self.bsp.leaves[!index as usize].contents),
            (Err(_), false) => return Err(Contents(index)),
        };
        Ok((&self.bsp.planes[plane as usize], children))
    }

    /// The index of a node's plane.
    pub(crate) fn plane_of(&self, node: i32) -> u32 {
        match self.is_point_hull {
            true => self.bsp.nodes[node as usize].plane,
            false => self.bsp.clipnodes[node as usize].plane,
        }
    }

    /// What is at a point. One exactly on a plane is in front of it.
    pub fn contents<R: Real>(&self, point: [R; 3]) -> Contents {
        self.contents_below(self.head, point)
    }

    fn contents_below<R: Real>(&self, mut index: i32, point: [R; 3]) -> Contents {
        loop {
            match self.node(index) {
                Ok((plane, children)) => {
                    index = children[usize::from(distance(plane, point) < R::from(0.0))]
                }
                Err(contents) => return contents,
            }
        }
    }

    /// Moves a point from `start` towards `end` until it meets solid.
    pub fn trace<R: Real>(&self, start: [R; 3], end: [R; 3]) -> Trace<R> {
        let (zero, one) = (R::from(0.0), R::from(1.0));
        let mut trace = Trace {
            start_solid: false,
            all_solid: true,
            in_open: false,
            in_water: false,
            fraction: one,
            end,
            plane: None,
        };
        let mut waiting: Vec<Crossing<R>> = Vec::new();
        let mut ends = [
            Stop {
                at: start,
                fraction: zero,
            },
            Stop {
                at: end,
                fraction: one,
            },
        ];
        let mut index = self.head;
        loop {
            match self.first_leaf(index, ends, &mut waiting) {
                Contents::SOLID => trace.start_solid = true,
                Contents::EMPTY => (trace.all_solid, trace.in_open) = (false, true),
                _ => (trace.all_solid, trace.in_water) = (false, true),
            }
            let Some(crossing) = waiting.pop() else {
                return trace;
            };
            let cut = crossing.ends[0].towards(crossing.ends[1], crossing.part);
            if self.contents_below(crossing.beyond, cut.at) == Contents::SOLID {
                if !trace.all_solid {
                    self.record_hit(&crossing, &mut trace);
                }
                return trace;
            }
            (index, ends) = (crossing.beyond, [cut, crossing.ends[1]]);
        }
    }

    /// Descends to where a piece of the move starts, and notes each plane that it crosses.
    fn first_leaf<R: Real>(
        &self,
        mut index: i32,
        mut ends: [Stop<R>; 2],
        waiting: &mut Vec<Crossing<'a, R>>,
    ) -> Contents {
        let (zero, one, margin) = (R::from(0.0), R::from(1.0), R::from(MARGIN as f32));
        loop {
            let (plane, children) = match self.node(index) {
                Ok(node) => node,
                Err(contents) => return contents,
            };
            let [from, to] = ends.map(|end| distance(plane, end.at));
            let from_behind = from < zero;
            index = children[usize::from(from_behind)];
            if from_behind != (to < zero) {
                let part = (from + if from_behind { margin } else { -margin }) / (from - to);
                let part = if part > one {
                    one
                } else if part > zero {
                    part
                } else {
                    zero
                };
                waiting.push(Crossing {
                    plane,
                    from_behind,
                    beyond: children[usize::from(!from_behind)],
                    ends,
                    part,
                });
                ends[1] = ends[0].towards(ends[1], part);
            }
        }
    }

    fn record_hit<R: Real>(&self, crossing: &Crossing<R>, trace: &mut Trace<R>) {
        let facing = |n: f32| R::from(if crossing.from_behind { -n } else { n });
        trace.plane = Some((
            crossing.plane.normal.to_array().map(facing),
            facing(crossing.plane.dist),
        ));
        // The cut point may lie in another solid; the engine then backs up a tenth at a time.
        let mut part = crossing.part;
        loop {
            let stop = crossing.ends[0].towards(crossing.ends[1], part);
            part = part - R::from(0.1);
            if self.contents(stop.at) != Contents::SOLID || part < R::from(0.0) {
                (trace.fraction, trace.end) = (stop.fraction, stop.at);
                return;
            }
        }
    }
}

fn distance<R: Real>(plane: &Plane, point: [R; 3]) -> R {
    let along = point.get(plane.kind as usize).copied().unwrap_or_else(|| {
        let [x, y, z] = plane.normal.to_array().map(R::from);
        x * point[0] + y * point[1] + z * point[2]
    });
    along - R::from(plane.dist)
}
