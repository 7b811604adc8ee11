//! Fields that hold the number of something, and how far they can count.

use super::{Field, Kind};

/// What a field holds the number of, in the SDK's game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Index {
    /// A player, from 1 to 32.
    Player,
    /// Any entity.
    Entity,
    /// The entity that a sprite is attached to; for other entities the field is a skin.
    Parent,
    /// The entity at one end of a beam, in the low 12 bits.
    BeamEnd,
    /// A precached model or sprite.
    Model,
    /// An animation of a model.
    Sequence,
    /// A weapon's id.
    Weapon,
}

impl Index {
    /// The number of the last player on a full server.
    pub const LAST_PLAYER: u64 = 32;

    pub(super) fn of(table: &str, field: &str) -> Option<Self> {
        let (table, field) = (table.to_ascii_lowercase(), field.to_ascii_lowercase());
        Some(match (table.as_str(), field.as_str()) {
            // Whom a spectator watches; and the game sends an owner only if it is a player.
            ("clientdata_t", "iuser2") | (_, "owner") => Self::Player,
            ("entity_state_t", "skin") => Self::Parent,
            ("custom_entity_state_t", "skin" | "sequence") => Self::BeamEnd,
            (_, "aiment" | "entindex" | "impact_index" | "onground") => Self::Entity,
            (_, "modelindex" | "viewmodel" | "weaponmodel") => Self::Model,
            (_, "sequence" | "gaitsequence" | "weaponanim") => Self::Sequence,
            (_, "m_iid" | "weaponselect") => Self::Weapon,
            _ => return None,
        })
    }

    /// What it counts, such as `player`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Entity | Self::Parent | Self::BeamEnd => "entity",
            Self::Model => "model",
            Self::Sequence => "sequence",
            Self::Weapon => "weapon",
        }
    }
}

impl Field {
    /// What it holds the number of, and the highest that it can send.
    pub fn last_index(&self) -> Option<(Index, u64)> {
        let width = match self.kind {
            Kind::Byte => 8,
            Kind::Short => 16,
            Kind::Integer | Kind::Float => 32,
            _ => return None,
        };
        let steps = (1_u64 << (self.bits.min(width) - u32::from(self.is_signed))) - 1;
        let last = (steps as f64 / self.multiplier) as u64;
        Some(match self.index? {
            Index::BeamEnd => (Index::BeamEnd, last.min(0xFFF)),
            index => (index, last),
        })
    }
}
