//! Chooses brush entities that can be one model with no change to play.

use crate::base::box_tree::BoxTree;
use crate::scene::{Joins, Scene};
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Entity, classes};
use std::collections::BTreeMap;

/// Map units along a joined model, tried in turn. All of it is drawn once any of it is in view.
const SIZES: [f64; 6] = [128.0, 256.0, 512.0, 1024.0, 1536.0, 2048.0];
/// Keys by which an entity is found, moved or given contents, and so must stay itself.
const OWN_KEYS: [&str; 5] = [
    "targetname",
    "globalname",
    "origin",
    "skin",
    "zhlt_minsmaxs",
];

/// What entities must have in common, after whether they are blended.
type Kind = (bool, Vec<(Vec<u8>, Vec<u8>)>);

struct Group {
    /// The number in the map of each entity, and its box; empty once it has joined another.
    members: Vec<(usize, Bounds)>,
    bounds: Bounds,
}

/// Up to `wanted` joins: of the nearest first, and of blended ones last, as those are drawn in the
/// order of their middles.
pub fn choose(scene: &Scene, wanted: usize) -> Joins {
    let (mut kinds, mut left) = (groups(scene), wanted);
    for is_blended in [false, true] {
        for size in SIZES {
            for (_, groups) in kinds.iter_mut().filter(|(kind, _)| kind.0 == is_blended) {
                join_within(groups, size, &mut left);
            }
        }
    }
    let mut joins = Joins::new();
    for Group { members, .. } in kinds.values().flatten() {
        let numbers = || members.iter().map(|member| member.0);
        if let Some(first) = numbers().min() {
            joins.extend(
                numbers()
                    .filter(|&own| own != first)
                    .map(|own| (own, first)),
            );
        }
    }
    joins
}

fn groups(scene: &Scene) -> BTreeMap<Kind, Vec<Group>> {
    let number_of = |model: usize| Some(scene.models.get(model)?.place.entity.as_ref()?.0);
    let entities = || {
        let numbered = scene.entities.iter().zip(&scene.entity_numbers);
        numbered.filter_map(|(keys, &number)| Some((keys, number, keys.brush_model()?)))
    };
    // A model's number that was typed by hand must go on meaning that model.
    let typed = entities().filter(|&(keys, number, model)| {
        number_of(model) != Some(number) && keys.get("zhlt_usemodel").is_none()
    });
    let last_typed = typed.map(|(.., model)| model).max().unwrap_or(0);
    let mut kinds: BTreeMap<Kind, Vec<Group>> = BTreeMap::new();
    for (keys, number, model) in entities() {
        let is_free = model > last_typed && number_of(model) == Some(number);
        let Some(kind) = kind(keys).filter(|_| is_free) else {
            continue;
        };
        let brushes = scene.brushes[scene.models[model].brushes.clone()].iter();
        let bounds = brushes.fold(Bounds::EMPTY, |all, brush| all.join(brush.shape.bounds));
        if !bounds.is_empty() {
            let members = vec![(number, bounds)];
            kinds
                .entry(kind)
                .or_default()
                .push(Group { members, bounds });
        }
    }
    kinds
}

fn kind(keys: &Entity) -> Option<Kind> {
    // Editors write out zeroes that mean the same as no key.
    let is_set = |value: &[u8]| value.iter().any(|byte| !b"0. ".contains(byte));
    let has = |key: &str| {
        keys.get(key)
            .is_some_and(|value| is_set(value) || key.ends_with("name"))
    };
    if !classes::is_scenery(keys) || OWN_KEYS.into_iter().any(has) {
        return None;
    }
    let mut pairs = keys.pairs.clone();
    pairs.retain(|(key, value)| key != b"model" && (is_set(value) || key.starts_with(b"zhlt_")));
    pairs.sort();
    Some((![0, 4].contains(&keys.integer("rendermode")), pairs))
}

fn join_within(groups: &mut [Group], size: f64, left: &mut usize) {
    let index = BoxTree::new(groups.iter().map(|group| group.bounds));
    for own in 0..groups.len() {
        if *left == 0 || groups[own].members.is_empty() {
            continue;
        }
        let (bounds, mut near) = (groups[own].bounds, Vec::new());
        index.touching(&bounds.grown(size), |other| near.push(other as usize));
        let length = |a: Bounds, b: Bounds| a.join(b).size().max_element();
        near.sort_by_key(|&other| (length(bounds, groups[other].bounds) as u64, other));
        for other in near {
            let Ok([own, other]) = groups.get_disjoint_mut([own, other]) else {
                continue;
            };
            // Brushes of one model hide each other's faces, which holes and glass would show.
            let touches =
                |(_, a): &(usize, Bounds)| own.members.iter().any(|(_, b)| a.grown(0.5).touches(b));
            if *left > 0
                && !other.members.is_empty()
                && length(own.bounds, other.bounds) <= size
                && !other.members.iter().any(touches)
            {
                own.members.append(&mut other.members);
                own.bounds = own.bounds.join(other.bounds);
                *left -= 1;
            }
        }
    }
}
