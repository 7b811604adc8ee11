//! Puts a map's entities into a BSP that was compiled from it earlier.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::far_models;
use crate::base::place::Place;
use crate::scene::Scene;
use crate::scene::lights::FIRST_SWITCHED_STYLE;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Entity, without_wad_folders};
use std::collections::{BTreeMap, BTreeSet};

/// Map units by which a model's box may differ before its brushes count as changed.
const SAME_BOX: f64 = 2.0;

pub fn replace(
    bsp: &mut Bsp,
    scene: &Scene,
    warn: &mut impl FnMut(Diagnostic),
) -> Result<(), Diagnostic> {
    let generated = far_models::generated_entities(bsp).to_vec();
    let own_models = bsp.models.len().saturating_sub(generated.len());
    if scene.models.len() != own_models {
        let problem = Problem::OtherModels {
            in_map: scene.models.len() - 1,
            in_bsp: own_models.saturating_sub(1),
        };
        return Err(Diagnostic::new(Place::default(), problem));
    }
    for (model, stored) in scene.models.iter().zip(&bsp.models) {
        let brushes = scene.brushes[model.brushes.clone()].iter();
        let now = brushes.fold(Bounds::EMPTY, |all, brush| all.join(brush.shape.bounds));
        let now = model.bounds.unwrap_or(now).grown(SAME_BOX);
        let then = Bounds::of(stored.bounds.map(|corner| corner.as_dvec3()));
        if !stored.faces.is_empty() && now.join(then) != now {
            warn(Diagnostic::new(
                model.place.clone(),
                Problem::ChangedBrushes,
            ));
        }
    }
    let mut entities = scene.entities.clone();
    keep_styles(&bsp.entities, &mut entities);
    match bsp.entities.first().and_then(|world| world.get("wad")) {
        Some(wads) => entities[0].set("wad", without_wad_folders(wads)),
        None => entities[0].remove("wad"),
    }
    if bsp.is_open() {
        entities[0].set(Bsp::OPEN_KEY, "1");
    }
    bsp.entities = [entities, generated].concat();
    Ok(())
}

/// The name that an entity is switched by, and the style that it has for that.
fn switch(entity: &Entity) -> Option<(&[u8], i32)> {
    let style = entity.integer("style").saturating_abs();
    Some((entity.get("targetname")?, style)).filter(|_| style >= FIRST_SWITCHED_STYLE)
}

/// Switched styles are numbered in file order, but the lightmaps hold the old numbers.
fn keep_styles(old: &[Entity], new: &mut [Entity]) {
    let known: BTreeMap<&[u8], i32> = old.iter().filter_map(switch).collect();
    let taken: BTreeSet<i32> = known.values().copied().collect();
    let mut free = (FIRST_SWITCHED_STYLE..).filter(|style| !taken.contains(style));
    let mut renumbered: BTreeMap<i32, i32> = BTreeMap::new();
    let switches = || new.iter().filter_map(switch);
    renumbered.extend(switches().filter_map(|(name, style)| Some((style, *known.get(name)?))));
    for (_, style) in switches() {
        renumbered
            .entry(style)
            .or_insert_with(|| free.next().unwrap_or(style));
    }
    for entity in new {
        let style = entity.integer("style");
        if let Some(number) = renumbered.get(&style.saturating_abs()) {
            entity.set("style", (number * style.signum()).to_string());
        }
    }
}
