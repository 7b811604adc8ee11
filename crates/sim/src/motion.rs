//! Where a body is and how it moves, and the frames that this is told in.

use crate::math::turn;
use crate::units::TICK;
use farlands_space::{self as space, OutOfRange, Position};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// Metres a second.
pub const TOP_SPEED: f64 = 1e18;
/// Radians a second.
pub const TOP_SPIN: f64 = 1e3;

/// The axes that a body's [`Motion`] is told in. Bodies pass from one to another by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Frame {
    /// Absolute coordinates.
    Space,
    /// From the centre of the planet of this index, with the axes of space.
    Orbit(u16),
    /// From the centre of the planet of this index, turning with it.
    Ground(u16),
    /// From the map origin of the site of this index, along the map's axes, in metres.
    Site(u16),
}

/// Where a body is and how it moves. Its own axes are forward +X, left +Y and up +Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// What the rest is measured in.
    pub frame: Frame,
    /// Of its centre.
    pub position: Position,
    /// Turns its own axes into the frame's.
    pub rotation: DQuat,
    /// Metres a second.
    pub velocity: DVec3,
    /// Radians a second about the frame's axes.
    pub spin: DVec3,
}

impl Motion {
    /// At rest, with the frame's axes.
    pub fn at(frame: Frame, position: Position) -> Self {
        Self {
            frame,
            position,
            rotation: DQuat::IDENTITY,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
        }
    }

    pub(crate) fn twist(&self) -> Twist {
        Twist {
            linear: self.velocity,
            angular: self.spin,
        }
    }

    /// Keeps what pushes have made of it within the range where arithmetic stays finite.
    pub(crate) fn limit(&mut self) {
        for (vector, top) in [(&mut self.velocity, TOP_SPEED), (&mut self.spin, TOP_SPIN)] {
            *vector = if vector.is_nan() {
                DVec3::ZERO
            } else {
                // Cutting one part alone would turn a rod's spin about its length into a tumble.
                let finite = vector.clamp(DVec3::splat(-1e300), DVec3::splat(1e300));
                finite * (top / finite.abs().max_element()).min(1.0)
            };
        }
    }

    pub(crate) fn outward(self, frame: Frame, link: &space::Frame) -> Result<Self, OutOfRange> {
        let rotation = DQuat::from(link.rotation);
        Ok(Self {
            frame,
            position: link.to_parent(self.position)?,
            rotation: rotation * self.rotation,
            velocity: link.velocity_to_parent(self.position, self.velocity).into(),
            spin: rotation * self.spin + DVec3::from(link.spin),
        })
    }

    pub(crate) fn inward(self, frame: Frame, link: &space::Frame) -> Result<Self, OutOfRange> {
        let (position, back) = (
            link.to_local(self.position)?,
            DQuat::from(link.rotation).inverse(),
        );
        Ok(Self {
            frame,
            position,
            rotation: back * self.rotation,
            velocity: link.velocity_to_local(position, self.velocity).into(),
            spin: back * (self.spin - DVec3::from(link.spin)),
        })
    }
}

/// How a walker or a craft ran into the ground or a wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub normal: DVec3,
    /// Metres a second.
    pub speed: f64,
}

/// A velocity with a spin, or a change of those.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Twist {
    pub const ZERO: Self = Self::along(DVec3::ZERO);

    pub const fn along(linear: DVec3) -> Self {
        let angular = DVec3::ZERO;
        Self { linear, angular }
    }

    pub const fn about(angular: DVec3) -> Self {
        let linear = DVec3::ZERO;
        Self { linear, angular }
    }

    /// The velocity of a point, some way from the centre.
    #[inline]
    pub fn at(&self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }

    pub fn turned(self, rotation: DQuat) -> Self {
        Self {
            linear: rotation * self.linear,
            angular: rotation * self.angular,
        }
    }
}

impl Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            linear: self.linear + other.linear,
            angular: self.angular + other.angular,
        }
    }
}

impl Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Twist {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            linear: self.linear * factor,
            angular: self.angular * factor,
        }
    }
}

/// A tick of a body that touches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// What it moves by.
    pub drift: Twist,
    /// What it is left with.
    pub end: Twist,
}

impl Flight {
    pub const STILL: Self = Self {
        drift: Twist::ZERO,
        end: Twist::ZERO,
    };

    /// Where it takes a body. At the edge of space, that stays.
    pub fn ending(&self, start: &Motion) -> Motion {
        Motion {
            position: (start.position.offset(self.drift.linear * TICK)).unwrap_or(start.position),
            rotation: (turn(self.drift.angular * TICK) * start.rotation).normalize(),
            velocity: self.end.linear,
            spin: self.end.angular,
            ..*start
        }
    }

    /// Adds an acceleration that lasts through the tick.
    pub fn accelerate(&mut self, gain: Twist) {
        self.drift = self.drift + gain * (TICK / 2.0);
        self.end = self.end + gain * TICK;
    }
}
