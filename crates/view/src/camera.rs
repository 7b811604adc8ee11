//! Where the eye is: in a walker's head, behind a craft, or flying free.

use farlands_sim::{Body, Frame, Input, Moment, Motion, Position, Surroundings};
use glam::{DMat3, DQuat, DVec3};

/// Metres a second: a walk, and enough to cross a solar system in seconds.
const SPEEDS: [f64; 2] = [1.5, 1e12];

/// The motion of a body between two ticks, in the later one's frame. `then` is the earlier's moment.
pub fn between(earlier: &Motion, then: &Moment, later: &Motion, part: f64) -> Motion {
    let (Ok(earlier), mut motion) = (then.convert(earlier, later.frame), *later) else {
        return *later;
    };
    let back = DVec3::from(earlier.position - later.position);
    // A teleport is no move to be shown.
    if back.length() < 2.0 + (earlier.velocity.length() + later.velocity.length()) / 30.0 {
        motion.position = later
            .position
            .offset(back * (1.0 - part))
            .unwrap_or(later.position);
        motion.rotation = earlier.rotation.lerp(later.rotation, part);
    }
    motion
}

fn moved(mut motion: Motion, way: DVec3, rotation: DQuat) -> Motion {
    (motion.position, motion.rotation) = (
        motion.position.offset(way).unwrap_or(motion.position),
        rotation.normalize(),
    );
    motion
}

/// The axes that a direction is told in at a place: east, north and up over a planet's ground, and
/// elsewhere the frame's own.
pub fn horizon(place: &Motion) -> DQuat {
    let Frame::Ground(_) = place.frame else {
        return DQuat::IDENTITY;
    };
    let up = DVec3::from(place.position - Position::ORIGIN).normalize_or(DVec3::Z);
    let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
    DQuat::from_mat3(&DMat3::from_cols(east, up.cross(east), up))
}

/// The turn by some degrees to the left and up.
pub fn looking(yaw: f64, pitch: f64) -> DQuat {
    DQuat::from_rotation_z(yaw.to_radians()) * DQuat::from_rotation_y(-pitch.to_radians())
}

/// Tips a rotation by the shortest arc, so that its up is against gravity where there is any.
fn upright(rotation: DQuat, motion: &Motion, moment: &Moment) -> DQuat {
    let is_near_ground = matches!(motion.frame, Frame::Ground(_) | Frame::Site(_));
    let up = (-moment.gravity(motion.frame, motion.position))
        .try_normalize()
        .filter(|_| is_near_ground);
    up.map_or(rotation, |up| {
        (DQuat::from_rotation_arc(rotation * DVec3::Z, up) * rotation).normalize()
    })
}

/// The eyes of a walker, turned by an input that may be newer than their last tick.
pub fn eyes_of(body: &Body, input: &Input) -> Motion {
    let walker = body.walker().copied().unwrap_or_default();
    walker.eye(&body.motion, input)
}

/// On a boom behind a vehicle or a ship, which walls and hills shorten. `look` swings it round a
/// vehicle, in degrees to the left and up.
pub fn behind(
    body: &Body,
    [yaw, pitch]: [f64; 2],
    moment: &Moment,
    around: &Surroundings,
) -> Motion {
    let (motion, craft) = (body.motion, body.chassis().map(|chassis| chassis.craft));
    let size = craft.map_or(1.0, |craft| craft.half_size.length());
    let (base, swing) = if craft.is_some_and(|craft| craft.flies) {
        (motion.rotation, looking(0.0, -8.0))
    } else {
        (
            upright(motion.rotation, &motion, moment),
            looking(yaw, (pitch - 10.0).max(-89.0)),
        )
    };
    let boom = base * (DVec3::Z * 0.65 + swing * DVec3::X * -2.9) * size;
    let open = around.open_part(motion.frame, motion.position, boom * 1.08);
    moved(motion, boom * open, base * swing)
}

/// A camera that passes through everything, at any speed.
#[derive(Clone, Copy, Debug)]
pub struct Flyer {
    /// Level, before the input's yaw and pitch.
    base: Motion,
    speed: f64,
}

impl Flyer {
    /// At an eye that looks as `input` does.
    pub fn new(eye: Motion, input: &Input) -> Self {
        let level = eye.rotation * looking(input.yaw.into(), input.pitch.into()).inverse();
        Self {
            base: moved(eye, DVec3::ZERO, level),
            speed: 12.0,
        }
    }

    /// Metres a second.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Each notch doubles or halves it.
    pub fn change_speed(&mut self, notches: i32) {
        self.speed = (self.speed * f64::from(notches).exp2()).clamp(SPEEDS[0], SPEEDS[1]);
    }

    /// Moves on, and returns the eye. It turns with the planet that it is near.
    pub fn fly(&mut self, input: &Input, seconds: f64, moment: &Moment) -> Motion {
        let look = looking(input.yaw.into(), input.pitch.into());
        let rise = DVec3::Z * (f64::from(input.jump) - f64::from(input.duck));
        let wish = look * DVec3::new(input.forward.into(), input.left.into(), 0.0) + rise;
        self.base.velocity = self.base.rotation * wish.clamp_length_max(1.0) * self.speed;
        let base = moment.settled(moved(
            self.base,
            self.base.velocity * seconds,
            self.base.rotation,
        ));
        let level = base.rotation.lerp(
            upright(base.rotation, &base, moment),
            (4.0 * seconds).min(1.0),
        );
        self.base = moved(base, DVec3::ZERO, level);
        moved(self.base, DVec3::ZERO, level * look)
    }
}
