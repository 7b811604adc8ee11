//! Where a body is drawn between two of its states.

use crate::body::{Body, Kind};
use crate::motion::Motion;
use crate::units::TICK;
use crate::universe::Universe;
use glam::DVec3;

/// Metres a second. Only a cruise drive is faster, whose speed changes too much to foretell a move.
const CRUISING: f64 = 50_000.0;

/// The time between two states of a body, in ticks.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// That of the first state.
    pub start: f64,
    /// From that to the second.
    pub ticks: f64,
    /// For how long a change of velocity may have acted unseen.
    pub doubt: f64,
}

impl Span {
    /// Metres. A longer move that no velocity explains is a teleport; stepping into a ship is shorter.
    pub const LEAP: f64 = 12.0;

    /// From a tick to the next.
    pub fn after(tick: u64) -> Self {
        Self {
            start: tick as f64,
            ticks: 1.0,
            doubt: 1.0,
        }
    }

    /// A body at a share of the way between its states, in the frame of the second. A teleport is not
    /// shown until the end.
    pub fn blend(self, universe: &Universe, [mut from, to]: [Body; 2], share: f64) -> Body {
        let flown = |mut body: Body, share: f64| {
            let (motion, seconds) = (&mut body.motion, share * self.ticks * TICK);
            motion.position =
                (motion.position.offset(motion.velocity * seconds)).unwrap_or(motion.position);
            body
        };
        if from.motion.frame != to.motion.frame {
            let seen = universe
                .moment(self.start)
                .convert(&from.motion, to.motion.frame);
            from.motion = seen.unwrap_or(to.motion);
            if seen.is_err() || from.check(universe).is_err() {
                return flown(to, share - 1.0);
            }
        }
        match self.is_leap(&from.motion, &to.motion) {
            true => flown(from, share),
            false => between(&from, to, share),
        }
    }

    /// Whether two motions in one frame are further apart than their velocities explain. A speed that
    /// both share counts for nothing, so a teleport in orbit is seen as one on the ground is.
    pub fn is_leap(self, from: &Motion, to: &Motion) -> bool {
        let expected = from.velocity.midpoint(to.velocity) * (self.ticks * TICK);
        let cruise = (from.velocity.length().max(to.velocity.length()) - CRUISING).max(0.0);
        let slack = 2.0 * (from.velocity.distance(to.velocity) + cruise) * self.doubt * TICK;
        DVec3::from(to.position - from.position).distance(expected) > Self::LEAP + slack
    }
}

/// A body at a share of the way between two states in one frame. The rest of it is the later one's.
fn between(from: &Body, mut to: Body, share: f64) -> Body {
    let (start, motion) = (&from.motion, &mut to.motion);
    let whole = DVec3::from(motion.position - start.position);
    motion.position = start
        .position
        .offset(whole * share)
        .unwrap_or(motion.position);
    motion.rotation = start.rotation.slerp(motion.rotation, share).normalize();
    motion.velocity = start.velocity.lerp(motion.velocity, share);
    motion.spin = start.spin.lerp(motion.spin, share);
    match (&from.kind, &mut to.kind) {
        (Kind::Walker(start), Kind::Walker(walker)) => {
            // The yaw keeps step with the rotation, so that `Walker::gaze` stays true.
            let turn = (walker.yaw - start.yaw + 180.0).rem_euclid(360.0) - 180.0;
            walker.yaw = start.yaw + turn * share as f32;
            walker.pitch = start.pitch + (walker.pitch - start.pitch) * share as f32;
            if walker.is_ducked != start.is_ducked {
                // The centre jumps as the hull changes, and the eyes do not.
                let rise = motion.rotation.mul_vec3(DVec3::Z);
                let rest = rise * rise.dot(whole) * (1.0 - share);
                motion.position = motion.position.offset(rest).unwrap_or(motion.position);
            }
        }
        (Kind::Craft(start), Kind::Craft(chassis)) => {
            chassis.steering = start.steering + (chassis.steering - start.steering) * share;
        }
        _ => {}
    }
    to
}
