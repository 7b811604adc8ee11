//! From a path to a map, a BSP, a grid, a city, a universe or a mod's files, and from bytes to a file.
//!
//! This is the only library that touches the file system.

mod brushes;
pub mod city;
mod error;
mod file;
mod folders;
pub mod grid;
mod kind;
mod lights;
mod lists;
mod maps;
mod models;
mod mods;
mod notice;
mod open;
mod source;
mod universe;
mod wads;
mod world;
mod write;

pub use brushes::{SourceOptions, load_source};
pub use error::write::WriteFault;
pub use error::{Cause, LoadError};
pub use file::{checksum, is_same_file, peek};
pub use kind::{FileKind, GridFormat};
pub use lights::{RadFile, load_texture_lights};
pub use lists::{WadChoice, apply_null_file, apply_wad_config};
pub use maps::{find_map, load_bsp, load_hull_sizes, load_map};
pub use models::load_models;
pub use mods::{find_delta, load_delta, load_sources};
pub use notice::Notice;
pub use open::{load_save, load_world};
pub use source::Source;
pub use universe::load_script;
pub use wads::find_wads;
pub use world::{World, WorldOptions};
pub use write::{Draft, Guard, Output};
