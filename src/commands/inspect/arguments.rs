//! The arguments of `inspect`.

use crate::flags::replace::Replace;
use crate::flags::source::SourceFlags;
use crate::flags::values::one_of;
use crate::flags::world::WorldFlags;
use clap::Args;
use farlands_goldsrc::limits::Target;
use std::path::PathBuf;

#[derive(Args)]
pub struct Inspect {
    /// A .bsp, a .map, an .rmf or a .jmf to compile in memory, a grid, a city or a MISSION.INI
    pub file: PathBuf,
    /// The engine whose limits apply
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Target,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Show how many faces a map draws, and the places where it draws most
    #[arg(long, conflicts_with_all = ["export", "plan"])]
    pub wpoly: bool,
    /// The hull to export: 0 (point), 1 (standing), 2 (large monsters) or 3 (crouching)
    #[arg(long, value_name = "N", requires = "export", allow_negative_numbers = true, value_parser = any_hull)]
    pub hull: Option<usize>,
    /// Write that hull's surface as a Wavefront OBJ
    #[arg(long, value_name = "OUT.obj", requires = "hull")]
    pub export: Option<PathBuf>,
    /// Draw a grid or a city from above
    #[arg(long, value_name = "OUT.png")]
    pub plan: Option<PathBuf>,
    #[command(flatten)]
    pub replace: Replace,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub world: WorldFlags,
}

fn any_hull(word: &str) -> Result<usize, &'static str> {
    word.parse()
        .ok()
        .filter(|&hull| hull <= 3)
        .ok_or("the hulls are 0 (point), 1 (standing), 2 (large monsters) and 3 (crouching)")
}
