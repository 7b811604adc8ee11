//! The entity list as the game gets it.

use super::Model;
use super::keys::Source;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use farlands_goldsrc::Entity;
use rustc_hash::FxHashMap;

/// An entity that stays in the BSP.
pub struct Kept<'m> {
    pub source: Source<'m>,
    pub keys: Entity,
}

/// Warns of models with nothing in them, and of model numbers that an earlier compile left behind.
pub fn check_models(kept: &mut [Kept], models: &[Model], findings: &Findings) {
    for model in models
        .iter()
        .skip(1)
        .filter(|model| model.brushes.is_empty())
    {
        findings.warn(Diagnostic::new(model.place.clone(), Problem::EmptyModel));
    }
    let is_bare = |own: &&mut Kept| {
        own.source.entity.brushes.is_empty() && own.keys.get("zhlt_usemodel").is_none()
    };
    for Kept { source, keys } in kept.iter_mut().skip(1).filter(is_bare) {
        if let Some(model) = keys.brush_model() {
            let owner = models.get(model).filter(|_| model > 0);
            let owner = owner.map(|owner| owner.place.to_string().into());
            if owner.is_none() {
                keys.remove("model");
            }
            findings.warn(source.at_key(b"model", Problem::StaleModel { model, owner }));
        }
    }
}

/// `zhlt_usemodel`. The game must meet a model's owner first, so an earlier borrower moves behind it.
pub fn lend_models<'m>(mut kept: Vec<Kept<'m>>, findings: &mut Findings) -> Vec<Kept<'m>> {
    const KEY: &str = "zhlt_usemodel";
    let mut named: FxHashMap<&[u8], usize> = FxHashMap::default();
    for (index, entity) in kept.iter().enumerate().skip(1).rev() {
        named.extend(
            entity
                .source
                .entity
                .keys
                .get("targetname")
                .map(|name| (name, index)),
        );
    }
    let mut order: Vec<(usize, usize)> = (0..kept.len()).map(|index| (index, 0)).collect();
    for index in 1..kept.len() {
        let source = kept[index].source;
        let Some(name) = source.entity.keys.get(KEY) else {
            continue;
        };
        let owner = named
            .get(name)
            .copied()
            .filter(|&owner| kept[owner].keys.get(KEY).is_none());
        if owner.is_none() && !name.eq_ignore_ascii_case(b"null") {
            findings.error(source.bad_value(
                KEY,
                "`null`, or the targetname of an entity that has its own brushes",
            ));
        }
        match owner
            .and_then(|owner| kept[owner].keys.get("model"))
            .map(<[u8]>::to_vec)
        {
            Some(model) => kept[index].keys.set("model", model),
            None => kept[index].keys.remove("model"),
        }
        if let Some(owner) = owner.filter(|&owner| owner > index) {
            order[index] = (owner, index);
        }
    }
    let mut ordered: Vec<((usize, usize), Kept)> = order.into_iter().zip(kept).collect();
    ordered.sort_by_key(|(place, _)| *place);
    ordered.into_iter().map(|(_, entity)| entity).collect()
}
