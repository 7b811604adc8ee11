//! A course from anywhere to a planet's landing place. It has no memory: each tick's velocity
//! follows from where the ship is.

use super::Chassis;
use crate::math::{angle_between, local, ramp, swing};
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use glam::DVec3;

/// The share of its height over the nearest ground that a ship may cover in a second.
const DARING: f64 = 0.9;
/// Metres a second at which a ship lifts off and touches down.
const GENTLE: f64 = 2.5;
/// The height that it keeps, for each metre that it has yet to go over the ground.
const GLIDE_SLOPE: f64 = 1.2;
/// Metres from the landing place within which it has arrived.
const ARRIVED: f64 = 8.0;

/// Along the axes of the ship's frame.
pub struct Course {
    pub velocity: DVec3,
    /// Of its goal, which it must match to stay with that.
    pub acceleration: DVec3,
    pub spin: DVec3,
}

/// The planet whose ground is nearest.
pub struct Nearest {
    planet: u16,
    /// Metres over its ground or sea.
    pub height: f64,
    /// Metres from its centre, along the axes of the ship's frame.
    pub away: DVec3,
}

/// The ship in a planet's turning frame.
fn seen_from(motion: &Motion, planet: u16, now: &Moment) -> Option<Motion> {
    now.convert(motion, Frame::Ground(planet)).ok()
}

impl Nearest {
    pub fn to(motion: &Motion, now: &Moment) -> Option<Self> {
        let planets = (0..)
            .zip(now.universe.globes())
            .filter_map(|(planet, globe)| {
                let seen = seen_from(motion, planet, now)?;
                let point = local(seen.position);
                let is_near = point.length() < globe.ground_zone;
                let ground = if is_near {
                    globe.terrain.ground(point).radius.max(globe.sea)
                } else {
                    globe.terrain.top()
                };
                Some(Self {
                    planet,
                    height: point.length() - ground,
                    away: motion.rotation * seen.rotation.inverse() * point,
                })
            });
        planets.min_by(|a, b| a.height.total_cmp(&b.height))
    }

    pub fn speed_limit(&self) -> f64 {
        GENTLE + DARING * (self.height - 3.0).max(0.0)
    }
}

/// `None` once it has landed there, or if there is no such planet.
pub fn course(chassis: &Chassis, motion: &Motion, planet: u16, now: &Moment) -> Option<Course> {
    let globes = now.universe.globes();
    let (goal, seen, nearest) = (
        globes.get(usize::from(planet))?,
        seen_from(motion, planet, now)?,
        Nearest::to(motion, now)?,
    );
    let point = local(seen.position);
    let (out, distance) = point.normalize_and_length();
    let to_go = angle_between(point, goal.landing) * goal.landing.length();
    if to_go < ARRIVED && nearest.planet == planet && chassis.wheels_down() >= 3 {
        return None;
    }
    let along = goal
        .landing
        .reject_from_normalized(out)
        .normalize_or(out.any_orthonormal_vector());
    let wanted = (goal.landing.length() + GLIDE_SLOPE * (to_go - ARRIVED / 4.0).max(0.0))
        .min(0.8 * goal.ground_zone);
    let way = along * to_go + out * (wanted - distance);
    let (mut direction, length) =
        (motion.rotation * seen.rotation.inverse() * way).normalize_and_length();

    let (up, radius) = nearest.away.normalize_and_length();
    if nearest.planet != planet {
        // Straight up from the ground, then round the planet for as long as it is in the way.
        let globe = &globes[usize::from(nearest.planet)];
        let least_rise =
            1.0 - (2.0 * (radius - globe.terrain.top()) / globe.terrain.top()).clamp(0.0, 1.0);
        let clearing =
            -(1.0 - (globe.ground_zone * globe.ground_zone / (radius * radius)).min(1.0)).sqrt();
        let rise = direction.dot(up).max(least_rise + clearing);
        direction = up * rise
            + direction
                .reject_from_normalized(up)
                .normalize_or(up.any_orthonormal_vector())
                * (1.0 - rise * rise).max(0.0).sqrt();
    }
    let speed = nearest
        .speed_limit()
        .min(DARING * length + GENTLE / 4.0)
        .min(chassis.craft.top_speed);

    // Level near the ground, and nose first far from it.
    let (nose, back) = (motion.rotation * DVec3::X, motion.rotation * DVec3::Z);
    let aloft = ramp(30.0, 300.0, nearest.height)
        * ramp(
            0.2,
            0.6,
            nearest.height / radius + ramp(3e3, 3e4, nearest.height),
        );
    let level = direction.reject_from_normalized(up) + nose.reject_from_normalized(up) * 0.3;
    let heading = level
        .normalize_or(nose)
        .lerp(direction, aloft)
        .normalize_or(nose);
    let steering = swing(nose, heading, back) * ramp(4.0, 20.0, nearest.height);
    Some(Course {
        velocity: direction * speed,
        acceleration: DVec3::ZERO,
        spin: steering + swing(back, up, nose) * (3.0 * (1.0 - aloft)),
    })
}
