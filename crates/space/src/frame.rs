//! Axes that move and turn within a parent's.

use crate::vector::{cross, dot, plus};
use crate::{OutOfRange, Position, Rotation};

/// A planet's, a station's or a ship's own axes at one instant. What rests on it has a constant
/// position in it, however it moves. Frames nest: the parent may be a frame itself.
///
/// A frame that is not turned converts positions exactly. A turned one errs by about 1e-16 of the
/// distance from its own origin, wherever that is.
///
/// ```
/// use farlands_space::{Frame, Position};
///
/// let mut earth = Frame::at("1.5e11,0,0".parse()?);
/// earth.spin = [0.0, 0.0, 7.292e-5];
/// let launch_pad = Position::ORIGIN.offset([6_378_137.0, 0.0, 0.0])?;
/// assert_eq!(earth.to_parent(launch_pad)?.to_string(), "150006378137,0,0");
/// assert_eq!(earth.velocity_to_parent(launch_pad, [0.0; 3])[1].round(), 465.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Frame {
    /// Its origin, in the parent.
    pub origin: Position,
    /// Turns its axes into the parent's.
    pub rotation: Rotation,
    /// Of its origin, in metres a second along the parent's axes.
    pub velocity: [f64; 3],
    /// Radians a second about the parent's axes.
    pub spin: [f64; 3],
}

impl Frame {
    /// At rest, with the parent's axes.
    pub fn at(origin: Position) -> Self {
        Self {
            origin,
            ..Self::default()
        }
    }

    /// The parent's position for one of ours.
    #[inline]
    pub fn to_parent(&self, local: Position) -> Result<Position, OutOfRange> {
        if self.rotation == Rotation::IDENTITY {
            return self.origin.shifted(local - Position::ORIGIN);
        }
        self.origin.offset(self.arm(local))
    }

    /// Our position for one of the parent's.
    #[inline]
    pub fn to_local(&self, position: Position) -> Result<Position, OutOfRange> {
        let arm = position - self.origin;
        if self.rotation == Rotation::IDENTITY {
            return Position::ORIGIN.shifted(arm);
        }
        Position::ORIGIN.offset(self.rotation.inverse().apply(arm.metres()))
    }

    /// The parent's velocity for something that has `velocity` at `local` in this frame.
    #[inline]
    pub fn velocity_to_parent(&self, local: Position, velocity: impl Into<[f64; 3]>) -> [f64; 3] {
        plus(self.rotation.apply(velocity), self.carried(local), 1.0)
    }

    /// Our velocity for something at `local` in this frame that has `velocity` in the parent.
    #[inline]
    pub fn velocity_to_local(&self, local: Position, velocity: impl Into<[f64; 3]>) -> [f64; 3] {
        self.rotation
            .inverse()
            .apply(plus(velocity.into(), self.carried(local), -1.0))
    }

    /// The Coriolis and centrifugal acceleration that the spin seems to give, in our axes.
    pub fn apparent_acceleration(
        &self,
        local: Position,
        velocity: impl Into<[f64; 3]>,
    ) -> [f64; 3] {
        let spin = self.rotation.inverse().apply(self.spin);
        let sweep = cross(spin, local.relative_to(Position::ORIGIN));
        cross(plus(sweep, velocity.into(), 2.0), spin)
    }

    /// Where it is some seconds later, if its velocity and spin stay the same. The turn comes from
    /// a series, not from the platform's sine, so that it has the same bits everywhere.
    pub fn advanced(&self, seconds: f64) -> Result<Self, OutOfRange> {
        const HALVINGS: u32 = 12;
        let mut half = plus([0.0; 3], self.spin, seconds / f64::from(2 << HALVINGS));
        let square = dot(half, half);
        let mut cosine = 1.0 - square / 2.0 * (1.0 - square / 12.0 * (1.0 - square / 30.0));
        half = plus([0.0; 3], half, 1.0 - square / 6.0 * (1.0 - square / 20.0));
        for _ in 0..HALVINGS {
            (half, cosine) = (
                plus([0.0; 3], half, 2.0 * cosine),
                1.0 - 2.0 * dot(half, half),
            );
        }
        let [x, y, z, w] = self.rotation.0;
        let [a, b, c] = plus(plus(cross(half, [x, y, z]), half, w), [x, y, z], cosine);
        let d = cosine * w - dot(half, [x, y, z]);
        let length = (a * a + b * b + c * c + d * d).sqrt();
        if !length.is_normal() {
            return Err(OutOfRange);
        }
        Ok(Self {
            origin: self.origin.offset(plus([0.0; 3], self.velocity, seconds))?,
            rotation: Rotation([a, b, c, d].map(|part| part / length)),
            ..*self
        })
    }

    fn arm(&self, local: Position) -> [f64; 3] {
        self.rotation.apply(local.relative_to(Position::ORIGIN))
    }

    /// The parent's velocity for something at rest in this frame.
    fn carried(&self, local: Position) -> [f64; 3] {
        plus(self.velocity, cross(self.spin, self.arm(local)), 1.0)
    }
}
