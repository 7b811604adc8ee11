//! What a region of space is made of.

/// A leaf's contents, as the file numbers them. Only [`Contents::SOLID`] stops a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Contents(pub i32);

impl Contents {
    /// Open air.
    pub const EMPTY: Self = Self(-1);
    /// A wall, or the void outside a sealed map.
    pub const SOLID: Self = Self(-2);
    /// Water.
    pub const WATER: Self = Self(-3);
    /// Slime.
    pub const SLIME: Self = Self(-4);
    /// Lava.
    pub const LAVA: Self = Self(-5);
    /// The inside of a sky brush.
    pub const SKY: Self = Self(-6);
    /// Water that flows towards +x, +y, -x, -y, up and down.
    pub const CURRENTS: [Self; 6] = [
        Self(-9),
        Self(-10),
        Self(-11),
        Self(-12),
        Self(-13),
        Self(-14),
    ];
    /// Passable space that stops vis.
    pub const TRANSLUCENT: Self = Self(-15);

    /// A lower-case word for reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::EMPTY => "empty",
            Self::SOLID => "solid",
            Self::WATER => "water",
            Self::SLIME => "slime",
            Self::LAVA => "lava",
            Self::SKY => "sky",
            Self::TRANSLUCENT => "translucent",
            other if Self::CURRENTS.contains(&other) => "current",
            _ => "other",
        }
    }
}
