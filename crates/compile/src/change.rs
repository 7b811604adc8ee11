//! How much of a level an edit of its map outdates.

use farlands_goldsrc::map::{Brush, Map, MapEntity};
use farlands_goldsrc::{Entity, classes};

/// The point entities that steer geometry or vis.
const STEERING: &str = "info_compile_parameters info_overview_point info_portal info_leaf";

/// What an edit calls for, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// [`update_entities`](crate::update_entities) and [`relight`](crate::relight) give what a
    /// compile would.
    Keys,
    /// Entities have come, gone or moved. They do so too, unless one of those has opened or left a
    /// sealed pocket, or stands outside the map.
    Places,
    /// Only a compile will do.
    Geometry,
}

impl Change {
    /// Between two states of a map. Lines, and the order of point entities, do not count.
    pub fn between(old: &Map, new: &Map) -> Self {
        let (then, now) = (shaping(old), shaping(new));
        let is_alike = |((world, a), (_, b)): (&(bool, &MapEntity), &(bool, &MapEntity))| {
            let brushes = a.brushes.iter().zip(&b.brushes);
            a.brushes.len() == b.brushes.len()
                && shaping_keys(a, *world) == shaping_keys(b, *world)
                && brushes.into_iter().all(|(a, b)| is_same_brush(a, b))
        };
        if then.len() != now.len() || !then.iter().zip(&now).all(is_alike) {
            Self::Geometry
        } else if origins(old) == origins(new) {
            Self::Keys
        } else {
            Self::Places
        }
    }

    /// Whether two states of a map differ in a light, or in a key that is there for light. It is a
    /// guess, for choosing what to show first.
    pub fn touches_light(old: &Map, new: &Map) -> bool {
        fn lights(map: &Map) -> Vec<&Entity> {
            let all = map.entities.iter().map(|entity| &entity.keys);
            all.filter(|keys| bears_on_light(keys)).collect()
        }
        lights(old) != lights(new)
    }
}

fn bears_on_light(keys: &Entity) -> bool {
    let class = keys.class();
    let is_for_light = |key: &[u8]| {
        let is_set =
            [&b"zhlt_"[..], b"light_", b"_minlight", b"style"].map(|own| key.starts_with(own));
        is_set.contains(&true)
    };
    class.starts_with(b"light")
        || class == b"env_static"
        || (class.starts_with(b"info_")
            && classes::provenance(class) == Some(classes::Provenance::Compiler))
        || (keys.pairs.iter()).any(|(key, value)| is_for_light(key) && value != b"0")
}

fn is_steering(entity: &MapEntity) -> bool {
    let (class, keys) = (entity.keys.class(), &entity.keys);
    STEERING.split(' ').any(|own| own.as_bytes() == class) || keys.get("_tb_type").is_some()
}

/// The entities that geometry and vis are made from, each with whether it is the world.
fn shaping(map: &Map) -> Vec<(bool, &MapEntity)> {
    let entities = map.entities.iter().enumerate();
    let entities = entities.map(|(number, entity)| (number == 0, entity));
    let shapes = |(is_world, own): &(bool, &MapEntity)| {
        *is_world || !own.brushes.is_empty() || is_steering(own)
    };
    entities.filter(shapes).collect()
}

fn shaping_keys(entity: &MapEntity, is_world: bool) -> Vec<&(Vec<u8>, Vec<u8>)> {
    // Collision may be left out by class, flags and skin.
    const SHAPING: [&[u8]; 6] = [
        b"classname",
        b"origin",
        b"spawnflags",
        b"skin",
        b"wad",
        b"_wad",
    ];
    let is_whole = is_steering(entity) && !is_world || entity.keys.class() == b"info_hullshape";
    let shapes = |(key, _): &&(Vec<u8>, Vec<u8>)| {
        is_whole
            || SHAPING.contains(&&key[..])
            || key.starts_with(b"zhlt_")
            || key.starts_with(b"_tb_")
    };
    entity.keys.pairs.iter().filter(shapes).collect()
}

fn is_same_brush(a: &Brush, b: &Brush) -> bool {
    let mut sides = a.sides.iter().zip(&b.sides);
    a.sides.len() == b.sides.len()
        && sides.all(|(a, b)| (a.points, &a.texture, a.axes) == (b.points, &b.texture, b.axes))
}

/// What the fill starts from: each origin, with the class and the layer that it counts by.
fn origins(map: &Map) -> Vec<[Option<&[u8]>; 4]> {
    fn place(entity: &MapEntity) -> Option<[Option<&[u8]>; 4]> {
        let keys =
            ["origin", "classname", "_tb_layer", "_tb_group"].map(|key| entity.keys.get(key));
        keys[0].map(|_| keys)
    }
    let mut places: Vec<_> = map.entities.iter().filter_map(place).collect();
    places.sort_unstable();
    places
}
