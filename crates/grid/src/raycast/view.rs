//! What all the columns of one frame share.

use super::Camera;
use super::scene::{Flat, Scene};
use super::texture::{WHOLE, bits_for};
use glam::DVec2;
use std::sync::OnceLock;

/// Cells. A wall that the eye touches is taken to be this far away.
pub const NEAREST: f64 = 1e-6;

/// How a flat of one height lies in a row of pixels.
pub struct Line {
    pub depth: f64,
    /// Where the first pixel is in its cell, and each one from the last, as points of a mip. What
    /// the low half carries into the high is far less than a texel.
    start: u64,
    pub step: u64,
    /// As from [`light_at`].
    pub light: u32,
    /// The power of its mip.
    pub bits: u32,
}

impl Line {
    #[inline]
    pub fn at(&self, x: usize) -> u64 {
        self.start.wrapping_add(self.step.wrapping_mul(x as u64))
    }
}

/// The brightness at a depth, in the top byte. It falls towards a floor, so nothing is ever black.
#[inline]
pub fn light_at(depth: f64, share: f64) -> u32 {
    const LEAST: f64 = 0.3;
    /// Cells at which half of the rest is lost.
    const HALFWAY: f64 = 9.0;
    let light = LEAST + (1.0 - LEAST) * HALFWAY / (HALFWAY + depth);
    ((255.9 * light * share) as u32) << 24
}

pub struct View<'a> {
    pub scene: &'a Scene,
    pub doors: &'a [f32],
    pub position: DVec2,
    /// The eye's height.
    pub eye: f64,
    pub forward: DVec2,
    pub right: DVec2,
    /// Pixels that a cell covers at a depth of one cell.
    pub focal: f64,
    /// Pixels from the top; whole, so that no row's middle is on it.
    pub horizon: f64,
    pub size: [usize; 2],
    /// Past this depth a cell of the ground covers less than a row.
    pub far: f64,
    levels: Vec<OnceLock<Vec<Line>>>,
    sky_rows: OnceLock<Vec<u16>>,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene, camera: &Camera, doors: &'a [f32], size: [usize; 2]) -> Self {
        let sound =
            |n: f64, least: f64, most: f64| if n.is_nan() { 0.0 } else { n }.clamp(least, most);
        let half_fov = sound(camera.fov, 1.0, 179.0).to_radians() / 2.0;
        let focal = size[0] as f64 / 2.0 / half_fov.tan();
        let shear = focal * sound(camera.pitch, -80.0, 80.0).to_radians().tan();
        let (sin, cos) = sound(camera.yaw % 360.0, -360.0, 360.0)
            .to_radians()
            .sin_cos();
        let eye = sound(camera.height, -1e4, 1e4);
        Self {
            scene,
            doors,
            position: camera.position.map(|n| sound(n, -1e9, 1e9)),
            eye,
            forward: DVec2::new(cos, -sin),
            right: DVec2::new(sin, cos),
            focal,
            horizon: (size[1] as f64 / 2.0 + shear).round(),
            size,
            far: (focal * eye.abs().max(0.5)).sqrt(),
            levels: (0..scene.levels).map(|_| OnceLock::new()).collect(),
            sky_rows: OnceLock::new(),
        }
    }

    /// How far right of straight ahead a column's ray goes for each cell of depth. Rays are spaced
    /// evenly on a plane, not by angle, which keeps walls straight.
    pub fn slant(&self, x: usize) -> f64 {
        (x as f64 + 0.5 - self.size[0] as f64 / 2.0) / self.focal
    }

    /// Pixels that a cell covers at a depth.
    #[inline]
    pub fn scale(&self, depth: f64) -> f64 {
        self.focal / depth.max(NEAREST)
    }

    /// Pixels from the top to a height, at a [`View::scale`].
    #[inline]
    pub fn y(&self, height: f64, scale: f64) -> f64 {
        self.horizon + (self.eye - height) * scale
    }

    /// The first row whose middle is below a height, at a [`View::scale`].
    #[inline]
    pub fn row(&self, height: f64, scale: f64) -> u32 {
        let y = self.y(height, scale) + 0.5;
        (y as i32).clamp(0, self.size[1] as i32) as u32
    }

    /// The depth past which no row between these two can show anything but the sky.
    pub fn sight(&self, first: u32, end: u32) -> f64 {
        let above = (self.horizon - f64::from(end) + 0.5).max(0.5);
        let below = (f64::from(first) + 0.5 - self.horizon).max(0.5);
        let up = (f64::from(first) < self.horizon).then(|| (self.scene.top - self.eye) / above);
        let down = (f64::from(end) > self.horizon).then(|| self.eye / below);
        self.focal * up.unwrap_or(0.0).max(down.unwrap_or(0.0))
    }

    /// By rows.
    pub fn lines(&self, flat: &Flat) -> &[Line] {
        self.levels[flat.level as usize].get_or_init(|| {
            let drop = (self.eye - flat.height).abs();
            let leftmost = self.forward + self.right * self.slant(0);
            let fixed = |v: DVec2| {
                ((v.x * WHOLE) as i64 as u64) << 32 | u64::from((v.y * WHOLE) as i64 as u32)
            };
            let line = |y: usize| {
                let offset = (y as f64 + 0.5 - self.horizon).abs();
                let depth = drop * self.focal / offset;
                Line {
                    depth,
                    start: fixed(self.position + leftmost * depth),
                    step: fixed(self.right * (depth / self.focal)),
                    light: light_at(depth, 1.0),
                    // A cell is foreshortened along the ray and not across it; take the mean.
                    bits: bits_for((self.focal * offset).sqrt() / depth.max(NEAREST)),
                }
            };
            (0..self.size[1]).map(line).collect()
        })
    }

    /// For each row, its texel in a column of the sky. Below the horizon, that is the last.
    pub fn sky_rows(&self, side: usize) -> &[u16] {
        self.sky_rows.get_or_init(|| {
            let texel = |y: usize| {
                let rise = ((self.horizon - y as f64 - 0.5) / self.focal).atan();
                let down = 1.0 - rise / std::f64::consts::FRAC_PI_2;
                ((down * side as f64) as usize).min(side - 1) as u16
            };
            (0..self.size[1]).map(texel).collect()
        })
    }
}
