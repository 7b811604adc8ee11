//! The size of a cell, and the bounds of a grid.

/// Units along a cell's side, and the height of an ordinary wall.
pub const CELL: u16 = 64;
/// The most cells in a grid.
pub const MAX_CELLS: usize = 1 << 25;
/// The most cells along a side.
pub const MAX_SIDE: usize = 1 << 16;
