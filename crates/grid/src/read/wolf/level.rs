//! From a level's codes to a grid.

use super::vswap::Pages;
use super::{Level, Palette, codes};
use crate::error::{GridError, Warnings};
use crate::grid::{Ceiling, Cell, Grid};
use crate::picture::{Picture, PictureId};
use crate::read::{Reading, settle};
use crate::sizes::CELL;
use crate::things::{Direction, Door, DoorKind, Light, Object, Spawn};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Pages of walls in the game's own `VSWAP`; the doors' are the last.
const WALL_PAGES: usize = 106;

struct Builder<'a> {
    level: &'a Level,
    grid: Grid,
    pages: Option<Pages<'a>>,
    pictures: FxHashMap<String, PictureId>,
    missing: Vec<String>,
}

impl Builder<'_> {
    fn code(&self, plane: usize, at @ [x, y]: [i32; 2]) -> Option<u16> {
        let index = self
            .grid
            .cell(at)
            .map(|_| y as usize * self.level.width + x as usize)?;
        self.level.planes[plane].get(index).copied()
    }

    fn picture(
        &mut self,
        name: String,
        read: impl Fn(&Pages, &str) -> Option<Picture>,
        stand_in: fn(&str) -> Picture,
    ) -> PictureId {
        *self.pictures.entry(name).or_insert_with_key(|name| {
            let found = self.pages.as_ref().and_then(|pages| read(pages, name));
            self.missing.extend(found.is_none().then(|| name.clone()));
            self.grid
                .add_picture(found.unwrap_or_else(|| stand_in(name)))
        })
    }

    /// A pair of pages: the first faces north and south, and the second east and west.
    fn pair(&mut self, first: usize) -> [PictureId; 4] {
        [0, 1, 0, 1].map(|side| {
            let page = first + side;
            self.picture(
                format!("wall{page}"),
                |pages, name| pages.wall(name, page),
                Picture::placeholder,
            )
        })
    }

    fn door_pair(&mut self, from_the_end: usize) -> [PictureId; 4] {
        match &self.pages {
            Some(pages) => self.pair(pages.first_sprite.saturating_sub(from_the_end)),
            None if from_the_end == codes::DOOR_FRAME => self.pair(WALL_PAGES - from_the_end),
            None => [PictureId::DOOR; 4],
        }
    }

    fn add_door(&mut self, at: [i32; 2], code: u16) {
        let slides = [Direction::South, Direction::East][usize::from(code % 2)];
        let (pages, lock) = codes::door(code);
        let frame = self.door_pair(codes::DOOR_FRAME)[slides as usize];
        settle::frame(&mut self.grid, at, slides, frame);
        let door = Door {
            pictures: self.door_pair(pages),
            lock: lock.map(String::from),
            ..Door::new(at, slides, PictureId::DOOR)
        };
        self.grid.add_door(door);
    }

    fn add_object(&mut self, at: [i32; 2], code: u16) {
        let picture = codes::sprite(code).map(|number| {
            let read = |pages: &Pages, name: &str| pages.sprite(name, number);
            self.picture(format!("sprite{number}"), read, Picture::marker)
        });
        self.grid.add_object(Object {
            name: if code < codes::FIRST_ACTOR {
                "thing"
            } else {
                "actor"
            }
            .into(),
            picture,
            blocks: codes::blocks(code),
            light: codes::shines(code).then_some(Light::LAMP),
            ..Object::new(at)
        });
    }

    /// In the game a wall moves away from whoever pushes it. A `func_door` has one way, so it is
    /// that of a player who walks the level from its start and pushes each wall on reaching it.
    fn add_push_walls(&mut self, start: Option<[i32; 2]>, floor: Cell) {
        let is_wall = |at| {
            self.code(0, at)
                .is_none_or(|code| codes::WALLS.contains(&code))
        };
        let is_push = |at| is_wall(at) && self.code(1, at) == Some(codes::PUSH_WALL);
        let is_free = |at| !is_wall(at) && !self.code(1, at).is_some_and(codes::blocks);
        let room = |at, way| settle::room_to_push(at, way, is_free);
        let mut ways: FxHashMap<[i32; 2], Direction> = FxHashMap::default();
        let (mut queue, mut seen) = (VecDeque::from_iter(start), FxHashSet::default());
        while let Some(here) = queue.pop_front() {
            for way in Direction::ALL {
                let at = way.from(here);
                if is_free(at) && seen.insert(at) {
                    queue.push_front(at);
                } else if is_push(at) && room(at, way) > 0 && seen.insert(at) {
                    ways.insert(at, way);
                    queue.push_back(at);
                }
            }
        }
        let plan = |at| {
            let roomiest = Direction::ALL.into_iter().max_by_key(|&way| room(at, way));
            let way = ways.get(&at).copied().or(roomiest)?;
            Some((at, way, room(at, way).max(1), self.grid.cell(at)?.walls))
        };
        let plans: Vec<_> = self
            .grid
            .places()
            .filter(|&at| is_push(at))
            .filter_map(plan)
            .collect();
        for (cell, slides, cells, pictures) in plans {
            self.grid.set(cell, floor);
            let kind = DoorKind::Push(cells);
            self.grid.add_door(Door {
                cell,
                kind,
                slides,
                pictures,
                lock: None,
            });
        }
    }
}

impl Level {
    /// Builds its grid. Without a `VSWAP` or a palette, it warns and uses stand-ins.
    pub fn to_grid(
        &self,
        vswap: Option<&[u8]>,
        palette: Option<&Palette>,
    ) -> Result<Reading, GridError> {
        let (mut warnings, stand_in) = (Warnings::default(), Palette::stand_in());
        if vswap.is_none() {
            warnings.add(
                0,
                "there is no VSWAP beside it, so every picture is a placeholder",
            );
        } else if palette.is_none() {
            warnings.add(0, "the game's palette is in none of its data files, so the colours are stand-ins; give it with --palette");
        }
        let palette = palette.unwrap_or(&stand_in);
        let mut grid = Grid::new(self.width, self.planes[0].len() / self.width.max(1))?;
        grid.name.clone_from(&self.name);
        let mut plain = |index: usize| grid.add_picture(Picture::plain(palette.0[index]));
        let floor = Cell {
            floor: plain(codes::FLOOR_COLOUR),
            ceiling: Some(Ceiling::new(plain(codes::CEILING_COLOUR), CELL)),
            ..Cell::default()
        };
        let cells: Vec<_> = grid
            .places()
            .zip(self.planes[0].iter().zip(&self.planes[1]))
            .collect();
        let mut builder = Builder {
            level: self,
            grid,
            pages: vswap.map(|file| Pages::read(file, palette)).transpose()?,
            pictures: FxHashMap::default(),
            missing: Vec::new(),
        };
        for &(at, (&wall, &object)) in &cells {
            let mut cell = floor;
            if codes::WALLS.contains(&wall) {
                cell = floor.walled(builder.pair(2 * usize::from(wall - 1)));
            }
            let is_switch =
                |way: Direction| builder.code(0, way.from(at)) == Some(codes::LIFT_SWITCH);
            let is_lift =
                cell.height == 0 && (is_switch(Direction::East) || is_switch(Direction::West));
            cell.flags.exit = is_lift || object == codes::END_OF_EPISODE;
            builder.grid.set(at, cell);
        }
        let mut spawn = None;
        for &(at, (&wall, &object)) in &cells {
            if codes::DOORS.contains(&wall) {
                builder.add_door(at, wall);
            }
            if codes::STARTS.contains(&object) {
                let way = Direction::ALL[usize::from(object - codes::STARTS.start())];
                spawn = Some(Spawn::new(at, way.yaw()));
            } else if codes::THINGS.contains(&object) || object >= codes::FIRST_ACTOR {
                builder.add_object(at, object);
            }
        }
        builder.add_push_walls(spawn.map(|spawn| spawn.cell), floor);
        if vswap.is_some() && !builder.missing.is_empty() {
            warnings.add(
                0,
                format!(
                    "VSWAP lacks {}, so there are placeholders",
                    builder.missing.join(", ")
                ),
            );
        }
        settle::finished(builder.grid, spawn, warnings)
    }
}
