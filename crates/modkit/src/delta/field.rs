//! One field, and what becomes of a value that is sent in it.

use super::Index;
use crate::range::WorldRange;
use std::ops::Range;

/// One `DEFINE_DELTA`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Such as `origin[0]`; safe to print.
    pub name: String,
    /// The line of its bit count, from 1.
    pub line: u32,
    /// How it is encoded.
    pub kind: Kind,
    /// Whether it has `DT_SIGNED`.
    pub is_signed: bool,
    /// Its width on the wire, with the sign.
    pub bits: u32,
    /// Steps for each unit.
    pub multiplier: f64,
    /// What the receiver multiplies by; 1 unless it is a `DEFINE_DELTA_POST`.
    pub post_multiplier: f64,
    /// What it holds.
    pub role: Role,
    pub(super) index: Option<Index>,
    /// Its macro and its flags, where they are not in capitals.
    pub(super) miscased: Vec<String>,
    pub(super) bits_span: Range<usize>,
}

/// A field's `DT_` type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are the flags' names")]
pub enum Kind {
    Byte,
    Short,
    Float,
    Integer,
    Angle,
    TimeWindow8,
    TimeWindowBig,
    String,
}

/// What a field means for the size of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// One axis of a place in the world.
    Position,
    /// A place only in some mods or for some entities: `mins`, `maxs`, `vuser1` and the like.
    MaybePosition,
    /// Anything else.
    Other,
}

/// An engine's own protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// A sign and a magnitude; angles from 0 to 360.
    #[default]
    GoldSrc,
    /// Two's complement, which has one more negative value; angles from -180 to 180.
    Xash3d,
    /// Its source is closed. Its fields are taken to be encoded as GoldSrc's are.
    SvenCoop,
}

impl Dialect {
    /// What a client gets for a `WRITE_COORD` and for the place of a sound, which no `delta.lst`
    /// changes; `None` where that is not known.
    ///
    /// Xash3D sends a sound's place as any other, unless the mod asks for large coordinates.
    pub fn received_in_message_and_sound(self, coordinate: f32) -> Option<[f32; 2]> {
        let in_message = received_in_message(coordinate);
        match self {
            Self::GoldSrc => Some([in_message, received_in_sound(coordinate)]),
            Self::Xash3d => Some([in_message; 2]),
            Self::SvenCoop => None,
        }
    }
}

/// A field's name without its index.
pub(super) fn stem(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

impl Role {
    pub(super) fn of(table: &str, field: &str) -> Self {
        let (table, stem) = (table.to_ascii_lowercase(), stem(field).to_ascii_lowercase());
        match (table.as_str(), stem.as_str()) {
            // A beam keeps its far end in its angles.
            (_, "origin" | "startpos" | "endpos") | ("custom_entity_state_t", "angles") => {
                Self::Position
            }
            (_, "mins" | "maxs" | "impact_position") => Self::MaybePosition,
            _ if stem.starts_with("vuser") => Self::MaybePosition,
            _ => Self::Other,
        }
    }
}

impl Field {
    /// The least difference that it can send; `None` for a string.
    pub fn step(&self) -> Option<f64> {
        match self.kind {
            Kind::String => None,
            Kind::Angle => Some(360.0 / f64::from(self.bits).exp2()),
            Kind::TimeWindow8 => Some(0.01),
            _ => Some(1.0 / self.multiplier),
        }
    }

    /// Its two ends, each up to a step beyond the last value that is sent. A time window's are
    /// seconds from now. `None` for a string.
    pub fn ends(&self) -> Option<[f64; 2]> {
        let reach = self.reach_with(self.bits);
        match self.kind {
            Kind::String => None,
            Kind::Angle => Some([0.0, 360.0]),
            Kind::TimeWindow8 => Some([-1.28, 1.28]),
            Kind::TimeWindowBig => Some([-reach, reach]),
            _ if self.is_signed => Some([-reach, reach]),
            _ => Some([0.0, 2.0 * reach]),
        }
    }

    /// Whether it covers a range, both ways.
    pub fn reaches(&self, range: WorldRange) -> bool {
        self.ends()
            .is_some_and(|[low, _]| -low >= range.units() as f64)
    }

    pub(super) fn reach_with(&self, bits: u32) -> f64 {
        (f64::from(bits) - 1.0).exp2() / self.multiplier
    }

    /// What a client gets when the server sends a value; `None` for strings and time windows.
    ///
    /// Engines leave a product past 32 bits and a negative value in an unsigned field undefined.
    /// Here both are clamped.
    pub fn received(&self, value: f32, dialect: Dialect) -> Option<f32> {
        let (value, steps) = (f64::from(value), f64::from(self.bits).exp2());
        let sent = (value * self.multiplier).trunc();
        let whole = (value.trunc() * self.multiplier) as i64;
        let sent = match (self.kind, self.is_signed) {
            (Kind::String | Kind::TimeWindow8 | Kind::TimeWindowBig, _) => return None,
            (Kind::Angle, _) => {
                let angle =
                    (value % 360.0 * steps / 360.0).trunc().rem_euclid(steps) * 360.0 / steps;
                let turn = if dialect == Dialect::Xash3d && angle > 180.0 {
                    360.0
                } else {
                    0.0
                };
                return Some((angle - turn + 0.0) as f32);
            }
            (Kind::Float, _) => sent,
            (Kind::Integer, _) => whole as f64,
            (Kind::Short, true) => f64::from(whole as i16),
            (Kind::Short, false) => f64::from(whole as u16),
            (Kind::Byte, true) => f64::from(whole as i8),
            (Kind::Byte, false) => f64::from(whole as u8),
        };
        let (least, most) = match (self.is_signed, dialect) {
            (false, _) => (0.0, steps - 1.0),
            (true, Dialect::GoldSrc | Dialect::SvenCoop) => (1.0 - steps / 2.0, steps / 2.0 - 1.0),
            (true, Dialect::Xash3d) => (-steps / 2.0, steps / 2.0 - 1.0),
        };
        let value = sent.min(most).max(least) / self.multiplier * self.post_multiplier + 0.0;
        Some(if self.kind == Kind::Float {
            value
        } else {
            value.trunc() + 0.0
        } as f32)
    }
}

/// What a client gets for a `WRITE_COORD`, which no `delta.lst` changes: it wraps every 8192 units.
pub fn received_in_message(coordinate: f32) -> f32 {
    f32::from((f64::from(coordinate) * 8.0) as i64 as i16) / 8.0
}

/// What a GoldSrc client gets for the place of a sound, to the unit: it stops at ±4095.
pub fn received_in_sound(coordinate: f32) -> f32 {
    coordinate.trunc().clamp(-4095.0, 4095.0) + 0.0
}
