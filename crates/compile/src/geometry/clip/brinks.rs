//! Lips that are not there, but that the engine's trace would stop on.
//!
//! A sliding player is 1/32 above a surface. Where the move crosses a plane, the engine tests the
//! point 1/32 short of it as if it were beyond. If a solid leaf there ends in a sharp edge on that
//! surface, and its path never tests the surface's plane, that point counts as solid. The cure is
//! to test the plane as well.

use crate::base::box_tree::BoxTree;
use crate::base::planes::{PlaneRef, PlaneTable};
use crate::geometry::csg::Surface;
use farlands_goldsrc::geometry::{Bounds, Cell, ON_PLANE, Plane, Split, Winding};
use farlands_goldsrc::trace::MARGIN;
use glam::DVec3;
use std::collections::BTreeSet;

/// Map units from the origin, summed over the axes, past which `f32` eats into the engine's margin.
const ROUNDING_MATTERS: f64 = 16384.0;
/// The cosine between the normals of a wedge of 10 degrees.
const THIN: f64 = -0.985;
/// Map units by which a wedge is followed past its edge.
const LONGEST_WEDGE: f64 = 256.0;

pub struct Brinks<'a> {
    walls: Vec<&'a Surface>,
    index: BoxTree,
    planes: &'a PlaneTable,
}

impl<'a> Brinks<'a> {
    /// `walls` are the surfaces of all that is solid.
    pub fn new(walls: impl Iterator<Item = &'a Surface>, planes: &'a PlaneTable) -> Self {
        let walls: Vec<&Surface> = walls
            .filter(|wall| wall.winding.girth() > ON_PLANE)
            .collect();
        let index = BoxTree::new(
            walls
                .iter()
                .map(|wall| wall.winding.bounds().grown(ON_PLANE)),
        );
        Self {
            walls,
            index,
            planes,
        }
    }

    /// The surfaces whose planes a solid leaf must also test. `path` has the outward planes of
    /// every node above it.
    pub fn guards(&self, cell: &Cell, path: &[PlaneRef]) -> Vec<&'a Surface> {
        let mut guards: Vec<&Surface> = Vec::new();
        for edge in cell
            .edges()
            .filter(|edge| edge.faces.iter().all(|&tag| tag < Cell::BOX_TAGS))
        {
            let sides = edge.faces.map(|tag| self.planes.get(PlaneRef(tag)));
            let is_sharp = sides[0].normal.dot(sides[1].normal) <= -1e-3;
            let is_far = edge.ends[0].abs().element_sum() > ROUNDING_MATTERS;
            if !(is_sharp || is_far) || edge.ends[0].distance(edge.ends[1]) < ON_PLANE {
                continue;
            }
            self.index.touching(&Bounds::of(edge.ends), |wall| {
                let wall = self.walls[wall as usize];
                let floor = self.planes.get(wall.plane);
                let holds_edge = |plane: &Plane| {
                    edge.ends
                        .iter()
                        .all(|&end| plane.distance(end).abs() <= ON_PLANE)
                };
                let stands_in = |&other: &PlaneRef| {
                    let other = self.planes.get(other);
                    other.normal.dot(floor.normal) > 0.9999 && holds_edge(&other)
                };
                // A blunt edge reaches the player only with the help of rounding.
                let clearance = MARGIN * if is_sharp { 0.9 } else { 1.01 }
                    - if is_far {
                        rounding(&floor, edge.ends[0])
                    } else {
                        0.0
                    };
                if holds_edge(&floor)
                    && [[0, 1], [1, 0]].iter().any(|&[a, b]| {
                        jut(edge.ends, [&sides[a], &sides[b]], &floor) > clearance
                            && wall.winding.range(&sides[a]).1 > ON_PLANE
                    })
                    && cell.range(&floor).1 <= ON_PLANE
                    && runs_along(edge.ends, wall, floor.normal)
                    && !path
                        .iter()
                        .chain(guards.iter().map(|guard| &guard.plane))
                        .any(stands_in)
                {
                    guards.push(wall);
                }
            });
        }
        guards
    }

    /// Adds the walls that a thin wedge would stick out of. Its edge need not lie on them: with one
    /// face 1/32 further out, that may move by many units.
    pub fn guard_wedges(&self, cell: &Cell, path: &[PlaneRef], guards: &mut Vec<&'a Surface>) {
        let is_thin = |faces: &[u32; 2]| {
            let normal = |tag: u32| self.planes.get(PlaneRef(tag)).normal;
            faces.iter().all(|&tag| tag < Cell::BOX_TAGS)
                && normal(faces[0]).dot(normal(faces[1])) < THIN
        };
        let faces = cell.edges().map(|edge| edge.faces).filter(is_thin);
        for entered in BTreeSet::from_iter(faces.flatten().map(PlaneRef)) {
            let (face, others) = (
                self.planes.get(entered),
                path.iter().filter(|&&own| own != entered),
            );
            let mut sides = vec![face.moved(MARGIN), face.flipped()];
            sides.extend(
                others
                    .chain(guards.iter().map(|own| &own.plane))
                    .map(|&own| self.planes.get(own)),
            );
            // What the engine takes for this leaf when it comes in through that face.
            let room = Cell::new(cell.bounds().grown(LONGEST_WEDGE));
            let mut phantom = sides.iter().try_fold(room, |own, side| own.cut_by(side, 0));
            let bounds = phantom.as_ref().map_or(Bounds::EMPTY, Cell::bounds);
            self.index.touching(&bounds, |wall| {
                let wall = self.walls[wall as usize];
                let floor = self.planes.get(wall.plane);
                let within =
                    |own: Winding, side: &Plane| match own.split(&side.moved(ON_PLANE), 0.0) {
                        Split::Front => None,
                        Split::Both { back, .. } => Some(back),
                        _ => Some(own),
                    };
                if wall.plane != entered
                    && phantom
                        .as_ref()
                        .is_some_and(|own| own.range(&floor).1 > 0.9 * MARGIN)
                    && cell.range(&floor).1 <= ON_PLANE
                    && sides
                        .iter()
                        .try_fold(wall.winding.clone(), within)
                        .is_some()
                {
                    phantom = phantom.take().and_then(|own| own.cut_by(&floor, 0));
                    guards.push(wall);
                }
            });
        }
    }
}

/// How far towards a floor the engine's `f32` may move a point that slides on it.
fn rounding(floor: &Plane, point: DVec3) -> f64 {
    let step = floor.normal.abs().dot(point.abs()) * f64::from(f32::EPSILON);
    if floor.axis().is_some() {
        0.0
    } else {
        step / 2.0
    }
}

/// How far an edge would rise above a floor if the face that is entered were 1/32 further out.
fn jut(ends: [DVec3; 2], [entered, other]: [&Plane; 2], floor: &Plane) -> f64 {
    let along_other = entered.normal.reject_from_normalized(other.normal);
    let rise = MARGIN * floor.normal.dot(along_other) / along_other.length_squared();
    floor.range(ends).1 + rise
}

/// Whether a stretch of an edge lies on a surface or its rim.
fn runs_along([from, to]: [DVec3; 2], surface: &Surface, normal: DVec3) -> bool {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (a, b) in surface.winding.edges() {
        let rim = Plane::through(a, normal.cross(b - a).normalize_or_zero());
        match [from, to].map(|end| rim.distance(end) - ON_PLANE) {
            [start, end] if start > 0.0 && end > 0.0 => return false,
            [start, end] if start > 0.0 => enter = enter.max(start / (start - end)),
            [start, end] if end > 0.0 => leave = leave.min(start / (start - end)),
            _ => {}
        }
    }
    (leave - enter) * from.distance(to) > 4.0 * ON_PLANE
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::csg::Role;

    #[test]
    fn a_thin_wedge_is_guarded_by_a_wall_that_it_would_reach_past() {
        for (gap, count) in [(1.0, 1), (8.0, 0)] {
            // It thins by a hundredth towards -x, and ends this far inside a wall at x = 0.
            let (mut planes, tip) = (PlaneTable::new(1024.0), DVec3::X * gap);
            let normals = [DVec3::Y, DVec3::new(-0.01, -1.0, 0.0).normalize()];
            let path = normals.map(|normal| planes.intern(normal, tip, 1e-6));
            let cut = |cell: Cell, &side: &PlaneRef| cell.cut_by(&planes.get(side), side.0);
            let cell = path
                .iter()
                .try_fold(Cell::new(Bounds::of([DVec3::ZERO]).grown(64.0)), cut);
            let corners = [[-9.0, -9.0], [-9.0, 9.0], [9.0, 9.0], [9.0, -9.0]];
            let wall = Surface {
                plane: planes.intern(DVec3::NEG_X, DVec3::ZERO, 1e-6),
                winding: Winding(corners.map(|[y, z]| DVec3::new(0.0, y, z)).into()),
                solid: 0,
                side: 0,
                level: 0,
                role: Role::Boundary,
                zone: None,
            };
            let mut guards = Vec::new();
            Brinks::new([&wall].into_iter(), &planes).guard_wedges(
                &cell.unwrap(),
                &path,
                &mut guards,
            );
            assert_eq!(guards.len(), count, "{gap}");
        }
    }
}
