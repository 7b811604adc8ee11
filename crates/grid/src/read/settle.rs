//! What is worked out for a file that leaves it unsaid.

use super::{GridError, Problem, Reading};
use crate::brushes::title;
use crate::error::Warnings;
use crate::grid::Grid;
use crate::picture::PictureId;
use crate::things::{Direction, Spawn};
use rustc_hash::FxHashSet;

pub fn check_count(things: usize) -> Result<(), Problem> {
    if things > Grid::MAX_THINGS {
        return Err(Problem::TooMany {
            what: "doors, thin walls and objects",
            most: Grid::MAX_THINGS,
        });
    }
    Ok(())
}

fn is_walkable(grid: &Grid, at: [i32; 2]) -> bool {
    grid.cell(at).is_some_and(|cell| cell.is_walkable())
}

/// A door slides into a wall beside it: best one of two that it stands between.
pub fn way_to_slide(grid: &Grid, at: [i32; 2]) -> Direction {
    let is_wall = |way: Direction| !is_walkable(grid, way.from(at));
    let worth = |&way: &Direction| {
        let is_passage = !is_wall(way.across()) && !is_wall(way.across().opposite());
        (is_passage, is_wall(way), is_wall(way.opposite()))
    };
    let ways = [
        Direction::West,
        Direction::North,
        Direction::South,
        Direction::East,
    ];
    ways.into_iter()
        .max_by_key(worth)
        .unwrap_or(Direction::East)
}

/// Puts a picture on the two walls that a door stands between.
pub fn frame(grid: &mut Grid, at: [i32; 2], slides: Direction, picture: PictureId) {
    for way in [slides, slides.opposite()] {
        grid.change(way.from(at), |cell| {
            cell.walls[way.opposite() as usize] = picture
        });
    }
}

/// How far a push wall can go: two cells, or until something is in its way.
pub fn room_to_push(at: [i32; 2], way: Direction, is_free: impl Fn([i32; 2]) -> bool) -> u8 {
    let path = [way.from(at), way.from(way.from(at))];
    path.into_iter().take_while(|&at| is_free(at)).count() as u8
}

/// The free cell with the most room round it, and of those the nearest to the middle.
fn free_cell(grid: &Grid) -> Option<Spawn> {
    let taken: FxHashSet<[i32; 2]> = grid.objects().iter().map(|object| object.cell()).collect();
    let is_free = |at| is_walkable(grid, at) && grid.cell(at).is_some_and(|cell| !cell.flags.door);
    let middle = grid.size().map(|side| i64::from(side / 2));
    let cell = grid.places().filter(|&at| is_free(at)).max_by_key(|&at| {
        let room = Direction::ALL
            .into_iter()
            .filter(|way| is_free(way.from(at)));
        let [x, y] = [0, 1].map(|axis| i64::from(at[axis]) - middle[axis]);
        (!taken.contains(&at), room.count(), -(x * x + y * y))
    })?;
    let view = |way: &Direction| {
        let cells = std::iter::successors(Some(cell), |&at| Some(way.from(at)));
        cells.take_while(|&at| is_free(at)).count()
    };
    let way = Direction::ALL.into_iter().max_by_key(view)?;
    Some(Spawn::new(cell, way.yaw()))
}

/// Gives a grid its spawn, or finds it one, and tells of an open border.
pub fn finished(
    mut grid: Grid,
    spawn: Option<Spawn>,
    mut warnings: Warnings,
) -> Result<Reading, GridError> {
    check_count(grid.thing_count())?;
    let census = grid.census();
    let has_room = |spawn: &Spawn| {
        let cell = grid.cell(spawn.cell);
        // One who is put on a high wall under the sky is meant to be there.
        let is_on_top = |cell: &crate::grid::Cell| cell.ceiling.is_none() && census.has_sky;
        cell.is_some_and(|cell| {
            !cell.flags.door && !cell.flags.void && (cell.is_walkable() || is_on_top(cell))
        })
    };
    let chosen = match spawn.filter(has_room) {
        Some(spawn) => spawn,
        None => {
            let found = free_cell(&grid).ok_or(Problem::NoRoom)?;
            let ([x, y], own) = (found.cell, spawn.map(|spawn| spawn.cell));
            let cause = own.map_or("there is no spawn".into(), |[x, y]| {
                format!("the spawn at ({x}, {y}) has no room to stand")
            });
            warnings.add(0, format!("{cause}, so the player starts at ({x}, {y})"));
            found
        }
    };
    grid.set_spawn(chosen);
    if census.has_open_border && grid.outside.is_none() {
        warnings.add(0, "the border is open, so a wall is put round the grid");
    }
    if let (message, false) = title::message(&grid.name) {
        let kept = message.len();
        warnings.add(0, format!("the name is too long for a map's title, which has its first {kept} bytes; shorten it"));
    }
    Ok(Reading {
        grid,
        warnings: warnings.0,
    })
}
