//! What holds two things together.

use crate::check::{Check, Checked};
use crate::id::{BodyId, Target};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Metres.
const LONGEST: f64 = 1e10;

/// Names a joint for as long as its [`Sim`](crate::Sim) runs. No number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId(pub u64);

/// How a joint lets its body move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tie {
    /// Not at all.
    Fixed,
    /// About an axis through the anchor.
    Hinge {
        /// Of unit length, along the body's own axes.
        axis: DVec3,
    },
    /// Freely, until the anchors are a length apart.
    Rope {
        /// Metres.
        length: f64,
    },
}

/// A body, tied to another, to a planet or to a site. Unless by a rope, the two do not collide.
///
/// [`Sim::joint_at`](crate::Sim::joint_at) makes one that holds them as they stand. If they do not
/// stand as it says, it draws them there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// What is tied.
    pub body: BodyId,
    /// What it is tied to.
    pub other: Target,
    /// How.
    pub tie: Tie,
    /// Where it holds each: metres from their positions, along their own axes.
    pub anchors: [DVec3; 2],
    /// Turns the body's axes into the other's, where a fixed joint or a hinge is at ease.
    pub rotation: DQuat,
}

impl Joint {
    pub(crate) fn check(&self, check: Check) -> Checked {
        let is_loop = self.other == Target::Body(self.body);
        check.that(!is_loop, "to", "is the body itself; name another")?;
        check.each_within("at", self.anchors[0], -1e4, 1e4)?;
        check.each_within("to_at", self.anchors[1], -LONGEST, LONGEST)?;
        let problem = "must have a length of 1";
        check.that(self.rotation.is_normalized(), "rotation", problem)?;
        match self.tie {
            Tie::Fixed => Ok(()),
            Tie::Hinge { axis } => check.that(axis.is_normalized(), "axis", problem),
            Tie::Rope { length } => check.within("length", length, 0.01, 1e6),
        }
    }
}
