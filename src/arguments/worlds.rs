//! The options of the commands that take any kind of world.

use super::within;
use crate::city::CityFlags;
use crate::grid::GridFlags;
use clap::{Args, ValueEnum};
use farlands_load::SourceOptions;
use std::path::PathBuf;

/// Pixels. Every GPU takes a picture of this width and height.
const LONGEST_SIDE: u32 = 8192;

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

#[derive(Args)]
pub struct Convert {
    /// A grid or a city
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The .map to write, with a .wad beside it; or, from a grid, a .grid
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub world: WorldFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Renderer {
    Gpu,
    Raycast,
}

#[derive(Args)]
pub struct Play {
    /// A .bsp, a .map, a grid, a city or a universe
    #[arg(value_name = "WORLD")]
    pub input: PathBuf,
    /// The raycaster needs no GPU, and draws only grids
    #[arg(long, value_enum, default_value = "gpu", ignore_case = true)]
    pub renderer: Renderer,
    /// Write one picture and open no window
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// Pixels of the window or the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Where to look from: map units, or metres in a universe [default: the spawn]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub eye: Option<String>,
    /// Where to look: degrees anticlockwise from +x, and degrees up
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = numbers::<2>)]
    pub look: Option<[f64; 2]>,
    #[command(flatten)]
    pub world: WorldFlags,
}

/// `N` finite numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|word| word.trim().parse().ok().filter(|n: &f64| n.is_finite()))
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("it must be {N} numbers with commas between them"))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |word: &str| {
        word.trim()
            .parse()
            .ok()
            .filter(|side| (1..=LONGEST_SIDE).contains(side))
    };
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| format!("it must be like 1280x720, with sides from 1 to {LONGEST_SIDE}"))
}
