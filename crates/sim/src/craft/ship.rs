//! Thrusters, the hover and the cruise drive.

use super::Chassis;
use super::autopilot::{self, Nearest};
use super::dock::{self, Mooring};
use crate::input::Input;
use crate::math::swing;
use crate::motion::{Motion, Twist};
use crate::surroundings::Surroundings;
use glam::DVec3;

/// Radians a second.
const TURN_RATE: f64 = 1.4;
/// The share of the gap to a wanted velocity or spin that is closed in a second.
const RESPONSE: f64 = 6.0;
/// Metres a second at which the thrusters move a hovering ship.
const HOVERING_PACE: f64 = 15.0;

/// The acceleration that a ship's controls give it. `falling` is what it would have without them.
pub fn fly(
    chassis: &mut Chassis,
    motion: &Motion,
    input: &Input,
    around: &Surroundings,
    falling: DVec3,
) -> Twist {
    let (craft, rotation) = (chassis.craft, motion.rotation);
    let [roll, pitch, yaw] = input.turn.map(f64::from);
    let mut spin = rotation * DVec3::new(roll, -pitch, yaw) * TURN_RATE;
    let hold = |wanted: DVec3| (wanted - motion.velocity) * RESPONSE - falling;
    let course = match (input.dock, input.autopilot) {
        _ if chassis.docked.is_some() => return Twist::ZERO,
        (Some(site), _) => Some(dock::course(chassis, motion, site, around)),
        (None, planet) => {
            planet.map(|planet| autopilot::course(chassis, motion, planet, &around.now))
        }
    };
    let linear = if let Some(course) = course {
        let Some(course) = course else {
            return Twist::ZERO;
        };
        (spin, chassis.is_cruising) = (course.spin.clamp_length_max(TURN_RATE), true);
        hold(course.velocity) + course.acceleration
    } else if input.cruise {
        let limit = Nearest::to(motion, &around.now).map_or(f64::INFINITY, |nearest| {
            nearest.speed_limit() + HOVERING_PACE
        });
        // It gathers speed by a factor a second, so that open space too is left gently.
        let speed = limit
            .min(craft.top_speed)
            .min(1.4 * motion.velocity.length() + HOVERING_PACE);
        chassis.is_cruising = true;
        hold(rotation * DVec3::X * speed)
    } else if input.jump && chassis.wheels_down() == 0 {
        let (base, up) = (Mooring::near(motion, around), rotation * DVec3::Z);
        let upright = swing(up, base.up.unwrap_or(up), rotation * DVec3::X);
        spin += base.spin + upright.clamp_length_max(TURN_RATE);
        let speed = motion.velocity.distance(base.velocity);
        chassis.is_cruising &= speed > HOVERING_PACE;
        let most = if chassis.is_cruising {
            3.0 * speed + falling.length()
        } else {
            0.0
        };
        (hold(base.velocity + rotation * input.levers() * HOVERING_PACE) + base.acceleration)
            .clamp_length_max(craft.acceleration.max(most))
    } else {
        chassis.is_cruising &= motion.velocity.length() > HOVERING_PACE;
        let is_steadied = chassis.driver.is_some() && chassis.wheels_down() == 0;
        if spin == DVec3::ZERO && !is_steadied {
            spin = motion.spin;
        }
        rotation * input.levers() * craft.acceleration
    };
    Twist {
        linear,
        angular: (spin - motion.spin) * RESPONSE,
    }
}
