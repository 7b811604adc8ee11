//! A game's own state, which is cloned and saved with the rest.

use super::Sim;
use crate::error::SimError;
use crate::table::LONGEST;
use std::ops::Bound;
use std::sync::Arc;

impl Sim {
    /// Keeps bytes under a name, for saves to hold. With none, the note is removed. No step reads
    /// notes, and names that start with `farlands` are taken. Past 524,288 notes a new one is refused.
    pub fn set_note(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<(), SimError> {
        let (notes, bytes) = (Arc::make_mut(&mut self.state.notes), bytes.into());
        // The other half of what a save holds is kept for a server's own.
        let most = if name.starts_with("farlands") {
            LONGEST
        } else {
            LONGEST / 2
        };
        if bytes.is_empty() {
            notes.remove(name);
        } else if notes.len() < most || notes.contains_key(name) {
            notes.insert(name.into(), bytes);
        } else {
            return Err(SimError::Save(format!(
                "a save has room for {most} notes; keep more in each"
            )));
        }
        Ok(())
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
