//! Bounds-checked access to a model's records, which name one another by their offsets.

use crate::binary::{Fields, FormatError, span};
use glam::Vec3;

/// A part of a file whose length has been checked.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub file: &'a [u8],
    pub start: usize,
}

/// Records of one size in a row.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    first: Record<'a>,
    size: usize,
    pub count: usize,
}

impl<'a> Record<'a> {
    pub fn at(file: &'a [u8], start: usize, size: usize, name: &str) -> Result<Self, FormatError> {
        let record = span(file, start, size).map(|_| Self { file, start });
        record.ok_or_else(|| FormatError::new(name, "the file ends too soon"))
    }

    fn fields(self, at: usize) -> Fields<'a> {
        Fields(&self.file[self.start + at..])
    }

    pub fn u8(self, at: usize) -> usize {
        self.file[self.start + at].into()
    }

    pub fn u16(self, at: usize) -> usize {
        self.fields(at).u16() as usize
    }

    pub fn i16(self, at: usize) -> i32 {
        self.fields(at).i16()
    }

    /// A count or an offset. A negative one comes out past the end of any file.
    pub fn size(self, at: usize) -> usize {
        self.fields(at).u32() as usize
    }

    /// A field of text, up to its first NUL.
    pub fn text(self, at: usize, size: usize) -> &'a [u8] {
        let mut parts = self.file[self.start + at..][..size].split(|&byte| byte == 0);
        parts.next().unwrap_or_default()
    }

    pub fn vec3(self, at: usize) -> Vec3 {
        self.fields(at).vec3()
    }

    /// The table whose count and offset are at these places in this record.
    pub fn table(
        self,
        [count, offset]: [usize; 2],
        size: usize,
        name: &str,
    ) -> Result<Table<'a>, FormatError> {
        Table::at(self.file, self.size(offset), self.size(count), size, name)
    }
}

impl<'a> Table<'a> {
    pub fn at(
        file: &'a [u8],
        start: usize,
        count: usize,
        size: usize,
        name: &str,
    ) -> Result<Self, FormatError> {
        // Compilers leave any offset for a table that is empty.
        let start = if count == 0 { 0 } else { start };
        Ok(Self {
            first: Record::at(file, start, count.saturating_mul(size), name)?,
            size,
            count,
        })
    }

    pub fn get(self, index: usize) -> Option<Record<'a>> {
        (index < self.count).then(|| Record {
            start: self.first.start + index * self.size,
            ..self.first
        })
    }

    pub fn iter(self) -> impl Iterator<Item = Record<'a>> {
        (0..self.count).filter_map(move |index| self.get(index))
    }
}
