//! Opens a world for the commands that run one.

use crate::arguments::{RunFlags, WorldFlags};
use crate::console::{self, Failure};
use crate::watcher::Watcher;
use farlands_load::{World, WorldOptions, load_world};
use std::path::Path;

pub fn options(run: &RunFlags, world: &WorldFlags, is_drawn: bool) -> WorldOptions {
    let mut options = WorldOptions::default();
    options.source = world.options();
    options.source.wad_dirs.clone_from(&run.wad_dir);
    options.offset = run.at.unwrap_or_default();
    options.is_drawn = is_drawn;
    options.threads = run.threads.unwrap_or(0).into();
    options
}

/// Shows the progress and the warnings, and sizes the pool that the simulation will use.
pub fn open(path: &Path, options: &WorldOptions) -> Result<World, Failure> {
    // This fails only if the pool is there already.
    _ = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads)
        .build_global();
    let mut watcher = Watcher::new(path);
    watcher.is_repeat = true;
    let world = load_world(path, options, |event| watcher.watch(event));
    watcher.finish();
    let world = world?;
    console::warn_of(&world.notices);
    Ok(world)
}
