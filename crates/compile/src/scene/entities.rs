//! The entity list as the game gets it.

use super::Model;
use super::keys::Source;
use super::material::starts;
use crate::findings::Findings;
use crate::{Diagnostic, Problem};
use farlands_goldsrc::Entity;
use farlands_goldsrc::limits::{Resource, Target};
use rustc_hash::{FxHashMap, FxHashSet};

pub const FIRST_SWITCHED_STYLE: i32 = 32;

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

/// Refuses a light's own style number if the engine has no such style.
pub fn check_styles(kept: &mut [Kept], target: Option<Target>, findings: &mut Findings) {
    let Some(target) = target else { return };
    let last = FIRST_SWITCHED_STYLE as usize + target.limit(Resource::LightStyles) - 1;
    for Kept { source, keys } in kept {
        let style = keys.integer("style");
        let shines = starts(keys.class(), "light") || keys.brush_model().is_some();
        if shines && switch_name(keys).is_none() && style.unsigned_abs() as usize > last {
            findings.error(source.at_key(b"style", Problem::NoSuchStyle { style, last }));
            // It would count against the switched styles too.
            keys.remove("style");
        }
    }
}

/// The name that a light is switched by, and takes its style from.
fn switch_name(entity: &Entity) -> Option<&[u8]> {
    match entity.get("zhlt_usestyle") {
        Some(name) if name.eq_ignore_ascii_case(b"null") => None,
        name => name.or(entity.get("targetname")),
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

/// Gives lights the classes, styles and angles that the game expects.
pub fn finish_lights(entities: &mut [Entity]) {
    number_styles(entities);
    aim_suns(entities);
    for entity in entities.iter_mut() {
        let class = entity.class().to_vec();
        match &class[..] {
            b"light_shadow" | b"light_bounce" => entity.set("convertfrom", class),
            // A blank name matches no texture, and still marks the entity as a surface light.
            b"light_surface" if entity.get("_tex").is_none() => entity.set("_tex", " "),
            b"light_surface" => {}
            _ => continue,
        }
        entity.set(
            "classname",
            entity.get("convertto").unwrap_or(b"light").to_vec(),
        );
        entity.remove("convertto");
    }
    drop_spare_names(entities);
}

fn number_styles(entities: &mut [Entity]) {
    let mut by_name: FxHashMap<Vec<u8>, i32> = FxHashMap::default();
    let mut numbers = FIRST_SWITCHED_STYLE..;
    let mut next = || numbers.next().unwrap_or_default();
    for entity in entities.iter_mut().skip(1) {
        if !starts(entity.class(), "light") {
            match entity.integer("style") {
                0 => continue,
                sign @ (-1 | -2) => {
                    entity.set(
                        "style",
                        (if sign == -1 { next() } else { -next() }).to_string(),
                    );
                    continue;
                }
                -3 => entity.set("style", "0"),
                _ => {}
            }
        }
        if let Some(name) = switch_name(entity) {
            let style = *by_name.entry(name.to_vec()).or_insert_with(&mut next);
            entity.set("style", style.to_string());
        }
    }
}

/// The game reads a sun's direction from `angles` alone.
fn aim_suns(entities: &mut [Entity]) {
    let targets = entities.iter().rev().filter_map(|e| {
        Some((
            e.get("targetname")?.to_vec(),
            e.vector("origin").unwrap_or_default(),
        ))
    });
    let targets: FxHashMap<Vec<u8>, glam::DVec3> = targets.collect();
    for sun in entities
        .iter_mut()
        .filter(|e| matches!(e.class(), b"light_environment" | b"info_sunlight"))
    {
        let mut angles = sun.vector("angles").unwrap_or_default();
        if let Some(&pitch) = sun.numbers("pitch").first().filter(|&&pitch| pitch != 0.0) {
            angles.x = pitch;
        }
        match sun.numbers("angle").first() {
            Some(-1.0) => angles.x = 90.0,
            Some(-2.0) => angles.x = -90.0,
            Some(&yaw) if yaw != 0.0 => angles.y = yaw,
            _ => {}
        }
        if let Some(&target) = sun.get("target").and_then(|name| targets.get(name)) {
            let towards = target - sun.vector("origin").unwrap_or_default();
            let pitch = towards.z.atan2(towards.truncate().length());
            angles = glam::DVec3::new(
                pitch.to_degrees(),
                towards.y.atan2(towards.x).to_degrees(),
                0.0,
            );
        }
        let [pitch, yaw, roll] = angles.as_vec3().to_array();
        sun.set("angles", format!("{pitch} {yaw} {roll}"));
        sun.remove("pitch");
        sun.remove("angle");
    }
    for sun in entities
        .iter_mut()
        .filter(|e| e.class() == b"info_sunlight")
    {
        sun.set("classname", "light_environment");
        sun.set("_fake", "1");
    }
}

/// One named light can switch a whole style, and the game frees the slots of unnamed ones.
fn drop_spare_names(entities: &mut [Entity]) {
    let mut seen: FxHashSet<(Vec<u8>, i32)> = FxHashSet::default();
    let lights = entities
        .iter_mut()
        .rev()
        .filter(|e| matches!(e.class(), b"light" | b"light_spot" | b"light_environment"));
    for light in lights {
        if light
            .get("targetname")
            .is_some_and(|name| !seen.insert((name.to_vec(), light.integer("style"))))
        {
            light.remove("targetname");
        }
    }
}
