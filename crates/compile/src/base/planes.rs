//! One table of planes for the whole map, in which near-equal planes are the same plane.

use farlands_goldsrc::bsp;
use farlands_goldsrc::geometry::{Bounds, EXACT, Plane};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Normals that differ by less in every component are the same, as in the compilers that maps
/// were built with.
pub const SAME_NORMAL: f64 = 1e-4;

/// Leans towards no plane that maps favour, and has every axis on its positive side.
const SKEW: DVec3 = DVec3::new(0.301_511, 0.502_519, 0.810_287);
const NORMAL_BUCKETS: f64 = 256.0;
/// Map units. A stored plane this near its anchor is as good as exact.
const WELL_STORED: f64 = 1.0 / 4096.0;

/// A plane of the table, facing one way or the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaneRef(pub u32);

impl PlaneRef {
    pub fn new(index: u32, flipped: bool) -> Self {
        Self(2 * index + u32::from(flipped))
    }

    /// The same for both ways of facing.
    pub fn index(self) -> u32 {
        self.0 / 2
    }

    pub fn is_flipped(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn flipped(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub struct PlaneTable {
    planes: Vec<Plane>,
    /// For each plane, a point of the first face that used it.
    anchors: Vec<DVec3>,
    buckets: FxHashMap<(i32, i32), Vec<u32>>,
    /// For each axis, one plane across it for each whole coordinate that has any.
    axial: [BTreeMap<i64, u32>; 3],
    /// Map units of `dist` to a bucket.
    bucket_depth: f64,
}

/// A normal within [`SAME_NORMAL`] of an axis becomes that axis.
pub fn snapped(normal: DVec3) -> DVec3 {
    let slight = normal.abs().cmplt(DVec3::splat(SAME_NORMAL));
    if slight.bitmask().count_ones() == 2 {
        DVec3::select(slight, DVec3::ZERO, normal.signum())
    } else {
        normal
    }
}

impl PlaneTable {
    /// For geometry that lies within `reach` of the origin.
    pub fn new(reach: f64) -> Self {
        let bucket_depth = (16.0 * SAME_NORMAL * reach).max(4.0);
        Self {
            planes: Vec::new(),
            anchors: Vec::new(),
            buckets: FxHashMap::default(),
            axial: Default::default(),
            bucket_depth,
        }
    }

    /// A BSP's planes under their numbers there, to be looked up and not added to.
    pub fn of_bsp(bsp: &bsp::Bsp) -> Self {
        let planes: Vec<Plane> = bsp.planes.iter().map(bsp::Plane::widened).collect();
        let mut table = Self::new(0.0);
        for (index, plane) in (0..).zip(&planes) {
            table.anchors.push(plane.normal * plane.dist);
            if let Some(axis) = plane.axis().filter(|&axis| plane.normal[axis] == 1.0) {
                table.axial[axis].entry(plane.dist as i64).or_insert(index);
            }
        }
        Self { planes, ..table }
    }

    /// The first plane that has this normal and passes within `tolerance` of `anchor`, or a new one.
    pub fn intern(&mut self, normal: DVec3, anchor: DVec3, tolerance: f64) -> PlaneRef {
        self.intern_through(normal, anchor, &[], tolerance)
    }

    /// As [`PlaneTable::intern`], for a plane that must pass as near to some corners too.
    pub fn intern_through(
        &mut self,
        normal: DVec3,
        anchor: DVec3,
        corners: &[DVec3],
        tolerance: f64,
    ) -> PlaneRef {
        debug_assert!(normal.is_normalized(), "{normal} is no unit normal");
        let flipped = normal.dot(SKEW) < 0.0;
        let plane = Plane::through(
            anchor,
            snapped(if flipped { -normal } else { normal }) + 0.0,
        );
        let key = |lean: f64, depth: f64| {
            let bucket = (plane.normal.dot(SKEW) + lean) * NORMAL_BUCKETS;
            (
                bucket as i32,
                ((plane.dist + depth) / self.bucket_depth + 0.37).floor() as i32,
            )
        };
        // A slight turn of the normal changes `dist` in proportion to the distance from the origin.
        let depth = tolerance
            + if plane.axis().is_some() {
                0.0
            } else {
                SAME_NORMAL * anchor.abs().element_sum()
            };
        let (low, high) = (
            key(-2.0 * SAME_NORMAL, -depth),
            key(2.0 * SAME_NORMAL, depth),
        );
        let matches = |&index: &u32| {
            let other = &self.planes[index as usize];
            other.normal.abs_diff_eq(plane.normal, SAME_NORMAL)
                && other.distance(anchor).abs() < tolerance
                && corners
                    .iter()
                    .all(|&corner| other.distance(corner).abs() < tolerance)
        };
        let keys =
            (low.0..=high.0).flat_map(|lean| (low.1..=high.1).map(move |depth| (lean, depth)));
        let found = keys
            .filter_map(|key| self.buckets.get(&key)?.iter().copied().find(matches))
            .min();
        let home = key(0.0, 0.0);
        let index = found.unwrap_or_else(|| {
            let index = self.planes.len() as u32;
            self.buckets.entry(home).or_default().push(index);
            if let Some(axis) = plane.axis() {
                self.axial[axis].entry(plane.dist as i64).or_insert(index);
            }
            self.planes.push(plane);
            self.anchors.push(anchor);
            index
        });
        PlaneRef::new(index, flipped)
    }

    /// Adds the planes across each axis of a box that lie at multiples of its step.
    pub fn add_lattice(&mut self, bounds: Bounds, steps: DVec3) {
        for (axis, normal) in DVec3::AXES.into_iter().enumerate() {
            let step = steps[axis];
            let [first, last] = [bounds.min, bounds.max].map(|corner| (corner[axis] / step) as i64);
            for multiple in first..=last {
                self.intern(normal, normal * step * multiple as f64, EXACT);
            }
        }
    }

    #[inline]
    pub fn get(&self, plane: PlaneRef) -> Plane {
        let stored = self.at(plane.index());
        if plane.is_flipped() {
            stored.flipped()
        } else {
            *stored
        }
    }

    #[inline]
    pub fn at(&self, index: u32) -> &Plane {
        &self.planes[index as usize]
    }

    /// A plane across an axis, at or just beyond a coordinate.
    pub fn axial_near(&self, axis: usize, coordinate: f64) -> Option<u32> {
        self.axial[axis]
            .range(coordinate as i64..)
            .next()
            .map(|(_, &index)| index)
    }

    pub fn len(&self) -> usize {
        self.planes.len()
    }

    /// A plane as the file holds it. Rounding turns it about its anchor, not about the origin.
    pub fn stored(&self, index: u32) -> bsp::Plane {
        let plane = self.at(index);
        let anchor = self.anchors[index as usize];
        let normal = match plane.axis() {
            Some(_) => plane.normal.as_vec3(),
            None => fitted_normal(plane.normal.as_vec3(), anchor),
        };
        let kind = plane
            .axis()
            .unwrap_or_else(|| 3 + normal.abs().max_position());
        bsp::Plane {
            normal,
            dist: normal.as_dvec3().dot(anchor) as f32 + 0.0,
            kind: kind as i32,
        }
    }
}

/// Far out, `dist` has steps of up to 1/32 unit. One of the normals a few bits away gives a
/// `dist` that falls almost on a step, and turns the plane by next to nothing.
fn fitted_normal(normal: Vec3, anchor: DVec3) -> Vec3 {
    let miss = |normal: &Vec3| {
        let dist = normal.as_dvec3().dot(anchor);
        (dist - f64::from(dist as f32)).abs().max(WELL_STORED)
    };
    if miss(&normal) <= WELL_STORED {
        return normal;
    }
    let near = |n: f32| {
        let steps = [0, 1, -1, 2, -2]
            .into_iter()
            .take(if n == 0.0 { 1 } else { 5 });
        steps.map(move |step| f32::from_bits(n.to_bits().wrapping_add_signed(step)))
    };
    let normals = near(normal.x).flat_map(|x| {
        near(normal.y).flat_map(move |y| near(normal.z).map(move |z| Vec3::new(x, y, z)))
    });
    normals
        .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        .unwrap_or(normal)
}
