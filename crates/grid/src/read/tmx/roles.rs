//! What each layer is for: as the user says, as it is named, or as its order suggests.

/// What a layer's tiles or objects become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Role {
    Floor,
    Ceiling,
    Walls,
    /// Cells that nobody may enter.
    Collision,
    Doors,
    /// Walls that slide back when they are touched.
    Push,
    /// Thin walls.
    Thin,
    Lights,
    Objects,
    Spawn,
    Ignore,
}

/// In the order in which they are built, each with the words that name it.
const NAMES: [(Role, &[&str]); 11] = [
    (Role::Floor, &["floor", "ground"]),
    (Role::Ceiling, &["ceiling", "roof"]),
    (Role::Walls, &["walls", "solid"]),
    (Role::Collision, &["collision", "blocked", "clip"]),
    (Role::Doors, &["doors"]),
    (Role::Push, &["push", "pushwall", "secret"]),
    (Role::Thin, &["thin", "thinwall", "fence"]),
    (Role::Lights, &["lights"]),
    (
        Role::Objects,
        &[
            "objects",
            "sprite",
            "thing",
            "item",
            "enemy",
            "enemie",
            "decoration",
            "prop",
        ],
    ),
    (Role::Spawn, &["spawn", "player", "start"]),
    (Role::Ignore, &["ignore"]),
];

impl Role {
    /// Every role.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(role, _)| role)
    }

    /// Its name in a file or on a command line.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1[0]
    }

    /// Whether a shape gives it to all of its cells, and is not one thing that stands at its middle.
    pub(super) fn takes_cells(self) -> bool {
        self as u8 <= Self::Thin as u8
    }

    /// The role that a text names by any of its words, in the singular or the plural. Of several,
    /// the most special counts: `thin walls` are thin, and `floor objects` are objects.
    pub fn named_in(text: &str) -> Option<Self> {
        let mut spaced = String::new();
        for (c, before) in text.chars().zip([' '].into_iter().chain(text.chars())) {
            spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
            spaced.push(c.to_ascii_lowercase());
        }
        let words = || {
            spaced
                .split(|c: char| !c.is_alphabetic())
                .map(|word| word.trim_end_matches('s'))
        };
        let is_used = |name: &&str| words().any(|word| word == name.trim_end_matches('s'));
        let found = NAMES.iter().rfind(|(_, names)| names.iter().any(is_used));
        found.map(|&(role, _)| role)
    }
}

/// Gives roles to the tile layers that have none, from the bottom one up. `is_full` tells whether
/// a layer has a tile in every cell, and so cannot be the walls.
pub fn guess(roles: &mut [Option<Role>], is_full: impl Fn(usize) -> bool) {
    for index in 0..roles.len() {
        if roles[index].is_some() {
            continue;
        }
        let has = |role: Role| roles.contains(&Some(role));
        let has_floor_below = roles[..index].contains(&Some(Role::Floor));
        let has_walls_above = has(Role::Walls) || roles[index + 1..].contains(&None);
        roles[index] = Some(match () {
            () if !has(Role::Floor) && has_walls_above => Role::Floor,
            () if is_full(index) && has_floor_below && !has(Role::Ceiling) => Role::Ceiling,
            () if is_full(index) => Role::Floor,
            () if !has(Role::Walls) => Role::Walls,
            () => Role::Objects,
        });
    }
}
