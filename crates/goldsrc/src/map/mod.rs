//! `.map` files, in the Valve 220 and the standard dialect.

mod error;
mod keys;
pub(crate) mod lexer;
mod read;
mod texture_axes;
mod write;

pub use error::{MapError, SyntaxProblem};
pub use keys::{KeyRepair, RepairKind};
pub use texture_axes::TextureAxis;

use crate::entity::Entity;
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
    /// The line of its opening brace, from 1; 0 if it came from no file.
    pub line: u32,
    /// The line of each pair in `keys`; empty if it came from no file.
    pub key_lines: Vec<u32>,
    /// What reading made of keys that could not stay as they were written.
    pub repairs: Vec<KeyRepair>,
}

/// A convex solid: the space behind all its sides.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// In file order.
    pub sides: Vec<Side>,
    /// The line of its opening brace, from 1; 0 if it came from no file.
    pub line: u32,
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
    /// Its line, from 1; 0 if it came from no file.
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

    /// The line of a key, or else the entity's own.
    pub fn line_of(&self, key: &[u8]) -> u32 {
        let index = self.keys.pairs.iter().position(|(k, _)| k == key);
        index
            .and_then(|i| self.key_lines.get(i).copied())
            .unwrap_or(self.line)
    }
}

impl Brush {
    /// A brush that comes from no file.
    pub fn new(sides: Vec<Side>) -> Self {
        Self { sides, line: 0 }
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
