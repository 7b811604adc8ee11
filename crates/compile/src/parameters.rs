//! `info_compile_parameters`: the options that a map sets for itself.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::options::Options;
use crate::passes::light::LightQuality;
use crate::passes::vis::VisQuality;
use crate::scene::hull_rules::ClipType;
use crate::scene::keys::Source;

impl Options {
    /// With what the last such entity says, wherever these leave the choice open.
    pub(crate) fn with_parameters(&self, sources: &[Source], findings: &mut Findings) -> Self {
        let mut options = self.clone();
        if let Some(&source) = sources
            .iter()
            .rfind(|own| own.is("info_compile_parameters"))
        {
            let parameters = Parameters(source);
            parameters.fill_hulls(&mut options, findings);
            parameters.fill_passes(&mut options);
            for key in parameters.unsupported() {
                findings.warn(source.at_key(key.as_bytes(), Problem::UnsupportedKey(key)));
            }
        }
        options
    }
}

struct Parameters<'m>(Source<'m>);

impl Parameters<'_> {
    fn number(&self, key: &str) -> Option<f32> {
        self.0.entity.keys.numbers(key).first().map(|&n| n as f32)
    }

    /// The number of a choice, such as a stage's way of running; 0 is off.
    fn choice(&self, key: &str) -> Option<usize> {
        self.number(key).map(|n| n as usize)
    }

    /// A key that is on or off, if it is there.
    fn switch(&self, key: &str) -> Option<bool> {
        let keys = &self.0.entity.keys;
        keys.get(key).map(|_| keys.integer(key) != 0)
    }

    fn clip_type(&self) -> Result<Option<ClipType>, Diagnostic> {
        let Some(value) = self.0.entity.keys.get("cliptype") else {
            return Ok(None);
        };
        let is_named = |&kind: &ClipType| {
            value == (kind as usize).to_string().as_bytes()
                || value.eq_ignore_ascii_case(kind.name().as_bytes())
        };
        let allowed = "0 (smallest), 1 (normalized), 2 (simple), 3 (precise) or 4 (legacy)";
        let named = ClipType::ALL.iter().copied().find(is_named);
        named
            .map(Some)
            .ok_or_else(|| self.0.bad_value("cliptype", allowed))
    }

    fn fill_hulls(&self, options: &mut Options, findings: &mut Findings) {
        options.clip_type = options
            .clip_type
            .or(findings.keep(self.clip_type()).flatten());
        for (is_left_out, key) in options
            .no_hull
            .iter_mut()
            .zip(["nohull1", "nohull2", "nohull3"])
        {
            *is_left_out |=
                self.switch(key) == Some(true) || self.switch("nocliphull") == Some(true);
        }
        // Despite its name, this key has always turned the economy on.
        options.clip_economy = options.clip_economy.or(self.switch("noclipeconomy"));
        options.sky_clip = options
            .sky_clip
            .or(self.switch("noskyclip").map(|off| !off));
    }

    fn fill_passes(&self, options: &mut Options) {
        match (options.vis_quality, self.choice("hlvis")) {
            (None, Some(0)) => options.no_vis = true,
            (None, Some(number)) => options.vis_quality = VisQuality::ALL.get(number - 1).copied(),
            _ => {}
        }
        let light = &mut options.light;
        match (light.quality, self.choice("hlrad")) {
            (None, Some(0)) => options.no_light = true,
            (None, Some(2)) => light.quality = Some(LightQuality::Extra),
            _ => {}
        }
        let positive = |key: &str| self.number(key).filter(|&n| n > 0.0);
        let ambient = <[f64; 3]>::try_from(self.0.entity.keys.numbers("ambient")).ok();
        light.bounces = light.bounces.or(self.number("bounce").map(|n| n as u32));
        light.ambient = light.ambient.or(ambient.map(|rgb| rgb.map(|n| n as f32)));
        light.chop = light.chop.or(positive("chop"));
        light.texture_chop = light.texture_chop.or(positive("texchop"));
        light.direct_scale = light.direct_scale.or(positive("dscale"));
        light.filter_bounce = light
            .filter_bounce
            .or(self.switch("customshadowwithbounce"));
        light.tint_bounce = light.tint_bounce.or(self.switch("rgbtransfers"));
    }

    /// The keys that ask for what only other compilers do.
    fn unsupported(&self) -> impl Iterator<Item = &'static str> {
        let is_part_way = |key: &&str| self.choice(key) == Some(2);
        let is_set = |key: &&str| {
            self.0
                .entity
                .keys
                .get(key)
                .is_some_and(|value| value != b"0")
        };
        let stages = ["hlcsg", "hlbsp"].into_iter().filter(is_part_way);
        stages.chain(["hullfile"].into_iter().filter(is_set))
    }
}
