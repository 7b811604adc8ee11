//! The sun, the air and the shadows of one frame, as the shaders take them.

use crate::list::{Placing, Sight, rows};
use bytemuck::{Pod, Zeroable};
use farlands_sim::{Frame, Planet};
use glam::{DMat3, DQuat, DVec3};

/// Pixels along the shadow map, and metres from its middle to its edge.
pub const SHADOW_SIDE: u32 = 2048;
pub const SHADOW_REACH: f64 = 64.0;
/// Where the light comes from in a universe with no sun.
const NO_SUN: DVec3 = DVec3::new(0.64, -0.48, 0.6);

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Air {
    centre: [f32; 4],
    depth: [f32; 4],
    sun: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    pub lens: [f32; 4],
    sun: [f32; 4],
    up: [f32; 4],
    pub murk: [f32; 4],
    pub misc: [f32; 4],
    to_space: [[f32; 4]; 3],
    to_shadow: [[f32; 4]; 3],
    pub airs: [Air; 3],
}

/// A planet as the eye has it.
pub struct Globe<'a> {
    pub index: usize,
    pub planet: &'a Planet,
    pub placing: Placing,
    pub air: Air,
    /// Towards the sun.
    sun: DVec3,
}

pub struct Lighting<'a> {
    /// The nearest first.
    pub globes: Vec<Globe<'a>>,
    /// The middle of what gets shadows, in a universe with planets.
    pub shadowed: Option<DVec3>,
    pub view: View,
}

pub fn four(vector: DVec3, last: f64) -> [f32; 4] {
    vector.extend(last).as_vec4().to_array()
}

pub fn linear(colour: [u8; 3]) -> DVec3 {
    (DVec3::from_array(colour.map(f64::from)) / 255.0).powf(2.2)
}

impl Air {
    fn new(planet: &Planet, centre: DVec3, sun: DVec3) -> Self {
        let radius = planet.radius + planet.ocean.unwrap_or(0.0);
        // A thirtieth of a toy planet's radius, and 8 km for the Earth.
        let scale_height = (3.3 / (radius + 7000.0).sqrt()).min(0.035);
        let depth = planet.look.air.map_or(DVec3::ZERO, |air| linear(air) * 0.5);
        Self {
            centre: four((centre / radius).clamp_length_max(1e9), 1.0 / radius),
            depth: four(depth, scale_height),
            sun: four(sun, planet.look.air.is_some().into()),
        }
    }
}

impl<'a> Lighting<'a> {
    pub fn new(sight: &Sight<'a>) -> Self {
        let (scene, axes) = (
            sight.scene,
            sight
                .eye_in(Frame::Space)
                .map_or(DQuat::IDENTITY, |eye| eye.rotation),
        );
        let planets = scene.moment.universe().plan().planets.iter().enumerate();
        let mut placed: Vec<(usize, &Planet, Placing)> = planets
            .filter_map(|(index, planet)| {
                Some((index, planet, sight.placing(Frame::Ground(index as u16))?))
            })
            .collect();
        let size = |(_, planet, placing): &(usize, &Planet, Placing)| {
            planet.radius / placing.offset.length()
        };
        placed.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let star = placed
            .iter()
            .find(|(_, planet, _)| planet.look.shines)
            .copied();
        let otherwise = axes.inverse() * NO_SUN;
        let sun_from = |point: DVec3| {
            star.map_or(otherwise, |(_, _, star)| {
                (star.offset - point).normalize_or(otherwise)
            })
        };
        let globe = |(index, planet, placing): (usize, &'a Planet, Placing)| {
            let sun = sun_from(placing.offset);
            Globe {
                index,
                planet,
                placing,
                air: Air::new(planet, placing.offset, sun),
                sun,
            }
        };
        let globes: Vec<Globe> = placed.into_iter().map(globe).collect();

        let mut view = View::zeroed();
        let nearest = globes.iter().find(|globe| !globe.planet.look.shines);
        let with_air = globes.iter().filter(|globe| {
            globe.planet.look.air.is_some()
                && Some(globe.index) != nearest.map(|nearest| nearest.index)
        });
        for (air, globe) in view
            .airs
            .iter_mut()
            .zip(nearest.into_iter().chain(with_air))
        {
            *air = globe.air;
        }
        let (sun, up) = (
            sun_from(DVec3::ZERO),
            nearest.map_or(axes.inverse() * DVec3::Z, |globe| {
                -globe.placing.offset.normalize_or_zero()
            }),
        );
        view.sun = four(sun, star.as_ref().map_or(0.008, size).min(1.0));
        // Everything that moves in a shader repeats within this many seconds.
        view.up = four(up, scene.seconds % 512.0);
        view.misc[0] = (1.0 / sight.focal) as f32;
        view.to_space = rows(DMat3::from_quat(axes), DVec3::ZERO);
        let shadowed = nearest.map(|globe| {
            let middle;
            (view.to_shadow, middle) = shadow_box(&globe.placing, sun);
            middle
        });
        Self {
            globes,
            shadowed,
            view,
        }
    }

    /// From 0 at night to 1 by day, for a point on the planet of an index.
    pub fn daylight(&self, planet: usize, point: DVec3) -> f64 {
        let globe = self.globes.iter().find(|globe| globe.index == planet);
        globe.map_or(1.0, |globe| {
            (0.3 + 2.5
                * (point - globe.placing.offset)
                    .normalize_or_zero()
                    .dot(globe.sun))
            .clamp(0.0, 1.0)
        })
    }
}

/// The way into the shadow map, and its middle. It moves by whole texels over the planet, so that
/// edges do not crawl as the eye moves.
fn shadow_box(planet: &Placing, sun: DVec3) -> ([[f32; 4]; 3], DVec3) {
    const DEPTH: f64 = 400.0;
    let texel = 2.0 * SHADOW_REACH / f64::from(SHADOW_SIDE);
    // The sun too moves in steps; from far off a planet's centre the least turn is many texels.
    let own = ((planet.rotation.inverse() * sun * 2048.0).round() / 2048.0).normalize();
    let (across, along) = own.any_orthonormal_pair();
    let to_light = DMat3::from_cols(across, along, -own).transpose()
        * DMat3::from_quat(planet.rotation.inverse());
    let wanted = DVec3::X * (0.6 * SHADOW_REACH);
    let from_centre = to_light * (wanted - planet.offset);
    let middle = to_light * wanted + ((from_centre / texel).round() * texel - from_centre);
    let scale = DVec3::new(SHADOW_REACH, SHADOW_REACH, DEPTH).recip();
    (
        rows(
            DMat3::from_diagonal(scale) * to_light,
            DVec3::Z * 0.5 - middle * scale,
        ),
        wanted,
    )
}

/// A picture of noise that repeats, as `noise` in the shaders.
pub fn noise(side: usize) -> Vec<[u8; 4]> {
    let lattice = |x: usize, y: usize, seed: usize| {
        let bits = (x as u32).wrapping_mul(0x9e37_79b1)
            ^ (y as u32).wrapping_mul(0x85eb_ca77)
            ^ (seed as u32).wrapping_mul(0xc2b2_ae3d);
        let bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        f64::from((bits ^ bits >> 13).wrapping_mul(0x297a_2d39)) / f64::from(u32::MAX) - 0.5
    };
    let field = |seed: usize, falloff: f64| -> Vec<f64> {
        let octave = |index: usize, cells: usize| {
            let [(x, across), (y, down)] = [index % side, index / side].map(|pixel| {
                // Shifted, so that the octaves' lattices do not line up.
                let pixel = pixel + 37 * cells.ilog2() as usize;
                let part = (pixel * cells % side) as f64 / side as f64;
                (pixel * cells / side, part * part * (3.0 - 2.0 * part))
            });
            let row = |y: usize| {
                lattice(x % cells, y % cells, seed + cells) * (1.0 - across)
                    + lattice((x + 1) % cells, y % cells, seed + cells) * across
            };
            row(y) * (1.0 - down) + row(y + 1) * down
        };
        (0..side * side)
            .map(|index| {
                (0..6)
                    .rev()
                    .fold(0.0, |sum, level| sum * falloff + octave(index, 4 << level))
                    * (1.15 - falloff)
            })
            .collect()
    };
    let (rough, soft) = (field(1, 0.8), field(2, 0.55));
    let pixel = |index: usize| {
        let slope = |step: usize| 3.0 * (rough[(index + step) % rough.len()] - rough[index]);
        [1.4 * rough[index], slope(1), slope(side), 1.1 * soft[index]]
            .map(|value| ((value + 0.5) * 255.0).round() as u8)
    };
    (0..side * side).map(pixel).collect()
}
