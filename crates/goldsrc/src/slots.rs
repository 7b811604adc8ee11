//! The entity and model slots that Half-Life's game spends on a level's entities.

use crate::bsp::Bsp;
use crate::classes;
use crate::entity::Entity;
use std::collections::BTreeSet;

impl Bsp {
    /// The entities that still hold a slot once the level has loaded.
    pub fn kept_entities(&self) -> impl Iterator<Item = &Entity> {
        let entities = self.entities.iter();
        entities.filter(|entity| !classes::is_fleeting(entity))
    }

    /// How many `.mdl` and `.spr` files the entities name, or bring with their classes.
    pub(crate) fn model_files(&self) -> usize {
        let (mut named, mut present, mut debris) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for entity in self.kept_entities() {
            let values = entity
                .pairs
                .iter()
                .map(|(_, value)| value.to_ascii_lowercase());
            named.extend(values.filter(|file| file.ends_with(b".mdl") || file.ends_with(b".spr")));
            let class = classes::made_class(entity);
            if classes::breaks(class) && entity.get("gibmodel").is_none() {
                debris.insert(entity.integer("material"));
            }
            present.insert(class);
        }
        named.len() + debris.len() + present.into_iter().map(classes::own_models).sum::<usize>()
    }
}
