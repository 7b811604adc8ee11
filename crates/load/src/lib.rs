//! From a path to a map, a BSP, a grid, a city, a universe or a mod's files, and from bytes to a file.
//!
//! This is the only library that touches the file system.

mod brushes;
pub mod city;
mod decor;
mod error;
mod fgds;
mod file;
mod findings;
mod folders;
mod game;
pub mod grid;
mod key;
mod kind;
mod level;
mod lights;
mod lists;
mod maps;
mod models;
mod mods;
mod notice;
mod open;
mod options;
mod pack;
mod pictures;
mod source;
mod stored;
mod universe;
mod wads;
mod world;
mod write;

pub use brushes::{OpenMap, load_source};
pub use error::write::WriteFault;
pub use error::{Cause, LoadError};
pub use fgds::load_fgd;
pub use file::{checksum, is_same_file, peek};
pub use findings::{CheckOptions, PlacedFinding, check_bsp};
pub use key::KeyFile;
pub use kind::{FileKind, GridFormat};
pub use level::{Level, load_level};
pub use lights::{RadFile, load_texture_lights};
pub use lists::WadChoice;
pub use maps::{find_map, load_bsp, load_hull_sizes, load_map};
pub use models::load_models;
pub use mods::{find_delta, load_delta, load_sources};
pub use notice::Notice;
pub use open::{load_save, load_world};
pub use options::SourceOptions;
pub use pack::{PackOptions, Release};
pub use pictures::{Extraction, WadSource, extract_textures};
pub use source::Source;
pub use stored::{StoredBsp, load_entities};
pub use universe::load_script;
pub use wads::{Wads, find_wads, load_wads};
pub use world::{World, WorldOptions};
pub use write::{Draft, Guard, Output};
