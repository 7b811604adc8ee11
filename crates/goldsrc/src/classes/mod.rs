//! The one table of what stock Half-Life's entity classes are: solid or not, drawn or not, and
//! what they ask of the hulls, the network and the precache.

mod stock;

use crate::entity::Entity;
use crate::text::decode_text;
use Trait::*;
use glam::DVec3;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The `skin` that makes any brush entity a ladder.
const LADDER_SKIN: i32 = -16;

#[derive(Clone, Copy, PartialEq)]
enum Trait {
    /// Its brushes stop a player.
    Solid,
    /// As `Solid`, unless this bit of its `spawnflags` is set.
    SolidUnless(i32),
    /// Any `skin` gives it contents in place of solidity.
    TakesContents,
    /// Nothing collides with it, and nothing touches it.
    Passable,
    /// It only stands there.
    Scenery,
    /// Its brushes are never drawn.
    Unseen,
    /// Players appear at it; lower ranks are used first.
    Spawn(u8),
    /// It is over 36 units wide and moves through the world.
    Large,
    /// Gone as soon as it is read: it removes itself, or only compilers know it.
    Fleeting,
    /// Kept only if it has a name to be switched by.
    FleetingUnlessNamed,
    /// It loads this many models and sprites of its own, beyond those of every map.
    Models(usize),
    /// It leaves debris of its `material`.
    Breaks,
    /// Clients are never told its origin.
    ServerOnly,
    /// Overrules `ServerOnly`: clients are told its origin, or that of what it makes.
    Sent,
    /// It plays sounds at its own place.
    Sounds,
    /// It makes temporary effects at its own place.
    Effects,
    /// It turns about its `origin`.
    Turns,
    /// It walks on its origin, in a box of this half width and this height.
    Walks(u8, u8),
    /// Players pick it up.
    Pickup,
}

/// A name that ends in `*` stands for every class that starts so. A class has the traits of all
/// the rows that match it; where two give a number, the earlier counts.
const TABLE: &[(&str, &[Trait])] = &[
    ("aiscripted_*", &[ServerOnly]),
    ("ambient_*", &[ServerOnly, Sounds]),
    ("ammo_*", &[Pickup]),
    ("env_*", &[ServerOnly]),
    ("env_beam*", &[Sent, Effects]),
    ("env_beverage*", &[Sent]),
    ("env_blood*", &[Effects]),
    ("env_bubbles", &[Passable, Unseen]),
    ("env_bubbles*", &[Effects]),
    ("env_explosion*", &[Sounds, Effects]),
    ("env_funnel*", &[Effects]),
    ("env_glow*", &[Sent]),
    ("env_laser*", &[Sent]),
    ("env_lightning*", &[Effects]),
    ("env_shooter*", &[Effects]),
    ("env_smoker*", &[Effects]),
    ("env_spark*", &[Sounds, Effects]),
    ("env_sprite*", &[Sent]),
    ("func_bomb_target", &[Unseen]),
    ("func_breakable", &[Solid, Breaks]),
    ("func_breakable*", &[Effects]),
    ("func_button", &[Solid]),
    ("func_button*", &[Sounds]),
    ("func_buyzone", &[Unseen]),
    ("func_conveyor", &[SolidUnless(2)]),
    ("func_detail", &[Scenery]),
    ("func_door", &[SolidUnless(8), TakesContents]),
    ("func_door*", &[Sounds]),
    ("func_door_rotating", &[SolidUnless(8), Turns]),
    ("func_friction", &[Unseen]),
    ("func_healthcharger", &[Solid]),
    ("func_illusionary", &[Passable, Scenery]),
    ("func_ladder", &[Unseen]),
    ("func_monsterclip", &[Unseen]),
    ("func_mortar*", &[Effects]),
    ("func_pendulum", &[SolidUnless(8), Turns]),
    ("func_plat", &[Solid]),
    ("func_plat*", &[Sounds]),
    ("func_platrot", &[Solid, Turns]),
    ("func_pushable", &[Solid, Large, Breaks]),
    ("func_pushable*", &[Effects]),
    ("func_recharge", &[Solid]),
    ("func_rot*", &[Sounds]),
    ("func_rot_button", &[SolidUnless(1), Turns]),
    ("func_rotating", &[SolidUnless(64), Turns]),
    ("func_tank", &[Solid, Turns]),
    ("func_tank*", &[Effects]),
    ("func_tanklaser", &[Turns]),
    ("func_tankmortar", &[Turns]),
    ("func_tankrocket", &[Turns]),
    ("func_track*", &[Sounds]),
    ("func_trackautochange", &[Turns]),
    ("func_trackchange", &[Turns]),
    ("func_tracktrain", &[SolidUnless(8), Turns]),
    ("func_train", &[SolidUnless(8)]),
    ("func_train*", &[Sounds]),
    ("func_vehicle", &[SolidUnless(8), Turns]),
    ("func_wall", &[Solid, Scenery]),
    ("func_wall_toggle", &[Solid]),
    ("func_water", &[SolidUnless(8), TakesContents]),
    ("game_*", &[ServerOnly]),
    ("gibshooter*", &[ServerOnly, Effects]),
    ("info*", &[ServerOnly]),
    ("info_angularfade", &[Fleeting]),
    ("info_chopscale", &[Fleeting]),
    ("info_city_object", &[Fleeting]),
    ("info_compile_parameters", &[Fleeting]),
    ("info_leaf", &[Fleeting]),
    ("info_minlights", &[Fleeting]),
    ("info_mission_object", &[Fleeting]),
    ("info_node", &[Fleeting]),
    ("info_node_air", &[Fleeting]),
    ("info_null", &[Fleeting]),
    ("info_overview_point", &[Fleeting]),
    ("info_player*", &[Sent]),
    ("info_player_coop", &[Spawn(2)]),
    ("info_player_deathmatch", &[Spawn(1)]),
    ("info_player_start", &[Spawn(0)]),
    ("info_portal", &[Fleeting]),
    ("info_smoothvalue", &[Fleeting]),
    ("info_texlights", &[Fleeting]),
    ("info_translucent", &[Fleeting]),
    ("info_vehicle", &[Fleeting]),
    ("infodecal*", &[Effects]),
    ("item_*", &[Pickup]),
    ("item_airtank", &[Models(1)]),
    ("item_healthkit", &[Models(1)]),
    ("light", &[FleetingUnlessNamed]),
    ("light*", &[ServerOnly]),
    ("light_environment", &[FleetingUnlessNamed]),
    ("light_spot", &[FleetingUnlessNamed]),
    ("momentary_*", &[Sounds]),
    ("momentary_door", &[Solid]),
    ("momentary_rot_button", &[Turns]),
    ("monster_alien_controller", &[Large, Models(2)]),
    ("monster_alien_grunt", &[Large, Models(2), Walks(32, 64)]),
    ("monster_alien_slave", &[Models(2), Walks(16, 72)]),
    ("monster_alien_voltigore", &[Large]),
    ("monster_apache", &[Large, Models(6)]),
    ("monster_babycrab", &[Walks(12, 24)]),
    ("monster_babygarg", &[Large]),
    ("monster_barney", &[Walks(16, 72)]),
    ("monster_bigmomma", &[Large, Models(4), Walks(32, 64)]),
    ("monster_blkop_apache", &[Large]),
    ("monster_blkop_osprey", &[Large]),
    ("monster_bullchicken", &[Large, Models(3), Walks(32, 64)]),
    ("monster_furniture", &[Models(0)]),
    ("monster_gargantua", &[Large, Models(4), Walks(32, 64)]),
    ("monster_generic", &[Models(0)]),
    ("monster_geneworm", &[Large]),
    ("monster_gman", &[Walks(16, 72)]),
    ("monster_headcrab", &[Walks(12, 24)]),
    ("monster_houndeye", &[Models(2), Walks(16, 36)]),
    ("monster_human_assassin", &[Walks(16, 72)]),
    ("monster_human_grunt", &[Models(2), Walks(16, 72)]),
    ("monster_ichthyosaur", &[Large]),
    ("monster_miniturret", &[Models(2)]),
    ("monster_nihilanth", &[Large, Models(9)]),
    ("monster_osprey", &[Large, Models(7)]),
    ("monster_pitworm", &[Large]),
    ("monster_scientist", &[Walks(16, 72)]),
    ("monster_sentry", &[Models(2)]),
    ("monster_shocktrooper", &[Large]),
    ("monster_tentacle", &[Large, Models(2)]),
    ("monster_turret", &[Models(2)]),
    ("monster_vortigaunt", &[Walks(16, 72)]),
    ("monster_zombie", &[Walks(16, 72)]),
    ("monster_*", &[Models(1)]),
    ("multi*", &[ServerOnly]),
    ("path_*", &[ServerOnly]),
    ("player_*", &[ServerOnly]),
    ("scripted_*", &[ServerOnly]),
    ("speaker*", &[ServerOnly, Sounds]),
    ("trigger_*", &[ServerOnly, Unseen]),
    ("trigger_camera*", &[Sent]),
    ("weapon_*", &[Pickup]),
    ("weaponbox", &[Pickup]),
    ("world_items", &[Pickup]),
    ("xen_plantlight", &[Models(2)]),
    ("xen_*", &[Models(1)]),
];

fn traits(class: &[u8]) -> impl Iterator<Item = Trait> {
    let rows = TABLE.iter().filter(move |row| match row.0.as_bytes() {
        [start @ .., b'*'] => class.starts_with(start),
        name => class == name,
    });
    rows.flat_map(|row| row.1).copied()
}

fn has(class: &[u8], wanted: Trait) -> bool {
    traits(class).any(|own| own == wanted)
}

/// The class that a `monstermaker` makes, or else an entity's own.
pub(crate) fn made_class(entity: &Entity) -> &[u8] {
    entity.get("monstertype").unwrap_or(entity.class())
}

/// Whether players climb a brush entity.
pub fn is_ladder(entity: &Entity) -> bool {
    entity.class() == b"func_ladder" || entity.integer("skin") == LADDER_SKIN
}

/// Whether nothing ever collides with a brush entity, so that its clip hulls go unused.
///
/// Triggers, ladders and unknown classes are neither this nor [`is_solid`].
pub fn is_passable(entity: &Entity) -> bool {
    let cancels_collision = |own| match own {
        Passable => true,
        SolidUnless(bit) => entity.integer("spawnflags") & bit != 0,
        TakesContents => entity.integer("skin") != 0,
        _ => false,
    };
    traits(entity.class()).any(cancels_collision) && !is_ladder(entity)
}

/// Whether a brush entity is known to stop a player.
pub fn is_solid(entity: &Entity) -> bool {
    traits(entity.class()).any(|own| matches!(own, Solid | SolidUnless(_)))
        && !is_passable(entity)
        && !is_ladder(entity)
}

/// Whether an entity only stands there, so that a mapper may do without its collision.
pub fn is_scenery(entity: &Entity) -> bool {
    has(entity.class(), Scenery) && !is_ladder(entity)
}

/// Whether the game hides a brush entity, whatever its render mode.
pub fn is_unseen(entity: &Entity) -> bool {
    has(entity.class(), Unseen)
}

/// Whether a brush entity is not drawn as the level starts, for its class or its render mode.
pub fn is_invisible(entity: &Entity) -> bool {
    let is_clear =
        (1..=5).contains(&entity.integer("rendermode")) && entity.integer("renderamt") <= 0;
    is_clear || is_unseen(entity)
}

/// Whether players appear at an entity.
pub fn is_spawn(entity: &Entity) -> bool {
    spawn_rank(entity).is_some()
}

/// For a spawn, a key that sorts single-player starts first, then deathmatch, then co-operative.
pub fn spawn_rank(entity: &Entity) -> Option<u8> {
    traits(entity.class()).find_map(|own| match own {
        Spawn(rank) => Some(rank),
        _ => None,
    })
}

/// Whether an entity is, or makes, something over 36 units wide that moves through the world.
pub fn moves_in_hull_2(entity: &Entity) -> bool {
    has(made_class(entity), Large)
}

/// Whether that may be so: it also holds for a mod's class that could be a monster, and for an entity
/// that names one.
pub fn may_move_in_hull_2(entity: &Entity) -> bool {
    let is_harmless = |own| matches!(own, ServerOnly | Pickup | Unseen);
    let is_strange = |class: &[u8]| provenance(class).is_none() && !traits(class).any(is_harmless);
    let is_monster = |class: &[u8]| class.starts_with(b"monster_") && is_strange(class);
    let mut values = entity.pairs.iter().map(|(_, value)| value);
    is_strange(made_class(entity)) || values.any(|value| has(value, Large) || is_monster(value))
}

/// Whether an entity has given up its slot by the time that the level has loaded.
pub(crate) fn is_fleeting(entity: &Entity) -> bool {
    let class = entity.class();
    class.is_empty()
        || has(class, Fleeting)
        || has(class, FleetingUnlessNamed) && entity.get("targetname").is_none()
}

/// Whether a class leaves debris of its `material`.
pub(crate) fn breaks(class: &[u8]) -> bool {
    has(class, Breaks)
}

/// How many models and sprites a class loads, apart from any that its keys name.
pub(crate) fn own_models(class: &[u8]) -> usize {
    let count = traits(class).find_map(|own| match own {
        Models(count) => Some(count),
        _ => None,
    });
    count.unwrap_or(0)
}

/// Whether a brush entity turns about its `origin`.
pub fn turns(entity: &Entity) -> bool {
    has(entity.class(), Turns)
}

/// Whether players pick an entity up.
pub fn is_pickup(entity: &Entity) -> bool {
    has(entity.class(), Pickup)
}

/// For a monster that walks, the low and the high corner of its box about its origin.
pub fn walking_box(entity: &Entity) -> Option<[DVec3; 2]> {
    traits(entity.class()).find_map(|own| match own {
        Walks(half, height) => {
            let across = DVec3::new(half.into(), half.into(), 0.0);
            Some([-across, across.with_z(height.into())])
        }
        _ => None,
    })
}

/// Who knows a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Half-Life, and its FGDs.
    Game,
    /// Half-Life, though its FGDs leave it out.
    Unlisted,
    /// Compilers.
    Compiler,
}

static KNOWN: LazyLock<BTreeMap<&[u8], Provenance>> = LazyLock::new(|| {
    let lists = [
        (stock::OFFERED, Provenance::Game),
        (stock::UNLISTED, Provenance::Unlisted),
        (stock::COMPILERS, Provenance::Compiler),
    ];
    let named = |(list, provenance): (&'static str, Provenance)| {
        list.split(' ')
            .map(move |name| (name.as_bytes(), provenance))
    };
    lists.into_iter().flat_map(named).collect()
});

/// `None` for a class of some mod, or of none.
pub fn provenance(class: &[u8]) -> Option<Provenance> {
    KNOWN.get(class).copied()
}

/// Every class that has a [`provenance`].
pub fn known() -> impl Iterator<Item = &'static [u8]> {
    KNOWN.keys().copied()
}

/// The model or the sprite that an entity shows, by its path in the game's folder: the one that it
/// names, as mods allow any entity to, or else that of its class.
pub fn shown_file(entity: &Entity) -> Option<String> {
    let named = entity.get("model").map(<[u8]>::trim_ascii);
    if let Some(path) = named.filter(|path| path.contains(&b'.')) {
        return Some(decode_text(path).replace('\\', "/"));
    }
    let shows_it = |list: &str| list.split(' ').any(|own| own.as_bytes() == entity.class());
    let (name, _) = stock::MODELS.iter().find(|row| shows_it(row.1))?;
    Some(format!("models/{name}.mdl"))
}

/// The name of the sequence in which a corpse lies, or a scientist sits.
pub fn resting_sequence(entity: &Entity) -> Option<&'static str> {
    let (_, names) = (stock::POSES.iter()).find(|row| row.0.as_bytes() == entity.class())?;
    let chosen = names.split(' ').nth(entity.integer("pose") as usize);
    chosen.or(names.split(' ').next())
}

/// What goes wrong with an entity past ±4096.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FarTrouble {
    /// Its origin, or that of what it makes, does not fit the stock `delta.lst`.
    Lost,
    /// Its sounds are heard in the wrong place.
    Sound,
    /// Its temporary effects are drawn in the wrong place.
    Effect,
}

/// Whether an entity has a trouble when it is far out. A class that is not known is taken to be
/// sent to clients.
pub fn has_far_trouble(entity: &Entity, trouble: FarTrouble) -> bool {
    let class = entity.class();
    match trouble {
        FarTrouble::Lost => has(class, Sent) || !has(class, ServerOnly),
        FarTrouble::Sound => has(class, Sounds),
        FarTrouble::Effect => has(class, Effects),
    }
}
