//! Points four at a time.

use crate::passes::light::polygon::Aabb;
use glam::{BVec4A, Vec3A, Vec3Swizzles, Vec4};
use std::ops::Sub;

/// The most points in a [`Packet`]; a `u32` has a bit for each.
pub const LANES: usize = 32;
pub const GROUPS: usize = LANES / 4;

/// Four vectors.
#[derive(Clone, Copy, Default)]
pub struct Wide {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl Wide {
    #[inline]
    pub fn splat(vector: Vec3A) -> Self {
        Self {
            x: vector.xxxx(),
            y: vector.yyyy(),
            z: vector.zzzz(),
        }
    }

    pub fn of(vectors: [Vec3A; 4]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(vectors.map(|vector| vector[axis])));
        Self { x, y, z }
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline]
    pub fn dot(&self, other: &Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(&self, other: &Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline]
    pub fn scaled(&self, factor: Vec4) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.z * factor,
        }
    }

    #[inline]
    pub fn add_scaled(&mut self, other: &Self, factor: Vec4) {
        self.x += other.x * factor;
        self.y += other.y * factor;
        self.z += other.z * factor;
    }

    #[inline]
    pub fn abs(&self) -> Self {
        Self {
            x: self.x.abs(),
            y: self.y.abs(),
            z: self.z.abs(),
        }
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
}

/// Points that lie close together, and so meet the same few walls on their way to a light.
pub struct Packet {
    pub centre: Vec3A,
    /// Half the size of their box.
    pub reach: Vec3A,
    pub count: usize,
    /// From the centre. The last one fills the spare lanes.
    pub offsets: Vec<Wide>,
}

impl Packet {
    pub fn new(points: &[Vec3A]) -> Self {
        let bounds = Aabb::of(points.iter().copied());
        let centre = bounds.centre();
        let offsets: Vec<Vec3A> = points.iter().map(|&point| point - centre).collect();
        Self {
            centre,
            reach: bounds.size() * 0.5 + 0.001,
            count: points.len(),
            offsets: widened(&offsets),
        }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb {
            min: self.centre - self.reach,
            max: self.centre + self.reach,
        }
    }

    #[inline]
    pub fn all(&self) -> u32 {
        u32::MAX >> (LANES - self.count)
    }

    /// The points whose offsets reach at least so far along a vector.
    #[inline]
    pub fn beyond(&self, way: Vec3A, least: f32) -> u32 {
        let (way, least, mut mask) = (Wide::splat(way), Vec4::splat(least), 0);
        for (group, offset) in self.offsets.iter().enumerate() {
            mask |= way.dot(offset).cmpge(least).bitmask() << (4 * group);
        }
        mask
    }

    #[inline]
    pub fn point(&self, lane: usize) -> Vec3A {
        self.centre + self.offsets[lane / 4].lane(lane % 4)
    }
}

/// Groups of four, with the last vector repeated to fill them.
pub fn widened(vectors: &[Vec3A]) -> Vec<Wide> {
    let group = |four: &[Vec3A]| Wide::of([0, 1, 2, 3].map(|lane| four[lane.min(four.len() - 1)]));
    vectors.chunks(4).map(group).collect()
}

/// The numbers of a mask's bits.
#[inline]
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// A group's values, with 0 where its bits of a mask are clear.
#[inline]
pub fn masked(values: Vec4, mask: u32, group: usize) -> Vec4 {
    const MASKS: [BVec4A; 16] = {
        let (mut masks, mut bits) = ([BVec4A::FALSE; 16], 0);
        while bits < 16 {
            masks[bits] = BVec4A::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0);
            bits += 1;
        }
        masks
    };
    Vec4::select(
        MASKS[(mask >> (4 * group)) as usize % 16],
        values,
        Vec4::ZERO,
    )
}
