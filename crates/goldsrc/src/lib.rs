//! Half-Life (GoldSrc) files and their meaning: `.map`, `.rmf` and `.jmf` sources, WAD3 textures,
//! BSP v30, studio models, sprites, the engines' limits and the hull trace.
//!
//! Nothing here opens a file: readers take bytes and writers return them. Lengths are in map
//! units, with Z up.

mod binary;
pub mod bsp;
pub mod classes;
mod contents;
mod decor;
mod entity;
pub mod geometry;
mod hull_surface;
mod image;
pub mod lightmap;
pub mod limits;
pub mod map;
mod palette;
pub mod player;
mod private_paths;
mod slots;
mod sprite;
pub mod studio;
mod text;
mod texture;
mod texture_kind;
mod texture_maker;
pub mod trace;
mod wad;
pub mod wad_config;

pub use binary::FormatError;
pub use contents::Contents;
pub use decor::{Decor, Look};
pub use entity::Entity;
pub use glam::{DVec3, Vec3};
pub use hull_surface::{HullPolygon, TooManyPaths};
pub use image::Image;
pub use private_paths::{without_folders, without_wad_folders};
pub use sprite::{Facing, Sprite};
pub use text::{decode_text, plain_text, printable, text_encoding};
pub use texture::{Pixels, Texture};
pub use texture_kind::{Bevel, Frame, TextureKind, Tool};
pub use wad::{Wad, WadQuirk};
