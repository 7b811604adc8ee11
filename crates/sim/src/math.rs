//! Trigonometry through `libm`, whose bits are the same on every platform. glam's is the system's.

use farlands_space::Position;
use glam::{DMat3, DQuat, DVec3};

pub fn sin_cos(radians: f64) -> (f64, f64) {
    libm::sincos(radians)
}

/// `axis` has unit length.
pub fn about(axis: DVec3, radians: f64) -> DQuat {
    let (sine, cosine) = sin_cos(radians / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// The turn whose axis and angle are a vector's direction and length.
pub fn turn(scaled_axis: DVec3) -> DQuat {
    match scaled_axis.length() {
        angle if angle > 0.0 => about(scaled_axis / angle, angle),
        _ => DQuat::IDENTITY,
    }
}

/// Radians between two vectors.
pub fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

/// The axis and angle of the shortest turn between two unit vectors; about `otherwise` if they are opposite.
pub fn swing(from: DVec3, to: DVec3, otherwise: DVec3) -> DVec3 {
    from.cross(to).normalize_or(otherwise) * angle_between(from, to)
}

/// Tips a body by the shortest arc, so that its heading survives even at a pole.
pub fn with_up(rotation: DQuat, up: DVec3) -> DQuat {
    let old = rotation * DVec3::Z;
    let arc = match 1.0 + old.dot(up) {
        _ if old.distance_squared(up) < 1e-28 => return rotation,
        w if w > 1e-9 => DQuat::from_vec4(old.cross(up).extend(w)),
        _ => DQuat::from_vec4((rotation * DVec3::Y).extend(0.0)),
    };
    (arc * rotation).normalize()
}

/// East, north and up at a latitude and longitude in degrees.
pub fn horizon(latitude: f64, longitude: f64) -> DQuat {
    let ((up, out), (y, x)) = (
        sin_cos(latitude.to_radians()),
        sin_cos(longitude.to_radians()),
    );
    let (east, up) = (DVec3::new(-y, x, 0.0), DVec3::new(out * x, out * y, up));
    DQuat::from_mat3(&DMat3::from_cols(east, up.cross(east), up)).normalize()
}

/// Degrees anticlockwise about Z.
pub fn yaw(degrees: f64) -> DQuat {
    about(DVec3::Z, degrees.to_radians())
}

/// Metres from a planet's or a site's origin to a position in its frame.
pub fn local(position: Position) -> DVec3 {
    (position - Position::ORIGIN).into()
}

/// 0 up to `low`, 1 from `high`, and smooth between.
pub fn ramp(low: f64, high: f64, value: f64) -> f64 {
    let part = ((value - low) / (high - low)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The part of a move at which it enters a ball round the origin; 0 if it starts inside.
pub fn enters_ball(from: DVec3, way: DVec3, radius: f64) -> Option<f64> {
    if from.length_squared() <= radius * radius {
        return Some(0.0);
    }
    // By way of the nearest point, as the usual quadratic cancels to nothing from afar.
    let length_squared = way.length_squared();
    let nearest = -from.dot(way) / length_squared;
    let depth_squared = radius * radius - (from + way * nearest).length_squared();
    let part = nearest - (depth_squared / length_squared).sqrt();
    (nearest > 0.0 && part <= 1.0).then_some(part.max(0.0))
}

/// Where a move is stopped.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub fraction: f64,
    pub normal: DVec3,
}
