//! Convex polygons and boxes in `f32`, which is fine enough for light and four times as wide.

use glam::Vec3A;

/// A box along the axes.
#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self {
        min: Vec3A::splat(1e20),
        max: Vec3A::splat(-1e20),
    };

    #[inline]
    pub fn at(point: Vec3A) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points
            .into_iter()
            .map(Self::at)
            .fold(Self::EMPTY, Self::join)
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    #[inline]
    pub fn centre(&self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }

    #[inline]
    pub fn half_area(&self) -> f32 {
        let size = self.size().max(Vec3A::ZERO);
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }

    #[inline]
    pub fn nearest(&self, point: Vec3A) -> Vec3A {
        point.max(self.min).min(self.max)
    }
}

/// Each side, as its start and its end.
pub fn edges(corners: &[Vec3A]) -> impl Iterator<Item = (Vec3A, Vec3A)> + '_ {
    let ends = corners.iter().skip(1).chain(corners.first());
    corners.iter().copied().zip(ends.copied())
}

/// The area, and the centre of that area.
pub fn measure(corners: &[Vec3A]) -> (f32, Vec3A) {
    let Some(&first) = corners.first() else {
        return (0.0, Vec3A::ZERO);
    };
    let (mut area, mut moment) = (0.0, Vec3A::ZERO);
    for pair in corners[1..].windows(2) {
        let (a, b) = (pair[0] - first, pair[1] - first);
        let part = a.cross(b).length() / 2.0;
        area += part;
        moment += (a + b) * (part / 3.0);
    }
    (area, first + moment / area.max(1e-12))
}

/// Replaces `out` with the part of a polygon where a linear function is positive.
#[inline]
pub fn clip_into(corners: &[Vec3A], height: impl Fn(Vec3A) -> f32, out: &mut Vec<Vec3A>) {
    out.clear();
    let Some(&last) = corners.last() else { return };
    let mut from = (last, height(last));
    for &corner in corners {
        let to = (corner, height(corner));
        if from.1 * to.1 < 0.0 {
            out.push(from.0.lerp(to.0, from.1 / (from.1 - to.1)));
        }
        if to.1 >= 0.0 {
            out.push(corner);
        }
        from = to;
    }
}

pub fn clipped(corners: &[Vec3A], height: impl Fn(Vec3A) -> f32) -> Vec<Vec3A> {
    let mut out = Vec::with_capacity(corners.len() + 1);
    clip_into(corners, height, &mut out);
    out
}

/// Without the corners that lie in line with their neighbours, which mend T-junctions.
pub fn simplified(corners: &[Vec3A], tolerance: f32) -> Vec<Vec3A> {
    let (mut kept, mut index) = (corners.to_vec(), 0);
    while index < kept.len() && kept.len() > 3 {
        let [before, after] = [kept.len() - 1, 1].map(|step| kept[(index + step) % kept.len()]);
        let off_line = (after - before).cross(kept[index] - before).length();
        if off_line <= tolerance * before.distance(after) {
            kept.remove(index);
        } else {
            index += 1;
        }
    }
    kept
}
