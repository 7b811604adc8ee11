//! Grids through the crate's public surface.

mod brushes;
mod cub;
mod frames;
mod support;
mod text;
mod tmx;
mod wolf;
