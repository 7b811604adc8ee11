//! How a texture lies on a face, and how the file stores that.

use crate::scene::Projection;
use crate::scene::textures::{Found, Home};
use farlands_goldsrc::bsp::TexInfo;
use farlands_goldsrc::geometry::Plane;
use farlands_goldsrc::lightmap::{Extents, LUXEL};
use glam::Vec3;

/// Texels. The engine keeps a face's least texture coordinate in 16 bits.
const FURTHEST_TEXEL: f64 = 32000.0;
/// Texels. Coordinates are brought back in strides this long, so that many faces share a texinfo.
const STRIDE: f64 = 16384.0;
/// The two for a liquid, whose faces the engine gives a fixed span of ±8192 texels.
const LIQUID_REACH: (f64, f64) = (7680.0, 4096.0);
/// Texels. Shifts too small to see, tried in turn until a lightmap's size is beyond doubt.
pub const NUDGES: [f32; 5] = [0.0, 0.012, -0.012, 0.03, -0.03];

#[derive(Clone, Copy)]
pub struct Mapping {
    pub projection: [Projection; 2],
    /// Index into the textures that were found.
    pub texture: u32,
    /// Texels after which the picture repeats, if its size is known.
    period: Option<[f64; 2]>,
    pub is_special: bool,
    /// Along a face.
    pub most_luxels: u32,
    /// How far from 0 its coordinates may be, and the stride in which they are brought back.
    reach: (f64, f64),
    /// Whether luxel lines fall on coordinates that `f32` holds exactly, so that an edge may lie on one.
    pub may_touch_lines: bool,
}

impl Mapping {
    pub fn new(
        projection: [Projection; 2],
        texture: u32,
        found: &Found,
        plane: Plane,
        most_luxels: u32,
    ) -> Self {
        let projection = projection.map(|p| Projection {
            gradient: p.gradient.as_vec3().as_dvec3(),
            ..p
        });
        let is_exact = |p: &Projection| {
            let steepest = p.gradient.abs().max_element();
            let is_axial =
                p.gradient.abs().element_sum() == steepest && p.gradient.dot(plane.normal) == 0.0;
            is_axial
                && [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0].contains(&steepest)
                && (4.0 * p.offset).fract() == 0.0
        };
        Self {
            projection,
            texture,
            most_luxels,
            period: (found.home != Home::Unknown)
                .then(|| [found.texture.width, found.texture.height].map(f64::from)),
            is_special: found.kind.is_special(),
            reach: match found.kind.is_turbulent {
                true => LIQUID_REACH,
                false => (FURTHEST_TEXEL, STRIDE),
            },
            may_touch_lines: projection.iter().all(is_exact),
        }
    }

    /// Equal for mappings that draw the same picture.
    pub fn look(&self) -> (u32, [[i64; 4]; 2]) {
        let axis = |i: usize| {
            let Projection { gradient, offset } = self.projection[i];
            let [x, y, z] = (gradient * 1e7).round().to_array().map(|n| n as i64);
            let steps = (offset * 64.0).round();
            [
                x,
                y,
                z,
                self.period
                    .map_or(steps, |period| steps.rem_euclid(64.0 * period[i]))
                    as i64,
            ]
        };
        (self.texture, [axis(0), axis(1)])
    }

    /// The texinfo of a face with these corners; `None` if it is too large for a lightmap.
    pub fn stored(&self, corners: impl Iterator<Item = Vec3> + Clone) -> Option<TexInfo> {
        let first = corners.clone().next()?.as_dvec3();
        let axes = [0, 1].map(|i| {
            let Projection {
                gradient,
                mut offset,
            } = self.projection[i];
            let texel = gradient.dot(first) + offset;
            if let Some(period) = self.period.filter(|_| texel.abs() > self.reach.0) {
                let stride = (self.reach.1 / period[i]).ceil() * period[i];
                offset -= (texel / stride).round() * stride;
            }
            (gradient.extend(offset).as_vec4() + 0.0).to_array()
        });
        let plain = TexInfo {
            axes,
            texture: self.texture,
            flags: if self.is_special { TexInfo::SPECIAL } else { 0 },
        };
        if self.is_special {
            return Some(plain);
        }
        let nudged = |axis: usize| {
            let shifted = |nudge: f32| {
                [
                    axes[axis][0],
                    axes[axis][1],
                    axes[axis][2],
                    axes[axis][3] + nudge,
                ]
            };
            NUDGES
                .map(shifted)
                .into_iter()
                .find(|&axis| rounds_one_way(corners.clone(), axis))
                .unwrap_or(axes[axis])
        };
        let texinfo = TexInfo {
            axes: [nudged(0), nudged(1)],
            ..plain
        };
        Extents::of(corners, &texinfo)
            .size
            .iter()
            .all(|&size| size <= self.most_luxels)
            .then_some(texinfo)
    }
}

/// Some engine builds sum texture coordinates in `f32`. Whether they find the same luxels.
fn rounds_one_way(
    corners: impl Iterator<Item = Vec3> + Clone,
    [x, y, z, offset]: [f32; 4],
) -> bool {
    let lines = |texel: &dyn Fn(Vec3) -> f32| {
        let luxels = corners.clone().map(|corner| texel(corner) / LUXEL as f32);
        let (low, high) = luxels.fold((f32::MAX, f32::MIN), |(low, high), luxel| {
            (low.min(luxel), high.max(luxel))
        });
        (low.floor(), high.ceil())
    };
    let gradient = Vec3::new(x, y, z);
    lines(&|p| p.dot(gradient) + offset)
        == lines(&|p| (p.as_dvec3().dot(gradient.as_dvec3()) + f64::from(offset)) as f32)
}
