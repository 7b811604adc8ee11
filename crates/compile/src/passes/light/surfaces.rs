//! Faces as light sees them: placed in the world, with their luxel grids.

use super::keys::{Body, Emission, Material, Shadow, SurfaceLights};
use super::polygon::{self, edges};
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::{Bsp, TexInfo};
use farlands_goldsrc::lightmap::{Extents, LUXEL};
use glam::{Vec2, Vec3A};
use rayon::prelude::*;

/// Map units that samples float above their surface.
pub const LIFT: f32 = 0.5;
/// No engine takes a face of more luxels along a side.
const MOST_LUXELS: u32 = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Lit,
    /// The back of a translucent face: it is lit, and is not there for rays.
    Behind,
    /// It has no lightmap of its own.
    Unlit,
}

#[derive(Clone)]
pub struct Surface {
    pub face: usize,
    pub body: usize,
    pub material: usize,
    pub role: Role,
    pub shadow: Shadow,
    /// One for each of the face's edges, in line or not.
    pub corners: Vec<Vec3A>,
    pub normal: Vec3A,
    pub middle: Vec3A,
    pub grid: Grid,
    pub reflectivity: Vec3A,
    pub emission: Option<Emission>,
}

/// Where a face's luxels are.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: [usize; 2],
    first: Vec2,
    /// The first luxel's position, and the ways to its neighbours.
    origin: Vec3A,
    pub steps: [Vec3A; 2],
    /// Luxels for each map unit.
    pub gradients: [Vec3A; 2],
}

impl Grid {
    fn new(
        extents: Extents,
        texinfo: &TexInfo,
        corner: Vec3A,
        normal: Vec3A,
        offset: Vec3A,
    ) -> Self {
        let (corner, normal) = (corner.as_dvec3(), normal.as_dvec3());
        let axes = texinfo
            .axes
            .map(|axis| glam::Vec4::from(axis).as_dvec4() / LUXEL);
        let [s, t] = axes.map(|axis| axis.truncate().reject_from_normalized(normal));
        let area = s.cross(t).dot(normal);
        let steps = if area.abs() > 1e-4 * s.length() * t.length() && area.abs() > 1e-12 {
            [t.cross(normal) / area, normal.cross(s) / area]
        } else {
            // A texture that is projected along the face is smeared: luxels lie on one line.
            [s, t].map(|axis| axis / (s.length_squared() + t.length_squared()).max(1e-12))
        };
        let luxel = |i: usize| axes[i].dot(corner.extend(1.0)) - f64::from(extents.first[i]);
        let origin = corner + offset.as_dvec3() - steps[0] * luxel(0) - steps[1] * luxel(1);
        Self {
            size: extents.size.map(|side| side as usize),
            first: Vec2::from(extents.first.map(|n| n as f32)),
            origin: origin.as_vec3().into(),
            steps: steps.map(|step| step.as_vec3().into()),
            gradients: [s, t].map(|axis| axis.as_vec3().into()),
        }
    }

    #[inline]
    pub fn position(&self, luxel: Vec2) -> Vec3A {
        self.origin + self.steps[0] * luxel.x + self.steps[1] * luxel.y
    }

    #[inline]
    pub fn luxel(&self, point: Vec3A) -> Vec2 {
        Vec2::from(self.gradients.map(|axis| axis.dot(point - self.origin)))
    }

    #[inline]
    pub fn texel(&self, point: Vec3A) -> [f32; 2] {
        ((self.luxel(point) + self.first) * LUXEL as f32).to_array()
    }

    /// Map units from one luxel to the next, on average.
    pub fn spacing(&self) -> f32 {
        let [s, t] = self.steps.map(|step| step.length().max(1.0));
        (s * t).sqrt().min(4096.0)
    }
}

/// Whether a world face has the same open space on both sides, as one of a CLIP or SKIP brush has.
fn is_veil(bsp: &Bsp, middle: Vec3A, normal: Vec3A) -> bool {
    let step = normal * (0.1 + 1e-6 * middle.abs().max_element());
    let [front, back] =
        [middle + step, middle - step].map(|point| bsp.leaves[bsp.leaf_at(point.into())].contents);
    front == back && ![Contents::SOLID, Contents::SKY].contains(&front)
}

impl Surface {
    /// Each body's faces in turn, then the backs of translucent ones, which are `depth` behind.
    pub fn all(
        bsp: &Bsp,
        bodies: &[Body],
        materials: &[Material],
        lights: &SurfaceLights,
        depth: f32,
    ) -> Vec<Self> {
        let faces = bodies
            .iter()
            .enumerate()
            .flat_map(|(index, body)| body.faces.clone().map(move |face| (index, face as usize)));
        let surface = |(body_index, index): (usize, usize)| {
            let (body, face) = (&bodies[body_index], &bsp.faces[index]);
            let texinfo = &bsp.texinfos[face.texinfo as usize];
            let material = materials.get(texinfo.texture as usize)?;
            let corners: Vec<Vec3A> = bsp
                .corners(face)
                .map(|corner| Vec3A::from(corner) + body.offset)
                .collect();
            let normal = Vec3A::from(bsp.planes[face.plane as usize].normal).try_normalize()?;
            let normal = if face.reversed { -normal } else { normal };
            let (extents, first) = (bsp.extents(face), bsp.corners(face).next()?);
            let is_special = texinfo.flags & TexInfo::SPECIAL != 0
                || extents.size.iter().any(|&side| side > MOST_LUXELS);
            let middle = polygon::measure(&corners).1;
            let (reflectivity, emission) = lights.of_face(material, body, middle, normal);
            let is_lit = body.owns_model && !is_special;
            (corners.len() >= 3).then(|| Self {
                face: index,
                body: body_index,
                material: texinfo.texture as usize,
                role: if is_lit { Role::Lit } else { Role::Unlit },
                shadow: if body.model == 0 && is_veil(bsp, middle, normal) {
                    Shadow::None
                } else {
                    body.shadow
                },
                corners,
                normal,
                middle,
                grid: Grid::new(extents, texinfo, first.into(), normal, body.offset),
                reflectivity: (reflectivity * body.reflection).min(Vec3A::ONE),
                emission: emission.filter(|_| is_lit),
            })
        };
        let faces: Vec<(usize, usize)> = faces.collect();
        let mut all: Vec<Self> = faces
            .into_par_iter()
            .with_min_len(256)
            .filter_map(surface)
            .collect();
        let is_translucent = |surface: &&Self| {
            surface.role == Role::Lit && materials[surface.material].translucency != Vec3A::ZERO
        };
        let backs: Vec<Self> = all
            .iter()
            .filter(is_translucent)
            .map(|surface| surface.behind(depth))
            .collect();
        all.extend(backs);
        all
    }

    fn behind(&self, depth: f32) -> Self {
        let shift = -self.normal * depth;
        Self {
            role: Role::Behind,
            corners: self
                .corners
                .iter()
                .rev()
                .map(|&corner| corner + shift)
                .collect(),
            normal: -self.normal,
            middle: self.middle + shift,
            grid: Grid {
                origin: self.grid.origin + shift,
                ..self.grid
            },
            emission: None,
            ..*self
        }
    }

    /// The least that its own light adds to any channel. The more that is, the less other light shows.
    pub fn steady_glow(&self) -> f32 {
        let steady = self.emission.filter(|emission| emission.style == 0);
        steady.map_or(0.0, |emission| emission.own.min_element().max(0.0))
    }

    /// The unit vector that points into the face across one of its edges.
    #[inline]
    pub fn inward(&self, (from, to): (Vec3A, Vec3A)) -> Vec3A {
        (to - from).cross(self.normal).normalize_or_zero()
    }

    /// How far a point in its plane is inside its nearest edge.
    pub fn depth(&self, point: Vec3A) -> f32 {
        let depths = edges(&self.corners).map(|edge| self.inward(edge).dot(point - edge.0));
        depths.fold(f32::MAX, f32::min)
    }
}
