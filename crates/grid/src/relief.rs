//! What is solid in a grid. The raycaster and the brushes both take it from here.

use crate::grid::{Cell, Grid};
use crate::picture::PictureId;
use crate::sizes::CELL;
use crate::things::{Door, DoorKind, ThinWall, middle};
use glam::DVec2;

/// Cells.
const THIN_WALL: f64 = 1.0 / 32.0;
/// Cells.
const DOOR_PANEL: f64 = 1.0 / 16.0;

/// A height in cells.
pub(crate) fn in_cells(units: u16) -> f64 {
    f64::from(units) / f64::from(CELL)
}

/// The solids of a cell, in units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// It is solid up to here.
    pub height: u16,
    /// The underside and the top of a slab, with a gap below it.
    pub slab: Option<[u16; 2]>,
}

impl Shape {
    pub fn covers(&self, [bottom, top]: [u16; 2]) -> bool {
        top <= self.height
            || self
                .slab
                .is_some_and(|slab| slab[0] <= bottom && top <= slab[1])
    }
}

/// What a grid's cells are like as a whole.
pub(crate) struct Relief {
    /// Without it, every roof and closed wall reaches `top`, so that the grid is sealed.
    pub has_sky: bool,
    /// Units. No cell is higher.
    pub top: u16,
    /// What stands all round the grid.
    pub outside: Option<Cell>,
}

impl Relief {
    pub fn of(grid: &Grid) -> Self {
        let ceilings = grid.distinct().filter_map(|cell| cell.ceiling);
        let highest = ceilings.map(|ceiling| ceiling.height).max();
        let shows_sky = |cell: &Cell| cell.ceiling.is_none() && Some(cell.height) < highest;
        let has_sky = highest.is_none() || grid.distinct().any(shows_sky);
        let outside = grid.outside.or_else(|| closing_wall(grid, has_sky));
        let tops = grid.distinct().chain(&outside).map(top_of);
        Self {
            has_sky,
            top: tops.max().unwrap_or(0),
            outside: outside.map(|cell| Cell {
                ceiling: None,
                ..cell
            }),
        }
    }

    pub fn shape(&self, cell: &Cell) -> Shape {
        let top = if self.has_sky { top_of(cell) } else { self.top };
        match cell.ceiling {
            Some(ceiling) if !cell.is_closed() => Shape {
                height: cell.height,
                slab: Some([ceiling.height, top]),
            },
            _ => Shape {
                height: top,
                slab: None,
            },
        }
    }

    /// The units between which a cell is open; `None` if it is solid throughout.
    pub fn gap(&self, cell: &Cell) -> Option<[u16; 2]> {
        let Shape { height, slab } = self.shape(cell);
        match slab {
            Some([ceiling, _]) => Some([height, ceiling]),
            None => self.has_sky.then(|| [height, height.saturating_add(CELL)]),
        }
    }
}

fn top_of(cell: &Cell) -> u16 {
    let roof = cell
        .ceiling
        .map(|ceiling| ceiling.roof.max(ceiling.height.saturating_add(1)));
    cell.height.max(roof.unwrap_or(0))
}

/// The cells at the grid's edge that lead out of it.
pub(crate) fn openings(grid: &Grid, has_sky: bool) -> impl Iterator<Item = ([i32; 2], &Cell)> {
    let [width, height] = grid.size().map(|side| side as i32);
    let rows = (0..width).flat_map(move |x| [[x, 0], [x, height - 1]]);
    let columns = (0..height).flat_map(move |y| [[0, y], [width - 1, y]]);
    let cells = rows.chain(columns);
    cells
        .filter_map(|at| Some((at, grid.cell(at)?)))
        .filter(move |(_, cell)| match cell.ceiling {
            Some(_) => !cell.is_closed(),
            None => has_sky && cell.height == 0,
        })
}

/// A wall like the grid's commonest one, if the border needs any.
fn closing_wall(grid: &Grid, has_sky: bool) -> Option<Cell> {
    let heights = openings(grid, has_sky).map(|(_, cell)| top_of(cell).max(CELL));
    let height = heights.max()?;
    let walls = grid.kinds().iter();
    let commonest = walls
        .filter(|(cell, count)| cell.height > 0 && *count > 0)
        .max_by_key(|(cell, count)| (*count, cell.walls.map(|id| &grid.picture(id).name)));
    Some(Cell {
        height,
        walls: commonest.map_or([PictureId::WALL; 4], |(cell, _)| cell.walls),
        ..Cell::default()
    })
}

/// An upright box: a thin wall, or a door when it is shut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    /// Cells.
    pub min: DVec2,
    pub max: DVec2,
    /// Units from the ground to its bottom, where its pictures start, and to its top.
    pub heights: [u16; 2],
    /// By the way that each side faces. The first is also on top.
    pub pictures: [PictureId; 4],
    /// If it is seen through, the axis of the two sides that are drawn.
    pub lattice: Option<usize>,
}

impl Block {
    /// A plate that is a cell wide, and thin along one axis.
    fn plate(centre: DVec2, axis: usize, thickness: f64) -> [DVec2; 2] {
        let mut half = DVec2::splat(0.5);
        half[axis] = thickness / 2.0;
        [centre - half, centre + half]
    }

    pub fn of_thin_wall(wall: &ThinWall, grid: &Grid) -> Self {
        let (centre, axis) = (
            middle(wall.cell) + wall.side.vector() / 2.0,
            wall.side.axis(),
        );
        let [min, max] = Self::plate(centre, axis, THIN_WALL);
        Self {
            min,
            max,
            heights: [0, wall.height],
            pictures: [wall.picture; 4],
            lattice: grid.picture(wall.picture).has_holes().then_some(axis),
        }
    }

    /// `None` if its cell has no room for it.
    pub fn of_door(door: &Door, grid: &Grid, relief: &Relief) -> Option<Self> {
        let axis = 1 - door.slides.axis();
        let is_panel = door.kind == DoorKind::Panel;
        let thickness = if is_panel { DOOR_PANEL } else { 1.0 };
        let [min, max] = Self::plate(middle(door.cell), axis, thickness);
        let front = door.pictures[door.slides.across() as usize];
        Some(Self {
            min,
            max,
            heights: relief.gap(grid.cell(door.cell)?)?,
            pictures: door.pictures,
            lattice: (is_panel && grid.picture(front).has_holes()).then_some(axis),
        })
    }
}
