//! A body as a simulation keeps it.

use crate::body::Body;
use crate::id::BodyId;
use crate::input::Input;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub id: BodyId,
    pub name: Arc<str>,
    pub body: Body,
    pub input: Input,
}
