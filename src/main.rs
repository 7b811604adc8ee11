//! The `farlands` command: arguments, progress and reports over the libraries.

mod arguments;
mod city;
mod compile;
mod console;
mod convert;
mod editor;
mod grid;
mod inspect;
mod job;
mod mods;
mod net;
mod play;
mod report;
mod simulate;
mod trace;
mod watcher;
mod world;

use arguments::{Arguments, Command, Delta};
use clap::Parser;
use console::Failure;
use editor::Step;
use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let step = words
        .next()
        .and_then(|program| Step::of_program(program.as_ref()));
    let words: Vec<OsString> = words.collect();
    let outcome = match step {
        Some(step) => editor::run(step, &words),
        None => Arguments::try_parse().map_or_else(answer, |arguments| run(arguments.command)),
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

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Coords(arguments) => city::coords(&arguments),
        Command::Simulate(arguments) => simulate::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Serve(arguments) => net::serve(&arguments),
        Command::Bots(arguments) => net::bots(&arguments),
        Command::Trace { bsp, model } => trace::run(&bsp, model),
        Command::Delta(Delta::Show(arguments)) => mods::delta::show(&arguments),
        Command::Delta(Delta::Widen(arguments)) => mods::widen::run(&arguments),
        Command::Audit(arguments) => mods::audit::run(&arguments),
        Command::Csg(step) => editor::run(Step::Csg, &step.words),
        Command::Bsp(step) => editor::run(Step::Bsp, &step.words),
        Command::Vis(step) => editor::run(Step::Vis, &step.words),
        Command::Rad(step) => editor::run(Step::Rad, &step.words),
        Command::Setup {
            folder,
            sdhlt_names,
            replace,
        } => editor::set_up(&folder, sdhlt_names, &replace.guard()),
    }
}
