//! The steps of an editor's compile button, and what they leave beside a map.

pub mod files;
pub mod record;
pub mod step;
