//! `farlands delta`.

mod show;
mod widen;

use crate::console::Failure;
use clap::Subcommand;
use show::Show;
use widen::Widen;

#[derive(Subcommand)]
pub enum Delta {
    /// Show each field's bits, step and range
    Show(Show),
    /// Give every position field the fewest bits that reach a range, at the same precision
    Widen(Widen),
}

pub fn run(verb: &Delta) -> Result<(), Failure> {
    match verb {
        Delta::Show(arguments) => show::run(arguments),
        Delta::Widen(arguments) => widen::run(arguments),
    }
}
