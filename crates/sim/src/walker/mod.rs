//! People on foot. In a site they move as a Half-Life player does; on a planet they keep its pace
//! and follow the surface.

mod footing;
mod planet;
mod site;
mod slide;

pub use footing::{Support, find_support, shove, walls};
pub use planet::along_surface;

use crate::bytes::GameState;
use crate::check::{Check, Checked};
use crate::id::BodyId;
use crate::input::Input;
use crate::level::Hull;
use crate::math::{about, with_up, yaw};
use crate::moment::Moment;
use crate::motion::{Frame, Impact, Motion, TOP_SPEED, TOP_SPIN};
use crate::surroundings::Surroundings;
use crate::units::{DUCK_DROP, HALF_HEIGHT, MAP_UNIT, TICK};
use farlands_goldsrc::player;
use farlands_space::OutOfRange;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Map units a second.
const RUN: f64 = 320.0;
const DUCKED_PACE: f64 = 0.333;
/// Map units a second. Below this, friction is as strong as at it.
const STOP_SPEED: f64 = 100.0;
/// Map units a second. In the air, a walker steers only up to this speed along their wish.
const AIR_WISH: f64 = 30.0;
/// Shares of the speed that are lost and gained in a second.
const FRICTION: f64 = 4.0;
const ACCELERATION: f64 = 10.0;
/// Map units.
const STEP: f64 = 18.0;
/// The least `normal · up` of ground that can be stood on.
pub const WALKABLE: f64 = 0.7;
/// Map units a second. A walker who rises faster has left the ground.
const LIFT_OFF: f64 = 180.0;
/// How long ducking takes on the ground.
const DUCK_TICKS: u8 = 24;
/// Metres a second squared that a walker's suit gives in free fall.
const THRUST: f64 = 1.0;
/// Metres a second squared. A weaker pull gives no up.
const FAINTEST: f64 = 1e-4;

/// What a walker remembers from tick to tick, besides their [`Motion`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Walker {
    /// The last input's, which the body's rotation has taken in.
    pub yaw: f32,
    /// The last input's. The body stays upright.
    pub pitch: f32,
    /// Whether they stand on something.
    pub is_grounded: bool,
    /// Whether they have the low hull.
    pub is_ducked: bool,
    /// Ticks for which they have been on their way down.
    pub ducking: u8,
    /// Whether they have jumped since the button was last up.
    pub has_jumped: bool,
    /// Whether the last input had [`Input::activate`].
    pub is_activating: bool,
    /// 0 dry, 1 feet, 2 waist, 3 eyes.
    pub water_level: u8,
    /// Ticks left of a hop out of water.
    pub hopping: u8,
    /// The vehicle or ship that they sit in.
    pub riding: Option<BodyId>,
    /// Their seat in that; 0 is the driver's.
    pub seat: u8,
    /// The body that they stand on.
    pub support: Option<Support>,
    /// Whether a push has raised them, so that the ground lets go however slowly they rise.
    pub is_lifted: bool,
    /// What the game's [`Controller`](crate::Controller) remembers.
    #[serde(default)]
    pub game: GameState,
}

impl Walker {
    /// Metres from the centre up to the eyes.
    pub fn eye_height(&self) -> f64 {
        if self.is_ducked {
            return MAP_UNIT * (player::DUCKED_EYE_HEIGHT - player::DUCKED_ORIGIN_HEIGHT);
        }
        let sunk = f64::from(self.ducking) / f64::from(DUCK_TICKS)
            * (player::EYE_HEIGHT - player::DUCKED_EYE_HEIGHT);
        MAP_UNIT * (player::EYE_HEIGHT - player::ORIGIN_HEIGHT - sunk)
    }

    /// Turns the body's axes into those of the eyes, for an input that may be newer than the last.
    pub fn gaze(&self, input: &Input) -> DQuat {
        let input = input.clamped();
        yaw(f64::from(input.yaw) - f64::from(self.yaw))
            * about(DVec3::Y, -f64::from(input.pitch).to_radians())
    }

    pub(crate) fn half_height(&self) -> f64 {
        HALF_HEIGHT
            - if self.is_ducked {
                DUCK_DROP * MAP_UNIT
            } else {
                0.0
            }
    }

    pub(crate) fn hull(&self) -> Hull {
        if self.is_ducked {
            Hull::Ducked
        } else {
            Hull::Standing
        }
    }

    pub(crate) fn check(&self, check: Check) -> Checked {
        let is_angle = self.yaw.abs() <= 1e9 && self.pitch.abs() <= 90.0;
        check.that(is_angle, "yaw", "is no angle")?;
        self.support.map_or(Ok(()), |support| {
            check.that(support.normal.is_normalized(), "support", "has no normal")?;
            check.within("support", support.spin, -4.0 * TOP_SPIN, 4.0 * TOP_SPIN)?;
            check.each_within(
                "support",
                support.velocity,
                -4.0 * TOP_SPEED,
                4.0 * TOP_SPEED,
            )
        })
    }

    /// Lets go of the ground, if a change of velocity outdoes a tick of their weight.
    pub(crate) fn feel_push(&mut self, motion: &Motion, gain: DVec3, around: &Moment) {
        let weight = match around.universe().level(motion.frame) {
            Some(level) => level.walker_gravity,
            None => around.gravity(motion.frame, motion.position).length(),
        };
        if gain.dot(motion.rotation * DVec3::Z) > weight * TICK {
            (self.is_lifted, self.is_grounded, self.support) = (true, false, None);
        }
    }

    /// How their box is turned. As in Half-Life, it does not follow their look.
    pub(crate) fn box_rotation(&self, motion: &Motion) -> DQuat {
        match motion.frame {
            Frame::Site(_) => DQuat::IDENTITY,
            _ => motion.rotation * yaw(-f64::from(self.yaw)),
        }
    }

    /// A tick among scenery, and on the body that they stand on.
    pub(crate) fn step(
        &mut self,
        motion: &mut Motion,
        input: &Input,
        around: &Surroundings,
    ) -> Result<Option<Impact>, OutOfRange> {
        match (self.support, motion.frame) {
            (Some(support), _) => footing::step(self, motion, input, &support, around),
            (None, Frame::Site(site)) => site::step(self, motion, input, site, around),
            (None, _) => planet::step(self, motion, input, around),
        }
    }

    /// Takes in the input's look and buttons, and stands up against gravity.
    pub(crate) fn turn(&mut self, motion: &mut Motion, input: &Input, around: &Surroundings) {
        let carried = self
            .support
            .map_or(0.0, |support| (support.spin * TICK).to_degrees());
        let degrees = f64::from(input.yaw) - f64::from(self.yaw) + carried;
        if degrees != 0.0 {
            motion.rotation = (motion.rotation * yaw(degrees)).normalize();
        }
        (self.yaw, self.pitch, motion.spin) = (input.yaw, input.pitch, DVec3::ZERO);
        self.has_jumped &= input.jump;
        self.is_activating = input.activate;
        let up = match motion.frame {
            Frame::Site(_) => DVec3::Z,
            frame => -around.now.gravity(frame, motion.position),
        };
        if up.length_squared() > FAINTEST * FAINTEST {
            motion.rotation = with_up(motion.rotation, up.normalize());
        }
        self.is_lifted &= motion.velocity.dot(motion.rotation * DVec3::Z) > 0.0;
    }

    /// What their suit's thrusters add to their velocity in a tick.
    fn thrust(&self, motion: &Motion, input: &Input) -> DVec3 {
        let levers = input.levers();
        let rise = levers.z + f64::from(input.jump) - f64::from(input.duck);
        let wish = self.view(motion) * levers.x + motion.rotation * DVec3::new(0.0, levers.y, rise);
        wish.clamp_length_max(1.0) * (THRUST * TICK)
    }

    /// Their eyes, looking along +X, for an input that may be newer than the last.
    pub fn eye(&self, motion: &Motion, input: &Input) -> Motion {
        let rise = motion.rotation * DVec3::Z * self.eye_height();
        Motion {
            position: motion.position.offset(rise).unwrap_or(motion.position),
            rotation: (motion.rotation * self.gaze(input)).normalize(),
            ..*motion
        }
    }

    /// The unit direction that the eyes look in.
    pub(crate) fn view(&self, motion: &Motion) -> DVec3 {
        motion.rotation * about(DVec3::Y, -f64::from(self.pitch).to_radians()) * DVec3::X
    }

    /// Map units a second forward, left and up.
    fn wish(&self, input: &Input) -> DVec3 {
        input.levers().clamp_length_max(1.0) * RUN * if self.is_ducked { DUCKED_PACE } else { 1.0 }
    }

    /// Counts the ticks of ducking, and says whether the hull is now to be the low one.
    fn wants_low_hull(&mut self, input: &Input) -> bool {
        self.ducking = if input.duck && !self.is_ducked {
            self.ducking.saturating_add(1)
        } else {
            0
        };
        input.duck && (self.is_ducked || !self.is_grounded || self.ducking >= DUCK_TICKS)
    }
}

// Velocities here are in map units a second.

fn with_friction(velocity: DVec3, friction: f64) -> DVec3 {
    let speed = velocity.length();
    velocity.normalize_or_zero() * (speed - speed.max(STOP_SPEED) * friction * TICK).max(0.0)
}

/// Speeds up along a wish, to no more than `cap` along it.
fn accelerated(velocity: DVec3, wish: DVec3, cap: f64) -> DVec3 {
    let (direction, speed) = wish.normalize_and_length();
    let gain = (speed.min(cap) - velocity.dot(direction)).min(ACCELERATION * speed * TICK);
    velocity + direction * gain.max(0.0)
}

/// A tick of swimming.
fn stroke(velocity: DVec3, wish: DVec3) -> DVec3 {
    let (direction, speed) = (wish.clamp_length_max(RUN) * 0.8).normalize_and_length();
    let velocity = velocity * (1.0 - FRICTION * TICK);
    velocity + direction * (speed - velocity.length()).clamp(0.0, ACCELERATION * speed * TICK)
}
