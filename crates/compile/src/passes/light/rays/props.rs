//! The triangles of studio models, as quads.

use super::quad::{Kind, Quad};
use crate::passes::light::keys::Prop;
use crate::passes::light::polygon::Aabb;
use farlands_goldsrc::studio::{Cover, Mask, Triangle};
use glam::{Vec2, Vec3A};

/// A triangle whose texture has holes.
pub struct Cutout<'a> {
    mask: &'a Mask,
    corner: Vec3A,
    texel: Vec2,
    /// Texels for each map unit.
    gradients: [Vec3A; 2],
}

impl<'a> Cutout<'a> {
    fn new(mask: &'a Mask, [a, b, c]: [Vec3A; 3], [first, second, third]: [Vec2; 3]) -> Self {
        let across = (b - a).cross(c - a);
        let [to_b, to_c] =
            [(c - a).cross(across), across.cross(b - a)].map(|way| way / across.length_squared());
        let gradients =
            [0, 1].map(|axis| to_b * (second - first)[axis] + to_c * (third - first)[axis]);
        Self {
            mask,
            corner: a,
            texel: first,
            gradients,
        }
    }

    #[inline]
    pub fn has_hole(&self, point: Vec3A) -> bool {
        self.mask.has_hole(
            self.texel + Vec2::from(self.gradients.map(|axis| axis.dot(point - self.corner))),
        )
    }
}

/// Every prop's quads. Those with holes get the surface numbers from `first` on, in the order of
/// the cutouts.
pub fn quads(props: &[Prop], first: usize, slack: f32) -> (Vec<(Quad, Aabb)>, Vec<Cutout<'_>>) {
    let (mut quads, mut cutouts) = (Vec::new(), Vec::new());
    for (number, prop) in (1..).zip(props) {
        for Triangle {
            corners,
            texels,
            cover,
            ..
        } in &prop.figure.triangles
        {
            let corners = corners.map(|corner| prop.placement.transform_point3a(corner.into()));
            let Some(normal) = (corners[2] - corners[0])
                .cross(corners[1] - corners[0])
                .try_normalize()
            else {
                continue;
            };
            let (surface, kind) = match prop.cover(*cover) {
                Cover::Additive => continue,
                Cover::Masked(mask) => {
                    cutouts.push(Cutout::new(&prop.figure.masks[mask], corners, *texels));
                    ((first + cutouts.len() - 1) as u32, Kind::Special)
                }
                _ => (u32::MAX, Kind::Solid),
            };
            for (mut quad, bounds) in Quad::cut(&corners, normal, slack, surface, kind) {
                quad.prop = number;
                quads.push((quad, bounds));
            }
        }
    }
    (quads, cutouts)
}
