//! The real program, run as its users run it.

#[cfg(feature = "viewer")]
mod bench;
mod bsp2;
mod check;
mod city;
mod compile;
mod corpus;
mod delta;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod display;
mod editor;
mod editor_files;
mod entities;
mod entity_text;
mod faults;
mod finishing;
mod fit;
mod grid;
mod inspect;
mod legacy_flags;
mod limits;
mod mods;
mod net;
mod optimize;
mod overwriting;
mod pack;
mod pictures;
mod play;
mod props;
mod shapes;
mod simulate;
mod stale_steps;
mod support;
mod textures;
mod tiled;
mod unwritable;
mod wads;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
