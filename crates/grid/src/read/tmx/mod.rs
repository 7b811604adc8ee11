//! Tiled's `.tmx`.

mod build;
mod cover;
mod data;
mod figure;
mod layers;
mod objects;
mod prepare;
mod roles;
mod tiles;

pub use roles::Role;

use super::gallery::{Gallery, stem};
use super::lines::decoded;
use super::{Files, Reading, settle};
use crate::error::{GridError, Problem, shown};
use crate::grid::{Cell, Grid};
use build::Builder;
use cover::Area;
use glam::{DVec2, I64Vec2};
use layers::{Content, Layer, cast, flatten};
use prepare::prepare;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::Path;
use tiles::Traits;

/// The most tiles in all layers together.
const MOST_TILES: usize = 4 * Grid::MAX_CELLS;
const MOST_LAYERS: usize = 1024;
const MOST_FILES: usize = 4096;
/// In all templates together, each counted for every object that has a copy of it.
const MOST_TEMPLATE_BYTES: usize = 1 << 29;
/// The rest of a gid is flips.
const ID_BITS: u32 = 0x0FFF_FFFF;

/// Parses a map with the tilesets and templates that it names. One that is missing is made up.
fn load(
    xml: Vec<u8>,
    templates: BTreeMap<String, usize>,
    gallery: &mut Gallery,
) -> Result<tiled::Map, Problem> {
    struct Opener<'a, 'b, 'c> {
        map: Vec<u8>,
        gallery: &'a mut Gallery<'b, 'c>,
        count: usize,
        templates: BTreeMap<String, usize>,
        copied: usize,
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
            let copies = self.templates.get(&path).copied().unwrap_or(0);
            let is_template = copies > 0;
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
            let xml = prepare(&text, root).map_err(io::Error::other)?.xml;
            self.copied = self.copied.saturating_add(copies.saturating_mul(xml.len()));
            if self.copied > MOST_TEMPLATE_BYTES {
                return Err(io::Error::other(format!(
                    "the copies of templates take over {MOST_TEMPLATE_BYTES} bytes"
                )));
            }
            Ok(Cursor::new(xml))
        }
    }
    let opener = Opener {
        map: xml,
        gallery,
        count: 0,
        templates,
        copied: 0,
    };
    let map = tiled::Loader::with_reader(opener).load_tmx_map("map.tmx");
    map.map_err(|error| Problem::Xml(shown(&error.to_string())))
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
    let map = load(prepared.xml, prepared.templates, &mut gallery)?;
    let (mut layers, mut tiles) = (Vec::new(), prepared.layers.into_iter());
    flatten(map.layers(), &Layer::default(), &mut tiles, &mut layers);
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
    let pitch = DVec2::new(map.tile_width.into(), map.tile_height.into());
    let used = map.infinite().then(|| layers::used(&layers, pitch));
    let window = used.transpose()?.flatten().unwrap_or(Area {
        first: I64Vec2::ZERO,
        end: I64Vec2::new(map.width.into(), map.height.into()),
    });
    let [width, height] = window.size().to_array().map(|side| side as usize);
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
        window,
        pitch,
        effort: Default::default(),
    };
    let mut sets: Vec<_> = prepared
        .first_gids
        .into_iter()
        .zip(map.tilesets().iter().map(|set| &**set))
        .collect();
    sets.sort_by_key(|set| set.0);
    layers.sort_by_key(|(layer, _)| layer.role.unwrap_or(Role::Objects) as u8);
    for (layer, content) in &layers {
        match content {
            Content::Tiles(patches) => builder.lay(layer, patches, &sets)?,
            Content::Objects(objects) => builder.furnish(layer, objects)?,
        }
    }
    builder.finish();
    settle::finished(builder.grid, builder.spawn, builder.gallery.warnings)
}
