//! The little arithmetic that frames need, on plain arrays.

use std::ops::Neg;

type Vector = [f64; 3];

#[inline]
pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

/// `a + b * factor`.
#[inline]
pub(crate) fn plus(a: Vector, b: Vector, factor: f64) -> Vector {
    [
        a[0] + b[0] * factor,
        a[1] + b[1] * factor,
        a[2] + b[2] * factor,
    ]
}

/// From our axes (Z up, Y north) to those of Bevy, Godot and glTF (Y up, −Z north). Both are
/// right-handed, so nothing is mirrored.
#[inline]
pub fn to_y_up<T: Neg<Output = T>>([x, y, z]: [T; 3]) -> [T; 3] {
    [x, z, -y]
}

/// The inverse of [`to_y_up`].
#[inline]
pub fn from_y_up<T: Neg<Output = T>>([x, y, z]: [T; 3]) -> [T; 3] {
    [x, -z, y]
}
