//! Numbers that are held to a range as they are read.

use glam::DQuat;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// A product of ten of these is still finite.
const LARGEST: f64 = 1e30;

macro_rules! ranged {
    ($(#[$doc:meta])* $name:ident($raw:ty), $holds:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub struct $name(pub $raw);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let (raw, holds): ($raw, fn($raw) -> bool) = (<$raw>::deserialize(deserializer)?, $holds);
                holds(raw).then_some(Self(raw)).ok_or_else(|| D::Error::custom("out of range"))
            }
        }
    };
}

ranged!(Real(f64), |x| x.abs() <= LARGEST);
ranged!(
    /// Never negative.
    Size(f64),
    |x| (0.0..=LARGEST).contains(&x)
);
ranged!(
    /// Of unit length, or still zero.
    Normal([f64; 3]),
    |axes| axes.iter().all(|x| x.abs() <= 2.0)
);
ranged!(Rotation([f64; 4]), |q| DQuat::from_array(q).is_normalized());
ranged!(
    /// rapier adds to it, with no care for overflow.
    Count(u32),
    |count| count < 1 << 31
);

pub type Vector = [Real; 3];
pub type Pose = (Rotation, Vector);

/// A float that is only ever compared with one of our own making.
pub type Bits = [u8; 8];

/// Stands for what none of our worlds has, and so is never read.
#[derive(Deserialize, PartialEq)]
pub enum Never {}
