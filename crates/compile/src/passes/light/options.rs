//! What a caller may choose about light.

use super::keys::{StudioModels, TextureLights};
use super::occlusion::Occluder;

/// How finely light is worked out. The map looks the same in each, apart from grain and soft edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightQuality {
    /// Few rays, for trying a map out.
    Fast,
    /// One sample for each luxel.
    #[default]
    Normal,
    /// Nine samples for each luxel, more rays and 12 bounces.
    Extra,
}

impl LightQuality {
    /// Every quality.
    pub const ALL: &[Self] = &[Self::Fast, Self::Normal, Self::Extra];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        ["fast", "normal", "extra"][self as usize]
    }
}

/// What an entity with `zhlt_customshadow` does to bounced light. Direct light it always tints.
#[derive(Clone, Copy)]
pub(crate) enum BounceFilter {
    /// It lets all through.
    None,
    /// It dims it by the mean of its channels.
    Grey,
    /// It tints it.
    Colour,
}

/// Ambient occlusion. It darkens all light but the ambient and a face's own glow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occlusion {
    /// Map units within which a wall darkens, from 1 to 1024; 32.
    pub distance: f32,
    /// The power of the blocked share, from 0.125 to 8; over 1, only deep corners are dark. 1.
    pub gain: f32,
    /// Its strength, from 0 to 1; 1.
    pub opacity: f32,
    /// Red, green and blue from 0 to 255, which occluded light tends to; black.
    pub colour: [f32; 3],
    /// From 1 to 8, each with four times the rays of the last; 3, which has 128.
    pub level: u32,
}

impl Default for Occlusion {
    fn default() -> Self {
        Self {
            distance: 32.0,
            gain: 1.0,
            opacity: 1.0,
            colour: [0.0; 3],
            level: 3,
        }
    }
}

/// Choices for light. Where a field is `None`, the map's `info_compile_parameters` decides, and
/// failing that the stated default. A number out of range is taken as the nearest one in range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LightOptions {
    /// [`LightQuality::Normal`] by default.
    pub quality: Option<LightQuality>,
    /// How often light is reflected; 8 by default, or 12 for extra quality.
    pub bounces: Option<u32>,
    /// Red, green and blue from 0 to 1, added everywhere; none by default.
    pub ambient: Option<[f32; 3]>,
    /// Map units along a patch of bounced light, at texture scale 1; 64 by default.
    pub chop: Option<f32>,
    /// Map units along the finest piece of a texture light, at texture scale 1; 32 by default.
    pub texture_chop: Option<f32>,
    /// Multiplies the light that has not bounced; 1 by default.
    pub direct_scale: Option<f32>,
    /// Multiplies all light, by channel; 2.
    pub scale: [f32; 3],
    /// The power that turns light into bytes, by channel; 0.55.
    pub gamma: [f32; 3],
    /// The brightest byte; a brighter colour is dimmed to it and keeps its hue. 255.
    pub limiter: f32,
    /// The darkest byte; 0.
    pub min_light: u8,
    /// Multiplies the light of the sky's dome; 1.
    pub sky: f32,
    /// Divides the light of lamps that have no `_fade`; 1.
    pub fade: f32,
    /// Degrees up to which an edge within one texture is shaded as a curve; 50.
    pub smooth: f32,
    /// The same between two textures; 0. If negative, it is [`LightOptions::smooth`].
    pub smooth_between: f32,
    /// Luxels across the square that each luxel is the mean of; 1.5.
    pub blur: f32,
    /// The share of light that a white texture reflects; 0.7.
    pub reflect_scale: f32,
    /// The power that turns a texel into a share of that; 1.76.
    pub reflect_gamma: f32,
    /// Texels in front of a texture light's plane that it leaves unlit; 0.
    pub texture_gap: f32,
    /// Whether opaque entities cast shadows; they do.
    pub entity_shadows: bool,
    /// Whether a sun's `_spread` softens its shadows; it does.
    pub sun_spread: bool,
    /// Whether textures colour the light that they reflect; they do.
    pub texture_colours: bool,
    /// Whether an entity with `zhlt_customshadow` dims bounced light too; off by default.
    pub filter_bounce: Option<bool>,
    /// Whether it then also tints it; off by default.
    pub tint_bounce: Option<bool>,
    /// Whether studio models cast the shadows that their entities ask for; they do.
    pub model_shadows: bool,
    /// Those models. One that is lacking gets a warning.
    pub models: StudioModels,
    /// None by default.
    pub occlusion: Option<Occlusion>,
    /// Whether a sun lights only the places that can see its entity, so that each yard may have its own; no.
    pub local_suns: bool,
    /// Whether samples move out of opaque entities; they do.
    pub leave_entities: bool,
    /// Map units behind a face of `info_translucent` at which its back is lit; 2.
    pub translucent_depth: f32,
    /// The span of the noise that is added to the bytes, alike in all channels, each by its own amount; 0.
    pub jitter: [f32; 3],
    /// The same, with other noise in each channel; 0.
    pub colour_jitter: [f32; 3],
    /// From `.rad` files. They come before the map's `info_texlights`.
    pub texture_lights: TextureLights,
}

impl Default for LightOptions {
    fn default() -> Self {
        Self {
            quality: None,
            bounces: None,
            ambient: None,
            chop: None,
            texture_chop: None,
            direct_scale: None,
            scale: [2.0; 3],
            gamma: [0.55; 3],
            limiter: 255.0,
            min_light: 0,
            sky: 1.0,
            fade: 1.0,
            smooth: 50.0,
            smooth_between: 0.0,
            blur: 1.5,
            reflect_scale: 0.7,
            reflect_gamma: 1.76,
            texture_gap: 0.0,
            entity_shadows: true,
            sun_spread: true,
            texture_colours: true,
            filter_bounce: None,
            tint_bounce: None,
            model_shadows: true,
            models: StudioModels::default(),
            occlusion: None,
            local_suns: false,
            leave_entities: true,
            translucent_depth: 2.0,
            jitter: [0.0; 3],
            colour_jitter: [0.0; 3],
            texture_lights: TextureLights::default(),
        }
    }
}

/// The nearest number in a range; the range's start for NaN.
pub(crate) fn within(number: f32, least: f32, most: f32) -> f32 {
    number.max(least).min(most)
}

/// The options, in range and with nothing left open.
pub(crate) struct Settings {
    pub given: LightOptions,
    pub quality: LightQuality,
    pub bounces: u32,
    pub ambient: [f32; 3],
    pub chop: f32,
    pub texture_chop: f32,
    pub direct_scale: f32,
    pub bounce_filter: BounceFilter,
    pub occluder: Option<Occluder>,
}

impl Settings {
    pub fn new(options: &LightOptions) -> Self {
        let quality = options.quality.unwrap_or_default();
        let usual_bounces = if quality == LightQuality::Extra {
            12
        } else {
            8
        };
        let chosen =
            |given: Option<f32>, usual: f32, least: f32| within(given.unwrap_or(usual), least, 1e4);
        Self {
            quality,
            bounces: options.bounces.unwrap_or(usual_bounces).min(1000),
            ambient: options
                .ambient
                .unwrap_or_default()
                .map(|n| within(n, 0.0, 1e3)),
            chop: chosen(options.chop, 64.0, 16.0),
            texture_chop: chosen(options.texture_chop, 32.0, 4.0),
            direct_scale: chosen(options.direct_scale, 1.0, 0.0),
            occluder: options.occlusion.as_ref().map(Occluder::new),
            bounce_filter: match (options.filter_bounce, options.tint_bounce) {
                (Some(true), Some(true)) => BounceFilter::Colour,
                (Some(true), _) => BounceFilter::Grey,
                _ => BounceFilter::None,
            },
            given: LightOptions {
                scale: options.scale.map(|n| within(n, 0.0, 1e3)),
                gamma: options.gamma.map(|n| within(n, 0.05, 10.0)),
                sky: within(options.sky, 0.0, 1e3),
                fade: within(options.fade, 1e-4, 1e4),
                blur: within(options.blur, 1.0, 8.0),
                reflect_scale: within(options.reflect_scale, 0.0, 10.0),
                reflect_gamma: within(options.reflect_gamma, 0.0, 10.0),
                translucent_depth: within(options.translucent_depth, 0.0, 1e3),
                jitter: options.jitter.map(|n| within(n, 0.0, 255.0)),
                colour_jitter: options.colour_jitter.map(|n| within(n, 0.0, 255.0)),
                ..options.clone()
            },
        }
    }
}
