//! The cells that a shape covers, and the sides of cells that a line follows.
//!
//! Both come from where an outline crosses the lines through the middles of rows and columns. Parts
//! that pass between two middles are kept as a font's thin stems are, by dropout control.

use super::MOST_TILES;
use crate::error::Problem;
use glam::{DVec2, I64Vec2};
use std::collections::BTreeSet;

/// Cells. A middle this near a slanted edge is covered, so a symmetric shape stays symmetric.
pub const ON_EDGE: f64 = 1e-3;
/// Cells. Corners are rounded to this, so a rectangle turned by 90 degrees is exactly upright.
const GRAIN: f64 = 1.0 / 4096.0;
/// Cells. Shapes are moved by this, so no edge meets a middle and rows and columns agree on ties.
const NUDGE: DVec2 = DVec2::new(1e-6, 0.618_034e-6);
/// Of one outline with rows, or with columns. They are all held at once.
const MOST_CROSSINGS: usize = 1 << 22;

/// The cells from `first` up to `end`, which is left out.
#[derive(Clone, Copy)]
pub struct Area {
    pub first: I64Vec2,
    pub end: I64Vec2,
}

impl Area {
    pub fn cell(first: I64Vec2) -> Self {
        let end = first.saturating_add(I64Vec2::ONE);
        Self { first, end }
    }

    /// Cells from the origin: beyond any chunk, and far from overflow.
    const FARTHEST: i64 = 1 << 32;

    pub fn is_near(self) -> bool {
        self.first.min_element() >= -Self::FARTHEST && self.end.max_element() <= Self::FARTHEST
    }

    pub fn size(self) -> I64Vec2 {
        self.end.saturating_sub(self.first)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            end: self.end.max(other.end),
        }
    }

    pub fn within(self, other: Self) -> Option<Self> {
        let (first, end) = (self.first.max(other.first), self.end.min(other.end));
        first.cmplt(end).all().then_some(Self { first, end })
    }

    pub fn cells(self) -> impl Iterator<Item = I64Vec2> {
        let Self { first, end } = self;
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| I64Vec2::new(x, y)))
    }
}

/// The work that a map's shapes have taken, in cells.
#[derive(Default)]
pub struct Effort(usize);

impl Effort {
    pub fn spend(&mut self, cells: usize) -> Result<(), Problem> {
        self.0 = self.0.saturating_add(cells);
        if self.0 > MOST_TILES {
            return Err(Problem::TooMany {
                what: "cells under and along its shapes",
                most: MOST_TILES,
            });
        }
        Ok(())
    }
}

/// The line between cells that is nearest to a coordinate.
pub fn nearest_line(coordinate: f64) -> i64 {
    (coordinate + 0.5).floor() as i64
}

/// Where an edge crosses the middle line of a row or a column.
#[derive(Clone, Copy)]
struct Crossing {
    line: i64,
    at: f64,
    is_slanted: bool,
}

/// The part of a middle line that is inside a shape.
struct Span([Crossing; 2]);

/// Points in the map's cells, joined in order. That of a closed shape ends where it starts.
pub struct Outline(Vec<DVec2>);

/// Of two numbers, one along `axis` and one across it.
fn placed(axis: usize, along: i64, across: i64) -> I64Vec2 {
    let mut cell = I64Vec2::splat(across);
    cell[axis] = along;
    cell
}

/// The cell that holds a coordinate. One on the window's far edge belongs to the last cell.
fn holder(coordinate: f64, end: i64) -> i64 {
    let is_on_end = (coordinate - end as f64).abs() < ON_EDGE;
    if is_on_end {
        end - 1
    } else {
        coordinate.floor() as i64
    }
}

/// Whether a narrow span is the mere tip of a wide shape, which needs no cell to hold together.
fn is_tip(spans: &[Span], Span([from, to]): &Span) -> bool {
    let widest_beside = |line: i64| {
        let start =
            spans.partition_point(|own| (own.0[1].line, own.0[1].at) < (line, from.at - 1.0));
        // A few are enough to tell, and a comb may have thousands.
        let near = spans[start..].iter().take(4);
        near.take_while(|own| own.0[0].line == line && own.0[0].at <= to.at + 1.0)
            .map(|own| own.0[1].at - own.0[0].at)
            .reduce(f64::max)
    };
    match [from.line - 1, from.line + 1].map(widest_beside) {
        [Some(width), None] | [None, Some(width)] => width >= 1.0,
        _ => false,
    }
}

impl Outline {
    pub fn new(points: impl Iterator<Item = DVec2>) -> Self {
        let settled = |point: DVec2| (point / GRAIN).round() * GRAIN + NUDGE;
        Self(points.map(settled).collect())
    }

    /// From corner to corner of cells, each the nearest; it may be flat.
    pub fn bounds(&self) -> Option<Area> {
        let corner = |point: &DVec2| {
            let first = I64Vec2::from(point.to_array().map(nearest_line));
            Area { first, end: first }
        };
        self.0.iter().map(corner).reduce(Area::union)
    }

    /// With the lines that run along `axis`, in the window and next to it; in order.
    fn crossings(
        &self,
        axis: usize,
        window: Area,
        effort: &mut Effort,
    ) -> Result<Vec<Crossing>, Problem> {
        let (across, mut crossings) = (1 - axis, Vec::new());
        for pair in self.0.windows(2) {
            // From the end that is nearer the origin, so that a far one costs no precision.
            let is_nearer = pair[0].length_squared() < pair[1].length_squared();
            let [a, b] = [!is_nearer, is_nearer].map(|index| pair[usize::from(index)]);
            let first = nearest_line(a[across].min(b[across])).max(window.first[across] - 1);
            let end = nearest_line(a[across].max(b[across])).min(window.end[across] + 1);
            let slope = (b[axis] - a[axis]) / (b[across] - a[across]);
            crossings.extend((first..end).map(|line| Crossing {
                line,
                at: a[axis] + (line as f64 + 0.5 - a[across]) * slope,
                is_slanted: slope != 0.0,
            }));
            if crossings.len() > MOST_CROSSINGS {
                return Err(Problem::TooMany {
                    what: "cells along the outline of one shape",
                    most: MOST_CROSSINGS,
                });
            }
        }
        effort.spend(self.0.len() + crossings.len())?;
        crossings.sort_by(|a, b| a.line.cmp(&b.line).then(a.at.total_cmp(&b.at)));
        Ok(crossings)
    }

    /// The cells of a closed shape, by the even-odd rule as Tiled draws it.
    pub fn filled(&self, window: Area, effort: &mut Effort) -> Result<Vec<Area>, Problem> {
        let mut runs = Vec::new();
        for axis in 0..2 {
            let crossings = self.crossings(axis, window, effort)?;
            let pairs = crossings.chunks_exact(2);
            let spans: Vec<_> = pairs.map(|pair| Span([pair[0], pair[1]])).collect();
            for span @ Span([from, to]) in &spans {
                let slack = |own: &Crossing| if own.is_slanted { ON_EDGE } else { 0.0 };
                let first = nearest_line(from.at - slack(from));
                let end = nearest_line(to.at + slack(to));
                let cell = |along| Area::cell(placed(axis, along, from.line));
                if first < end && axis == 0 {
                    runs.push(cell(first).union(cell(end - 1)));
                } else if first < end {
                    // Rows have filled all but a corner that lies on a middle.
                    runs.extend([cell(first), cell(end - 1)]);
                } else if !is_tip(&spans, span) {
                    runs.push(cell(holder(from.at.midpoint(to.at), window.end[axis])));
                }
            }
        }
        Ok(merged(runs, window))
    }

    /// The cells along a line, each touching the next.
    pub fn traced(&self, window: Area, effort: &mut Effort) -> Result<Vec<Area>, Problem> {
        let mut cells = Vec::new();
        for axis in 0..2 {
            let crossings = self.crossings(axis, window, effort)?.into_iter();
            cells.extend(
                crossings.map(|own| placed(axis, holder(own.at, window.end[axis]), own.line)),
            );
        }
        // An end that lies on the side of a cell does not enter that cell.
        for (index, &point) in self.0.iter().enumerate() {
            let inner = match (self.0[..index].last(), self.0.get(index + 1)) {
                (Some(&inner), None) | (None, Some(&inner)) => inner,
                _ => point,
            };
            let point = point.move_towards(inner, ON_EDGE / 2.0);
            cells.push([0, 1].map(|i| holder(point[i], window.end[i])).into());
        }
        Ok(merged(cells.into_iter().map(Area::cell), window))
    }

    /// The sides of cells that part the same middles as the outline does: steps, where it slants.
    /// Each is the corner that it starts from, and the axis that it runs along.
    pub fn sides(
        &self,
        window: Area,
        effort: &mut Effort,
    ) -> Result<BTreeSet<([i64; 2], usize)>, Problem> {
        let mut sides = BTreeSet::new();
        for axis in 0..2 {
            for Crossing { line, at, .. } in self.crossings(axis, window, effort)? {
                let corner = placed(axis, nearest_line(at), line);
                let last = window.end - placed(axis, 0, 1);
                if corner.cmpge(window.first).all() && corner.cmple(last).all() {
                    sides.insert((corner.into(), 1 - axis));
                }
            }
        }
        Ok(sides)
    }
}

/// Runs along rows, cut to a window, in order and with each cell once.
fn merged(runs: impl IntoIterator<Item = Area>, window: Area) -> Vec<Area> {
    let mut runs = Vec::from_iter(runs.into_iter().filter_map(|run| run.within(window)));
    runs.sort_by_key(|run| (run.first.y, run.first.x));
    runs.dedup_by(|next, kept| {
        let joins = next.first.y == kept.first.y && next.first.x <= kept.end.x;
        if joins {
            *kept = kept.union(*next);
        }
        joins
    });
    runs
}
