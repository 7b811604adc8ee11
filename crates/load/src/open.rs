//! Opens whatever can be played, or a save of it.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::kind::FileKind;
use crate::universe;
use crate::world::{Builder, World, WorldOptions};
use farlands_compile::Event;
use farlands_sim::{Plan, Sim, Universe};
use std::path::Path;

/// Opens a universe file, or a `.bsp`, a map's source, a grid or a city as a universe of one site.
///
/// Brushes are compiled with [`Options::quick`](farlands_compile::Options::quick), unless
/// [`WorldOptions::compile`] says otherwise, and `report` hears of the progress.
pub fn load_world(
    path: &Path,
    options: &WorldOptions,
    report: impl Fn(Event) + Sync,
) -> Result<World, LoadError> {
    let mut builder = Builder::new(path, options, &report);
    if FileKind::Universe.names(path) {
        return universe::load(path, builder);
    }
    let (bsp, _) = builder.site(path, false)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut plan = Plan::of_map(name, bsp);
    builder.shift(&mut plan)?;
    let sim = Universe::new(plan).map_err(Into::into).and_then(Sim::new);
    Ok(builder.finish(sim.map_err(|error| LoadError::new(path, Cause::Sim(error)))?))
}

/// Goes on from a save of a universe.
pub fn load_save(path: &Path, universe: &Universe) -> Result<Sim, LoadError> {
    Sim::resume(universe, &file::read(path, Sim::MAX_SAVE_BYTES)?)
        .map_err(|error| LoadError::new(path, Cause::Sim(error)))
}
