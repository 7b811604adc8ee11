//! A place in a universe, in words.

use farlands_sim::{DVec3, Frame, MAP_UNIT, Motion, Plan, Position};

/// Where a body is, in the terms that suit its frame.
pub fn whereabouts(plan: &Plan, motion: &Motion) -> String {
    let point = DVec3::from(motion.position - Position::ORIGIN);
    match motion.frame {
        Frame::Site(site) => {
            let DVec3 { x, y, z } = point / MAP_UNIT;
            format!(
                "in {} at {x:.2} {y:.2} {z:.2}",
                plan.sites[usize::from(site)].name
            )
        }
        Frame::Ground(planet) => {
            let (latitude, longitude) = (
                point.z.atan2(point.truncate().length()).to_degrees(),
                point.y.atan2(point.x).to_degrees(),
            );
            let planet = &plan.planets[usize::from(planet)];
            format!(
                "on {} at {latitude:.3}° {longitude:.3}°, height {:.1} m",
                planet.name,
                point.length() - planet.radius
            )
        }
        Frame::Orbit(planet) => {
            let planet = &plan.planets[usize::from(planet)];
            format!(
                "{:.1} km over {}",
                (point.length() - planet.radius) / 1000.0,
                planet.name
            )
        }
        _ => format!("in space at {:.2}", motion.position),
    }
}
