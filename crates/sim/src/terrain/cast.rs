//! Rays against the ground.

use super::{Ground, Terrain};
use crate::math::{Stop, enters_ball};
use glam::DVec3;

/// Metres; a point this near the ground is on it.
const TOUCHING: f64 = 1e-7;
/// Each stride is at least this share of the way so far, which bounds a ray that skims a plain.
const LEAST_STRIDE: f64 = 1.0 / 256.0;

#[derive(Clone, Copy)]
struct Sample {
    /// Metres along the ray.
    distance: f64,
    /// Metres over the ground.
    height: f64,
    ground: Ground,
}

impl Terrain {
    /// Where a move first goes under the ground. A crest narrower than a cell may be passed through.
    pub(crate) fn cast(&self, from: DVec3, way: DVec3) -> Option<Stop> {
        let length = way.length();
        let skipped = enters_ball(from, way, self.top + 1.0)? * length;
        let direction = way.normalize_or_zero();
        let (from, reach) = (
            from + direction * skipped,
            (length - skipped).min(2.0 * self.top + 2.0),
        );
        let sample = |distance: f64| {
            let point = from + direction * distance;
            let ground = self.ground(point);
            Sample {
                distance,
                height: point.length() - ground.radius,
                ground,
            }
        };
        let stride = self.cell_size() / 2.0;
        // A wheel's ray is short, and one look at its end usually settles it.
        let mut above = (reach > stride).then(|| sample(0.0));
        let mut below = loop {
            let distance = match above {
                Some(last) if last.height < -TOUCHING => break last,
                Some(last) => {
                    last.distance
                        + (last.height / 2.0)
                            .max(stride)
                            .max(last.distance * LEAST_STRIDE)
                }
                None => reach,
            };
            let next = sample(distance.min(reach));
            match next.height {
                ..0.0 => break next,
                _ if distance >= reach => return None,
                _ => above = Some(next),
            }
        };
        let (mut clear, mut last) = (above.map_or(0.0, |above| above.distance), below);
        for _ in 0..48 {
            // The last triangle's plane, if the ray meets that in between; otherwise the middle.
            let up = (from + direction * last.distance).normalize_or(DVec3::Z);
            let normal = last.ground.normal;
            let meeting = last.distance - last.height * normal.dot(up) / normal.dot(direction);
            let is_between = meeting >= clear && meeting < below.distance;
            last = sample(if is_between {
                meeting
            } else {
                (clear + below.distance) / 2.0
            });
            if last.height.abs() < TOUCHING || below.distance - clear < TOUCHING {
                break;
            } else if last.height < 0.0 {
                below = last;
            } else {
                clear = last.distance;
            }
        }
        let fraction = (skipped + last.distance) / length;
        Some(Stop {
            fraction: if length > 0.0 { fraction } else { 0.0 },
            normal: last.ground.normal,
        })
    }
}
