//! The two ways to say how far a world reaches.

use clap::Args;
use farlands_modkit::WorldRange;
use std::path::PathBuf;

pub const RANGE_FLAGS: [&str; 2] = ["range", "range_of"];

#[derive(Args)]
#[group(multiple = false)]
pub struct Reach {
    /// Units from the origin to the world's edge; the world is twice that across
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub range: Option<WorldRange>,
    /// Take the range from a .map or .bsp
    #[arg(long, value_name = "MAP")]
    pub range_of: Option<PathBuf>,
}
