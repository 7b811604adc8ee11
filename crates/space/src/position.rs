//! Positions, and the exact differences between them.

use std::fmt;
use std::ops::{Neg, Sub};

pub(crate) const FRACTION_BITS: u32 = 32;
const STEPS_PER_METRE: f64 = (1_u64 << FRACTION_BITS) as f64;
/// Steps, exclusive. Half of what an `i128` holds, so that every difference fits.
const EDGE: u128 = 1 << 126;

/// A point, in metres with Z up. Each axis lies strictly between ±2⁹⁴ m, in steps of 2⁻³² m.
///
/// As text it is `x,y,z` in decimals. Printing gives every digit; parsing takes exponents too, and
/// rounds to the nearest step without passing through a float.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position([i128; 3]);

/// The exact way from one [`Position`] to another.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Displacement([i128; 3]);

/// A result would lie past ±2⁹⁴ m, or a step was not a finite number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfRange;

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the position is out of range; each axis must be finite and within ±1.98e28 m")
    }
}

impl std::error::Error for OutOfRange {}

impl Position {
    /// Where every axis is 0.
    pub const ORIGIN: Self = Self([0; 3]);

    /// From whole steps of 2⁻³² m.
    #[inline]
    pub fn from_steps(steps: [i128; 3]) -> Result<Self, OutOfRange> {
        let fits = steps.iter().all(|axis| axis.unsigned_abs() < EDGE);
        fits.then_some(Self(steps)).ok_or(OutOfRange)
    }

    /// Whole steps of 2⁻³² m, for storing and sending.
    #[inline]
    pub fn steps(self) -> [i128; 3] {
        self.0
    }

    /// Moved by exactly so much.
    #[inline]
    pub fn shifted(self, by: Displacement) -> Result<Self, OutOfRange> {
        Self::from_steps(sum(self.0, by.0)?)
    }

    /// Moved by some metres. They are rounded to a step before they are added, so the move is the
    /// same from every position.
    #[inline]
    pub fn offset(self, metres: impl Into<[f64; 3]>) -> Result<Self, OutOfRange> {
        self.shifted(Displacement::from_metres(metres)?)
    }

    /// Metres from `anchor` to `self`: exact within 2²¹ m, and the nearest `f64` beyond.
    #[inline]
    pub fn relative_to(self, anchor: Self) -> [f64; 3] {
        (self - anchor).metres()
    }
}

impl Sub for Position {
    type Output = Displacement;

    #[inline]
    fn sub(self, from: Self) -> Displacement {
        let ([a, b, c], [x, y, z]) = (self.0, from.0);
        Displacement([a - x, b - y, c - z])
    }
}

impl Displacement {
    /// No way at all.
    pub const ZERO: Self = Self([0; 3]);

    /// From whole steps of 2⁻³² m.
    #[inline]
    pub fn from_steps(steps: [i128; 3]) -> Result<Self, OutOfRange> {
        let has_opposite = !steps.contains(&i128::MIN);
        has_opposite.then_some(Self(steps)).ok_or(OutOfRange)
    }

    /// Whole steps of 2⁻³² m.
    #[inline]
    pub fn steps(self) -> [i128; 3] {
        self.0
    }

    /// Rounded to the nearest step.
    #[inline]
    pub fn from_metres(metres: impl Into<[f64; 3]>) -> Result<Self, OutOfRange> {
        let [x, y, z] = metres.into();
        Ok(Self([to_steps(x)?, to_steps(y)?, to_steps(z)?]))
    }

    /// The nearest `f64` on each axis.
    #[inline]
    pub fn metres(self) -> [f64; 3] {
        let [x, y, z] = self.0;
        [to_metres(x), to_metres(y), to_metres(z)]
    }

    /// Metres.
    #[inline]
    pub fn length(self) -> f64 {
        let metres = self.metres();
        crate::vector::dot(metres, metres).sqrt()
    }

    /// One after the other.
    #[inline]
    pub fn checked_add(self, other: Self) -> Result<Self, OutOfRange> {
        Self::from_steps(sum(self.0, other.0)?)
    }
}

impl Neg for Displacement {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.map(|axis| -axis))
    }
}

#[inline]
fn sum(a: [i128; 3], b: [i128; 3]) -> Result<[i128; 3], OutOfRange> {
    let axis = |i: usize| a[i].checked_add(b[i]).ok_or(OutOfRange);
    Ok([axis(0)?, axis(1)?, axis(2)?])
}

// Processors convert 64 bits in one instruction, and 128 in a call that takes twenty times as long.

#[inline]
fn to_steps(metres: f64) -> Result<i128, OutOfRange> {
    let steps = (metres * STEPS_PER_METRE).round_ties_even();
    match steps.abs() {
        size if size < i64::MAX as f64 => Ok(i128::from(steps as i64)),
        size if size < i128::MAX as f64 => Ok(steps as i128),
        _ => Err(OutOfRange),
    }
}

#[inline]
fn to_metres(steps: i128) -> f64 {
    if let Ok(short) = i64::try_from(steps) {
        return short as f64 / STEPS_PER_METRE;
    }
    // Keep the top 63 bits, with the last one set if any below it is: that rounds as the whole does.
    let size = steps.unsigned_abs();
    let dropped = 64 - ((size >> 63) as u64).leading_zeros();
    let top = (size >> dropped) as i64 | i64::from((size as u64) << (64 - dropped) != 0);
    // The sign goes in as a bit, since a branch on it could not be foreseen.
    let sign = (steps >> 64) as u64 & 1 << 63;
    top as f64 * f64::from_bits(sign | u64::from(1023 + dropped - FRACTION_BITS) << 52)
}
