//! Names for bodies, and for what they touch.

use serde::{Deserialize, Serialize};

/// Names a body for as long as its [`Sim`](crate::Sim) runs. Numbers rise, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u64);

/// Something that can be touched, or hit by a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A body.
    Body(BodyId),
    /// The terrain of the planet of this index.
    Planet(u16),
    /// The brushes of the site of this index.
    Site(u16),
}
