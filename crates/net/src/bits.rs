//! Bit strings. Bits fill each byte from the lowest up, and values go lowest bit first.

use crate::error::Malformed;

/// Bits of magnitude above which it pays to mark a vector's zero axes.
const SPARSE_WIDTH: u32 = 3;

#[derive(Clone, Debug, Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not yet in `bytes`.
    pending: u64,
    used: u32,
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(bytes),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        8 * self.bytes.len() + self.used as usize
    }

    /// The low `width` bits of a value; 32 at most.
    #[inline]
    pub fn put(&mut self, value: u64, width: u32) {
        self.pending |= (value & ((1 << width) - 1)) << self.used;
        self.used += width;
        if self.used >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.used -= 32;
        }
    }

    #[inline]
    pub fn wide(&mut self, mut value: u128, mut width: u32) {
        while width > 32 {
            self.put(value as u64, 32);
            (value, width) = (value >> 32, width - 32);
        }
        self.put(value as u64, width);
    }

    /// Returns the flag, so that what it announces can follow in an `if`.
    #[inline]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.put(flag.into(), 1);
        flag
    }

    /// An exponential Golomb code (Teuhola 1978): `order + 1` bits below `2^order`, and two more for
    /// each doubling.
    #[inline]
    pub fn number(&mut self, value: u64, order: u32) {
        if value < 1 << 14 && order < 14 {
            let width = (value + (1 << order)).ilog2();
            return self.put(
                ((value + (1 << order)) << 1 | 1) << (width - order),
                2 * width - order + 1,
            );
        }
        let shifted = u128::from(value) + (1 << order);
        let width = shifted.ilog2();
        self.wide(1 << (width - order), width - order + 1);
        self.wide(shifted, width);
    }

    /// A change of a 16-bit angle: one bit for none, or its width and then its bits.
    pub fn turn(&mut self, from: u16, to: u16) {
        let change = zigzag((to.wrapping_sub(from) as i16).into()) as u64;
        if self.flag(change != 0) {
            self.put(change.ilog2().into(), 4);
            self.put(change, change.ilog2());
        }
    }

    /// One bit for zero, or a width that the three axes share and then their bits.
    pub fn vector(&mut self, vector: [i128; 3]) {
        let axes = vector.map(zigzag);
        let width = 128 - (axes[0] | axes[1] | axes[2]).leading_zeros();
        if self.flag(width != 0) {
            self.number((width - 1).into(), 2);
            for axis in axes {
                if width <= SPARSE_WIDTH || self.flag(axis != 0) {
                    self.wide(axis, width);
                }
            }
        }
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64, 3);
        bytes.iter().for_each(|&byte| self.put(byte.into(), 8));
    }

    /// Ends a run of bits that [`Writer::copy`] can take from here.
    pub fn seal(&mut self) {
        self.put(0, (32 - self.used) % 32);
    }

    /// Appends a sealed run of another's bits.
    #[inline]
    pub fn copy(&mut self, from: &Self, start: usize, length: usize) {
        let (words, _) = from.bytes[start / 8..].as_chunks::<4>();
        for (done, word) in (0..length).step_by(32).zip(words) {
            let width = (length - done).min(32) as u32;
            self.put(u32::from_le_bytes(*word).into(), width);
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.pending, self.used) = (0, 0);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let rest = self.used.div_ceil(8) as usize;
        self.bytes.extend(&self.pending.to_le_bytes()[..rest]);
        self.bytes
    }
}

/// The length of [`Writer::number`].
pub fn number_length(value: u64, order: u32) -> usize {
    (2 * (u128::from(value) + (1 << order)).ilog2() - order + 1) as usize
}

/// Reads what [`Writer`]'s methods of the same names wrote.
pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The next 57 bits or more, with zeros past the end.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.at / 8..];
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.at % 8)
    }

    /// 32 bits at most.
    #[inline(always)]
    pub fn take(&mut self, width: u32) -> Result<u64, Malformed> {
        let (value, end) = (self.peek(), self.at + width as usize);
        if end > 8 * self.bytes.len() {
            return Err(Malformed);
        }
        self.at = end;
        Ok(value & ((1 << width) - 1))
    }

    pub fn wide(&mut self, width: u32) -> Result<u128, Malformed> {
        (0..width).step_by(32).try_fold(0, |value, done| {
            Ok(value | u128::from(self.take((width - done).min(32))?) << done)
        })
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.take(1)? == 1)
    }

    #[inline]
    pub fn number(&mut self, order: u32) -> Result<u64, Malformed> {
        let zeros = self.peek().trailing_zeros();
        if zeros < 16 {
            self.take(zeros + 1)?;
            return Ok((self.take(zeros + order)? | 1 << (zeros + order)) - (1 << order));
        }
        let mut width = order;
        while !self.flag()? {
            width += 1;
            if width > 64 {
                return Err(Malformed);
            }
        }
        u64::try_from((self.wide(width)? | 1 << width) - (1 << order)).or(Err(Malformed))
    }

    /// A [`Reader::number`] that may be no more than `most`.
    #[inline]
    pub fn count(&mut self, order: u32, most: usize) -> Result<usize, Malformed> {
        let count = usize::try_from(self.number(order)?).ok();
        count.filter(|&count| count <= most).ok_or(Malformed)
    }

    pub fn turn(&mut self, from: u16) -> Result<u16, Malformed> {
        if !self.flag()? {
            return Ok(from);
        }
        let width = self.take(4)? as u32;
        let change = unzigzag((self.take(width)? | 1 << width).into());
        Ok(from.wrapping_add(change as u16))
    }

    #[inline(always)]
    pub fn vector(&mut self) -> Result<[i128; 3], Malformed> {
        let mut vector = [0; 3];
        if self.flag()? {
            let width = self.count(2, 127)? as u32 + 1;
            for axis in &mut vector {
                if width <= SPARSE_WIDTH || self.flag()? {
                    let bits = if width <= 32 {
                        self.take(width)?.into()
                    } else {
                        self.wide(width)?
                    };
                    *axis = unzigzag(bits);
                }
            }
        }
        Ok(vector)
    }

    pub fn blob(&mut self, most: usize) -> Result<Vec<u8>, Malformed> {
        (0..self.count(3, most)?)
            .map(|_| Ok(self.take(8)? as u8))
            .collect()
    }

    /// Only the last byte's padding may be left.
    pub fn finish(self) -> Result<(), Malformed> {
        (self.at.div_ceil(8) == self.bytes.len())
            .then_some(())
            .ok_or(Malformed)
    }
}

/// The tick nearest to `near` that has these low 16 bits.
pub fn nearest_tick(low: u64, near: u64) -> u64 {
    near.saturating_add_signed(((low as u16).wrapping_sub(near as u16) as i16).into())
}

#[inline]
fn zigzag(value: i128) -> u128 {
    (value << 1 ^ value >> 127) as u128
}

#[inline]
fn unzigzag(value: u128) -> i128 {
    (value >> 1) as i128 ^ -((value & 1) as i128)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_reads_back_at_every_width() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let number = random.u64(..) >> random.u32(..64);
            let (order, shift) = (random.u32(..9), random.u32(..128));
            let vector = [(); 3].map(|()| i128::from(random.bool()) * (random.i128(..) >> shift));
            let angles = [random.u16(..), random.u16(..)];

            let mut run = Writer::default();
            run.number(number, order);
            assert_eq!(run.len(), number_length(number, order));
            run.vector(vector);
            run.turn(angles[0], angles[1]);
            let length = run.len();
            run.seal();
            let mut writer = Writer::default();
            writer.put(0, order);
            writer.copy(&run, 0, length);

            let bytes = writer.finish();
            let mut reader = Reader::new(&bytes);
            reader.take(order).unwrap();
            assert_eq!(reader.number(order), Ok(number));
            assert_eq!(reader.vector(), Ok(vector));
            assert_eq!(reader.turn(angles[0]), Ok(angles[1]));
            assert_eq!(reader.finish(), Ok(()));
        }
    }
}
