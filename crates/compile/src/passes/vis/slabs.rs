//! Convex shapes known only by their reach along fixed directions (k-DOPs; Klosowski et al. 1998).
//!
//! Cutting one by a beam takes a few vector instructions where a polygon takes hundreds. For
//! portals along the axes it is exact, and for any other it errs towards seeing more.

use farlands_goldsrc::geometry::Plane;
use glam::{DVec3, Vec4};
use std::array::from_fn;

const GROUPS: usize = 2;
/// How many directions there are, with their opposites.
pub const WAYS: usize = 8 * GROUPS;
const DIRECTIONS: [[f64; 3]; WAYS / 2] = [
    [1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, 0.0, 1.0],
    [0.7, 0.7, 0.0],
    [0.7, -0.7, 0.0],
    [0.92, 0.38, 0.0],
    [0.38, -0.92, 0.0],
    [0.38, 0.92, 0.0],
];

/// Map units taken off a portal's rim. Without it, lines that only graze a wall would pass.
const RIM: f64 = 0.02;
/// Map units added to a portal's thickness, against rounding.
const FILM: f64 = 0.002;

/// Lane `i` and lane `i + GROUPS` hold the reach along opposite directions.
#[derive(Clone, Copy)]
pub struct Slabs([Vec4; 2 * GROUPS]);

impl Slabs {
    pub fn around(corners: impl Iterator<Item = DVec3> + Clone, origin: DVec3) -> Self {
        let reach = DIRECTIONS.map(|direction| {
            let along = corners
                .clone()
                .map(|corner| (corner - origin).dot(direction.into()));
            let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), along| {
                (low.min(along), high.max(along))
            });
            let rounding = high.max(-low) * f64::from(f32::EPSILON);
            let margin = if high - low > 8.0 * RIM { -RIM } else { FILM } + rounding;
            [high + margin, margin - low].map(|reach| reach as f32)
        });
        Self(from_fn(|group| {
            Vec4::from_array(from_fn(|lane| {
                reach[4 * (group % GROUPS) + lane][group / GROUPS]
            }))
        }))
    }

    /// The plane at a reach along one of the first half of the ways.
    pub fn plane(way: usize, reach: f32, origin: DVec3) -> Plane {
        let direction = DVec3::from(DIRECTIONS[way]);
        Plane {
            normal: direction.normalize(),
            dist: (f64::from(reach) + direction.dot(origin)) / direction.length(),
        }
    }

    /// The length along each way.
    #[inline]
    pub fn widths(&self) -> [f32; WAYS] {
        Self(from_fn(|group| self.0[group] + self.opposite(group))).reaches()
    }

    #[inline]
    pub fn reaches(&self) -> [f32; WAYS] {
        from_fn(|way| self.0[way / 4][way % 4])
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        let overlaps = (0..2 * GROUPS).map(|group| self.0[group] + other.opposite(group));
        overlaps.fold(Vec4::MAX, Vec4::min).cmpge(Vec4::ZERO).all()
    }

    #[inline]
    fn opposite(&self, group: usize) -> Vec4 {
        self.0[(group + GROUPS) % (2 * GROUPS)]
    }

    #[inline]
    pub fn join(&self, other: &Self) -> Self {
        Self(from_fn(|group| self.0[group].max(other.0[group])))
    }

    /// How far `other` sticks out, summed over the directions.
    #[inline]
    pub fn excess(&self, other: &Self) -> f32 {
        let beyond = |group: usize| (other.0[group] - self.0[group]).max(Vec4::ZERO);
        (0..2 * GROUPS).map(beyond).sum::<Vec4>().element_sum()
    }
}

/// Part of a shape, in a quarter of the bytes: how far short it falls along each way, in steps of
/// the shape's width.
#[derive(Clone, Copy, Default)]
pub struct Glimpse([u8; WAYS]);

impl Glimpse {
    const STEPS: f32 = 255.0;

    /// It holds all of `part`.
    pub fn new(part: &Slabs, whole: &Slabs) -> Self {
        let (part, widths, whole) = (part.reaches(), whole.widths(), whole.reaches());
        Self(from_fn(|way| {
            ((whole[way] - part[way]) / widths[way] * Self::STEPS) as u8
        }))
    }

    #[inline]
    pub fn of(self, whole: &Slabs) -> Slabs {
        Slabs(from_fn(|group| {
            let steps = Vec4::from_array(from_fn(|lane| self.0[4 * group + lane].into()));
            whole.0[group] - steps * (whole.0[group] + whole.opposite(group)) / Self::STEPS
        }))
    }
}

/// Where lines can be after they have crossed two shapes.
pub struct Cone {
    window: Slabs,
    /// At `t` times the way from the source to the window beyond it, the reach is `window + t * spread`.
    spread: [Vec4; 2 * GROUPS],
    inverse: [Vec4; 2 * GROUPS],
}

impl Cone {
    #[inline]
    pub fn new(source: &Slabs, window: &Slabs) -> Self {
        // The addend keeps a spread of zero from being divided by.
        let spread = from_fn(|group| window.0[group] + source.opposite(group) + 1e-12);
        Self {
            window: *window,
            spread,
            inverse: spread.map(Vec4::recip),
        }
    }

    /// The part of a shape that is in the cone.
    #[inline]
    pub fn clip(&self, shape: &Slabs) -> Option<Slabs> {
        let (mut first, mut last) = (Vec4::ZERO, Vec4::splat(1e12));
        for group in 0..2 * GROUPS {
            let meets = -(shape.opposite(group) + self.window.0[group]) * self.inverse[group];
            let widens = self.spread[group].cmpgt(Vec4::ZERO);
            first = first.max(Vec4::select(widens, meets, Vec4::ZERO));
            last = last.min(Vec4::select(widens, last, meets));
        }
        let (first, last) = (first.max_element(), last.min_element());
        (first <= last).then(|| {
            Slabs(from_fn(|group| {
                let spread = self.spread[group];
                let reach = self.window.0[group] + (spread * first).max(spread * last);
                shape.0[group].min(reach + FILM as f32)
            }))
        })
    }
}
