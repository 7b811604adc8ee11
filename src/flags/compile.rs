//! The options of `compile`, which the editors' four programs take too.

use super::light::LightFlags;
use super::replace::Replace;
use super::source::SourceFlags;
use super::values::{one_of, within};
use crate::console::{self, Failure};
use clap::Args;
use farlands_compile::{ClipType, Options, PortalFormat, VisQuality};
use farlands_goldsrc::bsp::Format;
use farlands_goldsrc::limits::Target;
use farlands_load::{SourceOptions, load_hull_sizes};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub const MOST_THREADS: i64 = 1024;
pub const LEAF_SIZES: RangeInclusive<i64> = 64..=65536;

#[derive(Args, Clone, Default, PartialEq)]
#[command(args_override_self = true)]
pub struct Flags {
    /// Where the BSP goes [default: beside the map]
    #[arg(short, long, value_name = "BSP")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub replace: Replace,
    /// Worker threads; the result is the same for any count [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// The engine whose limits apply [default: goldsrc]
    #[arg(long, value_name = "ENGINE", ignore_case = true, value_parser = one_of(Target::ALL, Target::name))]
    pub target: Option<Target>,
    /// The kind of BSP; bsp2 holds far more, and only xash3d loads it [default: bsp30]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of(Format::ALL, Format::name))]
    pub format: Option<Format>,
    /// Leave out vis: the whole map is drawn from everywhere
    #[arg(long)]
    pub no_vis: bool,
    /// Leave out light: the map is fullbright
    #[arg(long)]
    pub no_light: bool,
    /// Fast vis and fast light, for trying a map out
    #[arg(long)]
    pub fast: bool,
    /// Put the map's entities in the BSP that is there, and keep its geometry, vis and light
    #[arg(long)]
    pub only_entities: bool,
    /// Make every warning an error
    #[arg(long)]
    pub strict: bool,
    /// Show every warning and error in full, however many are alike
    #[arg(long)]
    pub all_warnings: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Show what spends each limit, and what each cure would save
    #[arg(long)]
    pub budget: bool,
    /// Past a limit, apply the cures that change no play until the map fits, and list them
    #[arg(long)]
    pub fit: bool,
    /// Build a map that leaks, with its outside unfilled
    #[arg(long)]
    pub allow_leaks: bool,
    /// Build it as a site of a universe: with an outside, no sky and no vis
    #[arg(long)]
    pub open: bool,
    /// Leave out TrenchBroom layers that are marked "omit from export"
    #[arg(long)]
    pub skip_omitted_layers: bool,
    /// Make the whole map this many times as large; 0 or less leaves it as it is
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = within(-1e3, 1e3))]
    pub map_scale: Option<f32>,
    /// Keep the name of every light of a switched group, though each then takes an entity slot
    #[arg(long)]
    pub keep_light_names: bool,

    #[command(flatten)]
    pub source: SourceFlags,

    /// Leave faces beyond ±32767 in the world, where engines do not draw them
    #[arg(long, help_heading = "Huge maps")]
    pub no_far_models: bool,

    /// Put every texture in the BSP, so that players need no WAD
    #[arg(long, help_heading = "Textures")]
    pub embed_textures: bool,
    /// Put the textures of each WAD whose path holds this text in the BSP; may be repeated
    #[arg(long, value_name = "TEXT", help_heading = "Textures")]
    pub embed_wad: Vec<String>,
    /// Embed a placeholder for a texture that no WAD has
    #[arg(long, help_heading = "Textures")]
    pub allow_missing_textures: bool,

    /// Take the WADs from this block of wad.cfg, not from the map
    #[arg(long, value_name = "NAME", help_heading = "Textures")]
    pub wad_config: Option<String>,
    /// Take the WADs, or that block, from this file
    #[arg(long, value_name = "FILE", help_heading = "Textures")]
    pub wad_config_file: Option<PathBuf>,
    /// Have the game load every listed WAD, even one that gives no texture
    #[arg(long, help_heading = "Textures")]
    pub keep_wads: bool,

    /// Texels along a lit face; goldsrc takes 240, the others 1024 [default: nearly all that the target takes]
    #[arg(long, value_name = "TEXELS", help_heading = "Faces")]
    pub subdivide: Option<u32>,
    /// Give no faces to the brush entities whose class or name is a line of this file
    #[arg(long, value_name = "FILE", help_heading = "Faces")]
    pub null_file: Option<PathBuf>,
    /// Give faces to sides with NULL
    #[arg(long, help_heading = "Faces")]
    pub draw_null: bool,
    /// Give faces to sides with AAATRIGGER
    #[arg(long, help_heading = "Faces")]
    pub draw_triggers: bool,
    /// Keep the faces of sealed pockets that hold no entity
    #[arg(long, help_heading = "Faces")]
    pub keep_pockets: bool,

    /// How slanted sides are pushed out [default: simple]
    #[arg(long, value_name = "TYPE", ignore_case = true, value_parser = one_of(ClipType::ALL, ClipType::name), help_heading = "Hulls")]
    pub clip_type: Option<ClipType>,
    /// Give no clip hulls to entities that nothing collides with
    #[arg(long, help_heading = "Hulls")]
    pub clip_economy: bool,
    /// Leave out hull 1 (standing), 2 (large monsters) or 3 (crouching); may be repeated
    #[arg(long, value_name = "N", value_delimiter = ',', allow_negative_numbers = true, value_parser = clip_hull, help_heading = "Hulls")]
    pub no_hull: Vec<usize>,
    /// Leave out all three clip hulls
    #[arg(long, help_heading = "Hulls")]
    pub no_clip: bool,
    /// Let players pass into sky brushes
    #[arg(long, help_heading = "Hulls")]
    pub no_sky_clip: bool,
    /// Take the sizes of hulls 1 to 3 from a file
    #[arg(long, value_name = "FILE", help_heading = "Hulls")]
    pub hull_file: Option<PathBuf>,
    /// Search far longer for fewer clipnodes
    #[arg(long, help_heading = "Hulls")]
    pub optimize: bool,

    /// How hard vis tries to hide what cannot be seen [default: normal]
    #[arg(long, value_name = "QUALITY", ignore_case = true, value_parser = one_of(VisQuality::ALL, VisQuality::name), help_heading = "Vis")]
    pub vis: Option<VisQuality>,
    /// Hide whatever is further away than this
    #[arg(long, value_name = "UNITS", value_parser = within(0.0, 1e8), help_heading = "Vis")]
    pub max_distance: Option<f32>,
    /// Cut every open leaf down to this size; vis itself cuts only those where that hides more
    #[arg(long, value_name = "UNITS", value_parser = clap::value_parser!(u32).range(LEAF_SIZES), help_heading = "Vis")]
    pub max_leaf_size: Option<u32>,
    /// Write the portals as a .prt beside the BSP
    #[arg(long, help_heading = "Vis")]
    pub prt: bool,
    /// Write a .prt for this editor [default: trenchbroom]
    #[arg(long, value_name = "EDITOR", ignore_case = true, value_parser = one_of(PortalFormat::ALL, PortalFormat::name), help_heading = "Vis")]
    pub prt_format: Option<PortalFormat>,

    #[command(flatten)]
    pub light: LightFlags,
}

impl Flags {
    /// Only those that change the geometry or its textures.
    pub fn of_geometry(&self) -> Self {
        Self {
            target: Some(self.target()),
            skip_omitted_layers: self.skip_omitted_layers,
            source: SourceFlags {
                wad: self.source.wad.clone(),
                skip_hidden: self.source.skip_hidden,
                ..SourceFlags::default()
            },
            embed_textures: self.embed_textures,
            embed_wad: self.embed_wad.clone(),
            wad_config: self.wad_config.clone(),
            wad_config_file: self.wad_config_file.clone(),
            keep_wads: self.keep_wads,
            map_scale: self.map_scale,
            subdivide: self.subdivide,
            null_file: self.null_file.clone(),
            draw_null: self.draw_null,
            draw_triggers: self.draw_triggers,
            keep_pockets: self.keep_pockets,
            keep_light_names: self.keep_light_names,
            clip_type: self.clip_type,
            clip_economy: self.clip_economy,
            no_hull: self.no_hull.clone(),
            no_clip: self.no_clip,
            no_sky_clip: self.no_sky_clip,
            hull_file: self.hull_file.clone(),
            optimize: self.optimize,
            fit: self.fit,
            max_leaf_size: self.max_leaf_size,
            no_far_models: self.no_far_models,
            ..Self::default()
        }
    }

    /// How the source is read, given how grids and cities are.
    pub fn source_options(&self, of_worlds: SourceOptions) -> Result<SourceOptions, Failure> {
        let mut options = self.source.options(of_worlds);
        options.wad_config.name.clone_from(&self.wad_config);
        options.wad_config.file.clone_from(&self.wad_config_file);
        (options.embed_wads, options.null_file) = (self.embed_wad.clone(), self.null_file.clone());
        options.lights.clone_from(&self.light.lights);
        options.map_scale = self.map_scale.filter(|&own| own > 0.0).map(f64::from);
        options.check_folders()?;
        Ok(options)
    }

    /// Says which of those that were given are only for a verb that writes a BSP, `more` among them.
    pub fn note_unused(&self, verb: &str, more: &[(&str, bool)]) {
        let given = [
            ("--output", self.output.is_some()),
            ("--only-entities", self.only_entities),
            ("--budget", self.budget),
            ("--prt", self.prt || self.prt_format.is_some()),
        ];
        for (flag, _) in given.iter().chain(more).filter(|(_, is_given)| *is_given) {
            console::note(&format!(
                "note: {flag} does nothing here, as {verb} writes no BSP"
            ));
        }
    }

    /// The engine, with the format.
    pub fn target(&self) -> Target {
        (self.target.unwrap_or_default()).loading(self.format.unwrap_or_default())
    }

    /// The library's options, but for texture lights.
    pub fn options(&self, source: &Path) -> Result<Options, Failure> {
        if let Some(engine) = self.target.filter(|own| own.name() != self.target().name()) {
            return Err(Failure::call(format!(
                "{} cannot load BSP2; pass --target xash3d, or leave out --format",
                engine.name()
            )));
        }
        let mut options = Options::default();
        options.threads = self.threads.unwrap_or(0).into();
        options.target = Some(self.target());
        options.budget = self.budget;
        options.allow_leaks = self.allow_leaks;
        options.open = self.open;
        options.skip_omitted_layers = self.skip_omitted_layers;
        options.embed_textures = self.embed_textures;
        options.allow_missing_textures = self.allow_missing_textures;
        options.keep_wads = self.keep_wads;
        options.subdivide = self.subdivide;
        options.draw_null = self.draw_null;
        options.draw_triggers = self.draw_triggers;
        options.keep_pockets = self.keep_pockets;
        options.keep_light_names = self.keep_light_names;
        options.clip_type = self.clip_type;
        options.clip_economy = self.clip_economy.then_some(true);
        options.sky_clip = self.no_sky_clip.then_some(false);
        options.no_hull = [1, 2, 3].map(|hull| self.no_clip || self.no_hull.contains(&hull));
        (options.optimize, options.fit) = (self.optimize, self.fit);
        options.no_far_models = self.no_far_models;
        if let Some(path) = &self.hull_file {
            options.hull_sizes = load_hull_sizes(path, source)?;
        }
        options.no_vis = self.no_vis;
        options.vis_quality = self.vis.or(self.fast.then_some(VisQuality::Fast));
        options.max_distance = self
            .max_distance
            .filter(|&units| units > 0.0)
            .map(f64::from);
        options.max_leaf_size = self.max_leaf_size;
        options.portal_file = self.prt_format.or(self.prt.then(PortalFormat::default));
        options.no_light = self.no_light;
        options.light = self.light.options(self.fast);
        Ok(options)
    }
}

fn clip_hull(word: &str) -> Result<usize, &'static str> {
    word.parse().ok().filter(|hull| (1..=3).contains(hull)).ok_or(
        "the hulls that can be left out are 1 (standing), 2 (large monsters) and 3 (crouching); hull 0 is the map itself",
    )
}
