//! Builds a tree from a hull's surfaces, by one method for every purpose.

mod build;
mod choose;
mod fragments;
mod rollout;
mod sides;

pub use build::{Builder, Purpose};

use farlands_goldsrc::Contents;

/// The cosine of the widest angle between a plane and a surface that is taken to lie in it.
pub const NEARLY_PARALLEL: f64 = 0.9;

/// While a tree is built, the label of space that only detail makes solid. Vis looks through it,
/// so it must not become one leaf with a wall.
pub const SOLID_DETAIL: Contents = Contents(-100);
