//! The keys that steer geometry, as types.

use super::hull_rules::HullRules;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::Place;
use farlands_goldsrc::classes;
use farlands_goldsrc::geometry::MAX_COORDINATE;
use farlands_goldsrc::map::MapEntity;
use farlands_goldsrc::printable;
use glam::DVec3;

/// An entity of the map, with its number there.
#[derive(Clone, Copy)]
pub struct Source<'m> {
    pub index: usize,
    pub entity: &'m MapEntity,
}

impl Source<'_> {
    pub fn all(entities: &[MapEntity]) -> Vec<Source<'_>> {
        let numbered = entities.iter().enumerate();
        numbered
            .map(|(index, entity)| Source { index, entity })
            .collect()
    }

    /// Its number and its class.
    pub fn label(&self) -> (usize, String) {
        (self.index, printable(self.entity.keys.class()))
    }

    pub fn place(&self) -> Place {
        // With no line to go to, a mapper finds it by its place.
        let position = (self.entity.line == 0 && self.index > 0).then(|| self.entity.position());
        Place {
            position: position.flatten().map(|point| point.round().as_ivec3()),
            line: self.entity.line,
            entity: Some(self.label()),
            ..Place::default()
        }
    }

    pub fn is(&self, class: &str) -> bool {
        self.entity.keys.class() == class.as_bytes()
    }

    /// Whether its brushes join the world, and it leaves the entity list.
    pub fn is_group(&self) -> bool {
        self.is("func_group") || self.is("func_detail")
    }

    pub fn at_key(&self, key: &[u8], problem: Problem) -> Diagnostic {
        Diagnostic::new(self.place().on_line(self.entity.line_of(key)), problem)
    }

    pub fn bad_value(&self, key: &str, allowed: impl Into<String>) -> Diagnostic {
        let value = printable(self.entity.keys.get(key).unwrap_or_default());
        self.at_key(
            key.as_bytes(),
            Problem::BadValue {
                key: key.into(),
                value: value.into(),
                allowed: allowed.into().into(),
            },
        )
    }

    /// A key's numbers, which must be coordinates.
    pub fn coordinates(&self, key: &str) -> Result<Vec<f64>, Diagnostic> {
        let numbers = self.entity.keys.numbers(key);
        if numbers.iter().all(|n| n.abs() <= MAX_COORDINATE) {
            Ok(numbers)
        } else {
            Err(self.bad_value(
                key,
                format!("finite numbers within {MAX_COORDINATE} of zero"),
            ))
        }
    }

    /// Refuses an `origin` that would be read as another place.
    pub fn origin(&self) -> Result<(), Diagnostic> {
        let text = self.entity.keys.get("origin").unwrap_or_default();
        let words = text
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty());
        if self.coordinates("origin")?.len() >= words.count().min(3) {
            return Ok(());
        }
        let allowed =
            "three numbers with spaces between them, and with a decimal point, not a decimal comma";
        Err(self.bad_value("origin", allowed))
    }
}

/// Takes a point of the file to its model's space: `p * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub scale: f64,
    pub offset: DVec3,
}

impl Placement {
    pub const UNMOVED: Self = Self {
        scale: 1.0,
        offset: DVec3::ZERO,
    };

    /// `zhlt_transform`: scales about the entity's origin, then moves.
    pub fn of(source: Source, origin: DVec3) -> Result<Self, Diagnostic> {
        const KEY: &str = "zhlt_transform";
        let (scale, shift) = match source.coordinates(KEY)?[..] {
            [] if source.entity.keys.get(KEY).is_none() => return Ok(Self::UNMOVED),
            [x, y, z] => (1.0, DVec3::new(x, y, z)),
            [scale] if scale >= 1e-3 => (scale, DVec3::ZERO),
            [scale, x, y, z] if scale >= 1e-3 => (scale, DVec3::new(x, y, z)),
            _ => {
                return Err(source.bad_value(
                    KEY,
                    "`scale`, `x y z` or `scale x y z`, with a scale of 0.001 or more",
                ));
            }
        };
        Ok(Self {
            scale,
            offset: origin * (1.0 - scale) + shift,
        })
    }

    pub fn apply(&self, point: DVec3) -> DVec3 {
        point * self.scale + self.offset
    }
}

/// What an entity's keys say about each of its brushes.
#[derive(Clone, Copy, Debug)]
pub struct BrushKeys {
    /// Index into the scene's owners.
    pub owner: usize,
    pub in_world: bool,
    /// 0 is structure; higher levels are ever finer detail.
    pub level: u32,
    pub chop_down: u32,
    pub chop_up: u32,
    pub coplanar_priority: i32,
    pub clip_level: u32,
    pub no_clip: bool,
    pub sky_clip: bool,
    pub drops_sky: bool,
    pub invisible: bool,
    pub draws_null: bool,
    pub draws_triggers: bool,
    /// For hulls 1 to 3, an index into the scene's hull shapes; `None` is the hull's box.
    pub shapes: [Option<usize>; 3],
}

impl BrushKeys {
    pub fn of(source: Source, owner: usize, rules: &HullRules, shapes: [Option<usize>; 3]) -> Self {
        let keys = &source.entity.keys;
        let level = |key: &str| keys.integer(key).max(0) as u32;
        Self {
            owner,
            in_world: source.index == 0 || source.is_group(),
            level: level("zhlt_detaillevel"),
            chop_down: level("zhlt_chopdown"),
            chop_up: level("zhlt_chopup"),
            coplanar_priority: keys.integer("zhlt_coplanarpriority"),
            clip_level: level("zhlt_clipnodedetaillevel"),
            no_clip: keys.integer("zhlt_noclip") != 0
                || (rules.economy && classes::is_passable(keys)),
            sky_clip: rules.sky_clip,
            drops_sky: rules.open,
            draws_null: rules.kept.null,
            draws_triggers: rules.kept.triggers,
            invisible: keys
                .get("zhlt_invisible")
                .is_some_and(|value| value != b"0"),
            shapes,
        }
    }
}
