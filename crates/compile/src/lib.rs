//! Compiles a Half-Life map into a BSP.
//!
//! [`compile`] opens no file and prints nothing. Its result has no limits unless
//! [`Options::target`] names an engine.

mod base;
mod budget;
mod change;
mod error;
mod fit;
mod geometry;
mod options;
mod origins;
mod outcome;
mod parameters;
mod passes;
mod pipeline;
mod rework;
mod scene;
mod shaped;

pub use base::diagnostic::{Diagnostic, Problem};
pub use base::leak::Leak;
pub use base::place::{Place, coordinates};
pub use base::progress::{Event, Stage};
pub use budget::{Breakdown, Budget, Cure, Overflow, Remedy, Spender};
pub use change::Change;
pub use error::CompileError;
pub use options::{Options, Stop};
pub use origins::{Origins, SideOrigin};
pub use outcome::Compiled;
pub use passes::light::{LightOptions, LightQuality, Occlusion, StudioModels, TextureLights};
pub use passes::needs::{Needs, Outlier};
pub use passes::vis::{PortalFormat, VisQuality};
pub use passes::wpoly::{DrawnEntity, Viewpoint, Wpoly};
pub use scene::hull_rules::{ClipType, HullSizes};
pub use scene::textures::{ListedWad, WadUse};

use base::findings::Findings;
use base::progress::Report;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{EntityText, Map};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Bytes of address space for each worker. A tree is as deep as a convex room has walls.
const STACK: usize = 256 << 20;

/// Compiles a map, taking its textures from the WADs that its `wad` key lists.
pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    on_threads(options, &report, |report, findings| {
        pipeline::compile(map, wads, options, report, findings)
    })
}

/// Works out a BSP's vis again, and keeps its faces, hulls, entities and light.
///
/// Its `map` says which nodes are detail and which leaves vis has cut, which makes the work quicker
/// and the result that of [`compile`]. Without one, or with one that it was not built from, the
/// leaves stay as they are.
pub fn revis(
    bsp: Bsp,
    map: Option<&Map>,
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    check(&bsp)?;
    on_threads(options, &report, |report, _| {
        rework::revis(bsp, map, options, report)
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
    on_threads(options, &report, |report, _| {
        rework::relight(bsp, map, wads, options, report)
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
    on_threads(options, &report, |report, findings| {
        rework::update_entities(bsp, map, options, report, findings)
    })
}

/// Builds anyone's clip hulls again with fewer clipnodes, and drops the records that nothing reaches.
///
/// No surface moves by more than 1/16 unit, and no count grows. Faces, light, vis and entities stay.
/// The limits of [`Options::target`] are only counted.
pub fn optimize(
    bsp: Bsp,
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    check(&bsp)?;
    on_threads(options, &report, |report, _| {
        Ok(rework::optimize(bsp, options, report))
    })
}

/// Gives a BSP the entities of an `.ent` file. Those that it does not have yet are checked and
/// mended as a map's are.
pub fn import_entities(
    bsp: Bsp,
    written: &[EntityText],
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Compiled, CompileError> {
    check(&bsp)?;
    on_threads(options, &report, |report, findings| {
        rework::import_entities(bsp, written, options, report, findings)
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
    report: &(dyn Fn(Event) + Sync),
    work: impl FnOnce(Report, &mut Findings) -> Result<Compiled, CompileError> + Send,
) -> Result<Compiled, CompileError> {
    /// Unwinds every worker from its next report, so that no stage need know of stopping.
    struct Stopped;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads)
        .stack_size(STACK)
        .build();
    let pool = pool.map_err(|error| CompileError::Threads(error.to_string()))?;
    let report = |event: Event| match options.stop.is_asked() {
        true => resume_unwind(Box::new(Stopped)),
        false => report(event),
    };
    let mut findings = Findings::new(Report(&report));
    findings.goes_on = options.keep_going;
    let work = || pool.install(|| work(Report(&report), &mut findings));
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => CompileError::after(findings, outcome),
        Err(cause) if cause.is::<Stopped>() => Err(CompileError::Stopped),
        Err(cause) => resume_unwind(cause),
    }
}
