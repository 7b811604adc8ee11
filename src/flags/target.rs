//! The option of the verbs that work on a finished map.

use super::values::one_of;
use clap::Args;
use farlands_goldsrc::limits::Target;

#[derive(Args, Clone, Copy, Default)]
pub struct Engine {
    /// The engine whose limits apply
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Target,
}
