//! The options of `delta` and `audit`.

use super::{Replace, one_of};
use clap::{ArgGroup, Args, Subcommand};
use farlands_goldsrc::limits::Target;
use farlands_modkit::WorldRange;
use std::path::PathBuf;

const RANGE_FLAGS: [&str; 2] = ["range", "range_of"];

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

#[derive(Subcommand)]
pub enum Delta {
    /// Show each field's bits, step and range
    Show(Show),
    /// Give every position field the fewest bits that reach a range, at the same precision
    Widen(Widen),
}

#[derive(Args)]
pub struct Show {
    /// A delta.lst, or the folder of a mod
    pub file: PathBuf,
    #[command(flatten)]
    pub reach: Reach,
    /// Show what a client would receive for this value
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = super::within(-1e12, 1e12))]
    pub at: Option<f32>,
    /// The engine that must accept the file, and whose protocol --at follows
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Target,
}

#[derive(Args)]
#[command(group = ArgGroup::new("needed").args(RANGE_FLAGS).required(true))]
pub struct Widen {
    /// A delta.lst
    pub file: PathBuf,
    #[command(flatten)]
    pub reach: Reach,
    /// Also widen this field, such as vuser1 or entity_state_t.mins; may be repeated
    #[arg(long, value_name = "FIELD")]
    pub also: Vec<String>,
    /// Where the result goes [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the file
    #[arg(long, conflicts_with = "output")]
    pub in_place: bool,
    /// The engine that must accept the file
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Target,
    #[command(flatten)]
    pub replace: Replace,
}

#[derive(Args)]
#[command(group = ArgGroup::new("needed").args(RANGE_FLAGS).required(true))]
#[command(group = ArgGroup::new("change").args(["patch", "in_place"]))]
pub struct Audit {
    /// The folder of the mod's C++
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub reach: Reach,
    /// Print a diff for `git apply` that puts one named constant at every world bound
    #[arg(long)]
    pub patch: bool,
    /// Make those changes in the files
    #[arg(long)]
    pub in_place: bool,
    /// Also let shots and probes cross the whole world, which changes play
    #[arg(long, requires = "change")]
    pub trace_lengths: bool,
    #[command(flatten)]
    pub replace: Replace,
}
