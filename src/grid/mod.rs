//! The commands on a grid.

use crate::arguments::{Compile, Convert, Inspect};
use crate::console::Failure;
use clap::Args;
use farlands_load::grid::GridOptions;

/// The options of every command that takes a grid.
#[derive(Args, Clone, Default)]
pub struct GridFlags {}

impl GridFlags {
    pub fn options(&self) -> GridOptions {
        GridOptions::default()
    }
}

pub fn inspect(_: &Inspect) -> Result<(), Failure> {
    Ok(())
}

pub fn compile(_: &Compile) -> Result<(), Failure> {
    Ok(())
}

pub fn convert(_: &Convert) -> Result<(), Failure> {
    Ok(())
}

/// `play --renderer raycast --screenshot`.
pub fn screenshot(_: &crate::arguments::Play, _: &std::path::Path) -> Result<(), Failure> {
    Ok(())
}
