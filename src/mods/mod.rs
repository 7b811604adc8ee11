//! What several verbs say of a mod.

pub mod delta;
pub mod needs;
