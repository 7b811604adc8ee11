//! Hides a correction: a body is drawn where it was, and glides to where it should be.

use crate::snapshot::EASE;
use farlands_sim::{DQuat, DVec3, Frame, Moment, Motion, Position, Span};

/// A correction comes within half a second. What that cannot explain is a teleport, and is shown at once.
const CORRECTION: Span = Span {
    start: 0.0,
    ticks: 0.0,
    doubt: 30.0,
};

/// What is added to a body's motion. Neither part depends on the body's frame, which may change.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    /// Metres along the axes of space.
    way: DVec3,
    /// About the body's own axes.
    turn: DQuat,
}

/// Turns a frame's axes into those of space.
fn axes(moment: &Moment, frame: Frame) -> DQuat {
    let seen = moment.convert(&Motion::at(frame, Position::ORIGIN), Frame::Space);
    seen.map_or(DQuat::IDENTITY, |motion| motion.rotation)
}

impl Glide {
    /// The one that draws `new` where `old` was.
    pub fn hiding(old: &Motion, new: &Motion, moment: &Moment) -> Option<Self> {
        let old = moment.convert(old, new.frame).ok()?;
        (!CORRECTION.is_leap(&old, new)).then(|| Self {
            way: axes(moment, new.frame) * DVec3::from(old.position - new.position),
            turn: (new.rotation.inverse() * old.rotation).normalize(),
        })
    }

    pub fn metres(&self) -> f64 {
        self.way.length()
    }

    /// Returns whether anything is left to see.
    pub fn fade(&mut self, ticks: f64) -> bool {
        let left = (-ticks / EASE).exp();
        self.way *= left;
        self.turn = DQuat::IDENTITY.slerp(self.turn, left).normalize();
        self.way.length() > 1e-5 || self.turn.xyz().length() > 1e-6
    }

    pub fn apply(&self, motion: &mut Motion, moment: &Moment) {
        let way = axes(moment, motion.frame).inverse() * self.way;
        motion.position = motion.position.offset(way).unwrap_or(motion.position);
        motion.rotation *= self.turn;
    }
}
