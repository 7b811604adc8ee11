//! The arguments of `compile`.

use crate::flags::compile::Flags;
use crate::flags::world::WorldFlags;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Compile {
    /// A .map, an .rmf, a .jmf, a grid or a city
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
    #[command(flatten)]
    pub world: WorldFlags,
    /// Write a city as districts that each fit the engine, named NAME_X0_Y0.bsp; -o may be a folder
    #[arg(long, help_heading = "Grids and cities")]
    pub split: bool,
}
