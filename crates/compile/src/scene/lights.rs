//! Light entities as mappers write them, and as the game must get them.
//!
//! Each entity is read as a [`Light`], the map's lights are settled together, and each is written back.

use super::entities::Kept;
use crate::base::diagnostic::Problem;
use crate::base::findings::Findings;
use farlands_goldsrc::Entity;
use farlands_goldsrc::limits::{Resource, Target};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// The game has the lower styles for its flickers.
pub const FIRST_SWITCHED_STYLE: i32 = 32;

type Name = Vec<u8>;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Any class that starts with `light` and is none of the others.
    Lamp,
    /// `light_environment`.
    Sun,
    /// `info_sunlight`: a sun for the game's models alone.
    ModelSun,
    /// `light_surface`.
    Surface,
    /// `light_shadow` and `light_bounce`, which switch what another entity does to light.
    Gate,
    /// Any other class, whose textures may glow.
    Glow,
}

/// Where a light's style comes from.
#[derive(PartialEq)]
enum Switch {
    /// It is as the mapper wrote it.
    Fixed,
    /// It asked to share a style, and has no name to share it by.
    Steady,
    /// A new style of its own.
    Own { starts_off: bool },
    /// One style for all of this name.
    Shared(Name),
}

/// What an entity's keys say about its light.
struct Light {
    source: Source,
    switch: Switch,
    /// The class that the game is to spawn, if the mapper's is the compiler's own.
    stand_in: Option<Name>,
}

impl Light {
    fn read(keys: &Entity) -> Self {
        let source = match keys.class() {
            b"light_environment" => Source::Sun,
            b"info_sunlight" => Source::ModelSun,
            b"light_surface" => Source::Surface,
            b"light_shadow" | b"light_bounce" => Source::Gate,
            class if class.to_ascii_lowercase().starts_with(b"light") => Source::Lamp,
            _ => Source::Glow,
        };
        let group = keys
            .get("zhlt_usestyle")
            .map_or(keys.get("targetname"), |name| {
                Some(name).filter(|name| !name.eq_ignore_ascii_case(b"null"))
            });
        // On a class that is no light, `style` is a wish rather than a number.
        let wish = matches!(source, Source::Glow | Source::ModelSun).then(|| keys.integer("style"));
        let switch = match (wish, group) {
            (Some(wish @ (-1 | -2)), _) => Switch::Own {
                starts_off: wish == -2,
            },
            (Some(-3), None) => Switch::Steady,
            (Some(0), _) | (_, None) => Switch::Fixed,
            (_, Some(name)) => Switch::Shared(name.into()),
        };
        let stand_in: Option<&[u8]> = match source {
            Source::ModelSun => Some(b"light_environment"),
            Source::Surface | Source::Gate => keys.get("convertto").or(Some(b"light")),
            _ => None,
        };
        Self {
            source,
            switch,
            stand_in: stand_in.map(Vec::from),
        }
    }

    /// Leaves what the light pass needs to tell it from the class that stands in for it.
    fn write_class(self, keys: &mut Entity) {
        match self.source {
            Source::ModelSun => keys.set("_fake", "1"),
            Source::Gate => keys.set("convertfrom", keys.class().to_vec()),
            // A blank name matches no texture, and still marks a surface light.
            Source::Surface => keys.set("_tex", keys.get("_tex").unwrap_or(b" ").to_vec()),
            _ => {}
        }
        if matches!(self.source, Source::Surface | Source::Gate) {
            keys.remove("convertto");
        }
        if let Some(class) = self.stand_in {
            keys.set("classname", class);
        }
    }
}

/// Hands out switched styles in the order in which they are asked for.
#[derive(Default)]
struct Styles {
    count: i32,
    shared: FxHashMap<Name, i32>,
}

impl Styles {
    /// `None` where the mapper's own number stays.
    fn of(&mut self, switch: &Switch) -> Option<i32> {
        let unused = FIRST_SWITCHED_STYLE + self.count;
        let style = match switch {
            Switch::Fixed => return None,
            Switch::Steady => 0,
            Switch::Own { starts_off: true } => -unused,
            Switch::Own { starts_off: false } => unused,
            Switch::Shared(name) => *self.shared.entry(name.clone()).or_insert(unused),
        };
        self.count += i32::from(style.abs() == unused);
        Some(style)
    }
}

/// Refuses a light's own style number if the engine has no such style.
pub fn check_styles(kept: &mut [Kept], target: Option<Target>, findings: &mut Findings) {
    let Some(target) = target else { return };
    let last = FIRST_SWITCHED_STYLE as usize + target.limit(Resource::LightStyles) - 1;
    for Kept { source, keys } in kept {
        let (light, style) = (Light::read(keys), keys.integer("style"));
        let shines = light.source != Source::Glow || keys.brush_model().is_some();
        if shines && light.switch == Switch::Fixed && style.unsigned_abs() as usize > last {
            findings.error(source.at_key(b"style", Problem::NoSuchStyle { style, last }));
            // It would count against the switched styles too.
            keys.remove("style");
        }
    }
}

/// Gives lights the styles, angles and classes that the game expects. The world is the first entity.
pub fn settle(entities: &mut [Entity], keeps_names: bool) {
    let mut places: FxHashMap<Name, DVec3> = FxHashMap::default();
    for entity in entities.iter() {
        if let Some(name) = entity.get("targetname") {
            places
                .entry(name.into())
                .or_insert(entity.vector("origin").unwrap_or_default());
        }
    }
    let mut styles = Styles::default();
    // One named light switches a whole style, and the game frees the slots of unnamed ones.
    let mut switchers: FxHashMap<(Name, i32), usize> = FxHashMap::default();
    for index in 1..entities.len() {
        let keys = &mut entities[index];
        let light = Light::read(keys);
        if let Some(style) = styles.of(&light.switch) {
            keys.set("style", style.to_string());
        }
        if matches!(light.source, Source::Sun | Source::ModelSun) {
            let [pitch, yaw, roll] = sun_angles(keys, &places).as_vec3().to_array();
            keys.set("angles", format!("{pitch} {yaw} {roll}"));
            keys.pairs
                .retain(|(key, _)| key != b"pitch" && key != b"angle");
        }
        light.write_class(keys);
        if matches!(
            keys.class(),
            b"light" | b"light_spot" | b"light_environment"
        ) && !keeps_names
            && let Some(name) = keys.get("targetname")
            && let Some(earlier) = switchers.insert((name.into(), keys.integer("style")), index)
        {
            entities[earlier].remove("targetname");
        }
    }
}

/// A sun's direction as the game reads it, from `angles` alone. The keys that compilers read go first.
fn sun_angles(sun: &Entity, places: &FxHashMap<Name, DVec3>) -> DVec3 {
    if let Some(target) = sun.get("target").and_then(|name| places.get(name)) {
        let way = target - sun.vector("origin").unwrap_or_default();
        let radians = [
            way.z.atan2(way.truncate().length()),
            way.y.atan2(way.x),
            0.0,
        ];
        return radians.map(f64::to_degrees).into();
    }
    let angles = sun.vector("angles").unwrap_or_default();
    let given = |key: &str| sun.numbers(key).first().copied().filter(|&n| n != 0.0);
    match given("angle") {
        Some(-1.0) => angles.with_x(90.0),
        Some(-2.0) => angles.with_x(-90.0),
        yaw => DVec3::new(
            given("pitch").unwrap_or(angles.x),
            yaw.unwrap_or(angles.y),
            angles.z,
        ),
    }
}
