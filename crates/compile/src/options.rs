//! What a caller may choose, and how that combines with the map's own `info_compile_parameters`.

use crate::{Diagnostic, LightOptions, LightQuality, Place, PortalFormat, Problem, VisQuality};
use farlands_goldsrc::bsp::HULL_HALF_SIZES;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{plain_text, printable};
use glam::DVec3;

/// Choices for [`compile`](crate::compile). Where a field is `None`, the map's
/// `info_compile_parameters` decides, and failing that the stated default.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Worker threads; 0 for one on each core. The result is the same for any count.
    pub threads: usize,
    /// Leave a leaking hull unfilled, with a warning, instead of failing.
    pub allow_leaks: bool,
    /// Build a place that stands in a larger world: nothing is filled, sky brushes are left out,
    /// the sky's light comes from all round, and there is no vis. No engine plays the result.
    pub open: bool,
    /// Put the pixels of every texture in the BSP.
    pub embed_textures: bool,
    /// Embed a placeholder for a texture that no WAD has, instead of failing.
    pub allow_missing_textures: bool,
    /// Leave out TrenchBroom layers that are marked "omit from export".
    pub skip_omitted_layers: bool,
    /// Leave out hulls 1, 2 and 3, in that order. The map may leave out more.
    pub no_hull: [bool; 3],
    /// How slanted sides are pushed out; [`ClipType::Simple`] by default.
    pub clip_type: Option<ClipType>,
    /// Give no clip hulls to entities that nothing collides with; off by default.
    pub clip_economy: Option<bool>,
    /// Whether sky brushes are solid in the clip hulls; on by default.
    pub sky_clip: Option<bool>,
    /// The boxes that the clip hulls are made for.
    pub hull_sizes: HullSizes,
    /// Search far longer for fewer clipnodes.
    pub optimize: bool,
    /// The engine whose limits the level must keep; `None` for no limits.
    pub target: Option<Target>,
    /// Leave faces beyond ±32767 in the world, where no engine draws them. Without a
    /// [`Options::target`] they always are.
    pub no_far_models: bool,
    /// Work out what spends clipnodes, faces, marksurfaces, leaves, lightmap pages and models.
    pub budget: bool,
    /// Leave out vis, so that the whole map is drawn from everywhere.
    pub no_vis: bool,
    /// [`VisQuality::Normal`] by default.
    pub vis_quality: Option<VisQuality>,
    /// Map units. Hide whatever is further away than this.
    pub max_distance: Option<f64>,
    /// Also make a portal file.
    pub portal_file: Option<PortalFormat>,
    /// Leave out light, so that the map is fullbright.
    pub no_light: bool,
    /// How the map is lit.
    pub light: LightOptions,
}

impl Options {
    /// The quick preset for playing a map without an engine: no limits, fast vis and light, every
    /// texture embedded, and leaks and missing textures put up with.
    pub fn quick() -> Self {
        let mut options = Self {
            allow_leaks: true,
            embed_textures: true,
            allow_missing_textures: true,
            vis_quality: Some(VisQuality::Fast),
            ..Self::default()
        };
        options.light.quality = Some(LightQuality::Fast);
        options
    }
}

/// How far a slanted side moves out in the clip hulls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipType {
    /// As `Simple`, without edge bevels: sharp edges stick out.
    Smallest,
    /// Less than the box's reach, so the box sinks into slopes; with edge bevels.
    Normalized,
    /// Exactly the box's reach.
    #[default]
    Simple,
    /// As `Simple`, but on floors the middle of the box's base touches the ground.
    Precise,
    /// As `Normalized`, without edge bevels.
    Legacy,
}

impl ClipType {
    /// Every type, in the order that `info_compile_parameters` numbers them.
    pub const ALL: &[Self] = &[
        Self::Smallest,
        Self::Normalized,
        Self::Simple,
        Self::Precise,
        Self::Legacy,
    ];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        ["smallest", "normalized", "simple", "precise", "legacy"][self as usize]
    }
}

/// The boxes of hulls 1 to 3. The default is the engine's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullSizes(pub(crate) [Bounds; 3]);

impl Default for HullSizes {
    fn default() -> Self {
        Self([1, 2, 3].map(|hull| centred(DVec3::from_array(HULL_HALF_SIZES[hull]))))
    }
}

fn centred(half: DVec3) -> Bounds {
    Bounds {
        min: -half,
        max: half,
    }
}

impl HullSizes {
    /// The largest hull file that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;
    const LONGEST_SIDE: f64 = 8192.0;

    /// Reads a hull file: three lines `x y z` with the full sizes of hulls 1 to 3, or four lines
    /// `( min ) ( max )` for hulls 0 to 3.
    pub fn read(file: &[u8]) -> Result<Self, Diagnostic> {
        let fault = |line: usize, found: String| {
            Diagnostic::new(Place::line(line as u32), Problem::BadHullFile(found))
        };
        if file.len() > Self::MAX_BYTES {
            return Err(fault(0, "the file is over 1 MiB".into()));
        }
        let text = String::from_utf8_lossy(&plain_text(file)).replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(|line| {
            let code = line
                .split("//")
                .next()
                .and_then(|line| line.split('#').next());
            code.unwrap_or_default()
                .trim_matches(|c: char| c <= ' ' || c.is_whitespace())
        });
        let lines: Vec<(usize, &str)> = (1..)
            .zip(lines)
            .filter(|(_, line)| !line.is_empty())
            .collect();
        let has_corners = lines.first().is_some_and(|(_, line)| line.starts_with('('));
        let mut boxes = Vec::new();
        for &(number, line) in &lines {
            let words = line
                .split(|c: char| c.is_whitespace() || c == '(' || c == ')')
                .filter(|word| !word.is_empty());
            let numbers: Option<Vec<f64>> = words
                .map(|word| {
                    word.parse()
                        .ok()
                        .filter(|n: &f64| n.abs() <= Self::LONGEST_SIDE)
                })
                .collect();
            let bounds = match (numbers.as_deref(), has_corners) {
                (Some(size @ [_, _, _]), false) => centred(DVec3::from_slice(size) / 2.0),
                (Some(ends @ [_, _, _, _, _, _]), true) => Bounds {
                    min: DVec3::from_slice(ends),
                    max: DVec3::from_slice(&ends[3..]),
                },
                _ => Bounds::EMPTY,
            };
            if bounds.is_empty() {
                return Err(fault(
                    number,
                    format!("`{}` is no box", printable(line.as_bytes())),
                ));
            }
            boxes.push(bounds);
        }
        let boxes = boxes[usize::from(has_corners)..].try_into();
        boxes
            .map(Self)
            .map_err(|_| fault(0, format!("the file has {} lines of sizes", lines.len())))
    }
}

/// The hull options, with nothing left open.
#[derive(Clone, Debug)]
pub(crate) struct HullRules {
    pub built: [bool; 3],
    pub clip_type: ClipType,
    pub economy: bool,
    pub sky_clip: bool,
    pub open: bool,
    pub sizes: HullSizes,
}
