//! Little-endian fields of WADs, BSPs and models.

use glam::Vec3;

/// Why a WAD, a BSP or a model cannot be read, or a value cannot be written to one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct FormatError {
    /// The part of the file, such as `node 12`.
    pub place: String,
    /// What is wrong with it.
    pub cause: String,
}

impl FormatError {
    /// From the part of the file, and what is wrong with it.
    pub fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            cause: cause.into(),
        }
    }
}

/// Reads fields in turn from a record whose length the caller has checked.
pub(crate) struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_first_chunk().expect("a whole record");
        self.0 = rest;
        *field
    }

    pub fn u16(&mut self) -> u32 {
        u16::from_le_bytes(self.bytes()).into()
    }

    pub fn i16(&mut self) -> i32 {
        i16::from_le_bytes(self.bytes()).into()
    }

    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    pub fn i32(&mut self) -> i32 {
        i32::from_le_bytes(self.bytes())
    }

    pub fn f32(&mut self) -> f32 {
        f32::from_le_bytes(self.bytes())
    }

    pub fn vec3(&mut self) -> Vec3 {
        Vec3::new(self.f32(), self.f32(), self.f32())
    }

    /// A 16-byte name, up to its first NUL.
    pub fn name(&mut self) -> Vec<u8> {
        self.bytes::<16>()
            .into_iter()
            .take_while(|&b| b != 0)
            .collect()
    }
}

/// `length` bytes at `offset`, if the file has them.
pub(crate) fn span(file: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    file.get(offset..offset.checked_add(length)?)
}

/// A name as a 16-byte field.
pub(crate) fn name_field(name: &[u8]) -> [u8; 16] {
    std::array::from_fn(|i| name.get(i).copied().unwrap_or(0))
}
