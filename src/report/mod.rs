//! Results as people and programs read them.

pub mod city;
pub mod findings;
pub mod inputs;
pub mod json;
pub mod place;
pub mod text;
pub mod wpoly;
