//! Positions as decimal text, without loss either way.

use crate::position::FRACTION_BITS;
use crate::{Displacement, OutOfRange, Position};
use std::fmt::{self, Write};
use std::str::FromStr;

const FRACTION: u64 = (1 << FRACTION_BITS) - 1;
/// A number with this many zeros after its point rounds to 0.
const VANISHING: i64 = 11;
/// A number with more digits before its point is out of range.
const MOST_DIGITS: i64 = 29;

/// Why a text is no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseError {
    /// It is not three decimal numbers with commas between them.
    Malformed,
    /// An axis is too far out.
    OutOfRange,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str(
                "a position is three numbers with commas between them, like 0,-12.5,3e15",
            ),
            Self::OutOfRange => OutOfRange.fmt(f),
        }
    }
}

impl std::error::Error for ParseError {}

fn parse(text: &str) -> Result<[i128; 3], ParseError> {
    let mut words = text.split(',');
    let mut axis = || parse_axis(words.next().ok_or(ParseError::Malformed)?.trim());
    let steps = [axis()?, axis()?, axis()?];
    words
        .next()
        .map_or(Ok(steps), |_| Err(ParseError::Malformed))
}

/// Whether a number is negative, and the rest of it.
fn signed(word: &str) -> (bool, &str) {
    match word.strip_prefix(['-', '−']) {
        Some(rest) => (true, rest),
        None => (false, word.strip_prefix('+').unwrap_or(word)),
    }
}

fn digits(word: &str) -> Result<impl Iterator<Item = u8>, ParseError> {
    let are_digits = word.bytes().all(|byte| byte.is_ascii_digit());
    let values = word.bytes().map(|byte| byte - b'0');
    are_digits.then_some(values).ok_or(ParseError::Malformed)
}

fn parse_axis(word: &str) -> Result<i128, ParseError> {
    let (is_negative, word) = signed(word);
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (is_small, exponent) = signed(exponent);
    if exponent.is_empty() || whole.len() + fraction.len() == 0 {
        return Err(ParseError::Malformed);
    }
    let exponent =
        digits(exponent)?.fold(0_i64, |n, digit| (n * 10 + i64::from(digit)).min(1 << 56));
    let all = digits(whole)?.chain(digits(fraction)?);
    let significant: Vec<u8> = all.skip_while(|&digit| digit == 0).collect();
    let before_point = significant.len() as i64 - fraction.len() as i64
        + if is_small { -exponent } else { exponent };
    if significant.is_empty() || before_point <= -VANISHING {
        return Ok(0);
    }
    let steps = (before_point <= MOST_DIGITS)
        .then(|| nearest_step(&significant, before_point))
        .flatten();
    let steps = steps.ok_or(ParseError::OutOfRange)?;
    Ok(if is_negative { -steps } else { steps })
}

/// Multiplies by 2³² as on paper, from the last digit up. Ties go to the even step.
fn nearest_step(digits: &[u8], before_point: i64) -> Option<i128> {
    let digit = |place: i64| {
        usize::try_from(place)
            .ok()
            .and_then(|place| digits.get(place))
            .map_or(0, |&digit| u64::from(digit))
    };
    let whole = (0..before_point).fold(0_i128, |n, place| n * 10 + i128::from(digit(place)));
    let (mut carry, mut first_left, mut is_more_left) = (0, 0, false);
    for place in (before_point..digits.len() as i64).rev() {
        let product = (digit(place) << FRACTION_BITS) + carry;
        is_more_left |= first_left != 0;
        (carry, first_left) = (product / 10, product % 10);
    }
    let rounds_up = first_left > 5 || (first_left == 5 && (is_more_left || carry % 2 == 1));
    whole
        .checked_mul(1 << FRACTION_BITS)?
        .checked_add(i128::from(carry) + i128::from(rounds_up))
}

fn print(steps: [i128; 3], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (axis, separator) in steps.into_iter().zip(["", ",", ","]) {
        let (sign, size) = (if axis < 0 { "-" } else { "" }, axis.unsigned_abs());
        write!(f, "{separator}{sign}{}", size >> FRACTION_BITS)?;
        let mut fraction = size as u64 & FRACTION;
        let mut places = f.precision().unwrap_or(usize::MAX);
        if fraction != 0 && places > 0 {
            f.write_char('.')?;
        }
        while fraction != 0 && places > 0 {
            fraction *= 10;
            f.write_char(char::from(b'0' + (fraction >> FRACTION_BITS) as u8))?;
            (fraction, places) = (fraction & FRACTION, places - 1);
        }
    }
    Ok(())
}

macro_rules! as_text {
    ($name:ident) => {
        impl FromStr for $name {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, ParseError> {
                Self::from_steps(parse(text)?).map_err(|_| ParseError::OutOfRange)
            }
        }

        /// Every digit. A precision, as in `{:.2}`, cuts off those after it.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                print(self.steps(), f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}

as_text!(Position);
as_text!(Displacement);
