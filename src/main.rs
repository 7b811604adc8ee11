//! The `farlands` command: arguments, progress and reports over the libraries.

mod address;
mod commands;
mod console;
mod editor;
mod flags;
mod job;
mod mods;
mod range;
mod report;
mod traces;
mod watcher;
mod world;

use clap::Parser;
use commands::entities::ripent;
use commands::{Command, steps};
use console::Failure;
use editor::step::Step;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Geometry makes many small polygons, and with the system's allocator a compile takes a tenth longer.
#[cfg(not(all(windows, target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let program = PathBuf::from(words.next().unwrap_or_default());
    let words: Vec<OsString> = words.collect();
    let outcome = match Step::of_program(&program) {
        Some(step) => steps::run(step, &words),
        None if ripent::is_program(&program) => ripent::run(&words),
        None => Arguments::try_parse().map_or_else(answer, |arguments| arguments.command.run()),
    };
    // A program that asked for JSON gets it however early the call fails.
    if let Err(failure) = &outcome
        && words.iter().any(|word| word == "--json")
        && !console::has_printed()
    {
        console::print(&report::json::failure(&failure.message));
    }
    let outcome = console::check_printed().and(outcome);
    outcome.map_or_else(Failure::show, |()| ExitCode::SUCCESS)
}

/// Answers a command line that asks for help or the version, or is wrong.
fn answer(error: clap::Error) -> Result<(), Failure> {
    let printed = error.print();
    if error.use_stderr() {
        return Err(Failure::from(error).shown());
    }
    printed.or_else(console::unwritten)
}
