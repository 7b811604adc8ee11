//! Puts tiles and objects in the grid, as their roles say.

use super::Role;
use super::cover::{Area, Effort};
use super::tiles::{Cutter, Tile, Traits};
use crate::error::Problem;
use crate::grid::{Ceiling, Cell, Grid};
use crate::picture::{Picture, PictureId};
use crate::read::gallery::Gallery;
use crate::read::settle;
use crate::read::text::legend::{colour, is_class};
use crate::sizes::CELL;
use crate::things::{Direction, Door, DoorKind, Light, Object, Spawn, ThinWall};
use glam::{DVec2, I64Vec2};

/// What a tile or an object does to the cell that it is in.
#[derive(Clone)]
pub struct Stamp {
    pub role: Role,
    picture: Option<PictureId>,
    height: Option<u16>,
    roof: Option<u16>,
    /// The way that a door slides, or the side of a thin wall.
    pub way: Option<Direction>,
    pub yaw: Option<f64>,
    lock: Option<String>,
    is_exit: bool,
    pub object: Object,
}

pub struct Builder<'a, 'b> {
    pub grid: Grid,
    pub gallery: Gallery<'a, 'b>,
    pub cutter: Cutter,
    pub spawn: Option<Spawn>,
    /// They are hung once all walls stand.
    pub doors: Vec<([i32; 2], Stamp)>,
    /// The map's cells that the grid holds.
    pub window: Area,
    /// Pixels in a cell.
    pub pitch: DVec2,
    pub effort: Effort,
}

/// Tiled writes a colour's alpha first.
fn light(text: &str) -> Option<Light> {
    let without_alpha = text
        .get(3..)
        .filter(|_| text.len() == 9)
        .map(|rgb| format!("#{rgb}"));
    let colour = colour(without_alpha.as_deref().unwrap_or(text));
    colour
        .map(Light::new)
        .or(text.eq_ignore_ascii_case("true").then_some(Light::LAMP))
}

impl Builder<'_, '_> {
    pub fn warn(&mut self, message: impl Into<String>) {
        self.gallery.warnings.add(0, message);
    }

    pub fn stamp(
        &mut self,
        role: Role,
        tile: Option<Tile>,
        traits: &Traits,
    ) -> Result<Stamp, Problem> {
        let (gallery, grid) = (&mut self.gallery, &mut self.grid);
        let is_sprite = matches!(role, Role::Objects | Role::Lights);
        let stand_in = if is_sprite {
            Picture::marker
        } else {
            Picture::placeholder
        };
        let picture = match (traits.text("picture"), tile) {
            _ if matches!(role, Role::Spawn | Role::Collision | Role::Ignore) => None,
            (Some(path), _) => Some(gallery.load(grid, path, 0)?),
            (None, Some(tile)) => Some(self.cutter.picture(gallery, grid, tile, stand_in)?),
            (None, None) => None,
        };
        let warnings = &mut gallery.warnings;
        let mut light = traits
            .get("light", "a colour, true or false", warnings, |text| {
                if traits.is_set("light") {
                    light(text).map(Some)
                } else {
                    Some(None)
                }
            })
            .flatten()
            .or((role == Role::Lights).then_some(Light::LAMP));
        if let Some(light) = &mut light {
            let read = |text: &str| text.parse().ok().filter(|&share| share <= 10_000);
            light.brightness = traits
                .get("brightness", "per cent, from 0 to 10000", warnings, read)
                .unwrap_or(100);
        }
        let way_key = if role == Role::Thin { "side" } else { "slides" };
        let class = |text: &str| is_class(text).then(|| text.into());
        let lock = traits
            .text("lock")
            .or(traits.is_set("locked").then_some("key"));
        Ok(Stamp {
            role,
            picture,
            height: traits.height("height", warnings),
            roof: traits.height("roof", warnings),
            way: traits.get(
                way_key,
                "north, east, south or west",
                warnings,
                Direction::named,
            ),
            yaw: traits.get(
                "facing",
                "north, east, south, west or degrees",
                warnings,
                |text| {
                    let degrees = text
                        .parse()
                        .ok()
                        .filter(|degrees: &f64| degrees.abs() <= 360.0);
                    Direction::named(text).map(Direction::yaw).or(degrees)
                },
            ),
            lock: lock.map(String::from),
            is_exit: traits.is_set("exit"),
            object: Object {
                picture,
                blocks: traits.is_set("blocks"),
                light,
                entity: traits.get("entity", "the class of a point entity", warnings, class),
                ..Object::new([0; 2])
            },
        })
    }

    /// `at` is one of the map's cells, within the window.
    pub fn press(&mut self, at: I64Vec2, stamp: &Stamp) -> Result<(), Problem> {
        let at: [i32; 2] = (at - self.window.first).as_ivec2().into();
        let Some(mut cell) = self.grid.cell(at).copied() else {
            return Ok(());
        };
        let picture = |stock: PictureId| stamp.picture.unwrap_or(stock);
        cell.flags.exit |= stamp.is_exit;
        match stamp.role {
            Role::Floor => {
                (cell.floor, cell.height) = (picture(PictureId::FLOOR), stamp.height.unwrap_or(0));
                cell.flags.void = false;
                if cell.height > 0 {
                    cell.walls = [cell.floor; 4];
                }
            }
            Role::Ceiling => {
                let mut ceiling =
                    Ceiling::new(picture(PictureId::CEILING), stamp.height.unwrap_or(CELL));
                ceiling.roof = stamp
                    .roof
                    .filter(|&roof| roof > ceiling.height)
                    .unwrap_or(ceiling.roof);
                cell.ceiling = Some(ceiling);
            }
            Role::Walls => {
                cell = cell.walled([picture(PictureId::WALL); 4]);
                cell.height = stamp.height.unwrap_or(cell.height);
                cell.flags.void = false;
            }
            Role::Collision => cell.flags.blocked = cell.height == 0 && !cell.flags.void,
            Role::Doors | Role::Push => {
                // A door is often drawn over the wall that it is a way through.
                (cell.flags.void, cell.flags.blocked) = (false, false);
                cell.height = if cell.is_walkable() { cell.height } else { 0 };
                self.doors.push((at, stamp.clone()));
            }
            Role::Thin => {
                let mut wall = ThinWall::new(
                    at,
                    stamp.way.unwrap_or(Direction::North),
                    picture(PictureId::WALL),
                );
                wall.height = stamp.height.unwrap_or(CELL);
                self.grid.add_thin_wall(wall);
            }
            Role::Lights | Role::Objects => {
                let position = stamp.object.position + Object::new(at).position - 0.5;
                self.grid.add_object(Object {
                    position,
                    ..stamp.object.clone()
                });
            }
            Role::Spawn if self.spawn.is_some() => {
                self.warn("there are several spawns, and the first is taken");
            }
            Role::Spawn => self.spawn = Some(Spawn::new(at, stamp.yaw.unwrap_or(90.0))),
            Role::Ignore => {}
        }
        self.grid.set(at, cell);
        settle::check_count(self.grid.thing_count() + self.doors.len())
    }

    /// Fills in the cells that have neither floor nor wall, and hangs the doors.
    pub fn finish(&mut self) {
        let grid = &mut self.grid;
        let ceilings = grid.distinct().filter_map(|cell| cell.ceiling);
        let height = ceilings.map(|ceiling| ceiling.height).fold(CELL, u16::max);
        for at in grid.places() {
            if grid.cell(at).is_some_and(|cell| cell.flags.void) {
                grid.change(at, |cell| cell.height = height);
            }
        }
        for (at, stamp) in self.doors.drain(..) {
            let room = |way| {
                settle::room_to_push(at, way, |at| grid.cell(at).is_some_and(Cell::is_walkable))
            };
            let stock = if stamp.role == Role::Push {
                PictureId::WALL
            } else {
                PictureId::DOOR
            };
            let mut door = Door::new(
                at,
                settle::way_to_slide(grid, at),
                stamp.picture.unwrap_or(stock),
            );
            if stamp.role == Role::Push {
                door.slides = stamp.way.unwrap_or(door.slides.across());
                door.kind = DoorKind::Push(room(door.slides).max(1));
            }
            (door.slides, door.lock) = (stamp.way.unwrap_or(door.slides), stamp.lock);
            grid.add_door(door);
        }
    }
}
