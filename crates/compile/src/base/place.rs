//! Where in a map something is.

use glam::{DVec3, IVec3};
use std::fmt;

/// Where in the source something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// From 1; 0 if there is none.
    pub line: u32,
    /// The entity's number from 0 in file order, as editors count, and its class.
    pub entity: Option<(usize, String)>,
    /// The brush's number from 0 within its entity.
    pub brush: Option<u32>,
    /// The middle of that brush, or where there is no line the entity's place, in whole map units.
    pub position: Option<IVec3>,
}

impl Place {
    pub(crate) fn line(line: u32) -> Self {
        Self {
            line,
            ..Self::default()
        }
    }

    pub(crate) fn on_line(&self, line: u32) -> Self {
        Self {
            line,
            ..self.clone()
        }
    }
}

/// Shows the entity and the brush; the line belongs beside the file's name.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((index, class)) = &self.entity {
            write!(f, "entity {index} ({class})")?;
        }
        if let Some(brush) = self.brush {
            write!(f, ", brush {brush}")?;
        }
        let position = self.position.map(|point| coordinates(point.as_dvec3()));
        position.map_or(Ok(()), |point| write!(f, " at {point}"))
    }
}

/// A point as mappers type it, to a tenth of a unit.
pub fn coordinates(point: DVec3) -> String {
    let [x, y, z] = point.to_array().map(|n| (n * 10.0).round() / 10.0 + 0.0);
    format!("({x} {y} {z})")
}
