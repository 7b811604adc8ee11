//! The pieces of surface inside one cell.

use super::NEARLY_PARALLEL;
use crate::base::planes::PlaneTable;
use crate::geometry::csg::{Role, Surface};
use farlands_goldsrc::geometry::{Bounds, EXACT, ON_PLANE, Plane, Winding};
use glam::DVec3;

#[derive(Clone, Copy)]
pub struct Fragment {
    pub surface: u32,
    /// Index into the plane table.
    pub plane: u32,
    pub level: u32,
    pub role: Role,
    /// Thinner than [`ON_PLANE`]. Cuts are exact and keep such slivers, since a cell may be just as
    /// thin there, but they have no say in the choice of planes and seldom cost a node.
    pub is_sliver: bool,
    /// Of the whole surface.
    pub area: f32,
    pub centre: DVec3,
    /// Half the size of its box.
    pub reach: DVec3,
    first: u32,
    count: u32,
}

impl Fragment {
    /// Whether it will need a node.
    pub fn counts(&self) -> bool {
        !self.is_sliver && self.role != Role::Optional
    }
}

/// Sorted by plane.
#[derive(Default)]
pub struct Fragments {
    pub list: Vec<Fragment>,
    points: Vec<DVec3>,
}

impl Fragments {
    pub fn new(surfaces: &[Surface], has_levels: bool) -> Self {
        let mut order: Vec<u32> = (0..surfaces.len() as u32).collect();
        order.sort_by_key(|&index| surfaces[index as usize].plane.index());
        let mut fragments = Self::default();
        for index in order {
            let Surface {
                plane,
                winding,
                level,
                role,
                ..
            } = &surfaces[index as usize];
            let fragment = Fragment {
                surface: index,
                plane: plane.index(),
                level: if has_levels { *level } else { 0 },
                role: *role,
                is_sliver: winding.girth() < ON_PLANE / 2.0,
                area: winding.area() as f32,
                centre: DVec3::ZERO,
                reach: DVec3::ZERO,
                first: 0,
                count: 0,
            };
            fragments.push_new(fragment, |points| points.extend(&winding.0));
        }
        fragments
    }

    #[inline]
    pub fn points(&self, fragment: &Fragment) -> &[DVec3] {
        &self.points[fragment.first as usize..][..fragment.count as usize]
    }

    /// The least and the greatest distance of a fragment from a plane; if it is clear of the plane
    /// by [`ON_PLANE`], perhaps only bounds on them.
    #[inline]
    pub fn range(&self, fragment: &Fragment, plane: &Plane) -> (f64, f64) {
        let (middle, reach) = (
            plane.distance(fragment.centre),
            plane.normal.abs().dot(fragment.reach),
        );
        if middle.abs() - reach > ON_PLANE {
            (middle - reach, middle + reach)
        } else {
            plane.range(self.points(fragment).iter().copied())
        }
    }

    fn push(&mut self, fragment: &Fragment, points: &[DVec3]) {
        self.list.push(Fragment {
            first: self.points.len() as u32,
            ..*fragment
        });
        self.points.extend_from_slice(points);
    }

    fn push_new(&mut self, fragment: Fragment, write: impl FnOnce(&mut Vec<DVec3>)) {
        let first = self.points.len();
        write(&mut self.points);
        let bounds = Bounds::of(self.points[first..].iter().copied());
        let (first, count) = (first as u32, (self.points.len() - first) as u32);
        self.list.push(Fragment {
            centre: bounds.centre(),
            reach: bounds.size() / 2.0,
            first,
            count,
            ..fragment
        });
    }

    /// What lies in front of a plane and behind it. What lies in it, within `tolerance`, goes to `met`.
    pub fn part(
        &self,
        index: u32,
        planes: &PlaneTable,
        tolerance: f64,
        mut met: impl FnMut(&Fragment, &[DVec3]),
    ) -> [Self; 2] {
        let plane = planes.at(index);
        let room = || Self {
            list: Vec::with_capacity(self.list.len()),
            points: Vec::with_capacity(self.points.len()),
        };
        let mut sides = [room(), room()];
        for fragment in &self.list {
            let points = self.points(fragment);
            let (low, high) = self.range(fragment, plane);
            let depths = [high, -low];
            let is_parallel =
                || planes.at(fragment.plane).normal.dot(plane.normal).abs() > NEARLY_PARALLEL;
            if fragment.plane == index || (high.max(-low) <= tolerance && is_parallel()) {
                met(fragment, points);
            } else if high <= EXACT || low >= -EXACT {
                sides[usize::from(high <= EXACT)].push(fragment, points);
            } else {
                for ((side, depth), cut) in
                    sides.iter_mut().zip(depths).zip([plane.flipped(), *plane])
                {
                    let is_near = depth <= tolerance;
                    if is_near && is_parallel() {
                        let mut piece = Vec::new();
                        Winding::clip_into(points, &cut, EXACT, &mut piece);
                        met(fragment, &piece);
                    } else {
                        let piece = Fragment {
                            is_sliver: fragment.is_sliver || is_near,
                            ..*fragment
                        };
                        side.push_new(piece, |out| Winding::clip_into(points, &cut, EXACT, out));
                    }
                }
            }
        }
        sides
    }

    /// Forgets the fragments on a plane.
    pub fn drop_plane(&mut self, plane: u32) {
        self.list.retain(|fragment| fragment.plane != plane);
    }
}
