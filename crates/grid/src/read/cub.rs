//! The `.cub` files of 42's cub3D.

use super::gallery::Gallery;
use super::lines::{decoded, numbered};
use super::{Files, Reading, settle};
use crate::error::{GridError, Problem, shown};
use crate::grid::{Ceiling, Cell, Grid};
use crate::picture::{Picture, PictureId};
use crate::sizes::CELL;
use crate::things::{Direction, Door, Object, Spawn};
use std::collections::BTreeMap;

/// Cells from one tab stop to the next.
const TAB: usize = 4;
const REQUIRED: [&str; 6] = ["NO", "EA", "SO", "WE", "F", "C"];
/// The old dialect's resolution and sprite, and the usual names of a door's picture.
const OPTIONAL: [&str; 5] = ["R", "S", "D", "DO", "DR"];

const CELLS: &str = "a map has 0, 1, spaces, one of N, S, E and W, D for a door, and with \
    an S element 2 for a sprite";

/// The value and the line of each element.
type Elements<'a> = BTreeMap<&'static str, (&'a str, u32)>;

fn colour(value: &str) -> Result<[u8; 3], Problem> {
    let parts = value.split(',').map(|part| part.trim().parse().ok());
    let numbers: Option<Vec<u8>> = parts.collect();
    let expected = "a colour; write three numbers from 0 to 255 with commas, such as 220,100,0";
    (numbers.and_then(|numbers| numbers.try_into().ok()))
        .ok_or_else(|| Problem::unexpected(value, expected))
}

fn element(line: &str) -> Option<(&'static str, &str)> {
    let line = line.trim_start();
    let (word, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let mut keys = REQUIRED.into_iter().chain(OPTIONAL);
    Some((
        keys.find(|key| key.eq_ignore_ascii_case(word))?,
        value.trim(),
    ))
}

/// Reads the elements, and gives the line on which the map starts.
fn elements(text: &str) -> Result<(Elements<'_>, u32), GridError> {
    let mut elements = Elements::new();
    let mut first_row = None;
    for (number, line) in numbered(text).filter(|(_, line)| !line.is_empty()) {
        let start = line.trim_start();
        if start.starts_with(|c: char| c.is_ascii_digit()) {
            first_row = Some(number);
            break;
        }
        let column = line.chars().count() - start.chars().count() + 1;
        let fault = |problem: Problem| problem.at(number, column);
        let Some((key, value)) = element(line) else {
            let word = start.split_whitespace().next().unwrap_or(start);
            if REQUIRED.iter().all(|key| elements.contains_key(key)) && word.contains('1') {
                first_row = Some(number);
                break;
            }
            let expected =
                "an element; they are NO, SO, WE, EA, F and C, each with a space after it";
            return Err(fault(Problem::unexpected(word, expected)));
        };
        if value.is_empty() {
            let what = if matches!(key, "F" | "C") {
                "a colour"
            } else {
                "a path"
            };
            return Err(fault(Problem::Missing {
                after: key.into(),
                what,
            }));
        }
        if matches!(key, "F" | "C") {
            colour(value).map_err(fault)?;
        }
        if let Some((_, first)) = elements.insert(key, (value, number)) {
            return Err(fault(Problem::Twice {
                what: key.into(),
                first,
            }));
        }
    }
    let missing = REQUIRED
        .into_iter()
        .filter(|key| !elements.contains_key(key));
    match (missing.collect::<Vec<_>>().join(", "), first_row) {
        (missing, Some(line)) if missing.is_empty() => Ok((elements, line)),
        (missing, Some(line)) => Err(Problem::MissingElements(missing).at(line, 0)),
        (_, None) => Err(Problem::NoMap.into()),
    }
}

/// The map's rows, as the file has them.
struct Drawing<'a> {
    first_line: u32,
    rows: Vec<&'a str>,
    /// Characters from one cell to the next: the old dialect may put a space between them.
    pitch: usize,
}

impl Drawing<'_> {
    /// A row's cells that are not blank: each with its x and its column in the file.
    fn cells(&self, y: usize) -> impl Iterator<Item = (usize, usize, char)> {
        let mut next = 0;
        (1..)
            .zip(self.rows[y].chars())
            .filter_map(move |(column, c)| {
                let x = next;
                next = if c == '\t' {
                    (x / TAB + 1) * TAB
                } else {
                    x + 1
                };
                (!c.is_whitespace()).then_some((x / self.pitch, column, c))
            })
    }

    fn check_closed(&self, grid: &Grid) -> Result<(), GridError> {
        for (y, line) in (0..self.rows.len()).zip(self.first_line..) {
            for (x, column, _) in self.cells(y).filter(|&(_, _, c)| c != '1') {
                let is_open = |way: &Direction| {
                    let neighbour = grid.cell(way.from([x as i32, y as i32]));
                    neighbour.is_none_or(|cell| cell.flags.void)
                };
                if let Some(way) = Direction::ALL.into_iter().find(is_open) {
                    return Err(Problem::Open(way.name()).at(line, column));
                }
            }
        }
        Ok(())
    }
}

/// Reads a `.cub`. `NO` is on the sides that face north, which are seen when looking south.
pub fn cub(file: &[u8], files: &mut Files) -> Result<Reading, GridError> {
    let text = decoded(file)?;
    let (elements, first_line) = elements(&text)?;
    let rows = text.trim_end().lines().skip(first_line as usize - 1);
    let mut drawing = Drawing {
        first_line,
        rows: rows.take(Grid::MAX_SIDE + 1).collect(),
        pitch: 1,
    };
    let height = drawing.rows.len();
    let is_spaced = (0..height).all(|y| drawing.cells(y).all(|(x, ..)| x % 2 == 0));
    drawing.pitch += usize::from(is_spaced);
    // Blanks at the end of a row cannot be seen, so they change nothing.
    let widths = (0..height).filter_map(|y| Some(drawing.cells(y).last()?.0 + 1));
    let mut grid = Grid::new(widths.max().unwrap_or(0), height)?;

    let mut gallery = Gallery::new(files);
    let mut picture = |grid: &mut Grid, key: &str| {
        let found = elements
            .get(key)
            .map(|&(path, line)| gallery.load(grid, path, line));
        found.transpose()
    };
    let mut walls = [PictureId::WALL; 4];
    for (wall, key) in walls.iter_mut().zip(REQUIRED) {
        *wall = picture(&mut grid, key)?.unwrap_or(PictureId::WALL);
    }
    let sprite = picture(&mut grid, "S")?;
    let door_key = ["D", "DO", "DR"]
        .into_iter()
        .find(|key| elements.contains_key(key));
    let door = picture(&mut grid, door_key.unwrap_or_default())?;
    let mut plain = |key| colour(elements[key].0).map(|c| grid.add_picture(Picture::plain(c)));
    let floor = Cell {
        floor: plain("F")?,
        ceiling: Some(Ceiling::new(plain("C")?, CELL)),
        walls,
        ..Cell::default()
    };
    let (wall, mut void) = (floor.walled(walls), floor.walled(walls));
    void.flags.void = true;
    grid.places().for_each(|at| grid.set(at, void));

    let (mut spawn, mut doors) = (None, Vec::new());
    for (y, line) in (0..height).zip(first_line..) {
        if element(drawing.rows[y]).is_some_and(|(key, _)| REQUIRED.contains(&key)) {
            return Err(Problem::AfterTheMap.at(line, 0));
        }
        for (x, column, c) in drawing.cells(y) {
            let at = [x as i32, y as i32];
            match (c, Direction::named(c.encode_utf8(&mut [0; 4])), spawn) {
                ('0' | '1', ..) => {}
                ('2', ..) if sprite.is_some() => grid.add_object(Object {
                    picture: sprite,
                    ..Object::new(at)
                }),
                ('D', ..) => doors.push(at),
                (_, Some(way), None) => {
                    spawn = Some((Spawn::new(at, way.yaw()), line, column as u32))
                }
                (_, Some(_), Some((_, line_one, column_one))) => {
                    let problem = Problem::SecondSpawn {
                        line: line_one,
                        column: column_one,
                    };
                    return Err(problem.at(line, column));
                }
                _ => {
                    let found = shown(&c.to_string());
                    return Err(Problem::UnknownCell { found, cure: CELLS }.at(line, column));
                }
            }
            grid.set(at, if c == '1' { wall } else { floor });
        }
        settle::check_count(grid.thing_count())?;
    }
    drawing.check_closed(&grid)?;
    let (spawn, ..) = spawn.ok_or(Problem::NoSpawn)?;
    for at in doors {
        let slides = settle::way_to_slide(&grid, at);
        grid.add_door(Door::new(at, slides, door.unwrap_or(PictureId::DOOR)));
        settle::check_count(grid.thing_count())?;
    }
    settle::finished(grid, Some(spawn), gallery.warnings)
}
