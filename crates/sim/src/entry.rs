//! A body as a simulation keeps it.

use crate::body::Body;
use crate::id::BodyId;
use crate::input::Input;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: BodyId,
    pub name: Arc<str>,
    pub body: Body,
    pub input: Input,
}
