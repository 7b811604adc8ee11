//! A game's own scenery, as triangles.

use crate::check::{Check, Checked};
use crate::error::{Item, PlanError};
use crate::shape::{Part, check_parts};
use glam::DVec3;
use serde::{Deserialize, Serialize};

const MOST_TRIANGLES: usize = 1 << 22;
/// Metres from the origin.
const FURTHEST: f64 = 1e5;

/// Triangles that a [`Site`](crate::Site) is made of. They need not be closed, and stop bodies from
/// both sides: each is a plate that reaches 13 mm behind its face.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// Metres from the site's origin, with Z up; up to 100 km.
    pub vertices: Vec<DVec3>,
    /// Indices of vertices, anticlockwise from the front; up to 4,194,304.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Adds the surface of a convex part.
    pub fn add(&mut self, part: &Part) -> Result<(), PlanError> {
        check_parts(std::slice::from_ref(part), Check(Item::Whole))?;
        for corners in part.triangles() {
            let first = self.vertices.len() as u32;
            self.vertices.extend(corners);
            self.triangles.push([first, first + 1, first + 2]);
        }
        Ok(())
    }

    /// Each triangle that has an area. The mesh must have been checked.
    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let all = self
            .triangles
            .iter()
            .map(|own| own.map(|index| self.vertices[index as usize]));
        all.filter(|[a, b, c]| (*b - *a).cross(*c - *a).length() > 1e-9)
    }

    pub(crate) fn check(&self, check: Check) -> Checked {
        (self.vertices.iter())
            .try_for_each(|&own| check.each_within("mesh", own, -FURTHEST, FURTHEST))?;
        let is_whole = |own: &[u32; 3]| {
            own.iter()
                .all(|&index| (index as usize) < self.vertices.len())
        };
        if let Some(index) = self.triangles.iter().position(|own| !is_whole(own)) {
            let problem = format!(
                "has {} vertices, and triangle {index} names a later one",
                self.vertices.len()
            );
            return Err(check.fault("mesh", problem));
        }
        let fits = self.triangles.len() <= MOST_TRIANGLES && self.corners().next().is_some();
        check.that(
            fits,
            "mesh",
            "must have from 1 to 4,194,304 triangles with an area",
        )
    }
}
