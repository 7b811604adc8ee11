//! A solid that is only asked with.

use crate::check::Check;
use crate::collider::Collider;
use crate::error::{Item, PlanError};
use crate::shape::{Part, Prop, check_parts};
use glam::{DQuat, DVec3};
use parry3d_f64::math::Pose;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Convex parts, checked and made ready for sweeps and sensors. Cloning it is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Part>", into = "Vec<Part>")]
pub struct Probe {
    parts: Arc<[Part]>,
    pub(crate) collider: Arc<Collider>,
}

impl Probe {
    /// From shapes, or from parts that are placed about its origin.
    pub fn new(parts: impl IntoIterator<Item = impl Into<Part>>) -> Result<Self, PlanError> {
        let parts: Vec<Part> = parts.into_iter().map(Into::into).collect();
        check_parts(&parts, Check(Item::Whole))?;
        let prop = Prop {
            parts,
            mass: 1.0,
            friction: 0.0,
            bounce: 0.0,
        };
        Ok(Self {
            collider: Collider::of_prop(&prop).into(),
            parts: prop.parts.into(),
        })
    }

    /// That of its collider, when its origin is at a point.
    pub(crate) fn pose(&self, origin: DVec3, rotation: DQuat) -> Pose {
        Pose::from_parts(origin + rotation * self.collider.centre, rotation)
    }
}

impl TryFrom<Vec<Part>> for Probe {
    type Error = PlanError;

    fn try_from(parts: Vec<Part>) -> Result<Self, PlanError> {
        Self::new(parts)
    }
}

impl From<Probe> for Vec<Part> {
    fn from(probe: Probe) -> Self {
        probe.parts.to_vec()
    }
}
