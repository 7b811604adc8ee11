//! A map's faces as triangles, in small clusters that are culled as one. In map units.

use super::lightmaps::Lightmaps;
use super::pictures::{Finish, Pictures};
use bytemuck::{Pod, Zeroable};
use farlands_goldsrc::bsp::{Bsp, Face};
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::lightmap::LUXEL;
use glam::{DVec2, DVec3, DVec4};
use std::ops::Range;

/// Faces in a cluster of the world.
const CLUSTER: usize = 24;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    point: [f32; 3],
    uv: [f32; 4],
    picture: u32,
}

/// Faces that one draw can show: the same finish, and the same array of pictures.
pub type Batch = (Finish, usize);

pub struct Cluster {
    pub batch: Batch,
    pub bounds: Bounds,
    /// In [`Mesh::faces`].
    pub faces: Range<usize>,
    pub indices: Range<u32>,
}

#[derive(Default)]
pub struct Mesh {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
    /// Each face's index in the BSP, and its part of the indices.
    pub faces: Vec<(usize, Range<u32>)>,
    /// For each model, by batch.
    pub models: Vec<Vec<Cluster>>,
}

struct Builder<'a> {
    bsp: &'a Bsp,
    pictures: &'a Pictures,
    lightmaps: &'a Lightmaps,
    mesh: Mesh,
}

impl Mesh {
    pub fn new(bsp: &Bsp, pictures: &Pictures, lightmaps: &Lightmaps) -> Self {
        let mut builder = Builder {
            bsp,
            pictures,
            lightmaps,
            mesh: Self::default(),
        };
        // Models of a damaged file may all claim the same faces.
        let mut is_taken = vec![false; bsp.faces.len()];
        for (model, record) in bsp.models.iter().enumerate() {
            let own = record
                .faces
                .clone()
                .map(|face| face as usize)
                .filter(|&face| !std::mem::replace(&mut is_taken[face], true));
            let mut faces: Vec<(Batch, usize, DVec3)> = own
                .map(|face| {
                    (
                        builder.batch(&bsp.faces[face]),
                        face,
                        builder.bounds(face).centre(),
                    )
                })
                .collect();
            faces.retain(|&((finish, _), face, _)| {
                finish != Finish::Unseen && bsp.faces[face].surfedges.len() >= 3
            });
            faces.sort_by_key(|face| face.0);
            builder.mesh.models.push(Vec::new());
            for batch in faces.chunk_by_mut(|a, b| a.0 == b.0) {
                builder.cluster(batch, model);
            }
        }
        builder.mesh
    }
}

impl Builder<'_> {
    fn picture(&self, face: &Face) -> usize {
        (self.bsp.texinfos[face.texinfo as usize].texture as usize).min(self.pictures.all.len() - 1)
    }

    fn batch(&self, face: &Face) -> Batch {
        let picture = &self.pictures.all[self.picture(face)];
        (picture.finish, picture.array)
    }

    fn bounds(&self, face: usize) -> Bounds {
        Bounds::of(
            self.bsp
                .corners(&self.bsp.faces[face])
                .map(|corner| corner.as_dvec3()),
        )
    }

    /// Halves the faces across their longest side until few are left.
    fn cluster(&mut self, faces: &mut [(Batch, usize, DVec3)], model: usize) {
        if faces.len() > CLUSTER && model == 0 {
            let (axis, middle) = (
                Bounds::of(faces.iter().map(|face| face.2))
                    .size()
                    .max_position(),
                faces.len() / 2,
            );
            faces.select_nth_unstable_by(middle, |a, b| a.2[axis].total_cmp(&b.2[axis]));
            let (low, high) = faces.split_at_mut(middle);
            return [low, high]
                .into_iter()
                .for_each(|half| self.cluster(half, model));
        }
        let (first_face, first_index) = (self.mesh.faces.len(), self.mesh.indices.len() as u32);
        faces.iter().for_each(|&((finish, _), face, _)| {
            self.add(face, finish == Finish::Liquid && model > 0)
        });
        let bounds = faces
            .iter()
            .fold(Bounds::EMPTY, |all, face| all.join(self.bounds(face.1)));
        let cluster = Cluster {
            batch: faces[0].0,
            bounds,
            faces: first_face..self.mesh.faces.len(),
            indices: first_index..self.mesh.indices.len() as u32,
        };
        self.mesh.models[model].push(cluster);
    }

    fn add(&mut self, index: usize, is_two_sided: bool) {
        let face = &self.bsp.faces[index];
        let (axes, picture) = (
            self.bsp.texinfos[face.texinfo as usize].axes,
            self.picture(face),
        );
        let texel = |point: glam::Vec3| {
            DVec2::from_array(axes.map(|axis| {
                DVec4::from_array(axis.map(f64::from)).dot(point.as_dvec3().extend(1.0))
            }))
        };
        let size = DVec2::from_array(self.pictures.all[picture].size.map(f64::from));
        let atlas = DVec2::new(
            self.lightmaps.texture.width().into(),
            self.lightmaps.texture.height().into(),
        );
        // Whole repeats are dropped, which keeps a far face's coordinates small.
        let repeats = self
            .bsp
            .corners(face)
            .next()
            .map_or(DVec2::ZERO, |first| (texel(first) / size).floor());
        let (first, start) = (
            self.mesh.corners.len() as u32,
            self.mesh.indices.len() as u32,
        );
        for point in self.bsp.corners(face) {
            let luxel = self.lightmaps.places[index].map_or(DVec2::ZERO, |place| {
                texel(point) / LUXEL - DVec2::from_array(place.extents.first.map(f64::from))
                    + DVec2::from_array(place.corner.map(f64::from))
            });
            let [picture_uv, light_uv] =
                [texel(point) / size - repeats, (luxel + 0.5) / atlas].map(|uv| uv.as_vec2());
            self.mesh.corners.push(Corner {
                point: point.into(),
                uv: [picture_uv.x, picture_uv.y, light_uv.x, light_uv.y],
                picture: picture as u32,
            });
        }
        // A liquid entity has sides and a bottom against the walls of its pool, which the game leaves out.
        let is_top = || {
            (self.bsp.planes[face.plane as usize].normal.z * if face.reversed { -1.0 } else { 1.0 })
                > 0.7
        };
        for corner in
            (first + 2..self.mesh.corners.len() as u32).filter(|_| !is_two_sided || is_top())
        {
            self.mesh.indices.extend([first, corner, corner - 1]);
            self.mesh.indices.extend(
                [first, corner - 1, corner]
                    .into_iter()
                    .filter(|_| is_two_sided),
            );
        }
        self.mesh
            .faces
            .push((index, start..self.mesh.indices.len() as u32));
    }
}
