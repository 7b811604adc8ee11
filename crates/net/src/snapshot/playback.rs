//! Where a body is drawn between its samples.

use super::Decoder;
use super::decoder::Sample;
use farlands_sim::{
    Body, BodyId, DQuat, DVec3, Frame, Kind, Location, Motion, Position, TICK, Universe,
};

/// Ticks for which a body goes on without news. The furthest are told of every 16.
const LONGEST_GUESS: f64 = 20.0;
/// Metres. A longer move that no velocity explains is a teleport; stepping into a ship is shorter.
pub const LEAP: f64 = 12.0;
/// Ticks in which all but 1/e of a jump that is hidden has been shown.
pub const EASE: f64 = 6.0;

impl Decoder {
    /// Sets the time, in ticks, at which [`Decoder::shown`] draws. It should rise steadily, and stay a
    /// little behind the newest snapshot.
    pub fn play(&mut self, ticks: f64) {
        self.playback = Some(ticks).filter(|ticks| ticks.is_finite());
    }

    /// A body at the time given to [`Decoder::play`], for a picture whose planets are `lag` ticks
    /// later than that.
    ///
    /// A body in flight is carried on by that lag. Otherwise two ships side by side in orbit would
    /// each see the other a kilometre behind, and a body would jump as it changed frame.
    pub fn shown(&self, id: BodyId, lag: f64) -> Option<Body> {
        let (known, time) = (self.find(id)?, self.playback.unwrap_or(f64::INFINITY));
        let samples = &known.samples.values;
        if known.gone.is_some_and(|gone| gone as f64 <= time) {
            return None;
        }
        let next = samples.partition_point(|(tick, _)| *tick as f64 <= time);
        let pose = |(tick, sample): &(u64, Sample), time: f64| {
            let mut body = sample.state.body(&known.identity.kind, self.lattice);
            let guessed = (time - *tick as f64).min(LONGEST_GUESS);
            let carried = lag * flight(&self.universe, &body.motion);
            coast(&mut body.motion, guessed + carried, guessed);
            if let Some((then, frame, way)) = known.hop
                && then <= *tick
                && frame == body.motion.frame
            {
                let (position, left) = (body.motion.position, ((then as f64 - time) / EASE).exp());
                body.motion.position = position.offset(way * -left).unwrap_or(position);
            }
            body
        };
        let earlier = samples.get(next.checked_sub(1)?)?;
        let Some(later) = samples.get(next) else {
            return Some(pose(earlier, self.playback.unwrap_or(earlier.0 as f64)));
        };
        // If the later one came late, the body goes on from where it had been guessed to be.
        let (start, end) = (later.1.came.max(earlier.0 as f64).min(time), later.0 as f64);
        let (mut from, to) = (pose(earlier, start), pose(later, end));
        if from.motion.frame != to.motion.frame {
            let moment = self.universe.moment(start + lag);
            from.motion = moment
                .convert(&from.motion, to.motion.frame)
                .unwrap_or(to.motion);
            if from.check(&self.universe).is_err() {
                return Some(to);
            }
        }
        if is_leap(&from.motion, &to.motion, end - earlier.0 as f64 + lag) {
            return Some(from);
        }
        Some(between(&from, to, (time - start) / (end - start)))
    }
}

/// 1 for a body that is far from any ground or site, and falling to 0 as it comes near.
fn flight(universe: &Universe, motion: &Motion) -> f64 {
    let plan = universe.plan();
    let share = match motion.frame {
        Frame::Site(_) => 0.0,
        // A planet's own frame reaches half a radius above its hills.
        Frame::Ground(planet) => plan.planets.get(usize::from(planet)).map_or(0.0, |planet| {
            let top = planet.radius + planet.relief;
            ((motion.position - Position::ORIGIN).length() - top - 20.0) / (0.5 * top + 60.0)
        }),
        Frame::Space => (plan.sites.iter())
            .filter_map(|site| match site.location {
                Location::Space(origin) if site.is_open => {
                    Some((motion.position - origin).length() / 2000.0 - 0.5)
                }
                _ => None,
            })
            .fold(1.0, f64::min),
        _ => 1.0,
    };
    share.clamp(0.0, 1.0)
}

fn coast(motion: &mut Motion, moving: f64, turning: f64) {
    let way = motion.velocity * (moving * TICK);
    motion.position = motion.position.offset(way).unwrap_or(motion.position);
    motion.rotation = DQuat::from_scaled_axis(motion.spin * (turning * TICK)) * motion.rotation;
}

/// Whether two motions in one frame are further apart than some ticks of travel explain.
pub fn is_leap(from: &Motion, to: &Motion, ticks: f64) -> bool {
    let speed = from.velocity.length().max(to.velocity.length());
    (to.position - from.position).length() > LEAP + 2.0 * speed * ticks * TICK
}

/// A body at a share of the way between two states in one frame. The rest of it is the later one's.
pub fn between(from: &Body, mut to: Body, share: f64) -> Body {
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
