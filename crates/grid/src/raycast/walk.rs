//! A ray's way from cell to cell (Amanatides and Woo 1987).

use crate::things::Direction;
use glam::DVec2;

/// A ray in one cell. Distances are in lengths of its direction.
pub struct Walk {
    pub origin: DVec2,
    pub direction: DVec2,
    pub cell: [i32; 2],
    /// Where it came into the cell, and the way that that side faces.
    pub entry: f64,
    pub side: Direction,
    inverse: [f64; 2],
    steps: [i32; 2],
    /// Where it crosses the next line of each axis.
    crossings: [f64; 2],
    /// The sides that it can meet, for each axis.
    sides: [Direction; 2],
}

/// The part of a ray that is both in a box and in the ray's cell.
pub struct Passage {
    pub entry: f64,
    pub exit: f64,
    /// `None` if it was in the box already.
    pub side: Option<Direction>,
}

impl Walk {
    pub fn new(origin: DVec2, direction: DVec2) -> Self {
        let steps = direction.to_array().map(|d| if d < 0.0 { -1 } else { 1 });
        let sides = [
            [Direction::West, Direction::East][usize::from(steps[0] < 0)],
            [Direction::North, Direction::South][usize::from(steps[1] < 0)],
        ];
        let mut walk = Self {
            origin,
            direction,
            // A BSP puts a point on a plane on its positive side, and a map's y runs north.
            cell: [origin.x.floor() as i32, (origin.y.ceil() - 1.0) as i32],
            entry: 0.0,
            side: sides[usize::from(direction.y.abs() > direction.x.abs())],
            inverse: direction.to_array().map(f64::recip),
            steps,
            crossings: [0.0; 2],
            sides,
        };
        walk.crossings = [walk.crossing(0, 0), walk.crossing(1, 0)];
        walk
    }

    /// Where it leaves the cell that is `ahead` cells further along an axis. Working this out
    /// afresh, and not by adding steps, lets no error grow.
    #[inline]
    fn crossing(&self, axis: usize, ahead: i32) -> f64 {
        if self.inverse[axis].is_infinite() {
            return f64::INFINITY;
        }
        let step = self.steps[axis];
        let line = f64::from(self.cell[axis]) + f64::from(step * ahead + i32::from(step > 0));
        (line - self.origin[axis]) * self.inverse[axis]
    }

    #[inline]
    pub fn exit(&self) -> f64 {
        self.crossings[0].min(self.crossings[1])
    }

    /// Goes on to the next cell. At a corner x goes first, so no ray slips between two walls.
    #[inline]
    pub fn step(&mut self) {
        if self.crossings[0] <= self.crossings[1] {
            self.step_along(0);
        } else {
            self.step_along(1);
        }
    }

    #[inline]
    fn step_along(&mut self, axis: usize) {
        (self.entry, self.side) = (self.crossings[axis], self.sides[axis]);
        self.cell[axis] += self.steps[axis];
        self.crossings[axis] = self.crossing(axis, 0);
    }

    /// Goes to the last of its cells that is within `reach` cells of this one on both axes.
    #[inline]
    pub fn leap(&mut self, reach: u8) {
        // A short leap takes longer than the steps that it saves.
        if reach < 3 {
            return;
        }
        let reach = i32::from(reach);
        let ends = [self.crossing(0, reach), self.crossing(1, reach)];
        let first = usize::from(ends[0] > ends[1]);
        let other = 1 - first;
        // Rounding may leave this a cell short, which a step makes up, but never a cell too far.
        let lines = (ends[first] - self.crossings[other]) * self.direction[other].abs();
        self.cell[other] += self.steps[other] * (lines as i32).clamp(0, reach);
        self.cell[first] += self.steps[first] * reach;
        self.crossings = [self.crossing(0, 0), self.crossing(1, 0)];
    }

    pub fn through(&self, [min, max]: [DVec2; 2]) -> Option<Passage> {
        let mut passage = Passage {
            entry: self.entry,
            exit: self.exit(),
            side: None,
        };
        for axis in 0..2 {
            let at = self.origin[axis];
            if self.inverse[axis].is_infinite() {
                let is_on_the_near_edge = at == [min.x, max.y][axis];
                if !(is_on_the_near_edge || (min[axis] < at && at < max[axis])) {
                    return None;
                }
                continue;
            }
            let [a, b] = [min[axis], max[axis]].map(|line| (line - at) * self.inverse[axis]);
            if a.min(b) >= passage.entry {
                (passage.entry, passage.side) = (a.min(b), Some(self.sides[axis]));
            }
            passage.exit = passage.exit.min(a.max(b));
        }
        // As in a step, x goes first: a corner is hit if it is entered by x, and missed if left by
        // it.
        let is_by_x = passage.side.is_some_and(|side| side.axis() == 0);
        (passage.entry < passage.exit || (passage.entry == passage.exit && is_by_x))
            .then_some(passage)
    }
}
