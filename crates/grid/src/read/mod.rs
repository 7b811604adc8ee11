//! Readers of the four kinds of file.

mod cub;
mod gallery;
mod lines;
mod settle;
pub(crate) mod text;
mod tmx;
pub mod wolf;

pub use crate::error::{GridError, Problem, Warning};
pub use cub::cub;
pub use text::text;
pub use tmx::{Role, tmx};

use crate::grid::Grid;

/// The largest `.grid`, `.cub`, `.tmx` or file that one of them names, in bytes.
pub const MAX_BYTES: usize = 256 << 20;

/// Gives the bytes of a file that a grid names, or the reason why not. The path is as written,
/// from the grid's own folder, but with `/` between its parts.
pub type Files<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

/// A grid, and what its reader has to say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// It has a spawn with room to stand.
    pub grid: Grid,
    /// What was missing, guessed or left out.
    pub warnings: Vec<Warning>,
}
