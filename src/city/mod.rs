//! The commands on a city.

mod compile;
mod coords;
mod inspect;
mod missions;

pub use compile::{Districts, compile, convert};
pub use coords::{Coords, coords};
pub use inspect::{describes, inspect};

use crate::arguments::WorldFlags;
use crate::console::{Failure, located};
use clap::Args;
use farlands_city::Region;
use farlands_load::city::{CityOptions, LoadedCity, load_city};
use std::path::{Path, PathBuf};

/// Of the reports for programs. Later versions may add fields, and keep these.
const JSON_VERSION: u32 = 1;

/// The options of every command that takes a city.
#[derive(Args, Clone, Default)]
pub struct CityFlags {
    /// Take only these columns of a city, both corners included
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = region)]
    region: Option<Region>,
    /// Take only this zone of a city; `inspect` lists them
    #[arg(long, value_name = "NAME", conflicts_with = "region")]
    zone: Option<String>,
    /// A city's tiles [default: its STYLEnnn.G24 or .GRY, beside it]
    #[arg(long, value_name = "FILE")]
    style: Option<PathBuf>,
    /// A city's missions [default: a MISSION.INI beside it that names it]
    #[arg(long, value_name = "FILE")]
    missions: Option<PathBuf>,
    /// The section of those missions [default: the first for the city]
    #[arg(long, value_name = "N")]
    section: Option<i64>,
    /// When inspecting a MISSION.INI, the city to check its objects against
    #[arg(long, value_name = "CITY.CMP")]
    city: Option<PathBuf>,
}

impl CityFlags {
    pub fn options(&self) -> CityOptions {
        let mut options = CityOptions::default();
        options.region = self.region;
        options.zone.clone_from(&self.zone);
        options.style.clone_from(&self.style);
        options.missions.clone_from(&self.missions);
        options.section = self.section;
        options
    }
}

/// `N` whole numbers with commas between them, perhaps in brackets as a mission file has them.
fn integers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let words = text.trim().trim_matches(['(', ')']).split(',');
    let numbers: Option<Vec<i64>> = words.map(|word| word.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

fn region(text: &str) -> Result<Region, &'static str> {
    match integers(text).map(|numbers| numbers.map(u8::try_from)) {
        Some([Ok(x0), Ok(y0), Ok(x1), Ok(y1)]) => Ok(Region::new([x0, y0], [x1, y1])),
        _ => Err("it must be four whole numbers from 0 to 255, like 96,104,127,135"),
    }
}

/// The city that a command was given as its input.
fn open(path: &Path, flags: &WorldFlags) -> Result<LoadedCity, Failure> {
    if flags.city.city.is_some() {
        let message = "this is a city already; --city goes with inspecting a MISSION.INI";
        return Err(Failure::call(located(path, 0, &message)));
    }
    Ok(load_city(path, &flags.city.options())?)
}
