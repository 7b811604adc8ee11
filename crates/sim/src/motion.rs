//! Where a body is and how it moves, and the frames that this is told in.

use farlands_space::{self as space, OutOfRange, Position};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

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

    /// Keeps what pushes have made of it within the range where arithmetic stays finite.
    pub(crate) fn limit(&mut self) {
        for (vector, top) in [(&mut self.velocity, TOP_SPEED), (&mut self.spin, TOP_SPIN)] {
            *vector = if vector.is_nan() {
                DVec3::ZERO
            } else {
                vector.clamp(DVec3::splat(-top), DVec3::splat(top))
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
