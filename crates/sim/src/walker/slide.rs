//! Moving a box along what it meets, in map units.

use super::{STEP, WALKABLE};
use crate::level::{Hull, Solids};
use crate::units::TICK;
use glam::DVec3;

const SWEEPS: usize = 4;

#[derive(Clone, Copy)]
pub struct Slider {
    pub origin: DVec3,
    pub velocity: DVec3,
    pub hull: Hull,
    /// The normal that took the most speed from it, and how much.
    pub impact: Option<(DVec3, f64)>,
}

/// Without the part along a normal, and without what is too slow to matter.
fn clipped(velocity: DVec3, normal: DVec3) -> DVec3 {
    let along = velocity - normal * velocity.dot(normal);
    DVec3::select(along.abs().cmplt(DVec3::splat(0.1)), DVec3::ZERO, along)
}

/// A velocity that enters none of the planes: along one, along the crease of two, or none.
fn between(velocity: DVec3, planes: &[DVec3]) -> DVec3 {
    let along_one = planes.iter().enumerate().find_map(|(index, &normal)| {
        let along = clipped(velocity, normal);
        planes
            .iter()
            .enumerate()
            .all(|(other, plane)| other == index || along.dot(*plane) >= 0.0)
            .then_some(along)
    });
    along_one.unwrap_or_else(|| match planes {
        [a, b] => velocity.project_onto_normalized(a.cross(*b).normalize_or_zero()),
        _ => DVec3::ZERO,
    })
}

impl Slider {
    pub fn note_impact(&mut self, normal: DVec3) {
        let speed = -self.velocity.dot(normal);
        if speed > self.impact.map_or(0.0, |(_, most)| most) {
            self.impact = Some((normal, speed));
        }
    }

    /// One tick's move, along whatever is in the way.
    pub fn slid(mut self, solids: &Solids, is_airborne: bool) -> Self {
        let (first, mut unclipped) = (self.velocity, self.velocity);
        let (mut planes, mut count) = ([DVec3::ZERO; SWEEPS], 0);
        let (mut time_left, mut has_moved) = (TICK, false);
        for _ in 0..SWEEPS {
            let sweep = solids.sweep(
                self.origin,
                self.origin + self.velocity * time_left,
                self.hull,
            );
            if sweep.starts_solid {
                break;
            }
            if sweep.fraction > 0.0 {
                (self.origin, unclipped, count, has_moved) = (sweep.end, self.velocity, 0, true);
            }
            if sweep.fraction == 1.0 {
                break;
            }
            self.note_impact(sweep.normal);
            time_left -= time_left * sweep.fraction;
            planes[count] = sweep.normal;
            count += 1;
            self.velocity = between(unclipped, &planes[..count]);
            // Turning back would make it shiver in a corner.
            if (count > 1 || !is_airborne) && self.velocity.dot(first) <= 0.0 {
                self.velocity = DVec3::ZERO;
                break;
            }
        }
        if !has_moved {
            self.velocity = DVec3::ZERO;
        }
        self
    }

    /// One tick's move on the ground: along it, or over a step if that gets further.
    pub fn walked(self, solids: &Solids) -> Self {
        let level = self.slid(solids, false);
        if level.impact.is_none() {
            return level;
        }
        let raised = solids
            .sweep(self.origin, self.origin + DVec3::Z * STEP, self.hull)
            .end;
        let mut over = Self {
            origin: raised,
            ..self
        }
        .slid(solids, false);
        let landing = solids.sweep(over.origin, over.origin - DVec3::Z * STEP, self.hull);
        (over.origin, over.velocity.z) = (landing.end, level.velocity.z);
        let covered = |end: &Self| (end.origin - self.origin).truncate().length_squared();
        if landing.normal.z < WALKABLE || covered(&over) < covered(&level) {
            level
        } else {
            over
        }
    }
}
