//! Thrusters, the hover and the cruise drive.

use super::Chassis;
use super::autopilot::{self, Nearest};
use crate::input::Input;
use crate::math::swing;
use crate::motion::Motion;
use crate::surroundings::Surroundings;
use crate::units::TICK;
use glam::DVec3;

/// Radians a second.
const TURN_RATE: f64 = 1.4;
/// The share of the gap to a wanted velocity or spin that is closed in a second.
const RESPONSE: f64 = 6.0;
/// Metres a second at which the thrusters move a hovering ship.
const HOVERING_PACE: f64 = 15.0;

/// Changes a ship's velocity and spin by one tick of its controls.
pub fn fly(
    chassis: &Chassis,
    motion: &mut Motion,
    input: &Input,
    around: &Surroundings,
    gravity: DVec3,
) {
    let (craft, rotation) = (chassis.craft, motion.rotation);
    let [roll, pitch, yaw] = input.turn.map(f64::from);
    let mut spin = rotation * DVec3::new(roll, -pitch, yaw) * TURN_RATE;
    // The velocity that the drive holds, with gravity's kick since the last move taken out.
    let hold = |motion: &mut Motion, wanted: DVec3, most: f64| {
        motion.velocity -= gravity * TICK;
        motion.velocity += ((wanted - motion.velocity) * RESPONSE).clamp_length_max(most) * TICK;
    };
    if let Some(planet) = input.autopilot {
        let Some(course) = autopilot::course(chassis, motion, planet, &around.now) else {
            return;
        };
        hold(motion, course.velocity, f64::INFINITY);
        spin = course.spin.clamp_length_max(TURN_RATE);
    } else if input.cruise {
        let limit = Nearest::to(motion, &around.now).map_or(f64::INFINITY, |nearest| {
            nearest.speed_limit() + HOVERING_PACE
        });
        // It gathers speed by a factor a second, so that open space too is left gently.
        let speed = limit
            .min(craft.top_speed)
            .min(1.4 * motion.velocity.length() + HOVERING_PACE);
        hold(motion, rotation * DVec3::X * speed, f64::INFINITY);
    } else if input.jump && chassis.wheels_down() == 0 {
        hold(
            motion,
            rotation * input.levers() * HOVERING_PACE,
            craft.acceleration.max(3.0 * motion.velocity.length()),
        );
        let up = rotation * DVec3::Z;
        spin +=
            swing(up, -gravity.normalize_or(-up), rotation * DVec3::X).clamp_length_max(TURN_RATE);
    } else {
        motion.velocity += rotation * input.levers() * (craft.acceleration * TICK);
        let is_steadied = chassis.driver.is_some() && chassis.wheels_down() == 0;
        if spin == DVec3::ZERO && !is_steadied {
            return;
        }
    }
    motion.spin += (spin - motion.spin) * (RESPONSE * TICK);
}
