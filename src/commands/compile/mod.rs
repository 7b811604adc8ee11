//! `farlands compile`.

mod arguments;
mod city;

pub use arguments::Compile;

use crate::console::Failure;
use crate::editor::files::forget_steps;
use crate::job::{Job, Task};
use crate::world;
use farlands_load::{FileKind, find_map};

pub fn run(arguments: &Compile) -> Result<(), Failure> {
    match FileKind::named(&arguments.input) {
        Some(FileKind::Grid(_)) => grid(arguments),
        Some(FileKind::City) => city::compile(arguments),
        _ => map(arguments),
    }
}

fn map(Compile { input, flags, .. }: &Compile) -> Result<(), Failure> {
    let source = find_map(input);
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
            let target = flags.target();
            job.generated = Some(file.source(world.scale.map(f64::from), Some(target)));
            job.run(Task::of(flags))
        });
    job.report(&outcome, true);
    outcome.map(drop)
}
