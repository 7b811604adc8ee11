//! A body's number.

use serde::{Deserialize, Serialize};

/// Names a body for as long as its [`Sim`](crate::Sim) runs. Numbers rise, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u64);
