//! A game's own code in a plan. Only its name is stored or sent, so each program brings the code.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::Arc;

/// A planet's ground as a function of the game's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Heights {
    name: String,
    #[serde(skip)]
    pub(crate) code: Option<Arc<dyn Fn(DVec3) -> f64 + Send + Sync>>,
}

impl Heights {
    /// `metres` gives the ground's height over the radius, in a unit direction from the centre. It is
    /// cut at the planet's `relief`.
    ///
    /// It must give the same bits in every program that uses this name, and no slope over 60°.
    pub fn new(
        name: impl Into<String>,
        metres: impl Fn(DVec3) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            code: Some(Arc::new(metres)),
        }
    }

    /// What saves and clients know it by.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A [`Controller`](crate::Controller) of any type; make one with `into`.
#[derive(Clone, Serialize, Deserialize)]
pub struct AnyController {
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) code: Option<Arc<dyn Any + Send + Sync>>,
}

impl AnyController {
    /// What saves and clients know it by.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl std::fmt::Debug for Heights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Heights").field(&self.name).finish()
    }
}

impl std::fmt::Debug for AnyController {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("AnyController").field(&self.name).finish()
    }
}
