//! A game's own state, which is cloned and saved with the rest.

use super::Sim;
use std::ops::Bound;
use std::sync::Arc;

impl Sim {
    /// Keeps bytes under a name, for saves to hold. With none, the note is removed. No step reads
    /// notes, and names that start with `farlands` are taken.
    pub fn set_note(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        let (notes, bytes) = (Arc::make_mut(&mut self.state.notes), bytes.into());
        match bytes.is_empty() {
            true => notes.remove(name),
            false => notes.insert(name.into(), bytes),
        };
    }

    /// The bytes of a note.
    pub fn note(&self, name: &str) -> Option<&[u8]> {
        self.state.notes.get(name).map(Vec::as_slice)
    }

    /// The notes whose names start so, in order, each with the rest of its name.
    pub fn notes<'a>(&'a self, start: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        let later = (self.state.notes).range::<str, _>((Bound::Included(start), Bound::Unbounded));
        later.map_while(move |(name, bytes)| Some((name.strip_prefix(start)?, &bytes[..])))
    }
}
