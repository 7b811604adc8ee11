//! The first stage: a map becomes typed brushes, grouped into models, and the game's entities.

mod brush;
pub mod checks;
pub mod entities;
pub mod hull_rules;
mod hull_shapes;
pub mod keys;
mod layers;
pub mod lights;
mod marks;
pub mod material;
pub mod pairs;
pub mod shape;
pub mod textures;

pub use brush::{Brush, Projection, Side};

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use brush::Draft;
use entities::Kept;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::map::{Map, MapEntity};
use farlands_goldsrc::{Entity, classes};
use glam::DVec3;
use hull_rules::HullRules;
use hull_shapes::HullShapes;
use keys::{BrushKeys, Placement, Source};
use marks::{Marks, brush_place};
use rayon::prelude::*;
use shape::Shape;
use std::collections::BTreeMap;
use std::ops::Range;

/// From an entity's number in the map to that of an earlier one, whose model takes its brushes.
pub type Joins = BTreeMap<usize, usize>;

pub struct Scene<'m> {
    /// Model by model.
    pub brushes: Vec<Brush<'m>>,
    /// The world first.
    pub models: Vec<Model>,
    pub owners: Vec<Owner>,
    pub entities: Vec<Entity>,
    /// The number in the map of each of those.
    pub entity_numbers: Vec<usize>,
    /// Every entity that has an origin.
    pub occupants: Vec<Occupant>,
    pub hull_shapes: Vec<Option<Shape>>,
    pub rules: HullRules,
}

/// A side of one of the scene's brushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SideId {
    pub brush: u32,
    pub side: u32,
}

pub struct Model {
    pub place: Place,
    pub keys: Entity,
    pub brushes: Range<usize>,
    pub origin: DVec3,
    /// Replaces the box round its brushes.
    pub bounds: Option<Bounds>,
}

/// An entity whose brushes are in a model: its own, or the world.
pub struct Owner {
    pub place: Place,
    pub keys: Entity,
    pub model: usize,
    pub brushes: Range<usize>,
}

pub struct Occupant {
    pub place: Place,
    pub keys: Entity,
    pub origin: DVec3,
}

fn words(points: &[DVec3]) -> String {
    points
        .iter()
        .flat_map(DVec3::to_array)
        .map(|n| (n + 0.0).to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The world's keys without its brushes, for a map whose default layer is left out.
pub fn bare_world(map: &Map) -> MapEntity {
    let keys = map.entities.first().map(|world| world.keys.clone());
    MapEntity::new(keys.unwrap_or_default(), Vec::new())
}

/// The entities that are to be compiled, the world first.
pub fn sources<'m>(
    map: &'m Map,
    bare_world: &'m MapEntity,
    skips_omitted_layers: bool,
    findings: &Findings,
) -> Result<Vec<Source<'m>>, Diagnostic> {
    let sources = Source::all(&map.entities);
    let is_world = |own: &Source| own.entity.keys.class().eq_ignore_ascii_case(b"worldspawn");
    if !sources.first().is_some_and(is_world) {
        let place = sources.first().map(Source::place).unwrap_or_default();
        return Err(Diagnostic::new(place, Problem::NoWorld));
    }
    if skips_omitted_layers {
        return Ok(layers::without_omitted(&sources, bare_world));
    }
    layers::warn_of_omitted(&sources, &mut |warning| findings.warn(warning));
    Ok(sources)
}

impl<'m> Scene<'m> {
    pub fn read(
        sources: &[Source<'m>],
        joins: &Joins,
        rules: HullRules,
        target: Option<Target>,
        findings: &mut Findings,
    ) -> Result<Self, Diagnostic> {
        let drafted = |source: &Source<'m>| {
            (
                *source,
                source.entity.brushes.par_iter().map(Draft::new).collect(),
            )
        };
        let mut drafts: Vec<(Source, Vec<Draft>)> = sources.par_iter().map(drafted).collect();
        for (source, drafts) in &mut drafts {
            pairs::report_repairs(*source, findings);
            for (index, draft) in drafts.iter_mut().enumerate() {
                for (line, problem) in std::mem::take(&mut draft.warnings) {
                    let place = brush_place(*source, index, draft).on_line(line);
                    findings.warn(Diagnostic::new(place, problem));
                }
            }
        }
        let mut shapes = HullShapes::default();
        for (source, drafts) in drafts.extract_if(1.., |(source, _)| source.is("info_hullshape")) {
            let added = shapes.add(source, &drafts, findings);
            findings.keep(added);
        }
        // Each model's brushes stand together: the world's with its groups'.
        drafts.sort_by_key(|(source, _)| match source.is_group() {
            true => 0,
            false => *joins.get(&source.index).unwrap_or(&source.index),
        });
        let mut scene = Self {
            brushes: Vec::new(),
            models: Vec::new(),
            owners: Vec::new(),
            entities: Vec::new(),
            entity_numbers: Vec::new(),
            occupants: Vec::new(),
            hull_shapes: Vec::new(),
            rules,
        };
        let mut kept = Vec::new();
        for (source, drafts) in drafts {
            let is_guest = source.is_group() || joins.contains_key(&source.index);
            if let Some(keys) = scene.add(source, is_guest, drafts, &shapes, findings) {
                kept.push(Kept { source, keys });
            }
        }
        if scene.models[0].brushes.is_empty() {
            return Err(Diagnostic::new(sources[0].place(), Problem::EmptyWorld));
        }
        scene.hull_shapes = shapes.shapes;
        scene.keep(kept, target, findings);
        Ok(scene)
    }

    /// Makes the game's entity list.
    fn keep(&mut self, mut kept: Vec<Kept>, target: Option<Target>, findings: &mut Findings) {
        entities::check_models(&mut kept, &self.models, findings);
        lights::check_styles(&mut kept, target, findings);
        let mut kept = entities::lend_models(kept, findings);
        // The game lights models by the last sun it meets.
        kept.sort_by_key(|entity| entity.source.is("info_sunlight"));
        let sources: Vec<Source>;
        (sources, self.entities) = kept.into_iter().map(|own| (own.source, own.keys)).unzip();
        self.entity_numbers = sources.iter().map(|source| source.index).collect();
        lights::settle(&mut self.entities, self.rules.kept.light_names);
        self.entities[0].set("classname", "worldspawn");
        self.entities[0].set("compiler", concat!("Farlands ", env!("CARGO_PKG_VERSION")));
        for (source, keys) in sources.into_iter().zip(&mut self.entities) {
            pairs::make_fit(source, keys, target, findings);
        }
    }

    pub fn side(&self, id: SideId) -> &Side<'m> {
        &self.brushes[id.brush as usize].sides[id.side as usize]
    }

    pub fn place_of(&self, id: SideId) -> Place {
        self.brushes[id.brush as usize]
            .place
            .on_line(self.side(id).line)
    }

    /// The entities that would fall through the world without hull 2.
    pub fn hull_2_users(&self) -> Vec<&Place> {
        let models = self.models.iter().map(|model| (&model.place, &model.keys));
        let points = self
            .occupants
            .iter()
            .map(|occupant| (&occupant.place, &occupant.keys));
        let mut users: Vec<&Place> = models
            .chain(points)
            .filter(|(_, keys)| classes::moves_in_hull_2(keys))
            .map(|(place, _)| place)
            .collect();
        users.sort_by_key(|place| &place.entity);
        users.dedup();
        users
    }

    /// Takes in an entity's brushes, and returns its keys for the game. A guest joins the last model, and has none.
    fn add(
        &mut self,
        source: Source<'m>,
        is_guest: bool,
        drafts: Vec<Draft>,
        shapes: &HullShapes,
        findings: &mut Findings,
    ) -> Option<Entity> {
        let marks = Marks::of(source, &drafts, findings);
        let chosen = findings.keep(shapes.chosen_by(source)).unwrap_or_default();
        let brush_keys = BrushKeys::of(source, self.owners.len(), &self.rules, chosen);
        let transform = findings.keep(Placement::of(source, marks.origin.unwrap_or_default()));
        let transform = transform.unwrap_or(Placement::UNMOVED);
        let origin = marks.origin.filter(|_| !brush_keys.in_world);
        let placement = Placement {
            offset: transform.offset - origin.unwrap_or_default(),
            ..transform
        };
        let mut keys = source.entity.keys.clone();
        keys.remove("zhlt_transform");
        // A decompiled map has this mark on entities that are now its own.
        keys.remove(crate::base::far_models::KEY);
        if let Some(origin) = origin {
            if keys.get("origin").is_none() {
                keys.set("origin", words(&[origin]));
            }
            self.occupants.push(Occupant {
                place: source.place(),
                keys: keys.clone(),
                origin,
            });
        }
        if let Some(Bounds { min, max }) = marks.bounds {
            keys.set(
                "zhlt_minsmaxs",
                words(&[min, max].map(|corner| transform.apply(corner))),
            );
        }
        let owns_model = !drafts.is_empty() && keys.get("zhlt_usemodel").is_none();
        if source.index == 0 || (owns_model && !is_guest) {
            if source.index > 0 {
                keys.set("model", format!("*{}", self.models.len()));
            }
            self.models.push(Model {
                place: source.place(),
                keys: keys.clone(),
                brushes: self.brushes.len()..self.brushes.len(),
                origin: origin.unwrap_or_default(),
                bounds: marks
                    .bounds
                    .map(|b| Bounds::of([b.min, b.max].map(|corner| placement.apply(corner)))),
            });
        }
        if owns_model {
            let (model, first) = (self.models.len() - 1, self.brushes.len());
            for (index, draft) in drafts.into_iter().enumerate() {
                let (own, place) = (
                    &source.entity.brushes[index],
                    brush_place(source, index, &draft),
                );
                let brush = draft.finish(own, place, brush_keys, placement, findings);
                self.brushes.extend(findings.keep(brush).flatten());
            }
            self.models[model].brushes.end = self.brushes.len();
            self.owners.push(Owner {
                place: source.place(),
                keys: keys.clone(),
                model,
                brushes: first..self.brushes.len(),
            });
        }
        (!is_guest).then_some(keys)
    }
}
