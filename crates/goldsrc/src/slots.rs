//! The entity and model slots that Half-Life's game spends on a level's entities.

use crate::Entity;
use crate::bsp::Bsp;
use std::collections::BTreeSet;

/// Classes that are gone as soon as they are read: they remove themselves, or only compilers know them.
const FLEETING: &str = "info_null info_node info_node_air info_texlights info_compile_parameters \
    info_minlights info_smoothvalue info_chopscale info_translucent info_angularfade \
    info_overview_point info_portal info_leaf";

/// Classes that load several models and sprites of their own, beyond those of every map.
/// Any other monster loads one.
const LAVISH: [(&str, usize); 16] = [
    ("monster_alien_controller", 2),
    ("monster_alien_grunt", 2),
    ("monster_alien_slave", 2),
    ("monster_apache", 6),
    ("monster_bigmomma", 4),
    ("monster_bullchicken", 3),
    ("monster_gargantua", 4),
    ("monster_houndeye", 2),
    ("monster_human_grunt", 2),
    ("monster_miniturret", 2),
    ("monster_nihilanth", 9),
    ("monster_osprey", 7),
    ("monster_sentry", 2),
    ("monster_tentacle", 2),
    ("monster_turret", 2),
    ("xen_plantlight", 2),
];

impl Bsp {
    /// The entities that still hold a slot once the level has loaded.
    pub fn kept_entities(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| match entity.class() {
            b"light" | b"light_spot" | b"light_environment" => entity.get("targetname").is_some(),
            b"" => false,
            class => !FLEETING.split(' ').any(|own| own.as_bytes() == class),
        })
    }

    /// How many `.mdl` and `.spr` files the entities name, or bring with their classes.
    pub(crate) fn model_files(&self) -> usize {
        let (mut named, mut classes, mut debris) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for entity in self.kept_entities() {
            let values = entity
                .pairs
                .iter()
                .map(|(_, value)| value.to_ascii_lowercase());
            named.extend(values.filter(|file| file.ends_with(b".mdl") || file.ends_with(b".spr")));
            match entity.get("monstertype").unwrap_or(entity.class()) {
                b"func_breakable" | b"func_pushable" if entity.get("gibmodel").is_none() => {
                    debris.insert(entity.integer("material"));
                }
                // These load only the model that they name.
                b"monster_generic" | b"monster_furniture" => {}
                b"item_airtank" | b"item_healthkit" => _ = classes.insert(entity.class()),
                class if class.starts_with(b"monster_") || class.starts_with(b"xen_") => {
                    classes.insert(class);
                }
                _ => {}
            }
        }
        let brought = |class: &&[u8]| {
            let row = LAVISH.iter().find(|(own, _)| own.as_bytes() == *class);
            row.map_or(1, |&(_, files)| files)
        };
        named.len() + debris.len() + classes.iter().map(brought).sum::<usize>()
    }
}
