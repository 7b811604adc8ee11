//! The options that several verbs share.

pub mod check;
pub mod city;
pub mod compile;
pub mod grid;
pub mod light;
pub mod reach;
pub mod replace;
pub mod source;
pub mod target;
pub mod values;
pub mod world;
