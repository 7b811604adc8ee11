//! `farlands compile`.

mod arguments;
mod city;

pub use arguments::Compile;

use crate::console::Failure;
use crate::editor::files::forget_steps;
use crate::job::{Job, Task};
use crate::world;
use farlands_load::city::is_city;
use farlands_load::grid::is_grid;
use std::path::{Path, PathBuf};

pub fn run(arguments: &Compile) -> Result<(), Failure> {
    match &arguments.input {
        input if is_grid(input) => grid(arguments),
        input if is_city(input) => city::compile(arguments),
        _ => map(arguments),
    }
}

fn map(Compile { input, flags, .. }: &Compile) -> Result<(), Failure> {
    let source = with_map_extension(input);
    let output = flags
        .output
        .clone()
        .unwrap_or_else(|| source.with_extension("bsp"));
    let guard = flags.replace.guard();
    let mut job = Job::new(source, output, flags, &guard);
    let outcome = job.run(Task::of(flags));
    if outcome.is_ok() && !flags.only_entities {
        forget_steps(&job.source, &job.output, &guard);
    }
    job.report(&outcome, true);
    outcome.map(drop)
}

/// Editors and scripts often leave the extension out.
fn with_map_extension(path: &Path) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(".map");
    Some(PathBuf::from(longer))
        .filter(|longer| !path.is_file() && longer.is_file())
        .unwrap_or_else(|| path.into())
}

fn grid(
    Compile {
        input,
        flags,
        world,
        ..
    }: &Compile,
) -> Result<(), Failure> {
    let output = (flags.output.clone()).unwrap_or_else(|| input.with_extension("bsp"));
    let guard = flags.replace.guard();
    let mut job = Job::new(input.clone(), output, flags, &guard);
    let outcome = world::grid(input, world)
        .map_err(Failure::from)
        .and_then(|file| {
            let target = flags.target.unwrap_or_default();
            job.generated = Some(file.source(world.scale.map(f64::from), Some(target)));
            job.run(Task::of(flags))
        });
    job.report(&outcome, true);
    outcome.map(drop)
}
