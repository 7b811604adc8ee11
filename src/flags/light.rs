//! The options for light.

use super::values::{one_of, within};
use clap::Args;
use farlands_compile::{LightOptions, LightQuality, Occlusion};
use std::path::PathBuf;

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Light")]
pub struct LightFlags {
    /// How finely light is worked out [default: normal]
    #[arg(long = "light", value_name = "QUALITY", ignore_case = true, value_parser = one_of(LightQuality::ALL, LightQuality::name))]
    quality: Option<LightQuality>,
    /// Also read texture lights from this .rad file; may be repeated
    #[arg(long, value_name = "FILE")]
    pub lights: Vec<PathBuf>,
    /// How often light is reflected [default: 8, or 12 for extra]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1000))]
    bounce: Option<u32>,
    /// Light added everywhere, from 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = channels(0.0, 1e3))]
    ambient: Option<[f32; 3]>,
    /// The brightest value of a lightmap; 188 suits engines before 2023 [default: 255]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = within(-1.0, 1e6))]
    limiter: Option<f32>,
    /// The darkest value of a lightmap [default: 0]
    #[arg(long, value_name = "N", value_parser = within(0.0, 255.0))]
    min_light: Option<f32>,
    /// Multiplies all light [default: 2]
    #[arg(long, value_name = "X|R,G,B", value_parser = channels(0.0, 1e3))]
    light_scale: Option<[f32; 3]>,
    /// The power that turns light into lightmap values [default: 0.55]
    #[arg(long, value_name = "X|R,G,B", value_parser = channels(0.05, 10.0))]
    gamma: Option<[f32; 3]>,
    /// Multiplies the light that has not bounced [default: 1]
    #[arg(long, value_name = "X", value_parser = within(0.0, 1e4))]
    direct_scale: Option<f32>,
    /// Multiplies the light of the sky's dome [default: 1]
    #[arg(long, value_name = "X", value_parser = within(0.0, 1e3))]
    sky_scale: Option<f32>,
    /// Divides the light of lamps that have no _fade [default: 1]
    #[arg(long, value_name = "X", value_parser = within(1e-4, 1e4))]
    fade: Option<f32>,
    /// The sharpest edge within one texture that is shaded as a curve [default: 50]
    #[arg(long, value_name = "DEGREES", value_parser = within(0.0, 180.0))]
    smooth: Option<f32>,
    /// The same between two textures; -1 follows --smooth [default: 0]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = within(-1.0, 180.0))]
    smooth_between: Option<f32>,
    /// The side of the square that a luxel is the mean of, from 1 to 8 [default: 1.5]
    #[arg(long, value_name = "LUXELS", value_parser = within(0.0, 1e3))]
    blur: Option<f32>,
    /// The side of a patch of bounced light, from 16 [default: 64]
    #[arg(long, value_name = "UNITS", value_parser = within(1.0, 1e4))]
    chop: Option<f32>,
    /// The side of the finest piece of a texture light, from 4 [default: 32]
    #[arg(long, value_name = "UNITS", value_parser = within(1.0, 1e4))]
    texture_chop: Option<f32>,
    /// The gap in front of a texture light's plane that it leaves unlit [default: 0]
    #[arg(long, value_name = "TEXELS", value_parser = within(0.0, 1e4))]
    texture_gap: Option<f32>,
    /// The share of light that a white texture reflects [default: 0.7]
    #[arg(long, value_name = "X", value_parser = within(0.0, 10.0))]
    reflect_scale: Option<f32>,
    /// The power that turns a texel into a share of that [default: 1.76]
    #[arg(long, value_name = "X", value_parser = within(0.0, 10.0))]
    reflect_gamma: Option<f32>,
    /// Let no entity cast a shadow
    #[arg(long)]
    no_entity_shadows: bool,
    /// Ignore the _spread of suns
    #[arg(long)]
    no_sun_spread: bool,
    /// Let every texture reflect as if it were white
    #[arg(long)]
    no_texture_colours: bool,
    /// Let no studio model cast a shadow
    #[arg(long)]
    no_model_shadows: bool,
    /// Let entities with zhlt_customshadow dim bounced light too
    #[arg(long)]
    filter_bounce: bool,
    /// With --filter-bounce, let them tint it
    #[arg(long)]
    tint_bounce: bool,
    /// Let each sun light only the places that can see its entity
    #[arg(long)]
    local_suns: bool,
    /// Whether samples move out of opaque entities [default: 1]
    #[arg(long, value_name = "0|1", value_parser = within(0.0, 1e9))]
    leave_entities: Option<f32>,
    /// How far behind a face of info_translucent its back is lit [default: 2]
    #[arg(long, value_name = "UNITS", value_parser = within(0.0, 1e3))]
    translucent_depth: Option<f32>,
    /// Add noise of this span to the lightmaps, alike in all channels
    #[arg(long, value_name = "X|R,G,B", value_parser = channels(0.0, 255.0))]
    jitter: Option<[f32; 3]>,
    /// The same, with other noise in each channel
    #[arg(long, value_name = "X|R,G,B", value_parser = channels(0.0, 255.0))]
    colour_jitter: Option<[f32; 3]>,

    /// Darken corners and what lies near walls; the options below tune it
    #[arg(long, help_heading = "Ambient occlusion")]
    ao: bool,
    /// How near a wall must be, from 1 to 1024 [default: 32]
    #[arg(long, value_name = "UNITS", value_parser = within(0.0, 1e6), help_heading = "Ambient occlusion")]
    ao_distance: Option<f32>,
    /// Over 1, only deep corners are dark; from 0.125 to 8 [default: 1]
    #[arg(long, value_name = "X", value_parser = within(0.0, 1e6), help_heading = "Ambient occlusion")]
    ao_gain: Option<f32>,
    /// Its strength, from 0 to 1 [default: 1]
    #[arg(long, value_name = "X", value_parser = within(0.0, 1e6), help_heading = "Ambient occlusion")]
    ao_opacity: Option<f32>,
    /// The colour that occluded light tends to [default: 0,0,0]
    #[arg(long, value_name = "R,G,B", value_parser = channels(0.0, 255.0), help_heading = "Ambient occlusion")]
    ao_colour: Option<[f32; 3]>,
    /// From 1 to 8, each with four times the rays of the last [default: 3]
    #[arg(long, value_name = "N", help_heading = "Ambient occlusion")]
    ao_level: Option<u32>,
}

/// One number for all three channels, or one for each.
fn channels(least: f32, most: f32) -> impl Fn(&str) -> Result<[f32; 3], String> + Clone {
    move |word| {
        let numbers = word.split([',', ' ']).filter(|number| !number.is_empty());
        match numbers
            .map(within(least, most))
            .collect::<Result<Vec<f32>, String>>()?[..]
        {
            [all] => Ok([all; 3]),
            [r, g, b] => Ok([r, g, b]),
            _ => Err("it must be one number, or three with commas between them".into()),
        }
    }
}

impl LightFlags {
    pub fn options(&self, fast: bool) -> LightOptions {
        let mut options = LightOptions::default();
        options.quality = self.quality.or(fast.then_some(LightQuality::Fast));
        options.bounces = self.bounce;
        options.ambient = self.ambient;
        options.chop = self.chop;
        options.texture_chop = self.texture_chop;
        options.direct_scale = self.direct_scale;
        options.scale = self.light_scale.unwrap_or(options.scale);
        options.gamma = self.gamma.unwrap_or(options.gamma);
        options.min_light = self.min_light.map_or(0, |byte| byte as u8);
        for (option, flag) in [
            (&mut options.limiter, self.limiter),
            (&mut options.sky, self.sky_scale),
            (&mut options.fade, self.fade),
            (&mut options.translucent_depth, self.translucent_depth),
            (&mut options.smooth, self.smooth),
            (&mut options.smooth_between, self.smooth_between),
            (&mut options.blur, self.blur),
            (&mut options.texture_gap, self.texture_gap),
            (&mut options.reflect_scale, self.reflect_scale),
            (&mut options.reflect_gamma, self.reflect_gamma),
        ] {
            *option = flag.unwrap_or(*option);
        }
        options.entity_shadows = !self.no_entity_shadows;
        options.sun_spread = !self.no_sun_spread;
        options.texture_colours = !self.no_texture_colours;
        options.model_shadows = !self.no_model_shadows;
        options.filter_bounce = self.filter_bounce.then_some(true);
        options.tint_bounce = self.tint_bounce.then_some(true);
        options.local_suns = self.local_suns;
        options.leave_entities = self.leave_entities != Some(0.0);
        options.jitter = self.jitter.unwrap_or_default();
        options.colour_jitter = self.colour_jitter.unwrap_or_default();
        options.occlusion = self.ao.then(|| self.occlusion());
        options
    }

    fn occlusion(&self) -> Occlusion {
        let mut occlusion = Occlusion::default();
        occlusion.distance = self.ao_distance.unwrap_or(occlusion.distance);
        occlusion.gain = self.ao_gain.unwrap_or(occlusion.gain);
        occlusion.opacity = self.ao_opacity.unwrap_or(occlusion.opacity);
        occlusion.colour = self.ao_colour.unwrap_or(occlusion.colour);
        occlusion.level = self.ao_level.unwrap_or(occlusion.level);
        occlusion
    }
}
