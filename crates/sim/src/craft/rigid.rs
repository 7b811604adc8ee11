//! A craft's box as a rigid body of one kilogram, against ground that does not give.

use super::Chassis;
use crate::level::Hull;
use crate::math::swing;
use crate::motion::{Impact, Motion};
use crate::plan::Craft;
use crate::surroundings::Footing;
use crate::units::{MAP_UNIT, TICK};
use glam::{DMat3, DVec3};

const SCRAPING_FRICTION: f64 = 0.45;

pub struct Rigid<'a> {
    pub motion: &'a mut Motion,
    /// Metres from the frame's origin.
    pub centre: DVec3,
    inverse_inertia: DMat3,
}

impl<'a> Rigid<'a> {
    pub fn new(craft: &Craft, motion: &'a mut Motion, centre: DVec3) -> Self {
        Self {
            inverse_inertia: craft.inverse_inertia(motion.rotation),
            motion,
            centre,
        }
    }

    pub fn velocity_at(&self, arm: DVec3) -> DVec3 {
        self.motion.velocity + self.motion.spin.cross(arm)
    }

    pub fn kick(&mut self, arm: DVec3, impulse: DVec3) {
        self.motion.velocity += impulse;
        self.motion.spin += self.inverse_inertia * arm.cross(impulse);
    }

    /// The impulse along a unit direction that would stop a point's motion along it.
    pub fn stopping(&self, arm: DVec3, direction: DVec3) -> f64 {
        let lever = arm.cross(direction);
        -self.velocity_at(arm).dot(direction) / (1.0 + lever.dot(self.inverse_inertia * lever))
    }

    pub fn float(&mut self, submerged: f64, gravity: DVec3) {
        let drag = 1.0 - 1.5 * submerged * TICK;
        self.motion.velocity = self.motion.velocity * drag - gravity * (1.3 * submerged * TICK);
        self.motion.spin *= drag;
    }

    /// A driver can rock an overturned craft back onto its wheels.
    pub fn right_itself(&mut self, gravity: DVec3) {
        let (up, ahead) = (
            self.motion.rotation * DVec3::Z,
            self.motion.rotation * DVec3::X,
        );
        let way = swing(up, -gravity.normalize_or(-up), ahead);
        if way.length() > 0.8 {
            let roll = ahead * way.dot(ahead).signum();
            self.motion.spin = (way.normalize() + roll).normalize() * 3.0;
        }
    }

    /// Keeps the box out of the ground and walls. Returns the hardest knock, and a move outwards.
    pub fn scrape(&mut self, chassis: &Chassis, footing: &Footing) -> (Option<Impact>, DVec3) {
        let touches = self.touches(chassis, footing);
        let (mut push, mut impact) = (DVec3::ZERO, None::<Impact>);
        for &(arm, normal, depth) in &touches {
            push += normal * (depth - push.dot(normal)).max(0.0);
            let speed = (-self.velocity_at(arm).dot(normal)).max(0.0);
            if impact.is_none_or(|impact| speed > impact.speed) {
                impact = Some(Impact { normal, speed });
            }
        }
        for &(arm, normal, _) in touches.iter().cycle().take(4 * touches.len()) {
            let press = self.stopping(arm, normal).max(0.0);
            self.kick(arm, normal * press);
            let sliding = self
                .velocity_at(arm)
                .reject_from_normalized(normal)
                .normalize_or_zero();
            self.kick(
                arm,
                sliding * self.stopping(arm, sliding).max(-SCRAPING_FRICTION * press),
            );
        }
        // Part of the way each tick, so that a resting box stays in touch.
        (impact, push * 0.4)
    }

    /// The arm, the normal and the depth of each place where the box is in something.
    fn touches(&self, chassis: &Chassis, footing: &Footing) -> Vec<(DVec3, DVec3, f64)> {
        let craft = &chassis.craft;
        let (half, sides): (DVec3, &[f64]) = match footing {
            // Small boxes along its sides leave no gap for a post to pass through.
            Footing::Site(_) => (
                (craft.half_size - Hull::Ducked.half_size() * MAP_UNIT).max(DVec3::ZERO),
                &[-1.0, 0.0, 1.0],
            ),
            Footing::Terrain(terrain, _) => {
                let rides_high = chassis.springs.iter().all(|spring| {
                    spring.is_some_and(|length| length > craft.half_size.z + 0.3 * craft.travel)
                });
                if rides_high
                    || self.centre.length() - terrain.ground(self.centre).radius
                        > 2.0 * craft.half_size.length()
                {
                    return Vec::new();
                }
                (craft.half_size, &[-1.0, 1.0])
            }
            Footing::Void => return Vec::new(),
        };
        let heights: &[f64] = if half.z > 0.0 { &[-1.0, 1.0] } else { &[0.0] };
        let ring = sides
            .iter()
            .flat_map(|&x| sides.iter().map(move |&y| [x, y]))
            .filter(|&place| place != [0.0; 2]);
        let arms = ring.flat_map(|[x, y]| {
            heights
                .iter()
                .map(move |&z| self.motion.rotation * (DVec3::new(x, y, z) * half))
        });
        let touch = |arm: DVec3| {
            let stop = footing.cast(self.centre, arm, Hull::Ducked)?;
            Some((
                arm,
                stop.normal,
                (stop.fraction - 1.0) * arm.dot(stop.normal),
            ))
        };
        arms.filter_map(touch).collect()
    }
}
