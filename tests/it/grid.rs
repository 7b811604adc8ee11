//! The commands on a grid.
