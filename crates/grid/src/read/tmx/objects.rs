//! The objects of an object layer.

use super::build::{Builder, Stamp};
use super::cover::{Area, Effort};
use super::figure::{EXACT_PIXELS, Figure, Shape};
use super::layers::Layer;
use super::tiles::{Tile, Traits};
use super::{ID_BITS, Role};
use crate::error::{Problem, shown};
use crate::grid::Grid;
use crate::sizes::CELL;
use crate::things::{Direction, Object};
use glam::{DVec2, I64Vec2};
use tiled::{ObjectData, ObjectLayer, ObjectShape};

/// An object of the file, with its tile.
pub struct Source<'a> {
    object: tiled::Object<'a>,
    tile: Option<Tile<'a>>,
    data: Option<tiled::Tile<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(object: tiled::Object<'a>) -> Self {
        let tile = object.get_tile().map(|tile| Tile {
            set: tile.get_tileset(),
            id: tile.id() & ID_BITS,
            flips: [tile.flip_h, tile.flip_v, tile.flip_d],
        });
        let data = tile.and_then(|tile| tile.set.get_tile(tile.id));
        Self { object, tile, data }
    }
}

/// An object that means something.
pub struct Piece<'a> {
    object: &'a ObjectData,
    role: Role,
    tile: Option<Tile<'a>>,
    traits: Traits<'a>,
    figure: Figure<'a>,
}

impl<'a> Piece<'a> {
    /// `pitch` is the size of a cell in pixels.
    pub fn new(source: &'a Source, layer: &'a Layer, pitch: DVec2) -> Option<Self> {
        let (object, tile, data) = (&source.object, source.tile, source.data.as_deref());
        let mut traits = Traits(vec![&object.properties]);
        traits.0.extend(data.map(|data| &data.properties));
        let classes = [
            traits.text("role"),
            Some(&object.user_type),
            data.map(|data| &*data.user_type),
        ];
        traits.0.extend(layer.traits().0);
        traits.0.extend(tile.map(|tile| &tile.set.properties));
        let by_name =
            Role::named_in(&object.name).filter(|role| matches!(role, Role::Spawn | Role::Doors));
        let named = classes.into_iter().flatten().find_map(Role::named_in);
        let has_body = tile.is_some()
            || ["picture", "light", "entity"]
                .iter()
                .any(|key| traits.is_set(key));
        // A text among walls is a label.
        let is_text = matches!(object.shape, ObjectShape::Text { .. });
        let role = match named.or(by_name).or(layer.role) {
            Some(Role::Objects) | None if !has_body => return None,
            Some(role) if is_text && named.is_none() && role.takes_cells() => return None,
            role => role.unwrap_or(Role::Objects),
        };
        Some(Self {
            object,
            role,
            tile,
            traits,
            figure: Figure::new(object, tile, layer.offset, pitch),
        })
    }

    /// Whether it is a thin wall along its outline, and not on one side of each of its cells.
    fn is_fence(&self) -> bool {
        self.role == Role::Thin
            && match self.figure.shape {
                Shape::Point => false,
                Shape::Box { .. } => {
                    let is_mark = |size: DVec2| size.max_element() < 1.0;
                    self.tile.is_none()
                        && self.traits.text("side").is_none()
                        && !self.figure.size().is_some_and(is_mark)
                }
                Shape::Polygon(_) | Shape::Polyline(_) => true,
            }
    }

    fn middle_cell(&self) -> Area {
        Area::cell(self.figure.middle().floor().as_i64vec2())
    }

    /// Its cells within a window. A shape that is too small to cover any has the one it lies in.
    fn cells(&self, window: Area, effort: &mut Effort) -> Result<Vec<Area>, Problem> {
        let mut runs = match self.figure.shape {
            _ if !self.role.takes_cells() => Vec::new(),
            Shape::Point => Vec::new(),
            Shape::Polyline(_) => self.figure.outline().traced(window, effort)?,
            _ => self.figure.outline().filled(window, effort)?,
        };
        if runs.is_empty() {
            runs.extend(self.middle_cell().within(window));
        }
        Ok(runs)
    }

    /// The cells that an infinite map needs for it.
    pub fn bounds(&self, effort: &mut Effort) -> Result<Option<Area>, Problem> {
        if !self.role.takes_cells() {
            return Ok((self.role != Role::Ignore).then(|| self.middle_cell()));
        }
        let Some(rough) = self.figure.outline().bounds() else {
            return Ok(None);
        };
        let is_possible = rough.is_near() && rough.size().max_element() <= Grid::MAX_SIDE as i64;
        if self.is_fence() || !is_possible {
            return Ok(Some(rough));
        }
        let window = Area {
            first: rough.first - 2,
            end: rough.end + 2,
        };
        Ok(self.cells(window, effort)?.into_iter().reduce(Area::union))
    }
}

impl Builder<'_, '_> {
    /// Puts a layer's objects in the grid, and warns of those that are left out.
    pub fn furnish(&mut self, layer: &Layer, objects: &ObjectLayer) -> Result<(), Problem> {
        let mut left_out = 0;
        for source in objects.objects().map(Source::new) {
            let piece = Piece::new(&source, layer, self.pitch);
            let is_placed = piece.map(|piece| self.place(&piece)).transpose()?;
            left_out += usize::from(is_placed != Some(true));
        }
        if left_out > 0 {
            let name = shown(&layer.name);
            self.warn(format!("layer \"{name}\" has objects with no tile and no role, or outside the map; {left_out} left out"));
        }
        Ok(())
    }

    /// Whether any of it is within the map.
    fn place(&mut self, piece: &Piece) -> Result<bool, Problem> {
        let mut stamp = self.stamp(piece.role, piece.tile, &piece.traits)?;
        if !piece.figure.is_exact() {
            let id = piece.object.id();
            self.warn(format!("object {id} is over {EXACT_PIXELS} pixels from the origin, where its place is rounded; move it nearer"));
        }
        if piece.is_fence() {
            return self.fence(piece, &mut stamp);
        }
        // Tiled turns things clockwise, and the top of an unturned one is north.
        let turned = (90.0 - f64::from(piece.object.rotation)).rem_euclid(360.0);
        stamp.yaw = stamp.yaw.or(Some(turned));
        stamp.object = Object {
            name: piece.object.name.clone(),
            position: piece.figure.middle().fract_gl(),
            size: self.sprite_size(piece),
            ..stamp.object
        };
        let runs = piece.cells(self.window, &mut self.effort)?;
        for run in &runs {
            self.effort.spend(run.size().element_product() as usize)?;
            run.cells().try_for_each(|at| self.press(at, &stamp))?;
        }
        Ok(!runs.is_empty())
    }

    /// Units.
    fn sprite_size(&mut self, piece: &Piece) -> [u16; 2] {
        let Some(cells) = piece.tile.and(piece.figure.size()) else {
            return [CELL; 2];
        };
        let units = (cells * f64::from(CELL)).round();
        let is_sprite = matches!(piece.role, Role::Objects | Role::Lights);
        if is_sprite && units.max_element() > Object::MAX_SIZE.into() {
            let (id, most) = (piece.object.id(), Object::MAX_SIZE / CELL);
            self.warn(format!("object {id} is over {most} cells wide or high, the most for a sprite, and is shrunk to that"));
        }
        [units.x as u16, units.y as u16]
    }

    /// Stands thin walls along an outline; `false` if it follows no side of a cell.
    fn fence(&mut self, piece: &Piece, stamp: &mut Stamp) -> Result<bool, Problem> {
        let sides = (piece.figure.outline()).sides(self.window, &mut self.effort)?;
        for &(corner, along) in &sides {
            let (mut cell, across) = (I64Vec2::from(corner), 1 - along);
            let near = [Direction::North, Direction::West][along];
            let is_last = cell[across] == self.window.end[across];
            cell[across] -= i64::from(is_last);
            stamp.way = Some(if is_last { near.opposite() } else { near });
            self.press(cell, stamp)?;
        }
        Ok(!sides.is_empty())
    }
}
