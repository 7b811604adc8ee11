//! The cures that are applied, and not only advised.

use std::fmt;

/// Something that [`Options::fit`](crate::Options::fit) does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Scenery that is alike and near shares models.
    Joins {
        /// How many entities there were.
        entities: usize,
        /// How many they have become.
        models: usize,
    },
    /// As [`Options::clip_economy`](crate::Options::clip_economy).
    ClipEconomy,
    /// Hull 2 is left out.
    NoHull2,
    /// As [`Options::optimize`](crate::Options::optimize).
    LongerSearch,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Joins { entities, models } => write!(
                f,
                "joining {entities} func_wall and func_illusionary entities that are alike and near into {models}"
            ),
            Self::ClipEconomy => f.write_str(
                "dropping the hulls of entities that nothing collides with (--clip-economy)",
            ),
            Self::NoHull2 => {
                f.write_str("dropping hull 2, which nothing in the map moves in (--no-hull 2)")
            }
            Self::LongerSearch => f.write_str("searching longer for small hulls (--optimize)"),
        }
    }
}
