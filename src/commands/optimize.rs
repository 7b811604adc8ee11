//! `farlands optimize`.

use crate::console::{self, Failure};
use crate::flags::compile::MOST_THREADS;
use crate::flags::replace::Replace;
use crate::flags::target::Engine;
use crate::report::text;
use crate::watcher::Watcher;
use clap::Args;
use farlands_compile::{Options, optimize, revis};
use farlands_load::{FileKind, StoredBsp};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
pub struct Optimize {
    /// Anyone's .bsp; it is never changed
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where the smaller BSP goes
    #[arg(short, long, value_name = "BSP")]
    output: PathBuf,
    /// Also work out vis anew
    #[arg(long)]
    vis: bool,
    #[command(flatten)]
    engine: Engine,
    /// Worker threads; the result is the same for any count [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=MOST_THREADS))]
    threads: Option<u16>,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(arguments: &Optimize) -> Result<(), Failure> {
    let (input, started) = (&arguments.input, Instant::now());
    let stored = StoredBsp::load(input)?;
    let level = stored.level()?;
    let target = arguments.engine.target.loading(level.format);
    let output = arguments
        .replace
        .guard()
        .named(&arguments.output, FileKind::Bsp)?;
    let (before, mut options) = (level.usage(target), Options::default());
    options.threads = arguments.threads.unwrap_or(0).into();
    // A limit that it is still over shows in the table.
    (options.target, options.keep_going) = (Some(target), true);
    let watcher = Watcher::new(input);
    let watch = |event| watcher.watch(event);
    let mut outcome = optimize(level, &options, watch);
    if arguments.vis {
        outcome = outcome.and_then(|own| revis(own.bsp, None, &options, watch));
    }
    let warnings = watcher.finish().len();
    let new = outcome.map_err(|error| Failure::input(text::faults(input, &error, true)))?;
    let bytes = stored.with_level(&new.bsp)?;
    output.save(&bytes)?;
    let sizes = format!(
        "{:<28}{:>9}{:>9}\n",
        "bytes of the file",
        stored.bytes().len(),
        bytes.len()
    );
    let written = text::written(output.path(), &new.bsp, warnings, started.elapsed());
    console::print(&(text::change(target, &before, &new.usage) + &sizes + &written));
    if bytes != stored.bytes() {
        console::print(
            "Release it under a new name: a player who has the old map cannot join a server with this one.",
        );
    }
    Ok(())
}
