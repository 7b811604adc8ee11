//! TrenchBroom layers that are marked to be omitted from export.

use super::keys::Source;
use crate::base::diagnostic::{Diagnostic, Problem};
use farlands_goldsrc::map::MapEntity;
use farlands_goldsrc::printable;
use rustc_hash::FxHashMap;

const OMIT: &str = "_tb_layer_omit_from_export";

fn is_marked(source: &Source) -> bool {
    source.entity.keys.integer(OMIT) != 0
}

pub fn warn_of_omitted(sources: &[Source], warn: &mut impl FnMut(Diagnostic)) {
    for source in sources.iter().filter(|source| is_marked(source)) {
        let name = source
            .entity
            .keys
            .get("_tb_name")
            .unwrap_or(b"Default Layer");
        warn(source.at_key(OMIT.as_bytes(), Problem::OmittedLayer(printable(name))));
    }
}

/// Drops the marked layers, with their groups and entities. The default layer is the world's own;
/// if that is marked, `bare_world` takes the world's place.
pub fn without_omitted<'m>(sources: &[Source<'m>], bare_world: &'m MapEntity) -> Vec<Source<'m>> {
    let mut members: FxHashMap<Option<&[u8]>, Vec<usize>> = FxHashMap::default();
    for (index, source) in sources.iter().enumerate().skip(1) {
        let keys = &source.entity.keys;
        if keys.get("_tb_type") != Some(b"_tb_layer") {
            members
                .entry(keys.get("_tb_group").or(keys.get("_tb_layer")))
                .or_default()
                .push(index);
        }
    }
    let mut omitted = vec![false; sources.len()];
    let mut todo: Vec<usize> = (0..sources.len())
        .filter(|&index| is_marked(&sources[index]))
        .collect();
    while let Some(index) = todo.pop() {
        omitted[index] = true;
        let id = sources[index].entity.keys.get("_tb_id");
        if index == 0 || id.is_some() {
            todo.extend(
                members
                    .remove(&id.filter(|_| index > 0))
                    .unwrap_or_default(),
            );
        }
    }
    let kept = |(source, omitted): (&Source<'m>, bool)| match (omitted, source.index) {
        (false, _) => Some(*source),
        (true, 0) => Some(Source {
            index: 0,
            entity: bare_world,
        }),
        (true, _) => None,
    };
    sources.iter().zip(omitted).filter_map(kept).collect()
}
