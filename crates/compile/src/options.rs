//! What a caller may choose, and each stage's share of that.

use crate::geometry::GeometryOptions;
use crate::passes::light::{LightOptions, LightQuality};
use crate::passes::vis::VisOptions;
use crate::passes::vis::{PortalFormat, VisQuality};
use crate::scene::hull_rules::HullRules;
use crate::scene::hull_rules::{ClipType, HullSizes, Kept};
use crate::scene::textures::TextureOptions;
use farlands_goldsrc::lightmap::{LUXEL, MAX_LUXELS};
use farlands_goldsrc::limits::{LARGE_FACE, Resource, Target};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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
    /// List every WAD that is not embedded in the BSP's `wad` key, even one that gives no texture.
    pub keep_wads: bool,
    /// Give faces to sides with `NULL`.
    pub draw_null: bool,
    /// Give faces to sides with `AAATRIGGER`.
    pub draw_triggers: bool,
    /// Keep the names of all lights that switch together, though each then takes an entity slot.
    pub keep_light_names: bool,
    /// Keep the faces of sealed pockets that hold no entity.
    pub keep_pockets: bool,
    /// Texels along a lit face, from 48, or as near as the engine takes. By default it is 240
    /// for the stock engine and for none, and about 1,000 for the others.
    pub subdivide: Option<u32>,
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
    /// Past a limit, apply each [`Remedy`](crate::Remedy) that is needed.
    pub fit: bool,
    /// The engine whose limits the level must keep, and its format; `None` for no limits.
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
    /// Map units. Cut the world's open leaves down to this size, whether or not that hides more. A
    /// size under 64 counts as that, and no more than 65,536 cuts are made.
    pub max_leaf_size: Option<u32>,
    /// Also make a portal file.
    pub portal_file: Option<PortalFormat>,
    /// Leave out light, so that the map is fullbright.
    pub no_light: bool,
    /// How the map is lit.
    pub light: LightOptions,
    /// Give a level wherever one can be built, to be looked at and not shipped. Errors become
    /// [`Event::Error`](crate::Event::Error), and the limits of [`Options::target`] are only counted.
    pub keep_going: bool,
    /// Lets another thread end the work early.
    pub stop: Stop,
}

/// A request that work should end, shared by its clones. It needs panics to unwind, as they do by default.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Makes the work fail with [`CompileError::Stopped`](crate::CompileError::Stopped) at its next step.
    pub fn ask(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether that has been done.
    pub fn is_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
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

    pub(crate) fn hull_rules(&self) -> HullRules {
        HullRules {
            built: self.no_hull.map(|is_left_out| !is_left_out),
            clip_type: self.clip_type.unwrap_or_default(),
            economy: self.clip_economy.unwrap_or(false),
            sky_clip: self.sky_clip.unwrap_or(true),
            open: self.open,
            sizes: self.hull_sizes,
            kept: Kept {
                null: self.draw_null,
                triggers: self.draw_triggers,
                light_names: self.keep_light_names,
                pockets: self.keep_pockets,
            },
        }
    }

    pub(crate) fn textures(&self) -> TextureOptions {
        TextureOptions {
            embed_textures: self.embed_textures,
            allow_missing_textures: self.allow_missing_textures,
            target: self.target,
        }
    }

    pub(crate) fn geometry(&self) -> GeometryOptions {
        GeometryOptions {
            allow_leaks: self.allow_leaks,
            optimize: self.optimize,
            keep_wads: self.keep_wads,
            most_luxels: self.most_luxels(),
            max_leaf_size: self.max_leaf_size,
            target: self.target,
        }
    }

    fn most_luxels(&self) -> u32 {
        let Some(texels) = self.subdivide else {
            return self.target.map_or(MAX_LUXELS, Target::face_luxels);
        };
        let engine = self.target.map(|own| own.limit(Resource::FaceLuxels));
        let most = engine.unwrap_or(usize::MAX).min(LARGE_FACE);
        (texels / LUXEL as u32 + 2).clamp(5, most as u32)
    }

    /// `None` if there is to be no vis.
    pub(crate) fn vis(&self) -> Option<VisOptions> {
        let quality = self.vis_quality.unwrap_or_default();
        (!self.no_vis && !self.open).then(|| VisOptions {
            quality,
            max_distance: self.max_distance,
            cuts_leaves: quality != VisQuality::Fast,
            // Sven Co-op takes all that a file can hold.
            target: self.target.unwrap_or(Target::SvenCoop),
        })
    }
}
