//! Where each model stands while it is lit, and what it does to light.

use super::materials::shares;
use super::{EntityList, Keys, Style};
use crate::base::diagnostic::Problem;
use crate::base::far_models;
use crate::passes::light::options::{Settings, within};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::classes;
use glam::Vec3A;
use rustc_hash::FxHashMap;
use std::ops::Range;

const OPAQUE: i32 = 2;
const MAY_HOLD_SAMPLES: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Shadow {
    None,
    Solid,
    /// It lets this much through.
    Tinted(Vec3A),
    /// What it blocks is kept in a style, which the game turns on when the entity is gone.
    Switched(Style),
}

/// A model, as one entity places it.
pub struct Body {
    pub entity: usize,
    pub model: usize,
    /// The world has those of its far models too.
    pub faces: Range<u32>,
    pub offset: Vec3A,
    pub shadow: Shadow,
    /// Whether samples inside it move out.
    pub displaces: bool,
    /// Whether the game may move it or take it away.
    pub may_move: bool,
    /// The share of its textures' reflectivity that bounces.
    pub reflection: f32,
    /// The style that steady light takes on when it bounces off; 0 to stay steady.
    pub bounce_style: Style,
    /// Of its texture lights.
    pub style: Style,
    pub min_light: f32,
    /// The first entity of a model gives it its lightmaps; later ones only cast shadows.
    pub owns_model: bool,
}

impl Body {
    /// The world first.
    pub fn all(bsp: &Bsp, list: &EntityList, settings: &Settings) -> Vec<Self> {
        let switches = |class: &'static str| -> FxHashMap<&[u8], Style> {
            let switch =
                |keys: Keys<'_>| Some((list.entities[keys.index].get("target")?, keys.style()));
            list.of_class(class).filter_map(switch).collect()
        };
        let (shadows, bounces) = (switches("light_shadow"), switches("light_bounce"));
        let mut is_owned = vec![false; bsp.models.len()];
        let body = |keys: Keys| {
            let model = if keys.index == 0 {
                0
            } else {
                keys.entity.brush_model().filter(|&model| model > 0)?
            };
            let owns_model = !std::mem::replace(is_owned.get_mut(model)?, true);
            let name = keys.entity.get("targetname").unwrap_or_default();
            let flags = keys.entity.integer("zhlt_lightflags");
            let shadow = match (tint(keys), shadows.get(name)) {
                _ if model == 0 => Shadow::Solid,
                _ if flags & OPAQUE == 0 || !settings.given.entity_shadows => Shadow::None,
                (Some(tint), _) => Shadow::Tinted(tint),
                (None, Some(0)) => Shadow::None,
                (None, Some(&style)) => Shadow::Switched(style),
                (None, None) => Shadow::Solid,
            };
            let is_bare = bsp.models[model].faces.is_empty();
            if model > 0 && shadow != Shadow::None && is_bare {
                keys.warn("zhlt_lightflags", Problem::NothingToCastWith);
            }
            let bounce_style = bounces.get(name).copied();
            Some(Self {
                entity: keys.index,
                model,
                faces: if model == 0 {
                    far_models::world_faces(bsp)
                } else {
                    bsp.models[model].faces.clone()
                },
                offset: if model == 0 {
                    Vec3A::ZERO
                } else {
                    offset(keys, bsp.models[model].bounds)
                },
                shadow,
                displaces: shadow == Shadow::Solid
                    && !is_bare
                    && flags & MAY_HOLD_SAMPLES == 0
                    && settings.given.leave_entities,
                may_move: !classes::is_scenery(keys.entity),
                reflection: match shadow {
                    Shadow::Solid => 1.0,
                    Shadow::Tinted(tint) => 1.0 - tint.element_sum() / 3.0,
                    _ => f32::from(bounce_style.is_some()),
                },
                bounce_style: bounce_style.unwrap_or(0),
                style: keys.style(),
                min_light: 255.0 * within(keys.number("_minlight").unwrap_or(0.0), 0.0, 1.0),
                owns_model,
            })
        };
        list.all().filter_map(body).collect()
    }
}

/// `light_origin` lights a model as if its middle were at another entity.
fn offset(keys: Keys, [low, high]: [glam::Vec3; 2]) -> Vec3A {
    let middle = keys
        .point("model_center")
        .unwrap_or(low.midpoint(high).into());
    let stand_in = keys.target("light_origin");
    stand_in.map_or(keys.origin(), |target| target.origin() - middle)
}

fn tint(keys: Keys) -> Option<Vec3A> {
    const KEY: &str = "zhlt_customshadow";
    keys.entity.get(KEY)?;
    let numbers: Vec<f32> = keys
        .entity
        .numbers(KEY)
        .iter()
        .map(|&n| n.min(1.0) as f32)
        .collect();
    let tint = shares(&numbers);
    if tint.is_none() {
        keys.refuse(
            KEY.as_bytes(),
            "one or three numbers from 0 to 1; it is ignored",
        );
    }
    tint.filter(|&tint| tint != Vec3A::ZERO)
}
