//! The options of the verbs that take any kind of world.

use super::city::CityFlags;
use super::grid::GridFlags;
use super::source::SourceFlags;
use super::values::within;
use clap::Args;
use farlands_load::SourceOptions;
use farlands_sim::Displacement;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Grids and cities")]
pub struct WorldFlags {
    /// Map units to a grid's cell or a city's cube [default: 128]
    #[arg(long = "scale", id = "world_scale", value_name = "UNITS", value_parser = within(16.0, 1024.0))]
    pub scale: Option<f32>,
    #[command(flatten)]
    pub grid: GridFlags,
    #[command(flatten)]
    pub city: CityFlags,
}

impl WorldFlags {
    pub fn options(&self) -> SourceOptions {
        let mut options = SourceOptions::default();
        options.scale = self.scale.map(f64::from);
        options.grid = self.grid.options();
        options.city = self.city.options();
        options
    }
}

/// The options of every command that runs a world.
#[derive(Args, Clone, Default)]
pub struct RunFlags {
    /// Move everything by this many metres
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub at: Option<Displacement>,
    #[command(flatten)]
    pub source: SourceFlags,
    /// Worker threads; the result is the same for any count [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1024))]
    pub threads: Option<u16>,
}
