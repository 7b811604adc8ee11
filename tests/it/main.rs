//! The real program, run as its users run it.

mod city;
mod compile;
mod corpus;
mod delta;
mod editor;
mod finishing;
mod grid;
mod inspect;
mod mods;
mod net;
mod play;
mod simulate;
mod support;
mod tiled;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
