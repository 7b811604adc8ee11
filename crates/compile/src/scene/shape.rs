//! A brush's polygons, from its planes. Broken brushes are repaired or refused here.

use crate::base::diagnostic::Problem;
use crate::base::planes::{SAME_NORMAL, snapped};
use farlands_goldsrc::geometry::{Bounds, Cell, MAX_COORDINATE, ON_PLANE, Plane, Winding};
use glam::DVec3;

/// Square units. A smaller side is an editor's rounding, not a design.
const LEAST_AREA: f64 = 0.1;
/// Map units. How far a brush may grow when such a side is left out.
const MOST_GROWTH: f64 = 0.5;

/// A convex solid.
#[derive(Clone, Debug)]
pub struct Shape {
    pub faces: Vec<ShapeFace>,
    pub edges: Vec<ShapeEdge>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct ShapeFace {
    /// Which of the planes that it was made from.
    pub side: usize,
    pub plane: Plane,
    pub winding: Winding,
}

#[derive(Clone, Debug)]
pub struct ShapeEdge {
    pub ends: [DVec3; 2],
    /// Of the two faces that meet along it.
    pub normals: [DVec3; 2],
}

/// What lies behind all these planes, each tagged with its side's number.
pub fn enclosed(start: Cell, planes: impl IntoIterator<Item = (usize, Plane)>) -> Option<Cell> {
    planes.into_iter().try_fold(start, |cell, (side, plane)| {
        cell.cut_by(&plane, side as u32)
    })
}

/// Where a brush is that encloses nothing, or too much. Its points alone do not tell, as editors
/// put them anywhere on their planes.
pub fn whereabouts(sides: &[[DVec3; 3]]) -> DVec3 {
    let planes = || {
        sides
            .iter()
            .filter_map(|points| Plane::from_points(*points))
    };
    let middle_if_grown = |growth: f64| {
        let grown = planes().map(|plane| Plane {
            dist: plane.dist + growth,
            ..plane
        });
        let cell = enclosed(Cell::everywhere(), grown.enumerate())?;
        let bounds = Bounds::of(
            cell.corners()
                .filter(|own| own.abs().max_element() < MAX_COORDINATE),
        );
        (!bounds.is_empty()).then(|| bounds.centre())
    };
    let grown = [0.25, 4.0, 64.0].into_iter().find_map(middle_if_grown);
    grown.unwrap_or_else(|| Bounds::of(sides.as_flattened().iter().copied()).centre())
}

impl Shape {
    /// The solid behind the planes of these triples of points. Sides that had to be left out are
    /// passed to `repaired`.
    pub fn from_points(
        sides: &[[DVec3; 3]],
        mut repaired: impl FnMut(usize, Problem),
    ) -> Result<Self, Problem> {
        let mut planes: Vec<(usize, Plane)> = Vec::with_capacity(sides.len());
        let mut repairs = Vec::new();
        for (side, points) in sides.iter().enumerate() {
            match Plane::from_points(*points) {
                Some(plane) => {
                    planes.push((side, Plane::through(points[0], snapped(plane.normal))))
                }
                None => repairs.push((side, Problem::CollinearPoints)),
            }
        }
        let mut shape = Self::from_planes(&planes)?;
        for &(side, plane) in planes
            .iter()
            .filter(|(side, _)| shape.faces.iter().all(|face| face.side != *side))
        {
            let same = |face: &ShapeFace| {
                face.plane.normal.abs_diff_eq(plane.normal, SAME_NORMAL)
                    && plane.distance(face.winding.0[0]).abs() < ON_PLANE
            };
            repairs.push((
                side,
                if shape.faces.iter().any(same) {
                    Problem::RepeatedPlane
                } else {
                    Problem::UselessPlane
                },
            ));
        }
        let is_slight = |face: &&ShapeFace| {
            face.winding.area() < LEAST_AREA || face.winding.girth() < ON_PLANE / 2.0
        };
        let (slight, rest): (Vec<&ShapeFace>, Vec<&ShapeFace>) =
            shape.faces.iter().partition(is_slight);
        if rest.len() < 2 {
            return Err(Problem::NoVolume);
        }
        if !slight.is_empty()
            && let Ok(plain) = Self::from_planes(
                &rest
                    .iter()
                    .map(|face| (face.side, face.plane))
                    .collect::<Vec<_>>(),
            )
            && slight
                .iter()
                .all(|face| face.plane.range(plain.corners()).1 < MOST_GROWTH)
        {
            shape = plain;
        }
        repairs
            .into_iter()
            .for_each(|(side, problem)| repaired(side, problem));
        Ok(shape)
    }

    pub fn from_planes(planes: &[(usize, Plane)]) -> Result<Self, Problem> {
        let cell = enclosed(Cell::everywhere(), planes.iter().copied()).ok_or(Problem::NoVolume)?;
        let bounds = cell.bounds();
        if cell.is_unbounded()
            || bounds.min.abs().max(bounds.max.abs()).max_element() > 2.0 * MAX_COORDINATE
        {
            return Err(Problem::OpenBrush);
        }
        let plane_of =
            |tag: u32| planes[planes.partition_point(|(side, _)| *side < tag as usize)].1;
        let face = |(tag, winding): (u32, Winding)| ShapeFace {
            side: tag as usize,
            plane: plane_of(tag),
            winding,
        };
        let mut faces: Vec<ShapeFace> = cell.faces().into_iter().map(face).collect();
        faces.sort_by_key(|face| face.side);
        let edges = cell
            .edges()
            .filter(|edge| edge.ends[0].distance(edge.ends[1]) > ON_PLANE);
        let edges = edges.map(|edge| ShapeEdge {
            ends: edge.ends,
            normals: edge.faces.map(|tag| plane_of(tag).normal),
        });
        Ok(Self {
            faces,
            edges: edges.collect(),
            bounds,
        })
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.faces
            .iter()
            .flat_map(|face| face.winding.0.iter().copied())
    }

    /// The middle of the part of a stretch that goes through it, and not merely along a face.
    pub fn crossing(&self, [from, to]: [DVec3; 2]) -> Option<DVec3> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for face in &self.faces {
            match [from, to].map(|end| face.plane.distance(end) + ON_PLANE) {
                [start, end] if start > 0.0 && end > 0.0 => return None,
                [start, end] if start > 0.0 => enter = enter.max(start / (start - end)),
                [start, end] if end > 0.0 => leave = leave.min(start / (start - end)),
                _ => {}
            }
        }
        (enter < leave).then(|| from.lerp(to, enter.midpoint(leave)))
    }

    /// The corner that lies furthest along a direction.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.corners()
            .max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
            .unwrap_or_default()
    }

    /// Scales about the origin, then moves. A scale of -1 mirrors it through the origin.
    pub fn transform(&mut self, scale: f64, offset: DVec3) {
        let moved = |point: DVec3| point * scale + offset;
        for face in &mut self.faces {
            let anchor = moved(face.plane.normal * face.plane.dist);
            face.plane = Plane::through(anchor, face.plane.normal * scale.signum());
            face.winding
                .0
                .iter_mut()
                .for_each(|point| *point = moved(*point));
            if scale < 0.0 {
                face.winding.0.reverse();
            }
        }
        for edge in &mut self.edges {
            *edge = ShapeEdge {
                ends: edge.ends.map(moved),
                normals: edge.normals.map(|n| n * scale.signum()),
            };
        }
        self.bounds = Bounds::of([self.bounds.min, self.bounds.max].map(moved));
    }
}
