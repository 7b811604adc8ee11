//! The options for reading a city.

use super::values::integers;
use clap::Args;
use farlands_city::Region;
use farlands_load::city::CityOptions;
use std::path::PathBuf;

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
    pub section: Option<i64>,
    /// When inspecting a MISSION.INI, the city to check its objects against
    #[arg(long, value_name = "CITY.CMP")]
    pub city: Option<PathBuf>,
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

pub fn region(text: &str) -> Result<Region, &'static str> {
    match integers(text).map(|numbers| numbers.map(u8::try_from)) {
        Some([Ok(x0), Ok(y0), Ok(x1), Ok(y1)]) => Ok(Region::new([x0, y0], [x1, y1])),
        _ => Err("it must be four whole numbers from 0 to 255, like 96,104,127,135"),
    }
}
