//! What can be shown over a map.

/// Something that a mapper may want to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Overlay {
    /// Studio models and sprites.
    #[default]
    Models,
    /// A box for each other point entity, and a label for every entity.
    Entities,
    /// The brush entities that the game does not draw.
    Triggers,
    /// CLIP brushes.
    Clips,
    /// A line from each entity to those that it names.
    Links,
    /// What a check has found.
    Findings,
    /// The edges of every face that vis allows, through walls.
    Wireframe,
    /// How many faces are drawn.
    Wpoly,
    /// The face in the middle of the picture.
    Aim,
    /// What stops a standing player.
    Hull1,
    /// What stops a large monster.
    Hull2,
    /// What stops a crouching player.
    Hull3,
}

impl Overlay {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::Models,
        Self::Entities,
        Self::Triggers,
        Self::Clips,
        Self::Links,
        Self::Findings,
        Self::Wireframe,
        Self::Wpoly,
        Self::Aim,
        Self::Hull1,
        Self::Hull2,
        Self::Hull3,
    ];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        let names =
            "models entities triggers clips links findings wireframe wpoly aim hull1 hull2 hull3";
        names.split(' ').nth(self as usize).unwrap_or_default()
    }

    /// For a hull, its number.
    pub fn hull(self) -> Option<usize> {
        (self as usize + 1)
            .checked_sub(Self::Hull1 as usize)
            .filter(|&hull| hull > 0)
    }
}
