//! Version 3 of a save: version 2, with what is a game's own beside it. **Files depend on every field
//! here, and on its order.**

use super::v2;
use crate::table::Table;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub second: v2::Saved,
    pub more: More,
}

/// What version 2 lacks.
#[derive(Default, Serialize, Deserialize)]
pub struct More {
    /// Its name.
    pub controller: Option<String>,
    /// Walkers who have been withdrawn, by id.
    pub absent: Vec<v2::Entry>,
    /// For each body that has either: its id, the game's input and its controller's state.
    pub games: Table<(u64, Vec<u8>, Vec<u8>)>,
    pub notes: Table<(String, Vec<u8>)>,
}

impl From<v2::Saved> for Saved {
    fn from(second: v2::Saved) -> Self {
        let more = More::default();
        Self { second, more }
    }
}
