//! The options of every verb that reads a mapper's file.

use clap::Args;
use farlands_load::SourceOptions;
use std::path::PathBuf;

const HEADING: &str = "The map's files";

#[derive(Args, Clone, Default, PartialEq)]
pub struct SourceFlags {
    /// Take textures from this WAD first; may be repeated
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub wad: Vec<PathBuf>,
    /// Also look for WADs in this folder and below it; may be repeated
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub wad_dir: Vec<PathBuf>,
    /// The mod that the map is for, with its WADs, models, sprites, sounds, skies and delta.lst
    #[arg(long = "mod", value_name = "DIR", help_heading = HEADING)]
    pub mod_folder: Option<PathBuf>,
    /// Leave out what an .rmf or a .jmf has hidden
    #[arg(long, help_heading = HEADING)]
    pub skip_hidden: bool,
}

impl SourceFlags {
    /// Adds them to the options for grids and cities.
    pub fn options(&self, mut options: SourceOptions) -> SourceOptions {
        (options.wads, options.wad_dirs) = (self.wad.clone(), self.wad_dir.clone());
        (options.mod_folder, options.skip_hidden) = (self.mod_folder.clone(), self.skip_hidden);
        let program = std::env::current_exe().ok();
        options.program_folder = program.and_then(|own| Some(own.parent()?.into()));
        options
    }
}
