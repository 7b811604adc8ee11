//! Point lights, spots and suns.

use super::{EntityList, Keys, Style};
use crate::base::diagnostic::Problem;
use crate::passes::light::options::{Settings, within};
use glam::{Vec3A, Vec4};

/// Light that fades out between two angles from an axis, both as cosines.
#[derive(Clone, Copy)]
pub struct Cone {
    inner: f32,
    pub outer: f32,
}

impl Cone {
    pub fn new(inner_degrees: f32, outer_degrees: f32) -> Self {
        let [inner, outer] = [inner_degrees, outer_degrees.max(inner_degrees)]
            .map(|degrees| within(degrees, 0.0, 180.0).to_radians().cos());
        Self { inner, outer }
    }

    #[inline]
    pub fn share(&self, cosine: Vec4) -> Vec4 {
        let steepness = 1.0 / (self.inner - self.outer).max(1e-6);
        ((cosine - self.outer) * steepness)
            .max(Vec4::ZERO)
            .min(Vec4::ONE)
    }
}

pub struct Lamp {
    pub entity: usize,
    pub position: Vec3A,
    /// The light one unit away.
    pub power: Vec3A,
    pub style: Style,
    /// A spot's direction and cone.
    pub beam: Option<(Vec3A, Cone)>,
}

pub struct Sun {
    pub entity: usize,
    /// From the ground to the sun.
    pub towards: Vec3A,
    pub colour: Vec3A,
    /// Radians from its middle to its rim.
    pub spread: f32,
    /// The light of the dome at the sun, and opposite it.
    pub dome: [Vec3A; 2],
    pub style: Style,
}

impl Sun {
    /// What a surface would get if all of the sky were like this part.
    #[inline]
    pub fn sky(&self, direction: Vec3A) -> Vec3A {
        let away = 0.5 - 0.5 * direction.dot(self.towards);
        self.dome[0].lerp(self.dome[1], away) / 8.0
    }
}

#[derive(Default)]
pub struct Lamps {
    pub lamps: Vec<Lamp>,
    pub suns: Vec<Sun>,
}

impl Lamps {
    pub fn read(list: &EntityList, settings: &Settings) -> Self {
        let mut all = Self::default();
        for keys in list.all() {
            let class = keys.class();
            let is_helper = matches!(class, b"light_surface" | b"light_shadow" | b"light_bounce");
            if !class.starts_with(b"light") || is_helper || keys.entity.integer("_fake") != 0 {
                continue;
            }
            if keys.entity.get("_light").is_none() {
                keys.warn("_light", Problem::NoLightColour);
            }
            let Some(colour) = keys.colour("_light") else {
                continue;
            };
            let is_aimed = matches!(class, b"light_spot" | b"light_environment")
                || keys.entity.get("target").is_some();
            let direction = is_aimed.then(|| direction(keys));
            let is_sun =
                class == b"light_environment" || keys.number("_sky").is_some_and(|n| n != 0.0);
            match direction {
                Some(direction) if is_sun => all.suns.push(sun(keys, colour, direction, settings)),
                _ if colour == Vec3A::ZERO => {}
                _ => all.lamps.push(lamp(keys, colour, direction, settings)),
            }
        }
        all
    }
}

fn lamp(keys: Keys, colour: Vec3A, direction: Option<Vec3A>, settings: &Settings) -> Lamp {
    let given = |key: &str| keys.number(key).filter(|&n| n.abs() > 1e-4);
    let cone = Cone::new(
        given("_cone").unwrap_or(10.0),
        given("_cone2").unwrap_or(0.0),
    );
    // Mappers have always tuned a lamp's brightness against this cubic curve.
    let power = colour * colour.max_element().powi(2) / 10.0;
    Lamp {
        entity: keys.index,
        position: keys.origin(),
        power: power / given("_fade").unwrap_or(settings.given.fade),
        style: keys.style(),
        beam: direction.map(|direction| (direction, cone)),
    }
}

fn sun(keys: Keys, colour: Vec3A, direction: Vec3A, settings: &Settings) -> Sun {
    let near = keys.colour("_diffuse_light").unwrap_or(colour);
    let opposite = keys.colour("_diffuse_light2").unwrap_or(near);
    let spread = keys.number("_spread").filter(|_| settings.given.sun_spread);
    Sun {
        entity: keys.index,
        towards: -direction,
        colour,
        spread: within(spread.unwrap_or(0.0), 0.0, 180.0).to_radians(),
        dome: [near, opposite].map(|light| light * settings.given.sky),
        style: keys.style(),
    }
}

/// The way that a light shines.
fn direction(keys: Keys) -> Vec3A {
    let target = keys.target("target");
    if let Some(aim) = target.and_then(|target| (target.origin() - keys.origin()).try_normalize()) {
        return aim;
    }
    let angles = keys.point("angles").unwrap_or_default();
    let either = |key: &str, other: f32| keys.number(key).filter(|&n| n != 0.0).unwrap_or(other);
    match (either("pitch", angles.x), either("angle", angles.y)) {
        _ if keys.number("angle") == Some(-1.0) => Vec3A::Z,
        _ if keys.number("angle") == Some(-2.0) => Vec3A::NEG_Z,
        (pitch, yaw) => {
            let ((rise, run), (y, x)) = (pitch.to_radians().sin_cos(), yaw.to_radians().sin_cos());
            Vec3A::new(run * x, run * y, rise)
        }
    }
}
