//! The parts of a binary file, and their little-endian fields.

/// Why a city or a style cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at byte {offset}: {cause}")]
#[non_exhaustive]
pub struct ReadError {
    /// Bytes from the start of the file.
    pub offset: usize,
    /// What is wrong, and its cure.
    pub cause: String,
}

/// Why a value does not fit its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{count} {what} do not fit the file, which holds {limit}")]
#[non_exhaustive]
pub struct WriteError {
    /// What there is too much of.
    pub what: &'static str,
    /// How much there is.
    pub count: usize,
    /// How much fits.
    pub limit: usize,
}

impl ReadError {
    pub(crate) fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self {
            offset,
            cause: cause.into(),
        }
    }

    pub(crate) fn damage(offset: usize, cause: String) -> Self {
        Self::new(offset, cause + "; the file is damaged, so replace it")
    }
}

/// The count, if it is within the limit.
pub(crate) fn fitting(what: &'static str, count: usize, limit: usize) -> Result<usize, WriteError> {
    let error = WriteError { what, count, limit };
    (count <= limit).then_some(count).ok_or(error)
}

/// What is left of a run of a file's bytes.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    name: &'static str,
    pub bytes: &'a [u8],
    /// Of its first byte, in the file.
    pub offset: usize,
}

impl<'a> Part<'a> {
    pub fn file(bytes: &'a [u8], limit: usize) -> Result<Self, ReadError> {
        if bytes.len() > limit {
            let cause = format!(
                "it is over the {} MiB that such a file may have; check that it is the right one",
                limit >> 20
            );
            return Err(ReadError::new(limit, cause));
        }
        Ok(Self {
            name: "the file",
            bytes,
            offset: 0,
        })
    }

    /// Cuts off the next `length` bytes.
    pub fn take(&mut self, name: &'static str, length: usize) -> Result<Self, ReadError> {
        let (bytes, rest) = self.bytes.split_at_checked(length).ok_or_else(|| {
            let cause = format!(
                "{} is cut short: {length} bytes of {name} should start here, but {} are left",
                self.name,
                self.bytes.len()
            );
            ReadError::damage(self.offset, cause)
        })?;
        let offset = self.offset;
        (self.bytes, self.offset) = (rest, offset + length);
        Ok(Self {
            name,
            bytes,
            offset,
        })
    }

    pub fn array<const N: usize>(&mut self, name: &'static str) -> Result<[u8; N], ReadError> {
        let part = self.take(name, N)?;
        Ok(std::array::from_fn(|i| part.bytes[i]))
    }

    /// The next `N` 32-bit numbers.
    pub fn numbers<const N: usize>(&mut self, name: &'static str) -> Result<[usize; N], ReadError> {
        let part = self.take(name, 4 * N)?;
        let (fields, _) = part.bytes.as_chunks();
        Ok(std::array::from_fn(|i| {
            u32::from_le_bytes(fields[i]) as usize
        }))
    }

    /// Its records of `N` bytes, each with its offset.
    pub fn records<const N: usize>(
        self,
    ) -> Result<impl Iterator<Item = (usize, [u8; N])> + 'a, ReadError> {
        let (records, rest) = self.bytes.as_chunks::<N>();
        if !rest.is_empty() {
            let cause = format!(
                "{} has {} bytes, which is no whole number of {N}-byte records",
                self.name,
                self.bytes.len()
            );
            return Err(ReadError::damage(self.offset, cause));
        }
        Ok((self.offset..).step_by(N).zip(records.iter().copied()))
    }

    /// The 16-bit number that starts so many bytes in.
    pub fn word_at(self, at: usize) -> Option<usize> {
        let field = self.bytes.get(at..)?.first_chunk()?;
        Some(u16::from_le_bytes(*field).into())
    }
}
