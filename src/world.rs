//! Opens a world in the form that a verb needs: running, compiled, or as a grid or a city.

use crate::console::{self, Failure, located};
use crate::flags::source::SourceFlags;
use crate::flags::world::{RunFlags, WorldFlags};
use crate::report::text;
use crate::watcher::Watcher;
use farlands_compile::Options;
use farlands_goldsrc::bsp::Bsp;
use farlands_grid::Placement;
use farlands_load::city::{LoadedCity, load_city};
use farlands_load::grid::{GridFile, load_grid};
use farlands_load::{
    FileKind, LoadError, Source, SourceOptions, World, WorldOptions, load_bsp, load_save,
    load_source, load_world,
};
use farlands_sim::Sim;
use std::path::Path;

pub fn options(run: &RunFlags, world: &WorldFlags, is_drawn: bool) -> WorldOptions {
    let mut options = WorldOptions::default();
    options.source = run.source.options(world.options());
    options.offset = run.at.unwrap_or_default();
    options.is_drawn = is_drawn;
    options.threads = run.threads.unwrap_or(0).into();
    options
}

/// Sizes the pool that the simulation will use.
pub fn size_pool(threads: usize) {
    // This fails only if the pool is there already.
    _ = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_global();
}

/// Shows the progress and the warnings.
pub fn open(path: &Path, options: &WorldOptions) -> Result<World, Failure> {
    size_pool(options.threads);
    let mut watcher = Watcher::new(path);
    watcher.is_repeat = true;
    let world = load_world(path, options, |event| watcher.watch(event));
    watcher.finish();
    let world = world?;
    for level in &world.levels {
        console::tell(&level.path, &level.notes);
    }
    console::warn_of(&world.notices);
    Ok(world)
}

/// A save of a world, where it was made unless `--at` says otherwise.
pub fn resume(file: &Path, world: &Sim, run: &RunFlags) -> Result<Sim, Failure> {
    let mut sim = load_save(file, world.universe())?;
    if let Some(Ok(by)) = run
        .at
        .map(|at| at.checked_add(-sim.universe().plan().offset))
    {
        sim.shift(by)
            .map_err(|error| Failure::input(located(file, 0, &error)))?;
    }
    Ok(sim)
}

/// A BSP, or a map's geometry whatever its limits, leaks and missing textures.
pub fn level(
    path: &Path,
    flags: &SourceFlags,
    shows_warnings: bool,
    has_vis: bool,
) -> Result<Bsp, Failure> {
    if !FileKind::names_a_source(path) {
        return Ok(load_bsp(path)?);
    }
    let reading = flags.options(SourceOptions::default());
    reading.check_folders()?;
    let Source {
        map, wads, notes, ..
    } = load_source(path, &reading)?;
    console::tell(path, notes.iter().filter(|_| shows_warnings));
    let mut options = Options::default();
    (options.allow_leaks, options.allow_missing_textures) = (true, true);
    (options.no_vis, options.no_light) = (!has_vis, true);
    let mut watcher = Watcher::new(path);
    watcher.is_repeat = !shows_warnings;
    let result = farlands_compile::compile(&map, &wads, &options, |event| watcher.watch(event));
    watcher.finish();
    result
        .map(|compiled| compiled.bsp)
        .map_err(|error| Failure::input(text::faults(path, &error, true)))
}

pub fn grid(path: &Path, world: &WorldFlags) -> Result<GridFile, LoadError> {
    load_grid(path, &world.grid.options())
}

pub fn placement(file: &GridFile, world: &WorldFlags) -> Placement {
    let scale = world.scale.map_or(Placement::DEFAULT_SCALE, f64::from);
    Placement::new(&file.grid, scale)
}

/// The city that a command was given as its input.
pub fn city(path: &Path, flags: &WorldFlags) -> Result<LoadedCity, Failure> {
    if flags.city.city.is_some() {
        let message = "this is a city already; --city goes with inspecting a MISSION.INI";
        return Err(Failure::call(located(path, 0, &message)));
    }
    Ok(load_city(path, &flags.city.options())?)
}
