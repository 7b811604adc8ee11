//! The state as one number.

use super::Sim;
use super::save::append_memory;
use crate::entry::Entry;
use crate::motion::Frame;
use farlands_space::Position;
use serde::Serialize;

/// FNV-1a.
pub fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

pub fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("our own types have lengths that postcard can write")
}

impl Sim {
    /// A digest of every bit of every body, joint and door, with absolute positions taken from the plan's
    /// offset. Two runs that differ only by where they are have the same.
    pub fn hash(&self) -> u64 {
        let (offset, mut bytes) = (self.universe().plan().offset.steps(), Vec::new());
        for Entry { id, body, .. } in &self.state.entries {
            let (mut motion, mut steps) = (body.motion, body.motion.position.steps());
            if motion.frame == Frame::Space {
                steps = [0, 1, 2].map(|axis| steps[axis].wrapping_sub(offset[axis]));
            }
            motion.position = Position::ORIGIN;
            bytes = append_memory(append(bytes, &(id, steps, motion)), body);
            bytes.extend(body.walker().iter().flat_map(|own| own.game.iter()));
        }
        for (id, own) in self.joints() {
            bytes = append(bytes, &(id, own.body, own.tie, own.anchors, own.rotation));
        }
        digest(&append(bytes, &(self.state.tick, &self.state.doors)))
    }
}
