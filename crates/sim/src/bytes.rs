//! A game's own value, in the few bytes that go with each input and each walker.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::Deref;

/// A game's own part of an [`Input`](crate::Input).
pub type GameInput = Bytes<24>;
/// What a game's [`Controller`](crate::Controller) remembers of one walker.
pub type GameState = Bytes<64>;

/// Up to `N` bytes, which are copied without allocating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bytes<const N: usize> {
    length: u8,
    /// Zero past the length.
    bytes: [u8; N],
}

/// A value takes more than this many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value takes more than {0} bytes; keep less in it")]
pub struct TooLong(pub usize);

impl<const N: usize> Bytes<N> {
    /// The most that it holds.
    pub const CAPACITY: usize = N;

    /// These bytes.
    pub fn new(given: &[u8]) -> Result<Self, TooLong> {
        let mut own = Self::default();
        (own.bytes.get_mut(..given.len()).ok_or(TooLong(N))?).copy_from_slice(given);
        own.length = u8::try_from(given.len()).or(Err(TooLong(N)))?;
        Ok(own)
    }

    /// A value, as postcard writes it: a byte for a `bool` or a `u8`, and four for an `f32`.
    pub fn of(value: &impl Serialize) -> Result<Self, TooLong> {
        Self::new(postcard::to_slice(value, &mut [0; N]).or(Err(TooLong(N)))?)
    }

    /// The value that it was made [of](Self::of); the default if it is empty, or holds no such value.
    pub fn value<T: DeserializeOwned + Default>(&self) -> T {
        postcard::from_bytes(self).unwrap_or_default()
    }
}

impl<const N: usize> Default for Bytes<N> {
    fn default() -> Self {
        Self {
            length: 0,
            bytes: [0; N],
        }
    }
}

impl<const N: usize> Deref for Bytes<N> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

impl<const N: usize> std::fmt::Debug for Bytes<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

impl<const N: usize> Serialize for Bytes<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Bytes<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&Vec::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
