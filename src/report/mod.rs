//! Results as people and programs read them.

pub mod inputs;
pub mod json;
pub mod obj;
pub mod text;
