//! The entity keys that steer light, as types.

mod bodies;
mod colour;
mod lamps;
mod materials;
mod props;
mod surface_lights;

pub use bodies::{Body, Shadow};
pub use colour::TextureLights;
pub use lamps::{Cone, Lamp, Lamps, Sun};
pub use materials::{AngularFade, HOLE, Material};
pub use props::{Prop, StudioModels};
pub use surface_lights::{Emission, SurfaceLights};

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::{Place, coordinates};
use crate::base::progress::Report;
use crate::scene::keys::Source;
use farlands_goldsrc::geometry::MAX_COORDINATE;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{Entity, printable};
use glam::Vec3A;
use rustc_hash::FxHashMap;

/// A light's way of flickering or switching; 0 is steady.
pub type Style = u8;

/// A level's entities, with what is needed to warn about them.
pub struct EntityList<'a> {
    pub entities: &'a [Entity],
    /// The map that they came from, with each one's number there.
    source: Option<(&'a Map, &'a [usize])>,
    report: Report<'a>,
    /// The first of each name.
    named: FxHashMap<&'a [u8], usize>,
}

/// One of a level's entities.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    list: &'a EntityList<'a>,
    pub index: usize,
    pub entity: &'a Entity,
}

impl<'a> EntityList<'a> {
    pub fn new(
        entities: &'a [Entity],
        source: Option<(&'a Map, &'a [usize])>,
        report: Report<'a>,
    ) -> Self {
        let names = entities.iter().enumerate().rev();
        Self {
            entities,
            source,
            report,
            named: names
                .filter_map(|(index, entity)| Some((entity.get("targetname")?, index)))
                .collect(),
        }
    }

    pub fn at(&self, index: usize) -> Keys<'_> {
        Keys {
            list: self,
            index,
            entity: &self.entities[index],
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Keys<'_>> {
        (0..self.entities.len()).map(|index| self.at(index))
    }

    pub fn of_class(&self, class: &'static str) -> impl Iterator<Item = Keys<'_>> {
        self.all()
            .filter(move |keys| keys.class() == class.as_bytes())
    }

    pub fn warn(&self, problem: Problem) {
        self.report.warn(Diagnostic::new(Place::default(), problem));
    }

    /// For each style, the light under which a face does without it, by `zhlt_stylecoring`.
    pub fn corings(&self) -> FxHashMap<Style, f32> {
        let coring = |keys: Keys| Some((keys.number("zhlt_stylecoring")?, keys.style()));
        let given = self
            .all()
            .filter_map(coring)
            .filter(|&(_, style)| style > 0);
        given.map(|(least, style)| (style, least)).collect()
    }
}

impl<'a> Keys<'a> {
    /// The class that the mapper gave it, before it was turned into one that the game knows.
    pub fn class(&self) -> &'a [u8] {
        match self.entity.get("convertfrom") {
            Some(class) => class,
            None if self.entity.class().starts_with(b"light")
                && self.entity.get("_tex").is_some() =>
            {
                b"light_surface"
            }
            None => self.entity.class(),
        }
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        let first = self.entity.numbers(key).first().map(|&n| n as f32);
        first.filter(|n| n.is_finite())
    }

    pub fn point(&self, key: &str) -> Option<Vec3A> {
        let point = self.entity.vector(key)?;
        let is_sane = point.abs().cmple(glam::DVec3::splat(MAX_COORDINATE)).all();
        is_sane.then(|| point.as_vec3().into())
    }

    pub fn origin(&self) -> Vec3A {
        self.point("origin").unwrap_or_default()
    }

    /// A light that starts switched off may have its style negated.
    pub fn style(&self) -> Style {
        let style = Style::try_from(self.entity.integer("style").unsigned_abs());
        style
            .ok()
            .filter(|&style| style < Style::MAX)
            .unwrap_or_else(|| {
                self.refuse(b"style", "from 0 to 254; it is taken as 0");
                0
            })
    }

    /// The colour in a key, with a warning if it is there and is none.
    pub fn colour(&self, key: &str) -> Option<Vec3A> {
        self.colour_in(key.as_bytes(), self.entity.get(key)?)
    }

    fn colour_in(&self, key: &[u8], value: &[u8]) -> Option<Vec3A> {
        colour::colour(value).or_else(|| {
            self.refuse(
                key,
                "`r g b brightness`, `r g b` or one number; it is ignored",
            );
            None
        })
    }

    /// The entity that a key names, with a warning if there is none.
    pub fn target(&self, key: &str) -> Option<Self> {
        let found = self.list.named.get(self.entity.get(key)?);
        if found.is_none() {
            self.refuse(key.as_bytes(), "the targetname of an entity; it is ignored");
        }
        found.map(|&index| self.list.at(index))
    }

    pub fn refuse(&self, key: &[u8], allowed: &str) {
        let pair = self.entity.pairs.iter().rfind(|(own, _)| own == key);
        let problem = Problem::BadValue {
            key: printable(key).into(),
            value: printable(pair.map_or(&[], |(_, value)| value)).into(),
            allowed: allowed.into(),
        };
        self.warn(key, problem);
    }

    pub fn warn(&self, key: impl AsRef<[u8]>, problem: Problem) {
        let place = self.place(key.as_ref());
        self.list.report.warn(Diagnostic::new(place, problem));
    }

    fn place(&self, key: &[u8]) -> Place {
        match self.list.source {
            Some((map, numbers)) => {
                let (index, entity) = (numbers[self.index], &map.entities[numbers[self.index]]);
                Source { index, entity }
                    .place()
                    .on_line(entity.line_of(key))
            }
            // With no line to go by, the mapper needs its position.
            None => Place {
                entity: Some((self.index, printable(self.class()) + &self.position())),
                ..Place::default()
            },
        }
    }

    fn position(&self) -> String {
        let origin = self.entity.vector("origin");
        origin.map_or_else(String::new, |origin| format!(" at {}", coordinates(origin)))
    }

    /// Its class, name and position, for a message about something else.
    pub fn description(&self) -> String {
        let name = self.entity.get("targetname");
        let name = name.map_or_else(String::new, |name| format!(" \"{}\"", printable(name)));
        format!("{}{name}{}", printable(self.class()), self.position())
    }
}
