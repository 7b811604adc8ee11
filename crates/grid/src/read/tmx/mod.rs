//! Tiled's `.tmx`.

mod build;
mod data;
mod objects;
mod prepare;
mod roles;
mod tiles;

pub use roles::Role;

use super::error::shown;
use super::gallery::{Gallery, stem};
use super::lines::decoded;
use super::{Files, GridError, Problem, Reading, settle};
use crate::{Cell, Grid};
use build::{Builder, Stamp};
use data::Patch;
use glam::DVec2;
use objects::Ruler;
use prepare::prepare;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Cursor};
use std::path::Path;
use std::rc::Rc;
use tiled::{LayerType, ObjectLayer, Properties};
use tiles::{Tile, Traits};

/// The most tiles in all layers together.
const MOST_TILES: usize = 4 * Grid::MAX_CELLS;
const MOST_LAYERS: usize = 1024;
const MOST_FILES: usize = 4096;
/// The rest of a gid is flips.
const ID_BITS: u32 = 0x0FFF_FFFF;

enum Content<'a> {
    Tiles(Vec<Patch>),
    Objects(ObjectLayer<'a>),
}

struct Layer {
    name: String,
    role: Option<Role>,
    /// Its own, and then its groups'.
    properties: Vec<Rc<Properties>>,
    /// Pixels.
    offset: DVec2,
}

impl Layer {
    fn traits(&self) -> Traits<'_> {
        Traits(self.properties.iter().map(|own| &**own).collect())
    }
}

/// Parses a map with the tilesets and templates that it names. One that is missing is made up.
fn load(xml: Vec<u8>, gallery: &mut Gallery) -> Result<tiled::Map, Problem> {
    struct Opener<'a, 'b, 'c> {
        map: Vec<u8>,
        gallery: &'a mut Gallery<'b, 'c>,
        count: usize,
    }
    impl tiled::ResourceReader for Opener<'_, '_, '_> {
        type Resource = Cursor<Vec<u8>>;
        type Error = io::Error;

        fn read_from(&mut self, path: &Path) -> io::Result<Self::Resource> {
            let path = path.to_string_lossy().replace('\\', "/");
            self.count += 1;
            if self.count == 1 {
                return Ok(Cursor::new(std::mem::take(&mut self.map)));
            } else if self.count > MOST_FILES {
                return Err(io::Error::other(format!(
                    "over {MOST_FILES} files are named"
                )));
            }
            let is_template = path.to_ascii_lowercase().ends_with(".tx");
            let root = if is_template { "template" } else { "tileset" };
            let text = match (self.gallery.files)(&path) {
                Ok(file) => decoded(&file).map_err(io::Error::other)?,
                Err(cause) => {
                    let (file, cause) = (shown(&path), shown(&cause));
                    self.gallery.warnings.add(
                        0,
                        format!("{root} {file} cannot be used ({cause}), so it has a placeholder"),
                    );
                    let name = quick_xml::escape::escape(stem(&path));
                    match is_template {
                        true => "<template><object/></template>".into(),
                        false => {
                            format!(r#"<tileset name="{name}" tilewidth="1" tileheight="1"/>"#)
                        }
                    }
                }
            };
            Ok(Cursor::new(
                prepare(&text, root).map_err(io::Error::other)?.xml,
            ))
        }
    }
    let opener = Opener {
        map: xml,
        gallery,
        count: 0,
    };
    let map = tiled::Loader::with_reader(opener).load_tmx_map("map.tmx");
    map.map_err(|error| Problem::Xml(shown(&error.to_string())))
}

/// Lists the layers within groups too, hidden or not. A layer has its group's role unless it names
/// one.
fn flatten<'a>(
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

/// The first cell and the size of a map; for an infinite one, of the cells that it uses.
fn bounds(map: &tiled::Map, layers: &[(Layer, Content)]) -> ([i64; 2], [usize; 2]) {
    let (mut min, mut max) = ([i64::MAX; 2], [i64::MIN; 2]);
    for (_, content) in layers.iter().filter(|_| map.infinite()) {
        let Content::Tiles(patches) = content else {
            continue;
        };
        for (at, _) in patches.iter().flat_map(Patch::tiles) {
            (min, max) = (
                [0, 1].map(|i| min[i].min(at[i])),
                [0, 1].map(|i| max[i].max(at[i])),
            );
        }
    }
    if min > max {
        return ([0; 2], [map.width as usize, map.height as usize]);
    }
    (min, [0, 1].map(|i| (max[i] - min[i] + 1) as usize))
}

/// Settles the role of every tile layer, and says what was guessed.
fn cast(layers: &mut [(Layer, Content)], cells: usize) -> Option<String> {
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
    fn lay(
        &mut self,
        layer: &Layer,
        patches: &[Patch],
        corner: [i64; 2],
        sets: &[(u32, &tiled::Tileset)],
    ) -> Result<(), Problem> {
        let mut stamps: FxHashMap<u32, Stamp> = FxHashMap::default();
        for (at, gid) in patches.iter().flat_map(Patch::tiles) {
            if let Entry::Vacant(vacant) = stamps.entry(gid) {
                let set = sets[..sets.partition_point(|set| set.0 <= gid & ID_BITS)].last();
                let tile = set.map(|&(first, set)| Tile {
                    set,
                    id: (gid & ID_BITS) - first,
                    flips: [31, 30, 29].map(|bit| gid >> bit & 1 == 1),
                });
                let own = tile.and_then(|tile| tile.set.get_tile(tile.id));
                let own_traits = Traits(own.iter().map(|own| &own.properties).collect());
                let names = [
                    own_traits.text("role"),
                    own.as_ref().map(|own| &*own.user_type),
                ];
                let role = names.into_iter().flatten().find_map(Role::named_in);
                // A tile may be special within its layer, but a wall's picture may lie on the
                // floor.
                let role = role
                    .filter(|&role| role as u8 >= Role::Doors as u8)
                    .or(layer.role);
                let traits = Traits([own_traits.0, layer.traits().0].concat());
                vacant.insert(self.stamp(role.unwrap_or(Role::Ignore), tile, &traits)?);
            }
            let cell = [0, 1].map(|i| (at[i] - corner[i]).clamp(-1, i32::MAX.into()) as i32);
            self.press(cell, &stamps[&gid])?;
        }
        Ok(())
    }
}

/// Reads a `.tmx`. `roles` gives layers, by their names in any letter case, other roles than their
/// own.
pub fn tmx(file: &[u8], roles: &[(String, Role)], files: &mut Files) -> Result<Reading, GridError> {
    let prepared = prepare(&decoded(file)?, "map")?;
    if prepared.layers.len() > MOST_LAYERS {
        return Err(Problem::TooMany {
            what: "layers",
            most: MOST_LAYERS,
        }
        .into());
    }
    let mut gallery = Gallery::new(files);
    let map = load(prepared.xml, &mut gallery)?;
    let top = Layer {
        name: String::new(),
        role: None,
        properties: Vec::new(),
        offset: DVec2::ZERO,
    };
    let mut layers = Vec::new();
    flatten(
        map.layers(),
        &top,
        &mut prepared.layers.into_iter(),
        &mut layers,
    );
    for (name, role) in roles {
        let is_named = |layer: &Layer| layer.name.to_lowercase() == name.to_lowercase();
        if !layers.iter().any(|(layer, _)| is_named(layer)) {
            let names: Vec<_> = layers
                .iter()
                .map(|(layer, _)| format!("\"{}\"", layer.name))
                .collect();
            return Err(Problem::NoSuchLayer {
                name: shown(name),
                layers: shown(&names.join(", ")),
            }
            .into());
        }
        layers
            .iter_mut()
            .filter(|(layer, _)| is_named(layer))
            .for_each(|(layer, _)| layer.role = Some(*role));
    }
    layers.retain(|(layer, _)| layer.role != Some(Role::Ignore));
    let (corner, [width, height]) = bounds(&map, &layers);
    let mut grid = Grid::new(width, height)?;
    if let Some(guesses) = cast(&mut layers, width * height) {
        gallery.warnings.add(0, guesses);
    }
    let has = |role| layers.iter().any(|(layer, _)| layer.role == Some(role));
    if has(Role::Floor) {
        let mut void = Cell::default();
        void.flags.void = true;
        grid.places().for_each(|at| grid.set(at, void));
        if !has(Role::Walls) {
            gallery.warnings.add(
                0,
                "no layer is of walls, so they stand where the floor ends",
            );
        }
    }
    let settings = Traits(vec![&map.properties]);
    grid.name = settings.text("name").unwrap_or_default().into();
    grid.fills_in_lamps = settings.text("lamps").is_none() || settings.is_set("lamps");
    grid.sky = (settings
        .text("sky")
        .map(|path| gallery.load(&mut grid, path, 0)))
    .transpose()?;

    let mut builder = Builder {
        grid,
        gallery,
        cutter: Default::default(),
        spawn: None,
        doors: Vec::new(),
        painted: 0,
    };
    let mut sets: Vec<_> = prepared
        .first_gids
        .into_iter()
        .zip(map.tilesets().iter().map(|set| &**set))
        .collect();
    sets.sort_by_key(|set| set.0);
    let ruler = Ruler {
        tile: DVec2::new(map.tile_width.into(), map.tile_height.into()),
        corner: corner.map(|n| n as f64).into(),
    };
    layers.sort_by_key(|(layer, _)| layer.role.unwrap_or(Role::Objects) as u8);
    for (layer, content) in &layers {
        match content {
            Content::Tiles(patches) => builder.lay(layer, patches, corner, &sets)?,
            Content::Objects(objects) => {
                let mut left_out = 0;
                for object in objects.objects() {
                    left_out += usize::from(!builder.place(&object, layer, ruler)?);
                }
                if left_out > 0 {
                    let name = shown(&layer.name);
                    builder.gallery.warnings.add(0, format!("layer \"{name}\" has objects with no tile and no role, or outside the map; {left_out} left out"));
                }
            }
        }
    }
    builder.finish();
    settle::finished(builder.grid, builder.spawn, builder.gallery.warnings)
}
