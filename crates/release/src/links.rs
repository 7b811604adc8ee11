//! Which entities name which.

use Role::*;
use farlands_goldsrc::Entity;
use std::collections::BTreeMap;

/// What an entity does with those that a key names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It uses them.
    Fires,
    /// It removes them.
    Kills,
    /// It is locked by the first.
    Master,
    /// It goes there, or leads there.
    Path,
    /// It points at them, takes its place from them, or changes them.
    Refers,
    /// It directs a monster of that name, or else of that class.
    Actor,
    /// It is the same place in the next map.
    Landmark,
}

/// A key that names entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link<'a> {
    /// The index of the entity that has it.
    pub from: usize,
    /// As it is spelled there.
    pub key: &'a [u8],
    /// The `targetname` that it asks for.
    pub name: &'a [u8],
    /// What for.
    pub role: Role,
}

/// Classes, of which one that ends in `*` stands for all that start so; their keys; and the role of
/// those. The first row that fits counts.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Role)] = &[
    ("path_corner path_track func_train func_tracktrain func_guntarget info_bigmomma", "target", Path),
    ("monster_generic monster_furniture", "target", Refers),
    ("monster_*", "target", Path),
    ("light* trigger_teleport trigger_camera info_intermission env_render trigger_changetarget", "target", Refers),
    ("func_tankcontrols func_traincontrols func_vehiclecontrols env_blood game_counter_set", "target", Refers),
    ("*", "target", Fires),
    ("*", "killtarget", Kills),
    ("*", "master", Master),
    ("func_door func_door_rotating func_water", "netname", Fires),
    ("path_corner path_track", "message", Fires),
    ("path_track", "netname", Fires),
    ("path_track", "altpath", Path),
    ("func_trackchange func_trackautochange", "train", Refers),
    ("func_trackchange func_trackautochange", "toptrack bottomtrack", Path),
    ("env_beam env_lightning", "LightningStart LightningEnd", Refers),
    ("env_laser", "LaserTarget", Refers),
    ("func_tanklaser", "laserentity", Refers),
    ("trigger_camera", "moveto", Path),
    ("trigger_changetarget", "m_iszNewTarget", Refers),
    ("scripted_sequence aiscripted_sequence", "m_iszEntity", Actor),
    ("scripted_sentence", "entity listener", Actor),
    ("monster_*", "TriggerTarget", Fires),
    ("info_bigmomma", "reachtarget", Fires),
    ("func_mortar_field", "m_iszXController m_iszYController", Refers),
    ("game_zone_player", "intarget outtarget incount outcount", Fires),
    ("trigger_changelevel", "landmark", Landmark),
];

/// The fields that the engine gives to every entity, and finds in any letter case.
const ENGINE_FIELDS: &str = "absmax absmin aiment air_finished angle angles animtime armortype \
    armorvalue avelocity basevelocity blending body button chain classname colormap controller \
    deadflag dmg dmg_inflictor dmg_save dmg_take dmgtime effects enemy fixangle flags frags frame \
    framerate friction globalname gravity groundentity health ideal_yaw idealpitch impulse \
    light_level ltime max_health maxs message mins model modelindex movedir movetype netname \
    nextthink noise noise1 noise2 noise3 oldorigin origin owner pain_finished pitch_speed \
    punchangle radsuit_finished renderamt rendercolor renderfx rendermode scale sequence size skin \
    solid spawnflags speed takedamage target targetname team teleport_time v_angle velocity \
    view_ofs viewmodel waterlevel watertype weaponmodel weapons yaw_speed";

/// Whether a list with spaces between its words has a class, or a start of it that ends in `*`.
pub(crate) fn lists(list: &str, class: &[u8]) -> bool {
    list.split(' ').any(|own| match own.as_bytes() {
        [start @ .., b'*'] => class.starts_with(start),
        name => class == name,
    })
}

pub(crate) fn is_engine_field(key: &[u8]) -> bool {
    (ENGINE_FIELDS.split(' ')).any(|own| key.eq_ignore_ascii_case(own.as_bytes()))
}

/// Whether a key is a compiler's or an editor's.
pub(crate) fn is_tool_key(key: &[u8]) -> bool {
    key.starts_with(b"_") || key.starts_with(b"zhlt_")
}

/// A value as the game has it, which for one of the engine's fields may be under any spelling.
pub(crate) fn field<'a>(entity: &'a Entity, key: &str) -> Option<&'a [u8]> {
    let mut pairs = entity.pairs.iter();
    let (_, value) = pairs.rfind(|(own, _)| own.eq_ignore_ascii_case(key.as_bytes()))?;
    Some(value.as_slice()).filter(|value| !value.is_empty())
}

/// The keys of a class that name entities, as the game spells them.
pub(crate) fn link_keys(class: &[u8]) -> impl Iterator<Item = (&'static str, Role)> {
    let rows = TABLE.iter().filter(move |row| lists(row.0, class));
    rows.flat_map(|&(_, keys, role)| keys.split(' ').map(move |key| (key, role)))
}

/// The keys that a `multi_manager` takes for targets, in order, each with the name that it fires.
pub(crate) fn manager_keys(entity: &Entity) -> impl Iterator<Item = (&[u8], &[u8])> {
    let keys = entity.pairs.iter().map(|(key, _)| key.as_slice());
    let keys = keys.filter(|&key| key != b"wait" && !is_engine_field(key));
    keys.map(|key| (key, key.split(|&byte| byte == b'#').next().unwrap_or(key)))
}

/// The names in a level, and the keys that ask for them.
#[derive(Clone, Debug)]
pub struct Links<'a> {
    named: BTreeMap<&'a [u8], Vec<usize>>,
    all: Vec<Link<'a>>,
}

impl<'a> Links<'a> {
    /// As stock Half-Life reads the keys.
    pub fn new(entities: &'a [Entity]) -> Self {
        let (mut named, mut all) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
        for (from, entity) in entities.iter().enumerate().skip(1) {
            let class = entity.class();
            // What a maker makes has its `netname`.
            let made = field(entity, "netname").filter(|_| lists("monstermaker squadmaker", class));
            for name in field(entity, "targetname").into_iter().chain(made) {
                named.entry(name).or_default().push(from);
            }
            let link = |key: &'a [u8], name: &'a [u8], role: Role| Link {
                from,
                key,
                name,
                role,
            };
            if class == b"multi_manager" {
                let keys = manager_keys(entity).filter(|(key, _)| !is_tool_key(key));
                all.extend(keys.map(|(key, name)| link(key, name, Fires)));
                continue;
            }
            let known: Vec<(&str, Role)> = link_keys(class).collect();
            for (key, value) in entity.pairs.iter().filter(|(_, value)| !value.is_empty()) {
                let is_it = |(own, _): &&(&str, Role)| {
                    key.eq_ignore_ascii_case(own.as_bytes())
                        && (key == own.as_bytes() || is_engine_field(key))
                };
                all.extend(
                    known
                        .iter()
                        .find(is_it)
                        .map(|&(_, role)| link(key, value, role)),
                );
            }
        }
        Self { named, all }
    }

    /// In the order of the entities and their keys.
    pub fn all(&self) -> &[Link<'a>] {
        &self.all
    }

    /// The indices of the entities that have a name, or that make others which have it.
    pub fn named(&self, name: &[u8]) -> &[usize] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    /// Every name, in order.
    pub fn names(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        self.named.keys().copied()
    }
}
