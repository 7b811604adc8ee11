//! Decides which faces give off light, and how.

use super::materials::reflected;
use super::{Body, Cone, EntityList, Material, Style};
use crate::passes::light::options::Settings;
use glam::Vec3A;
use rustc_hash::FxHashMap;

/// A weaker face lights others only as much as a lit wall does, and is treated like one.
const FAINT: f32 = 10.0;

/// The light of one face.
#[derive(Clone, Copy)]
pub struct Emission {
    /// The entity to name in a message about it.
    pub entity: usize,
    /// Added to the face's own lightmap.
    pub own: Vec3A,
    /// What a surface gets that sees nothing else.
    pub power: Vec3A,
    pub style: Style,
    pub cone: Option<Cone>,
    /// Texels of the receiver, in front of its plane, that stay unlit.
    pub gap: f32,
    /// Map units along its finest piece, if a key says.
    pub chop: Option<f32>,
}

impl Emission {
    /// Whether it is found by the rays that gather bounced light, with no shadow rays of its own.
    pub fn is_faint(&self) -> bool {
        self.power.max_element() < FAINT && self.cone.is_none() && self.gap <= 0.0
    }
}

struct SurfaceLight<'a> {
    origin: Vec3A,
    /// Furthest from a face's middle, and from its plane.
    reach: [f32; 2],
    /// The `classname` and the `targetname` that a face's entity must have.
    owner: [Option<&'a [u8]>; 2],
    reflectivity: Option<Vec3A>,
    scale: f32,
    /// With its power yet to be worked out.
    emission: Emission,
}

/// The `light_surface` entities, by upper-case texture name.
pub struct SurfaceLights<'a> {
    by_texture: FxHashMap<Vec<u8>, Vec<SurfaceLight<'a>>>,
    list: &'a EntityList<'a>,
    gap: f32,
}

impl<'a> SurfaceLights<'a> {
    pub fn read(list: &'a EntityList, settings: &Settings) -> Self {
        let mut by_texture: FxHashMap<Vec<u8>, Vec<SurfaceLight>> = FxHashMap::default();
        let gap = settings.given.texture_gap;
        for keys in list.of_class("light_surface") {
            let [inner, outer] =
                ["_cone", "_cone2"].map(|key| keys.number(key).unwrap_or(90.0).min(90.0));
            let light = SurfaceLight {
                origin: keys.origin(),
                reach: ["_frange", "_fdist"].map(|key| keys.number(key).unwrap_or(f32::MAX)),
                owner: ["_fclass", "_fname"].map(|key| keys.entity.get(key)),
                reflectivity: keys
                    .point("_texcolor")
                    .map(|colour| reflected(colour, settings)),
                scale: keys.number("_scale").unwrap_or(1.0).clamp(0.0, 1e4),
                emission: Emission {
                    entity: keys.index,
                    own: keys.colour("_light").unwrap_or_default().max(Vec3A::ZERO),
                    power: Vec3A::ZERO,
                    style: keys.style(),
                    cone: (inner < 90.0).then(|| Cone::new(inner, outer)),
                    gap: keys.number("_texlightgap").unwrap_or(gap),
                    chop: keys.number("_chop").map(|chop| chop.max(4.0)),
                },
            };
            let texture = keys.entity.get("_tex").unwrap_or_default();
            by_texture
                .entry(texture.to_ascii_uppercase())
                .or_default()
                .push(light);
        }
        Self {
            by_texture,
            list,
            gap,
        }
    }

    /// A face's reflectivity and light.
    pub fn of_face(
        &self,
        material: &Material,
        body: &Body,
        middle: Vec3A,
        normal: Vec3A,
    ) -> (Vec3A, Option<Emission>) {
        let entity = &self.list.entities[body.entity];
        let applies = |light: &&SurfaceLight| {
            let mut owner = light.owner.iter().zip(["classname", "targetname"]);
            light.origin.distance(middle) <= light.reach[0]
                && normal.dot(light.origin - middle).abs() <= light.reach[1]
                && owner.all(|(wanted, key)| wanted.is_none() || *wanted == entity.get(key))
        };
        let lights = self.by_texture.get(&material.name.to_ascii_uppercase());
        let nearest = lights
            .into_iter()
            .flatten()
            .rev()
            .filter(applies)
            .min_by_key(|light| light.origin.distance(middle).to_bits());
        let reflectivity = nearest.and_then(|light| light.reflectivity);
        let reflectivity = reflectivity.unwrap_or(material.reflectivity);
        let emission = match nearest {
            Some(light) => Some(Emission {
                power: light.emission.own * reflectivity * light.scale,
                ..light.emission
            }),
            None => material.glow.map(|own| Emission {
                entity: body.entity,
                own,
                power: (own * reflectivity).max(Vec3A::ZERO),
                style: body.style,
                cone: None,
                gap: self.gap,
                chop: None,
            }),
        };
        (
            reflectivity,
            emission.filter(|emission| emission.own != Vec3A::ZERO),
        )
    }
}
