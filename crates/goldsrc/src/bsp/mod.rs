//! A compiled level, and its file: BSP version 30, or BSP2.

mod file;
mod format;
mod rays;
mod read;
mod tally;
mod validate;
mod visibility;
mod write;

pub use file::BspFile;
pub use format::Format;
pub use rays::FaceHit;
pub use tally::{Drawable, Tally};

use crate::contents::Contents;
use crate::entity::Entity;
use crate::geometry;
use crate::texture::Texture;
use glam::Vec3;
use std::ops::Range;

const LUMPS: usize = 15;
const HEADER: usize = 4 + 8 * LUMPS;

/// Half the size of the box that each hull is made for: a point, a standing player, a large
/// monster and a crouching player. Engines fix these; the file does not hold them.
pub const HULL_HALF_SIZES: [[f64; 3]; 4] = [
    [0.0; 3],
    [16.0, 16.0, 36.0],
    [32.0, 32.0, 32.0],
    [16.0, 16.0, 18.0],
];

/// A compiled level. It holds floats as the file does, but has 32-bit indices and no limits.
///
/// Methods that follow indices may panic on a value that fails [`Bsp::validate`]. Whatever
/// [`Bsp::read`] returns has passed it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Bsp {
    /// That of the file that it was read from, or will be written as.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub format: Format,
    /// The world first. A brush entity has `"model" "*N"`.
    pub entities: Vec<Entity>,
    /// Shared by nodes, clipnodes and faces.
    pub planes: Vec<Plane>,
    /// `None` for a slot that the file marks as absent.
    pub textures: Vec<Option<Texture>>,
    /// Corners of faces.
    pub vertices: Vec<Vec3>,
    /// Compressed rows of visible leaves; empty if everything is visible.
    pub visibility: Vec<u8>,
    /// Hull 0 of every model.
    pub nodes: Vec<Node>,
    /// How textures lie on faces.
    pub texinfos: Vec<TexInfo>,
    /// What is drawn.
    pub faces: Vec<Face>,
    /// RGB lightmaps; empty if the level is unlit.
    pub lighting: Vec<u8>,
    /// Hulls 1 to 3 of every model, which may share nodes.
    pub clipnodes: Vec<ClipNode>,
    /// Leaf 0 serves for all solid space.
    pub leaves: Vec<Leaf>,
    /// Face indices, listed by leaves.
    pub marksurfaces: Vec<u32>,
    /// Pairs of vertex indices. Edge 0 is unused, since it cannot be negated.
    pub edges: Vec<[u32; 2]>,
    /// Edge indices, negative where a face runs along the edge backwards.
    pub surfedges: Vec<i32>,
    /// The world, then each brush entity's geometry.
    pub models: Vec<Model>,
}

/// Points with `normal · p == dist`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plane {
    /// Of unit length.
    pub normal: Vec3,
    /// Map units.
    pub dist: f32,
    /// 0 to 2: the normal is exactly +x, +y or +z. 3 to 5: it is nearest to that axis.
    pub kind: i32,
}

/// A split in hull 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Node {
    /// Index of its plane.
    pub plane: u32,
    /// Front and back: a node, or leaf `-1 - child` if negative.
    pub children: [i32; 2],
    /// Low and high corner of all that is drawn below it.
    pub bounds: [[i32; 3]; 2],
    /// The faces on its plane.
    pub faces: Range<u32>,
}

/// A split in hull 1, 2 or 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClipNode {
    /// Index of its plane.
    pub plane: u32,
    /// Front and back: a clipnode, or a [`Contents`] value if negative.
    pub children: [i32; 2],
}

/// A convex region of hull 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Leaf {
    /// What fills it.
    pub contents: Contents,
    /// Offset of its row in [`Bsp::visibility`]; -1 if it sees everything.
    pub visibility: i32,
    /// Low and high corner.
    pub bounds: [[i32; 3]; 2],
    /// Its part of [`Bsp::marksurfaces`].
    pub marksurfaces: Range<u32>,
    /// Levels of ambient sound.
    pub ambient: [u8; 4],
}

/// A texture and its place in space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TexInfo {
    /// For s and t: texels per unit along x, y and z, then the offset in texels.
    pub axes: [[f32; 4]; 2],
    /// Index of the texture.
    pub texture: u32,
    /// [`TexInfo::SPECIAL`] or 0.
    pub flags: u32,
}

/// A convex polygon, clockwise when seen from the front.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Face {
    /// Index of its plane.
    pub plane: u32,
    /// Whether it faces against the plane's normal.
    pub reversed: bool,
    /// Its part of [`Bsp::surfedges`].
    pub surfedges: Range<u32>,
    /// Index of its texinfo.
    pub texinfo: u32,
    /// The light style of each lightmap; 255 if unused.
    pub styles: [u8; 4],
    /// Offset of its lightmaps in [`Bsp::lighting`]; -1 if it has none.
    pub lightmap: i32,
}

/// The world, or a brush entity's geometry relative to the entity's origin.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Model {
    /// Low and high corner.
    pub bounds: [Vec3; 2],
    /// Engines ignore this, and use the entity's `origin`.
    pub origin: Vec3,
    /// The root of each hull: a node for hull 0, then clipnodes. Negative as in their children.
    pub heads: [i32; 4],
    /// How many leaves it has, apart from leaf 0.
    pub leaf_count: u32,
    /// Its faces.
    pub faces: Range<u32>,
}

impl Plane {
    /// The same plane in `f64`.
    pub fn widened(&self) -> geometry::Plane {
        geometry::Plane {
            normal: self.normal.as_dvec3(),
            dist: self.dist.into(),
        }
    }
}

impl TexInfo {
    /// The face has no lightmap and no limit on its size: sky, and Quake's `*` liquids.
    pub const SPECIAL: u32 = 1;
}

impl Bsp {
    /// The world's key that marks an [open](Bsp::is_open) level.
    pub const OPEN_KEY: &str = "_farlands_open";

    /// Whether it was compiled to stand in a larger world, and so has an outside.
    pub fn is_open(&self) -> bool {
        self.entities
            .first()
            .is_some_and(|world| world.get(Self::OPEN_KEY).is_some())
    }

    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 30;

    /// A face's corners, in order.
    pub fn corners(&self, face: &Face) -> impl Iterator<Item = Vec3> + Clone + use<'_> {
        let surfedges = &self.surfedges[face.surfedges.start as usize..face.surfedges.end as usize];
        surfedges.iter().map(|&edge| {
            let vertex = self.edges[edge.unsigned_abs() as usize][usize::from(edge < 0)];
            self.vertices[vertex as usize]
        })
    }

    /// A face's polygon, in `f64`.
    pub fn winding(&self, face: &Face) -> geometry::Winding {
        geometry::Winding(self.corners(face).map(|corner| corner.as_dvec3()).collect())
    }

    /// A face's plane, with its normal on the side that is drawn.
    pub fn plane_of(&self, face: &Face) -> geometry::Plane {
        let plane = self.planes[face.plane as usize].widened();
        if face.reversed {
            plane.flipped()
        } else {
            plane
        }
    }

    /// The index of the world's leaf that holds a point.
    pub fn leaf_at(&self, point: Vec3) -> usize {
        let mut link = self.models.first().map_or(-1, |world| world.heads[0]);
        while let Ok(node) = usize::try_from(link) {
            let Node {
                plane, children, ..
            } = &self.nodes[node];
            let plane = &self.planes[*plane as usize];
            link = children[usize::from(plane.normal.dot(point) < plane.dist)];
        }
        !link as usize
    }

    /// The box of an entity's brushes where the map has it; `None` if it has none.
    pub fn bounds_of(&self, entity: &Entity) -> Option<geometry::Bounds> {
        let (model, origin) = (self.models.get(entity.brush_model()?)?, entity.origin());
        let corners = (model.bounds).map(|own| own.as_dvec3() + origin.unwrap_or_default());
        Some(geometry::Bounds::of(corners)).filter(|own| own.size().is_finite())
    }

    /// The middle of an entity's brushes, or else its `origin`.
    pub fn position_of(&self, entity: &Entity) -> Option<glam::DVec3> {
        (self.bounds_of(entity).map(|own| own.centre())).or_else(|| entity.origin())
    }

    /// A face's texture, unless its slot is absent.
    pub fn texture_of(&self, face: &Face) -> Option<&Texture> {
        let index = self.texinfos[face.texinfo as usize].texture;
        self.textures.get(index as usize)?.as_ref()
    }
}
