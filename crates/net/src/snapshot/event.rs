//! Things that happen once, at one place.

use super::anchor::{Anchor, Lattice, read_frame, write_frame};
use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::{BodyId, DVec3, Frame, Position, Universe};

/// The most bytes that a game's event can carry.
pub const MOST_EVENT_BYTES: usize = 64;

/// Something that happened once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub tick: u64,
    /// What the position and any direction are measured in.
    pub frame: Frame,
    /// Where, to the last bit.
    pub position: Position,
    /// What.
    pub kind: EventKind,
}

/// What happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A body ran into something.
    Impact {
        /// The body.
        body: BodyId,
        /// Out of what it hit, to within a degree.
        normal: DVec3,
        /// Newton seconds, to within 1%.
        impulse: f64,
    },
    /// The game's own.
    Game(Vec<u8>),
}

impl Event {
    pub(super) fn write(&self, now: u64, anchor: Anchor, lattice: Lattice, out: &mut Writer) {
        out.number(now.saturating_sub(self.tick), 2);
        if out.flag(self.frame != anchor.frame) {
            write_frame(self.frame, out);
        }
        out.vector(anchor.way_to(lattice, self.frame, self.position));
        out.flag(matches!(self.kind, EventKind::Game(_)));
        match &self.kind {
            EventKind::Game(bytes) => out.blob(bytes),
            EventKind::Impact {
                body,
                normal,
                impulse,
            } => {
                out.number(body.0, 6);
                for axis in normal.to_array() {
                    out.put((axis * 127.0).round() as i8 as u64, 8);
                }
                out.put(((impulse.min(1e38) as f32).to_bits() >> 16).into(), 15);
            }
        }
    }

    pub(super) fn read(
        now: u64,
        anchor: Anchor,
        universe: &Universe,
        from: &mut Reader,
    ) -> Result<Self, Malformed> {
        let tick = now.checked_sub(from.number(2)?).ok_or(Malformed)?;
        let frame = if from.flag()? {
            read_frame(universe, from)?
        } else {
            anchor.frame
        };
        let position = anchor.reach(Lattice::of(universe), frame, from.vector()?)?;
        let kind = if from.flag()? {
            EventKind::Game(from.blob(MOST_EVENT_BYTES)?)
        } else {
            let body = BodyId(from.number(6)?);
            let [x, y, z, _] = (from.take(24)? as u32)
                .to_le_bytes()
                .map(|axis| f64::from(axis as i8));
            let impulse = f32::from_bits((from.take(15)? as u32) << 16);
            EventKind::Impact {
                body,
                normal: DVec3::new(x, y, z).normalize_or(DVec3::Z),
                impulse: impulse.min(f32::MAX).into(),
            }
        };
        Ok(Self {
            tick,
            frame,
            position,
            kind,
        })
    }
}
