//! `.map` files, in the Valve 220 and the standard dialect, and editors' own `.rmf` and `.jmf`.

mod editor;
mod entity_text;
mod error;
mod keys;
mod lexer;
mod read;
mod texture_axes;
mod write;

pub use editor::is_editor_file;
pub use entity_text::EntityText;
pub use error::{MapError, SyntaxProblem};
pub use keys::{KeyRepair, RepairKind};
pub use texture_axes::TextureAxis;

use crate::entity::Entity;
use crate::geometry::{Bounds, Cell, Plane};
use glam::DVec3;

/// A level's source. The first entity is the world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// In file order.
    pub entities: Vec<MapEntity>,
}

/// An entity and the brushes it owns.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapEntity {
    /// Its keys. Reading keeps the last of repeated keys, and drops those with no value.
    pub keys: Entity,
    /// In file order.
    pub brushes: Vec<Brush>,
    /// The line of its opening brace, from 1; 0 if it came from no text.
    pub line: u32,
    /// The line of each pair in `keys`; empty if it came from no file.
    pub key_lines: Vec<u32>,
    /// What reading made of keys that could not stay as they were written.
    pub repairs: Vec<KeyRepair>,
    /// Whether the editor hides it.
    pub is_hidden: bool,
}

/// A convex solid: the space behind all its sides.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// In file order.
    pub sides: Vec<Side>,
    /// The line of its opening brace, from 1; 0 if it came from no text.
    pub line: u32,
    /// Whether the editor hides it.
    pub is_hidden: bool,
}

/// One textured plane of a brush.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// Three points on the plane, clockwise when seen from outside.
    pub points: [DVec3; 3],
    /// The texture's name.
    pub texture: Vec<u8>,
    /// The texture's s and t axes. Reading converts the other dialects to these.
    pub axes: [TextureAxis; 2],
    /// Its line, from 1; 0 if it came from no text.
    pub line: u32,
}

impl Map {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 512 << 20;
    /// The most sides that one brush may have.
    pub const MAX_SIDES: usize = 2048;

    /// A map of these entities, of which the first is the world.
    pub fn new(entities: Vec<MapEntity>) -> Self {
        Self { entities }
    }

    /// How many entities the editor hides, and how many brushes, those of these entities included.
    pub fn hidden(&self) -> (usize, usize) {
        let brushes = |entity: &MapEntity| {
            let brushes = entity.brushes.iter();
            (brushes.filter(|brush| brush.is_hidden || entity.is_hidden)).count()
        };
        let entities = self.entities.iter();
        (
            entities.clone().filter(|entity| entity.is_hidden).count(),
            entities.map(brushes).sum(),
        )
    }

    /// Drops what the editor hides, as an export of visible objects does.
    pub fn drop_hidden(&mut self) {
        let mut is_world = true;
        self.entities.retain_mut(|entity| {
            let had_brushes = !entity.brushes.is_empty();
            entity.brushes.retain(|brush| !brush.is_hidden);
            let is_emptied = had_brushes && entity.brushes.is_empty();
            std::mem::take(&mut is_world) || !(entity.is_hidden || is_emptied)
        });
    }

    /// Makes all of it larger or smaller about the origin, textures included. Of the keys, only
    /// places and a door's `lip` change.
    pub fn scale(&mut self, factor: f64) {
        for entity in &mut self.entities {
            for side in entity.brushes.iter_mut().flat_map(|brush| &mut brush.sides) {
                side.points = side.points.map(|point| point * factor);
                for axis in &mut side.axes {
                    // Compilers take a scale of 0 for 1.
                    axis.scale = factor * if axis.scale == 0.0 { 1.0 } else { axis.scale };
                }
            }
            for (key, count) in [
                ("origin", 3),
                ("lip", 1),
                ("zhlt_minsmaxs", 6),
                ("zhlt_transform", 3),
                ("zhlt_transform", 4),
            ] {
                let mut numbers = entity.keys.numbers(key);
                if numbers.len() == count {
                    // The first of four is a scale itself.
                    numbers[usize::from(count == 4)..]
                        .iter_mut()
                        .for_each(|number| *number *= factor);
                    let words: Vec<String> = numbers.iter().map(f64::to_string).collect();
                    entity.keys.set(key, words.join(" "));
                }
            }
        }
    }
}

impl MapEntity {
    /// An entity that comes from no file.
    pub fn new(keys: Entity, brushes: Vec<Brush>) -> Self {
        Self {
            keys,
            brushes,
            ..Self::default()
        }
    }

    /// Its `origin`, or else the middle of its first brush.
    pub fn position(&self) -> Option<DVec3> {
        let first = || self.brushes.first().map(Brush::bounds);
        let middle = || {
            first()
                .filter(|own| !own.is_empty())
                .map(|own| own.centre())
        };
        self.keys.origin().or_else(middle)
    }

    /// The line of a key, or else the entity's own.
    pub fn line_of(&self, key: &[u8]) -> u32 {
        let index = self.keys.pairs.iter().position(|(k, _)| k == key);
        index
            .and_then(|i| self.key_lines.get(i).copied())
            .unwrap_or(self.line)
    }
}

impl Brush {
    /// The box round its corners; empty if its planes enclose nothing.
    pub fn bounds(&self) -> Bounds {
        let mut planes = (self.sides.iter()).filter_map(|side| Plane::from_points(side.points));
        let cell = planes.try_fold(Cell::everywhere(), |cell, plane| cell.cut_by(&plane, 0));
        (cell.filter(|cell| !cell.is_unbounded())).map_or(Bounds::EMPTY, |cell| cell.bounds())
    }

    /// A brush that comes from no file.
    pub fn new(sides: Vec<Side>) -> Self {
        Self {
            sides,
            ..Self::default()
        }
    }
}

impl Side {
    /// A side with its texture laid along the world's axes at scale 1.
    pub fn new(points: [DVec3; 3], texture: &[u8]) -> Self {
        let axes = texture_axes::standard(points, [0.0; 2], 0.0, [1.0; 2]);
        Self {
            points,
            texture: texture.to_vec(),
            axes,
            line: 0,
        }
    }
}
