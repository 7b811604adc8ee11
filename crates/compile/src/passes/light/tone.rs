//! From light to the bytes of a lightmap.

use super::options::Settings;
use glam::Vec3A;

pub struct Tone {
    scale: Vec3A,
    ambient: Vec3A,
    gamma: [f32; 3],
    limiter: f32,
    darkest: f32,
}

impl Tone {
    pub fn new(settings: &Settings) -> Self {
        let given = &settings.given;
        Self {
            scale: given.scale.into(),
            ambient: Vec3A::from(settings.ambient) * 128.0,
            gamma: given.gamma,
            limiter: if given.limiter >= 0.0 {
                given.limiter
            } else {
                f32::MAX
            },
            darkest: given.min_light.into(),
        }
    }

    /// `floor` is a face's `_minlight`, out of 255.
    #[inline]
    pub fn bytes(&self, light: Vec3A, floor: f32) -> [u8; 3] {
        let level =
            ((light.max(Vec3A::ZERO) + self.ambient) * self.scale).max(Vec3A::splat(floor)) / 256.0;
        let curve = |channel: usize| level[channel].min(1e3).powf(self.gamma[channel]);
        let bright = Vec3A::new(curve(0), curve(1), curve(2)) * 256.0;
        let limited = bright * (self.limiter / bright.max_element()).min(1.0);
        (limited.max(Vec3A::splat(self.darkest)) + 0.5)
            .to_array()
            .map(|n| n as u8)
    }

    /// About how much light changes a byte by one, where there is this much already.
    pub fn step(&self, light: f32) -> f32 {
        /// Below this, the curve is steep but the picture is black.
        const DARK: f32 = 3.0 / 256.0;
        let (scale, gamma) = (self.scale.max_element().max(1e-3), self.gamma[1]);
        let level = (light + self.ambient.min_element()) * scale / 256.0;
        level.max(DARK).powf(1.0 - gamma) / (gamma * scale)
    }
}
