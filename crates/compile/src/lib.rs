//! Compiles a Half-Life map into a BSP.
//!
//! [`compile`] opens no file and prints nothing. Its result has no limits unless
//! [`Options::target`] names an engine.

mod assemble;
mod bits;
mod box_tree;
mod budget;
mod checks;
mod classes;
mod clip;
mod csg;
mod diagnostic;
mod draw;
mod engine;
mod expand;
mod face_order;
mod far;
mod fill;
mod findings;
mod geometry;
mod hull;
mod light;
mod merge;
mod needs;
mod options;
mod pipeline;
mod planes;
mod portals;
mod progress;
mod refit;
mod scene;
mod solid;
mod textures;
mod tree;
mod vis;

pub use budget::{Breakdown, Budget, Cure, Overflow, Spender};
pub use diagnostic::{CompileError, Diagnostic, Place, Problem, coordinates};
pub use fill::Leak;
pub use light::{LightOptions, LightQuality, TextureLights};
pub use needs::{Needs, Outlier};
pub use options::{ClipType, HullSizes, Options};
pub use progress::{Event, Stage};
pub use textures::{ListedWad, WadUse};
pub use vis::{PortalFormat, VisQuality};

use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Usage;
use farlands_goldsrc::map::Map;
use findings::Findings;
use progress::Report;

/// Bytes of address space for each worker. A tree is as deep as a convex room has walls.
const STACK: usize = 256 << 20;

/// A compiled map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The level.
    pub bsp: Bsp,
    /// Its use of each limit of [`Options::target`]; empty without one.
    pub usage: Vec<Usage>,
    /// What spends the limits that are nearly used up, and those that [`Options::budget`] asks for.
    pub budget: Budget,
    /// The text of a `.prt`, if [`Options::portal_file`] asks for one.
    pub portal_file: Option<String>,
    /// What each WAD gave, in the order of the list; empty if none was read.
    pub wad_use: Vec<WadUse>,
    /// How many faces give off light, if the level has been lit.
    pub emitting_faces: Option<usize>,
}

/// Compiles a map, taking its textures from the WADs that its `wad` key lists.
pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    on_threads(options, Report(&report), |findings| {
        pipeline::compile(map, wads, options, Report(&report), findings)
    })
}

/// Lights a BSP again, from its own entities, and keeps its geometry and vis.
///
/// `wads` hold the textures that it does not. With its `map`, warnings have lines.
pub fn relight(
    bsp: Bsp,
    map: Option<&Map>,
    wads: &[ListedWad],
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    check(&bsp)?;
    on_threads(options, Report(&report), |_| {
        pipeline::relight(bsp, map, wads, options, Report(&report))
    })
}

/// Gives a BSP the entities that its map has now, and keeps its geometry, vis and light.
pub fn update_entities(
    bsp: Bsp,
    map: &Map,
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    check(&bsp)?;
    on_threads(options, Report(&report), |findings| {
        pipeline::update_entities(bsp, map, options, Report(&report), findings)
    })
}

fn check(bsp: &Bsp) -> Result<(), Diagnostic> {
    let fault = match bsp.validate() {
        Err(error) => error.to_string(),
        Ok(()) if bsp.models.is_empty() || bsp.entities.is_empty() => "it has no world".into(),
        Ok(()) => return Ok(()),
    };
    Err(Diagnostic::new(
        Place::default(),
        Problem::DamagedBsp(fault),
    ))
}

fn on_threads(
    options: &Options,
    report: Report,
    work: impl FnOnce(&mut Findings) -> Result<Compiled, CompileError> + Send,
) -> Result<Compiled, CompileError> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads)
        .stack_size(STACK)
        .build();
    let pool = pool.map_err(|error| CompileError::Threads(error.to_string()))?;
    let mut findings = Findings::new(report);
    let outcome = pool.install(|| work(&mut findings));
    findings.conclude(outcome)
}
