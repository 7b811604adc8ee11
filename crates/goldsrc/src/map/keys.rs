//! An entity's keys as people type them, made into what they mean.

use super::MapEntity;
use std::collections::{HashMap, HashSet};

/// The keys of Half-Life and its compilers that hold only numbers, beside those that start `zhlt_`.
const NUMERIC: &str = "origin angles angle pitch roll avelocity scale framerate speed wait delay lip \
    height distance health dmg volume sounds renderamt rendercolor MaxRange WaveHeight gravity \
    friction duration holdtime fadein fadeout x y life _light _diffuse_light _diffuse_light2 _fade \
    _cone _cone2 _spread _minlight _scale _chop _texcolor";
/// The keys of a `multi_manager` that name no target.
const MANAGERS_OWN: &str = "classname targetname origin angle angles spawnflags wait";

/// A change that reading made to an entity's keys.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyRepair {
    /// From 1.
    pub line: u32,
    /// As it was written.
    pub key: Vec<u8>,
    /// As it was written.
    pub value: Vec<u8>,
    /// What became of the pair.
    pub kind: RepairKind,
}

/// What became of a pair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RepairKind {
    /// A later pair of the same key has replaced it.
    Replaced,
    /// A `multi_manager` names a target again, so the key is now this one, which fires it too.
    Renamed(Vec<u8>),
    /// Its decimal commas are now points.
    DecimalComma,
}

/// A key, its value and their line.
pub(super) type Pair = (Vec<u8>, Vec<u8>, u32);

fn is_listed(list: &str, key: &[u8]) -> bool {
    list.split(' ').any(|own| own.as_bytes() == key)
}

/// A value with points for its commas, if that makes it nothing but numbers.
fn with_points(value: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(value)
        .ok()
        .filter(|text| text.contains(','))?;
    // A comma beside a space stands between two numbers.
    let is_number = |word: &str| {
        let is_inside = !word.starts_with(',') && !word.ends_with(',');
        is_inside && word.replace(',', ".").parse::<f64>().is_ok()
    };
    let is_numbers = text.split_ascii_whitespace().all(is_number);
    is_numbers.then(|| text.replace(',', ".").into())
}

/// Gives an entity the pairs that its file has, in order.
pub(super) fn settle(entity: &mut MapEntity, written: Vec<Pair>) {
    let class = written.iter().rfind(|pair| pair.0 == b"classname");
    let is_manager = class.is_some_and(|pair| pair.1 == b"multi_manager");
    let mut pairs: Vec<Pair> = Vec::with_capacity(written.len());
    let mut places: HashMap<Vec<u8>, usize> = HashMap::new();
    let mut firings: HashSet<(Vec<u8>, Vec<u8>)> = HashSet::new();
    let mut suffixes = 1_u32..;
    let taken: HashSet<Vec<u8>> = match is_manager {
        true => written.iter().map(|pair| pair.0.clone()).collect(),
        false => HashSet::new(),
    };
    for (mut key, mut value, line) in written {
        let mut note = |(key, value, line): Pair, kind: RepairKind| {
            entity.repairs.push(KeyRepair {
                line,
                key,
                value,
                kind,
            });
        };
        let is_delay = is_manager && !is_listed(MANAGERS_OWN, &key) && !key.starts_with(b"_");
        if let Some(mended) = with_points(&value)
            && (is_delay || key.starts_with(b"zhlt_") || is_listed(NUMERIC, &key))
        {
            note(
                (key.clone(), std::mem::replace(&mut value, mended), line),
                RepairKind::DecimalComma,
            );
        }
        if is_delay && !value.is_empty() {
            // The same target at the same time is one firing, written twice.
            if !firings.insert((key.clone(), value.clone())) {
                continue;
            }
            if places.contains_key(&key) {
                let mut names =
                    (&mut suffixes).map(|n| [&key[..], format!("#{n}").as_bytes()].concat());
                let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
                note(
                    (
                        std::mem::replace(&mut key, name.clone()),
                        value.clone(),
                        line,
                    ),
                    RepairKind::Renamed(name),
                );
            }
        }
        let place = *places.entry(key.clone()).or_insert(pairs.len());
        match pairs.get_mut(place) {
            Some(earlier) => {
                let is_lost = earlier.1 != value && !earlier.1.is_empty();
                let lost = std::mem::replace(earlier, (key, value, line));
                if is_lost {
                    note(lost, RepairKind::Replaced);
                }
            }
            None => pairs.push((key, value, line)),
        }
    }
    for (key, value, line) in pairs.into_iter().filter(|pair| !pair.1.is_empty()) {
        entity.keys.pairs.push((key, value));
        entity.key_lines.push(line);
    }
}
