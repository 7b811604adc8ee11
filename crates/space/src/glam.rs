//! Conversions to and from glam's types.

use crate::{Displacement, Rotation};
use glam::{DQuat, DVec3};

impl From<Displacement> for DVec3 {
    #[inline]
    fn from(displacement: Displacement) -> Self {
        displacement.metres().into()
    }
}

impl From<DQuat> for Rotation {
    #[inline]
    fn from(quaternion: DQuat) -> Self {
        Self(quaternion.to_array())
    }
}

impl From<Rotation> for DQuat {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        Self::from_array(rotation.0)
    }
}
