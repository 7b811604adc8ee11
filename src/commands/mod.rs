//! The list of verbs. Each has a module that holds its arguments and its `run`, and uses no other.

mod audit;
mod bots;
mod check;
mod compile;
mod convert;
mod coords;
mod delta;
pub mod entities;
mod inspect;
mod optimize;
mod pack;
mod play;
mod serve;
mod setup;
mod simulate;
pub mod steps;
mod trace;
mod wad;

use crate::console::Failure;
use crate::editor::step::Step;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Compile a .map, an .rmf, a .jmf, a grid or a city into a BSP
    Compile(Box<compile::Compile>),
    /// Find what will not play in a map or a BSP; exits 1 if there is a fault
    Check(Box<check::Check>),
    /// Show what a .bsp, a map, a grid, a city or its missions hold
    Inspect(Box<inspect::Inspect>),
    /// Turn a grid or a city into a .map and a WAD, or an .rmf or a .jmf into a .map
    Convert(Box<convert::Convert>),
    /// Give anyone's BSP the same collision in fewer clipnodes, and drop what nothing reaches
    Optimize(optimize::Optimize),
    /// Zip a BSP with its .res, and with all that it needs and the base game lacks
    Pack(pack::Pack),
    /// Export a BSP's entities as text, or import them
    #[command(subcommand)]
    Entities(entities::Entities),
    /// Build a WAD from pictures, or extract the pictures of a WAD or a BSP
    #[command(subcommand)]
    Wad(wad::Wad),
    /// Show a GTA coordinate in every form
    Coords(coords::Coords),
    /// Run a world without a window, and print a hash of where everything ends
    Simulate(Box<simulate::Simulate>),
    /// Walk, drive and fly in a world
    Play(Box<play::Play>),
    /// Host a world for other players
    Serve(Box<serve::Serve>),
    /// Join a server with headless players, and report what they measure
    Bots(bots::Bots),
    /// Trace moves through a BSP's hulls, as the engine does
    ///
    /// Reads lines of `hull x0 y0 z0 x1 y1 z1` from standard input, and answers each with
    /// `contents startsolid allsolid fraction endx endy endz nx ny nz dist`.
    Trace(trace::Trace),
    /// Show or widen the fields of a mod's delta.lst
    #[command(subcommand)]
    Delta(delta::Delta),
    /// Find what limits the world in a mod's C++; exits 1 while a world bound is short of the range
    Audit(audit::Audit),
    /// The first of an editor's four steps: check the map and build its geometry
    Csg(steps::Words),
    /// The second step: the geometry again, if this step's flags change it
    Bsp(steps::Words),
    /// The third step: vis
    Vis(steps::Words),
    /// The fourth step: light
    Rad(steps::Words),
    /// Export or import entities, by the words of SDHLT's ripent
    Ripent(steps::Words),
    /// Put hlcsg, hlbsp, hlvis, hlrad and ripent in a folder for an editor to run, with the FGD and tool WAD
    Setup(setup::Setup),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Compile(arguments) => compile::run(&arguments),
            Self::Check(arguments) => check::run(&arguments),
            Self::Inspect(arguments) => inspect::run(&arguments),
            Self::Convert(arguments) => convert::run(&arguments),
            Self::Optimize(arguments) => optimize::run(&arguments),
            Self::Pack(arguments) => pack::run(&arguments),
            Self::Entities(arguments) => entities::run(&arguments),
            Self::Wad(arguments) => wad::run(&arguments),
            Self::Ripent(call) => entities::ripent::run(&call.words),
            Self::Coords(arguments) => coords::run(&arguments),
            Self::Simulate(arguments) => simulate::run(&arguments),
            Self::Play(arguments) => play::run(&arguments),
            Self::Serve(arguments) => serve::run(&arguments),
            Self::Bots(arguments) => bots::run(&arguments),
            Self::Trace(arguments) => trace::run(&arguments),
            Self::Delta(arguments) => delta::run(&arguments),
            Self::Audit(arguments) => audit::run(&arguments),
            Self::Csg(step) => steps::run(Step::Csg, &step.words),
            Self::Bsp(step) => steps::run(Step::Bsp, &step.words),
            Self::Vis(step) => steps::run(Step::Vis, &step.words),
            Self::Rad(step) => steps::run(Step::Rad, &step.words),
            Self::Setup(arguments) => setup::run(&arguments),
        }
    }
}
