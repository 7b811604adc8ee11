//! The objects of an object layer.

use super::build::Builder;
use super::tiles::{Tile, Traits};
use super::{Layer, Role};
use crate::read::Problem;
use crate::{CELL, Direction, Grid, Object};
use glam::{DVec2, IVec2};
use tiled::{ObjectAlignment, ObjectShape};

/// From a map's pixels to the grid's cells.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub tile: DVec2,
    /// The map's cell that is the grid's first.
    pub corner: DVec2,
}

/// The share of its size at which a tile object is placed.
fn anchor(alignment: ObjectAlignment) -> DVec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    DVec2::new(x, y)
}

/// The sides of cells along a line, which is moved to the nearest corners of cells.
fn sides(
    grid: &Grid,
    [from, to]: [DVec2; 2],
) -> Option<impl Iterator<Item = ([i32; 2], Direction)> + use<>> {
    let end = IVec2::from(grid.size().map(|side| side as i32));
    let [from, to] = [from, to].map(|point| point.round().as_ivec2().clamp(IVec2::ZERO, end));
    let along = (0..2).find(|&axis| from[1 - axis] == to[1 - axis])?;
    let is_last = from[1 - along] == end[1 - along];
    let near = [Direction::North, Direction::West][along];
    Some(
        (from[along].min(to[along])..from[along].max(to[along])).map(move |step| {
            let mut cell = [from[1 - along] - i32::from(is_last); 2];
            cell[along] = step;
            (cell, if is_last { near.opposite() } else { near })
        }),
    )
}

impl Builder<'_, '_> {
    /// Whether the object meant anything.
    pub fn place(
        &mut self,
        object: &tiled::Object,
        layer: &Layer,
        ruler: Ruler,
    ) -> Result<bool, Problem> {
        let tile = object.get_tile().map(|tile| Tile {
            set: tile.get_tileset(),
            id: tile.id() & super::ID_BITS,
            flips: [tile.flip_h, tile.flip_v, tile.flip_d],
        });
        let own = tile.and_then(|tile| tile.set.get_tile(tile.id));
        let mut traits = Traits(vec![&object.properties]);
        traits.0.extend(own.as_ref().map(|own| &own.properties));
        traits.0.extend(layer.traits().0);
        let classes = [
            traits.text("role"),
            Some(&object.user_type),
            own.as_ref().map(|own| &*own.user_type),
        ];
        let by_name =
            Role::named_in(&object.name).filter(|role| matches!(role, Role::Spawn | Role::Doors));
        let named = classes.into_iter().flatten().find_map(Role::named_in);
        let has_body = tile.is_some()
            || ["picture", "light", "entity"]
                .iter()
                .any(|key| traits.is_set(key));
        let role = match named.or(by_name).or(layer.role) {
            Some(Role::Objects) | None if !has_body => return Ok(false),
            role => role.unwrap_or(Role::Objects),
        };
        let mut stamp = self.stamp(role, tile, &traits)?;

        let origin = DVec2::new(object.x.into(), object.y.into()) + layer.offset;
        let turn = DVec2::from_angle(f64::from(object.rotation).to_radians());
        let in_cells = |point: DVec2| (origin + turn.rotate(point)) / ruler.tile - ruler.corner;
        let (size, mut outline) = match &object.shape {
            &(ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height }) => {
                (DVec2::new(width.into(), height.into()), Vec::new())
            }
            ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
                let points = points
                    .iter()
                    .map(|&(x, y)| in_cells(DVec2::new(x.into(), y.into())));
                (DVec2::ZERO, points.collect())
            }
            _ => (DVec2::ZERO, Vec::new()),
        };
        if role == Role::Thin && !outline.is_empty() {
            if matches!(object.shape, ObjectShape::Polygon { .. }) {
                outline.push(outline[0]);
            }
            for pair in outline.windows(2) {
                let Some(sides) = sides(&self.grid, [pair[0], pair[1]]) else {
                    self.gallery.warnings.add(
                        0,
                        "a thin wall must follow the grid's lines; slanted parts are left out",
                    );
                    continue;
                };
                for (cell, side) in sides {
                    stamp.way = Some(side);
                    self.press(cell, &stamp)?;
                }
            }
            return Ok(true);
        }
        let size = match tile {
            Some(Tile { set, .. }) if size == DVec2::ZERO => {
                DVec2::new(set.tile_width.into(), set.tile_height.into())
            }
            _ => size,
        };
        let start = -size * tile.map_or(DVec2::ZERO, |tile| anchor(tile.set.object_alignment));
        let centre = in_cells(start + size / 2.0);
        let cell: [i32; 2] = centre.floor().as_ivec2().into();
        if !centre.is_finite() || self.grid.cell(cell).is_none() {
            return Ok(false);
        }
        // Tiled turns things clockwise, and the top of an unturned one is north.
        let turned = (90.0 - f64::from(object.rotation)).rem_euclid(360.0);
        stamp.yaw = stamp.yaw.or(Some(turned));
        let units = (size / ruler.tile * f64::from(CELL)).round();
        stamp.object = Object {
            name: object.name.clone(),
            position: centre.fract_gl(),
            size: if tile.is_some() {
                [units.x as u16, units.y as u16]
            } else {
                [CELL; 2]
            },
            ..stamp.object
        };
        let is_area = matches!(
            role,
            Role::Floor | Role::Ceiling | Role::Walls | Role::Collision
        );
        let [a, b] = [start, start + size].map(in_cells);
        let end = IVec2::from(self.grid.size().map(|side| side as i32));
        let [first, end] =
            [a.min(b), a.max(b)].map(|corner| corner.round().as_ivec2().clamp(IVec2::ZERO, end));
        if !is_area || !first.cmplt(end).all() {
            return self.press(cell, &stamp).map(|()| true);
        }
        self.painted += (end - first).element_product() as usize;
        if self.painted > super::MOST_TILES {
            return Err(Problem::TooMany {
                what: "cells under its rectangles",
                most: super::MOST_TILES,
            });
        }
        for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| [x, y])) {
            self.press(at, &stamp)?;
        }
        Ok(true)
    }
}
