//! Orientations.

use crate::vector::{cross, plus};
use crate::{from_y_up, to_y_up};

/// A unit quaternion: x, y, z, then w.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rotation(pub [f64; 4]);

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation {
    /// No turn.
    pub const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0]);

    /// Turns a vector.
    #[inline]
    pub fn apply(self, vector: impl Into<[f64; 3]>) -> [f64; 3] {
        let ([x, y, z, w], vector) = (self.0, vector.into());
        let across = cross([x, y, z], vector);
        plus(plus(vector, across, 2.0 * w), cross([x, y, z], across), 2.0)
    }

    /// The turn that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// The same turn, for vectors that have been through [`to_y_up`].
    pub fn to_y_up(self) -> Self {
        self.with_axis(to_y_up)
    }

    /// The same turn, for vectors that have been through [`from_y_up`].
    pub fn from_y_up(self) -> Self {
        self.with_axis(from_y_up)
    }

    fn with_axis(self, convert: fn([f64; 3]) -> [f64; 3]) -> Self {
        let [x, y, z, w] = self.0;
        let [x, y, z] = convert([x, y, z]);
        Self([x, y, z, w])
    }
}
