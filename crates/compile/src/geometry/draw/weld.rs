//! Gives neighbouring faces the same corners, so that no crack sparkles between them.

use super::SAME_CORNER;
use crate::base::box_tree::BoxTree;
use farlands_goldsrc::geometry::{Bounds, ON_PLANE, Plane, Winding};
use glam::{DVec3, I64Vec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The software renderer's buffers hold no larger face.
const MOST_CORNERS: usize = 28;
/// Map units. A coordinate this near a whole number is that number.
const NEARLY_WHOLE: f64 = 0.001;

pub struct Welded {
    pub vertices: Vec<Vec3>,
    /// Each polygon's corners; none if welding left it no area.
    pub rings: Vec<Vec<u32>>,
}

/// Joins close corners, then puts every corner that lies on an edge into that edge.
pub fn weld(polygons: &[&Winding]) -> Welded {
    let mut grid = Grid::default();
    let mut rings: Vec<Vec<u32>> = polygons.iter().map(|polygon| grid.ring(polygon)).collect();
    let points = grid.points;
    let index = BoxTree::new(
        points
            .iter()
            .map(|&point| Bounds::of([point]).grown(ON_PLANE)),
    );
    rings
        .par_iter_mut()
        .zip(polygons)
        .with_min_len(64)
        .for_each(|(ring, polygon)| {
            let plane = Plane::through(polygon.0[0], polygon.area_vector().normalize_or_zero());
            *ring = without_junctions(ring, &plane, &points, &index);
        });
    Welded {
        vertices: points.into_iter().map(DVec3::as_vec3).collect(),
        rings,
    }
}

#[derive(Default)]
struct Grid {
    points: Vec<DVec3>,
    /// The last point in each unit cube; `earlier` leads to the others.
    cubes: FxHashMap<I64Vec3, u32>,
    earlier: Vec<Option<u32>>,
}

impl Grid {
    fn ring(&mut self, polygon: &Winding) -> Vec<u32> {
        if polygon.girth() < SAME_CORNER / 2.0 {
            return Vec::new();
        }
        let mut ring: Vec<u32> = Vec::with_capacity(polygon.0.len());
        for &point in &polygon.0 {
            let corner = self.corner(point);
            if !ring.contains(&corner) {
                ring.push(corner);
            }
        }
        if ring.len() < 3 { Vec::new() } else { ring }
    }

    fn corner(&mut self, point: DVec3) -> u32 {
        let whole = (point + 0.5).floor();
        let point = DVec3::select(
            (point - whole).abs().cmplt(DVec3::splat(NEARLY_WHOLE)),
            whole,
            point,
        );
        // The offset keeps whole and half coordinates well inside their cubes.
        let cube = |point: DVec3| (point + 0.3).floor().as_i64vec3();
        let (low, high) = (cube(point - SAME_CORNER), cube(point + SAME_CORNER));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let last = self.cubes.get(&I64Vec3::new(x, y, z)).copied();
                    let mut members =
                        std::iter::successors(last, |&member| self.earlier[member as usize]);
                    if let Some(same) = members.find(|&m| {
                        self.points[m as usize].distance_squared(point) < SAME_CORNER * SAME_CORNER
                    }) {
                        return same;
                    }
                }
            }
        }
        let index = self.points.len() as u32;
        self.points.push(point.as_vec3().as_dvec3());
        self.earlier.push(self.cubes.insert(cube(point), index));
        index
    }
}

fn without_junctions(ring: &[u32], plane: &Plane, points: &[DVec3], index: &BoxTree) -> Vec<u32> {
    let at = |corner: u32| points[corner as usize];
    let region = Bounds::of(ring.iter().copied().map(at));
    let meets_plane = |(low, high): (f64, f64)| low <= ON_PLANE && high >= -ON_PLANE;
    let is_near = |bounds: &Bounds| bounds.touches(&region) && meets_plane(bounds.range(plane));
    // Each is the edge that a corner joins, how far along, and the corner.
    let mut joining: Vec<(usize, f64, u32)> = ring
        .iter()
        .enumerate()
        .map(|(edge, &corner)| (edge, 0.0, corner))
        .collect();
    index.matching(is_near, |corner| {
        if ring.contains(&corner) {
            return;
        }
        let offsets = (0..ring.len()).filter_map(|edge| {
            let (from, to) = (at(ring[edge]), at(ring[(edge + 1) % ring.len()]));
            let along = (at(corner) - from).dot(to - from) / from.distance_squared(to);
            let apart = from.lerp(to, along).distance_squared(at(corner));
            (along > 0.0 && along < 1.0 && apart < ON_PLANE * ON_PLANE)
                .then_some((apart, edge, along))
        });
        joining.extend(
            offsets
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, edge, along)| (edge, along, corner)),
        );
    });
    joining.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    joining.into_iter().map(|(_, _, corner)| corner).collect()
}

/// Cuts a ring from corner to corner until no piece has too many.
pub fn within_corner_limit(ring: &[u32], position: &impl Fn(u32) -> DVec3) -> Vec<Vec<u32>> {
    let count = ring.len();
    if count <= MOST_CORNERS {
        return if count < 3 {
            Vec::new()
        } else {
            vec![ring.to_vec()]
        };
    }
    let arc = |start: usize, edges: usize| -> Vec<u32> {
        (start..=start + edges).map(|i| ring[i % count]).collect()
    };
    let girth =
        |corners: &Vec<u32>| Winding(corners.iter().copied().map(position).collect()).girth();
    // Many corners lie along one straight edge, so some diagonals would cut off nothing.
    let starts = (0..count).step_by(count.div_ceil(64));
    let diagonals = starts.map(|start| {
        [
            arc(start, count / 2),
            arc(start + count / 2, count - count / 2),
        ]
    });
    let thinner = |halves: &[Vec<u32>; 2]| girth(&halves[0]).min(girth(&halves[1]));
    let halves = diagonals
        .max_by(|a, b| thinner(a).total_cmp(&thinner(b)))
        .unwrap_or_default();
    halves
        .iter()
        .flat_map(|half| within_corner_limit(half, position))
        .collect()
}
