//! The options of the verbs that check a level.

use super::compile::Flags;
use crate::console::{self, Failure};
use clap::Args;
use farlands_load::{CheckOptions, load_fgd};
use std::path::PathBuf;

#[derive(Args, Clone, Default)]
pub struct CheckFlags {
    /// The FGD that your editor loads, for unknown classes and keys; may be repeated
    #[arg(long, value_name = "FILE")]
    pub fgd: Vec<PathBuf>,
}

impl CheckFlags {
    pub fn options(&self, flags: &Flags) -> Result<CheckOptions, Failure> {
        let mut options = CheckOptions::default();
        (options.target, options.allow_leaks) = (flags.target(), flags.allow_leaks);
        options.mod_folder.clone_from(&flags.source.mod_folder);
        if !self.fgd.is_empty() {
            let (fgd, notices) = load_fgd(&self.fgd)?;
            console::warn_of(&notices);
            options.fgd = Some(fgd.into());
        }
        Ok(options)
    }
}
