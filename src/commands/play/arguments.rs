//! The arguments of `play`.

use crate::flags::check::CheckFlags;
use crate::flags::compile::Flags;
use crate::flags::values::{numbers, password, within};
use crate::flags::world::WorldFlags;
use clap::{Args, ValueEnum};
use farlands_sim::Displacement;
use std::path::{Path, PathBuf};

/// Pixels. Every GPU takes a picture of this width and height.
const LONGEST_SIDE: u32 = 8192;

/// The viewer's names, which a build without it must know too. `all` is all but the wireframe and the hulls.
pub const OVERLAYS: [&str; 13] = [
    "all",
    "models",
    "entities",
    "triggers",
    "clips",
    "links",
    "findings",
    "wireframe",
    "wpoly",
    "aim",
    "hull1",
    "hull2",
    "hull3",
];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Renderer {
    Gpu,
    Raycast,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Depth {
    Reversed,
    Sliced,
    Ordinary,
}

#[derive(Args)]
pub struct Play {
    /// A universe's .toml, a .bsp, a .map, an .rmf, a .jmf, a grid or a city
    #[arg(value_name = "WORLD", required_unless_present = "connect")]
    pub input: Option<PathBuf>,
    /// Join the game of `farlands serve` at this address
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["input", "renderer", "screenshot", "ticks", "at", "eye", "look"])]
    pub connect: Option<String>,
    /// That server's password
    #[arg(long, requires = "connect", conflicts_with = "input", value_parser = password)]
    pub password: Option<String>,
    /// The name to join under
    #[arg(long, requires = "connect", conflicts_with = "input")]
    pub name: Option<String>,
    /// The secret by which servers give you your body back; it is made if it is not there [default: farlands/player.key in your local data folder]
    #[arg(
        long,
        value_name = "FILE",
        requires = "connect",
        conflicts_with = "input"
    )]
    pub key: Option<PathBuf>,
    /// The raycaster needs no GPU, and draws only grids
    #[arg(long, value_enum, default_value = "gpu", ignore_case = true)]
    pub renderer: Renderer,
    /// Write one picture and open no window
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// Pixels of the window or the picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// How near is told from far; `ordinary` is there to show what the others cure
    #[arg(long, value_enum, default_value = "reversed", ignore_case = true)]
    pub depth: Depth,
    /// Where to look from: map units, or in a universe metres before --at [default: the spawn]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub eye: Option<String>,
    /// Take --eye as map units in this site, or as latitude, longitude and altitude on this planet
    #[arg(long = "in", value_name = "NAME", requires = "eye")]
    pub place: Option<String>,
    /// Where to look: degrees anticlockwise from +x, and degrees up
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = numbers::<2>)]
    pub look: Option<[f64; 2]>,
    /// Degrees that the GPU's picture spans at 4:3; a wider one shows more
    #[arg(long, value_name = "DEGREES", default_value = "90", value_parser = within(0.01, 150.0))]
    pub fov: f32,
    /// Run the universe's script for this many ticks first
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub ticks: u64,
    /// Draw this many frames as fast as can be, then print their times and quit
    #[arg(long, value_name = "N", conflicts_with = "screenshot", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Move everything by this many metres
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub at: Option<Displacement>,
    /// Turn these on; a picture starts with models, and a map's window with entities and findings too
    #[arg(long, value_name = "OVERLAY", value_delimiter = ',', ignore_case = true, value_parser = OVERLAYS, help_heading = "Overlays")]
    pub show: Vec<String>,
    /// Turn these off
    #[arg(long, value_name = "OVERLAY", value_delimiter = ',', ignore_case = true, value_parser = OVERLAYS, help_heading = "Overlays")]
    pub hide: Vec<String>,
    /// Draw what vis allows from this place in the map, wherever the eye is
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>, help_heading = "Overlays")]
    pub freeze_pvs: Option<[f64; 3]>,
    #[command(flatten)]
    pub check: CheckFlags,
    #[command(flatten, next_help_heading = "As for compile")]
    pub flags: Flags,
    #[arg(long, hide = true)]
    pub split: bool,
    #[command(flatten)]
    pub world: WorldFlags,
}

impl Play {
    /// Empty for a game on a server.
    pub fn path(&self) -> &Path {
        self.input.as_deref().unwrap_or(Path::new(""))
    }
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
