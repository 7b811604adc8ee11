//! What changes or judges a finished [`Bsp`](farlands_goldsrc::bsp::Bsp), whoever built it.

pub mod checks;
pub mod engine;
pub mod entities;
pub mod import;
pub mod light;
pub mod needs;
pub mod node_boxes;
pub mod sweep;
pub mod vis;
pub mod wpoly;
