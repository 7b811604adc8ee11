//! A map's layers: their roles, their offsets and the cells that they use.

use super::build::{Builder, Stamp};
use super::cover::{Area, Effort, ON_EDGE, nearest_line};
use super::data::Patch;
use super::objects::{Piece, Source};
use super::tiles::{Tile, Traits};
use super::{ID_BITS, Role, roles};
use crate::error::{Problem, shown};
use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use tiled::{LayerType, ObjectLayer, Properties, Tileset};

pub enum Content<'a> {
    Tiles(Vec<Patch>),
    Objects(ObjectLayer<'a>),
}

#[derive(Default)]
pub struct Layer {
    pub name: String,
    pub role: Option<Role>,
    /// Its own, and then its groups'.
    properties: Vec<Rc<Properties>>,
    /// Pixels, with its groups'.
    pub offset: DVec2,
}

impl Layer {
    pub fn traits(&self) -> Traits<'_> {
        Traits(self.properties.iter().map(|own| &**own).collect())
    }

    /// Its offset in the nearest whole cells. `pitch` is the size of a cell in pixels.
    fn shift(&self, pitch: DVec2) -> I64Vec2 {
        (self.offset / pitch).to_array().map(nearest_line).into()
    }
}

/// Each tile with the cell that it is moved to.
fn shifted(patches: &[Patch], shift: I64Vec2) -> impl Iterator<Item = (I64Vec2, u32)> {
    let tiles = patches.iter().flat_map(Patch::tiles);
    tiles.map(move |(at, gid)| (shift.saturating_add(at.into()), gid))
}

/// Lists the layers within groups too, hidden or not. A layer has its group's role unless it names
/// one.
pub fn flatten<'a>(
    layers: impl Iterator<Item = tiled::Layer<'a>>,
    group: &Layer,
    tiles: &mut impl Iterator<Item = Vec<Patch>>,
    flat: &mut Vec<(Layer, Content<'a>)>,
) {
    for own in layers {
        let data = &*own;
        let traits = Traits(vec![&data.properties]);
        let names = [traits.text("role"), Some(&data.user_type), Some(&data.name)];
        let layer = Layer {
            name: data.name.clone(),
            role: names
                .into_iter()
                .flatten()
                .find_map(Role::named_in)
                .or(group.role),
            properties: [&[Rc::new(data.properties.clone())], &group.properties[..]].concat(),
            offset: group.offset + DVec2::new(data.offset_x.into(), data.offset_y.into()),
        };
        match own.layer_type() {
            LayerType::Tiles(_) => {
                flat.push((layer, Content::Tiles(tiles.next().unwrap_or_default())))
            }
            LayerType::Objects(objects) => flat.push((layer, Content::Objects(objects))),
            LayerType::Group(inner) => flatten(inner.layers(), &layer, tiles, flat),
            LayerType::Image(_) => {}
        }
    }
}

/// The cells that the tiles and objects of an infinite map use, if any.
pub fn used(layers: &[(Layer, Content)], pitch: DVec2) -> Result<Option<Area>, Problem> {
    let (mut all, mut effort) = (None::<Area>, Effort::default());
    let mut add = |area: Area| all = Some(all.map_or(area, |all| all.union(area)));
    for (layer, content) in layers {
        match content {
            Content::Tiles(patches) => {
                shifted(patches, layer.shift(pitch)).for_each(|(at, _)| add(Area::cell(at)));
            }
            Content::Objects(objects) => {
                for source in objects.objects().map(Source::new) {
                    if let Some(piece) = Piece::new(&source, layer, pitch) {
                        piece.bounds(&mut effort)?.into_iter().for_each(&mut add);
                    }
                }
            }
        }
    }
    if all.is_some_and(|all| !all.is_near()) {
        return Err(Problem::TooMany {
            what: "cells between its origin and what it holds",
            most: u32::MAX as usize,
        });
    }
    // A thin wall alone has no breadth.
    Ok(all.map(|all| all.union(Area::cell(all.first))))
}

/// Settles the role of every tile layer, and says what was guessed.
pub fn cast(layers: &mut [(Layer, Content)], cells: usize) -> Option<String> {
    let mut tiled: Vec<(&mut Layer, usize)> = Vec::new();
    for (layer, content) in layers {
        if let Content::Tiles(patches) = content {
            let count = patches.iter().flat_map(Patch::tiles).count();
            layer.role = if count == 0 {
                Some(Role::Ignore)
            } else {
                layer.role
            };
            tiled.push((layer, count));
        }
    }
    let mut roles: Vec<_> = tiled.iter().map(|(layer, _)| layer.role).collect();
    roles::guess(&mut roles, |index| tiled[index].1 >= cells);
    let mut guesses = Vec::new();
    for ((layer, _), role) in tiled.into_iter().zip(roles) {
        if let (None, Some(role)) = (std::mem::replace(&mut layer.role, role), role) {
            guesses.push(format!("\"{}\" as {}", shown(&layer.name), role.name()));
        }
    }
    (!guesses.is_empty()).then(|| {
        format!("the layers' names do not say what they are, so it reads {}; rename them, or pass --layer NAME=ROLE", guesses.join(", "))
    })
}

impl Builder<'_, '_> {
    /// `sets` are the map's tilesets, in the order of their first gids.
    fn tile_stamp(
        &mut self,
        gid: u32,
        layer: &Layer,
        sets: &[(u32, &Tileset)],
    ) -> Result<Stamp, Problem> {
        let set = sets[..sets.partition_point(|set| set.0 <= gid & ID_BITS)].last();
        let tile = set.map(|&(first, set)| Tile {
            set,
            id: (gid & ID_BITS) - first,
            flips: [31, 30, 29].map(|bit| gid >> bit & 1 == 1),
        });
        let own = tile.and_then(|tile| tile.set.get_tile(tile.id));
        let mut traits = Traits(own.iter().map(|own| &own.properties).collect());
        let names = [traits.text("role"), own.as_ref().map(|own| &*own.user_type)];
        let role = names.into_iter().flatten().find_map(Role::named_in);
        // A tile may be special within its layer, but a wall's picture may lie on the floor.
        let role = role
            .filter(|&role| role as u8 >= Role::Doors as u8)
            .or(layer.role);
        traits.0.extend(layer.traits().0);
        traits.0.extend(tile.map(|tile| &tile.set.properties));
        self.stamp(role.unwrap_or(Role::Ignore), tile, &traits)
    }

    /// Puts a layer's tiles in the grid. Only sprites can follow an offset of part of a cell.
    pub fn lay(
        &mut self,
        layer: &Layer,
        patches: &[Patch],
        sets: &[(u32, &Tileset)],
    ) -> Result<(), Problem> {
        let shift = layer.shift(self.pitch);
        let rest = (layer.offset / self.pitch + 0.5).fract_gl() - 0.5;
        let (mut stamps, mut outside) = (FxHashMap::<u32, Stamp>::default(), 0);
        for (at, gid) in shifted(patches, shift) {
            if Area::cell(at).within(self.window).is_none() {
                outside += 1;
                continue;
            }
            if let Entry::Vacant(vacant) = stamps.entry(gid) {
                vacant
                    .insert(self.tile_stamp(gid, layer, sets)?)
                    .object
                    .position += rest;
            }
            self.press(at, &stamps[&gid])?;
        }
        let (name, offset) = (shown(&layer.name), layer.offset);
        if rest.abs().max_element() > ON_EDGE && stamps.values().any(|own| own.role.takes_cells()) {
            self.warn(format!("layer \"{name}\" is offset by ({}, {}) pixels, which is no whole number of tiles, so it is moved by the nearest: ({}, {})", offset.x as f32, offset.y as f32, shift.x, shift.y));
        }
        if outside > 0 {
            self.warn(format!("layer \"{name}\" has tiles outside the map; {outside} left out, so enlarge the map or change the layer's offset"));
        }
        Ok(())
    }
}
