//! The commands on a city.

use crate::arguments::{Compile, Convert, Inspect};
use crate::console::Failure;
use clap::Args;
use farlands_load::city::CityOptions;

/// The options of every command that takes a city.
#[derive(Args, Clone, Default)]
pub struct CityFlags {}

impl CityFlags {
    pub fn options(&self) -> CityOptions {
        CityOptions::default()
    }
}

pub fn inspect(_: &Inspect) -> Result<(), Failure> {
    Ok(())
}

pub fn compile(_: &Compile) -> Result<(), Failure> {
    Ok(())
}

pub fn convert(_: &Convert) -> Result<(), Failure> {
    Ok(())
}

/// The options of `compile` that only a city has.
#[derive(Args)]
pub struct Districts {}

#[derive(Args)]
pub struct Coords {}

pub fn coords(_: &Coords) -> Result<(), Failure> {
    Ok(())
}

/// Whether `inspect` describes this file here.
pub fn describes(path: &std::path::Path) -> bool {
    farlands_load::city::is_city(path)
}
