//! Our forward, left and up are +X, +Y and +Z. Bevy's are −Z, −X and +Y.

use bevy_math::{Quat, Vec3};

/// A vector or a mesh's vertex, along Bevy's axes.
#[inline]
pub fn to_bevy(vector: impl Into<[f64; 3]>) -> Vec3 {
    let [x, y, z] = vector.into();
    Vec3::new(-y as f32, z as f32, -x as f32)
}

/// The inverse of [`to_bevy`].
pub fn from_bevy(vector: Vec3) -> [f64; 3] {
    [-vector.z, -vector.x, vector.y].map(f64::from)
}

/// A quaternion's x, y, z and w, as a turn of vectors that have been through [`to_bevy`].
pub fn rotation_to_bevy([x, y, z, w]: [f64; 4]) -> Quat {
    Quat::from_vec4(to_bevy([x, y, z]).extend(w as f32))
}
