//! What both ends expect a walker to have done, so that only the surprise is sent.
//!
//! They must expect the same to the bit. So nothing here but the four operations and the square
//! root, which IEEE 754 fixes, touches a float.

use super::anchor::Triple;
use farlands_sim::{DQuat, DVec3, Frame};
use std::f64::consts::PI;

/// Steps in one of a quaternion's parts. A step turns by 0.0035°; GoldSrc's finest is 0.0055°.
const STEPS: f64 = 32768.0;

/// A unit quaternion without its largest part, which follows from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounded {
    pub largest: u8,
    pub rest: [i32; 3],
}

impl Rounded {
    pub const IDENTITY: Self = Self {
        largest: 3,
        rest: [0; 3],
    };

    pub fn of(rotation: DQuat) -> Self {
        let parts = rotation.to_array().map(f64::abs);
        // The margin keeps a body that is turned by a right angle from flickering between two parts.
        let larger = |best: usize, part: usize| {
            if parts[part] > parts[best] + 0.01 {
                part
            } else {
                best
            }
        };
        Self::without(rotation, (0..3).fold(3, larger) as u8)
    }

    fn without(rotation: DQuat, largest: u8) -> Self {
        let (parts, first) = (rotation.to_array(), usize::from(largest));
        let scale = if parts[first] < 0.0 { -STEPS } else { STEPS };
        let rest = [1, 2, 3].map(|next| (parts[(first + next) % 4] * scale).round() as i32);
        Self { largest, rest }
    }

    pub fn rotation(self) -> DQuat {
        let (first, mut parts) = (usize::from(self.largest), [0.0; 4]);
        for (next, part) in (1..).zip(self.rest) {
            parts[(first + next) % 4] = f64::from(part) / STEPS;
        }
        parts[first] = (1.0 - DQuat::from_array(parts).length_squared())
            .max(0.0)
            .sqrt();
        DQuat::from_array(parts).normalize()
    }

    /// Kept upright on the way from one cell of a frame to another.
    pub fn carried(self, frame: Frame, [from, to]: [Triple; 2], largest: u8) -> Self {
        if largest == self.largest && (from == to || !matches!(frame, Frame::Ground(_))) {
            return self;
        }
        let (from, to) = (up(frame, from), up(frame, to));
        let arc = DQuat::from_vec4(from.cross(to).extend(1.0 + from.dot(to)));
        Self::without((arc * self.rotation()).normalize(), largest)
    }
}

fn up(frame: Frame, cell: Triple) -> DVec3 {
    match frame {
        Frame::Ground(_) => DVec3::from(cell.map(|axis| axis as i64 as f64)).normalize_or(DVec3::Z),
        _ => DVec3::Z,
    }
}

/// A velocity that has followed a turn of the yaw, as a runner's does.
pub fn steered(velocity: [i64; 3], frame: Frame, cell: Triple, [from, to]: [u16; 2]) -> [i64; 3] {
    // For a small turn, half the angle is near enough to its tangent.
    let half = f64::from(to.wrapping_sub(from) as i16) * (PI / 65536.0);
    let turn = DQuat::from_vec4((up(frame, cell) * half).extend(1.0)).normalize();
    (turn * DVec3::from(velocity.map(|axis| axis as f64)))
        .round()
        .as_i64vec3()
        .into()
}
