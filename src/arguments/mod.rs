//! The command line.

mod flags;
mod light;
mod mods;
mod replace;
mod worlds;

pub use flags::Flags;
pub use mods::{Audit, Delta, Reach, Show, Widen};
pub use replace::Replace;
#[cfg(feature = "viewer")]
pub use worlds::Depth;
pub use worlds::{Convert, Play, Renderer, RunFlags, Simulate, WorldFlags, numbers};

use crate::city::{Coords, Districts};
use crate::net::{Bots, Serve};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use farlands_goldsrc::limits::Target;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Parser)]
#[command(version, about)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a .map, a grid or a city into a BSP
    Compile(Box<Compile>),
    /// Show what a .bsp, a .map, a grid, a city or its missions hold
    Inspect(Box<Inspect>),
    /// Turn a grid or a city into a .map and a WAD
    Convert(Box<Convert>),
    /// Show a GTA coordinate in every form
    Coords(Coords),
    /// Run a world without a window, and print a hash of where everything ends
    Simulate(Box<Simulate>),
    /// Walk, drive and fly in a world
    Play(Box<Play>),
    /// Host a world for other players
    Serve(Box<Serve>),
    /// Join a server with headless players, and report what they measure
    Bots(Bots),
    /// Trace moves through a BSP's hulls, as the engine does
    ///
    /// Reads lines of `hull x0 y0 z0 x1 y1 z1` from standard input, and answers each with
    /// `contents startsolid allsolid fraction endx endy endz nx ny nz dist`.
    Trace {
        /// The compiled level
        bsp: PathBuf,
        /// The model to trace: 0 is the world, N the brush entity with "model" "*N"
        #[arg(long, value_name = "N", default_value_t = 0)]
        model: usize,
    },
    /// Show or widen the fields of a mod's delta.lst
    #[command(subcommand)]
    Delta(Delta),
    /// Find what limits the world in a mod's C++; exits 1 while a world bound is short of the range
    Audit(Audit),
    /// The first of an editor's four steps: check the map and build its geometry
    Csg(Step),
    /// The second step: the geometry again, if this step's flags change it
    Bsp(Step),
    /// The third step: vis
    Vis(Step),
    /// The fourth step: light
    Rad(Step),
    /// Put hlcsg, hlbsp, hlvis and hlrad in a folder for an editor to run, with the FGD and tool WAD
    Setup {
        /// The folder; it is made if it is not there
        folder: PathBuf,
        /// Name them sdHLCSG and so on
        #[arg(long)]
        sdhlt_names: bool,
        #[command(flatten)]
        replace: Replace,
    },
}

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Step {
    /// The map, SDHLT's flags and any option of `compile`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    pub words: Vec<OsString>,
}

#[derive(Args)]
pub struct Compile {
    /// A .map, a grid or a city
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
    #[command(flatten)]
    pub world: WorldFlags,
    #[command(flatten)]
    pub districts: Districts,
}

#[derive(Args)]
pub struct Inspect {
    /// A version 30 .bsp, a .map to compile in memory, a grid, a city or a MISSION.INI
    pub file: PathBuf,
    /// The engine whose limits apply
    #[arg(long, value_name = "ENGINE", default_value = "goldsrc", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Target,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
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
    pub world: WorldFlags,
}

fn one_of<T: Copy + Default + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |word: String| {
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&word))
            .unwrap_or_default()
    })
}

/// A number in a range.
fn within(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |word| {
        let number = word
            .trim()
            .parse()
            .ok()
            .filter(|n| (least..=most).contains(n));
        number.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}

fn any_hull(word: &str) -> Result<usize, &'static str> {
    word.parse()
        .ok()
        .filter(|&hull| hull <= 3)
        .ok_or("the hulls are 0 (point), 1 (standing), 2 (large monsters) and 3 (crouching)")
}
