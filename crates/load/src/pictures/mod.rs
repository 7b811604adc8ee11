//! Between a WAD's textures and a folder of pictures.

mod build;
mod decode;
mod extract;
mod names;

pub use build::WadSource;
pub use extract::{Extraction, extract_textures};
