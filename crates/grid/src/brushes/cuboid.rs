//! A box in the grid's own terms, and the brush that it becomes.

use super::Placement;
use super::textures::Textures;
use crate::picture::PictureId;
use crate::relief::{Block, in_cells};
use crate::things::Direction;
use farlands_goldsrc::map::{Brush, Side, TextureAxis};
use glam::{DVec2, DVec3};

/// After the four sides, which are in the order of [`Direction::ALL`].
pub const TOP: usize = 4;
pub const BOTTOM: usize = 5;

/// What a face shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Skin {
    Hidden,
    Sky,
    Clip,
    Solid(PictureId),
    /// Seen through its holes.
    Masked(PictureId),
}

/// All lengths are in cells, with the height as z.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    pub min: DVec3,
    pub max: DVec3,
    pub skins: [Skin; 6],
    /// The area of each face that is in the open.
    pub areas: [f64; 6],
    /// A point at the foot of the sides' pictures, and half way across them.
    pub anchor: DVec3,
    /// The width and the height of the sides' pictures.
    pub stretch: DVec2,
}

impl Cuboid {
    pub fn new(min: DVec3, max: DVec3, skins: [Skin; 6]) -> Self {
        let size = max - min;
        let [long, wide, flat] = [size.x * size.z, size.y * size.z, size.x * size.y];
        Self {
            min,
            max,
            skins,
            areas: [long, wide, long, wide, flat, flat],
            anchor: DVec3::new(0.5, 0.5, 0.0),
            stretch: DVec2::ONE,
        }
    }

    pub fn of_block(block: &Block) -> Self {
        let mut skins = [Skin::Hidden; 6];
        for side in Direction::ALL {
            let picture = block.pictures[side as usize];
            skins[side as usize] = match block.lattice {
                None => Skin::Solid(picture),
                Some(axis) if axis == side.axis() => Skin::Masked(picture),
                Some(_) => Skin::Hidden,
            };
        }
        if block.lattice.is_none() {
            skins[TOP] = Skin::Solid(block.pictures[0]);
        }
        let [bottom, top] = block.heights.map(in_cells);
        let mut cuboid = Self::new(block.min.extend(bottom), block.max.extend(top), skins);
        cuboid.anchor.z = bottom;
        cuboid
    }

    pub fn brush(&self, placement: &Placement, textures: &Textures) -> Brush {
        let in_map = |point: DVec3| placement.to_map(point.truncate(), point.z);
        let (a, b) = (in_map(self.min), in_map(self.max));
        let (min, max) = (a.min(b), a.max(b));
        let flat = |way: Direction| DVec3::new(way.vector().x, -way.vector().y, 0.0);
        let side = |face: usize| {
            // The way out of the face, and the ways right and down for one who looks at it.
            let (normal, right, down) = match Direction::ALL.get(face) {
                Some(&way) => (flat(way), flat(way.across()), DVec3::NEG_Z),
                None if face == TOP => (DVec3::Z, DVec3::X, DVec3::NEG_Y),
                None => (DVec3::NEG_Z, DVec3::X, DVec3::Y),
            };
            let corner = |way: DVec3| DVec3::select(way.cmpgt(DVec3::ZERO), max, min);
            let points =
                [-right + down, -right - down, right - down].map(|way| corner(normal + way));
            let (name, density) = textures.of(self.skins[face]);
            let axis = |direction: DVec3, start: DVec3, cells: f64| {
                let scale = placement.scale() * cells / density;
                TextureAxis {
                    direction,
                    shift: (-direction.dot(start) / scale).rem_euclid(density),
                    scale,
                }
            };
            let mut side = Side::new(points, name);
            side.axes = if face < TOP {
                let start = in_map(self.anchor) - right * placement.scale() * self.stretch.x / 2.0;
                [
                    axis(right, start, self.stretch.x),
                    axis(down, start, self.stretch.y),
                ]
            } else {
                // Floors and ceilings alike have north at the top of their pictures.
                [DVec3::X, DVec3::NEG_Y].map(|direction| axis(direction, DVec3::ZERO, 1.0))
            };
            side
        };
        Brush::new((0..6).map(side).collect())
    }
}
