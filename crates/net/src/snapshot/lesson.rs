//! A design that is too long for a snapshot. It goes ahead of its body in pieces, and the body is
//! introduced once they have all arrived.

use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::BodyId;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// Bytes.
pub const PIECE: usize = 192;
/// That a client keeps, which is 200 MB.
const MOST_PIECES: usize = 1 << 20;

/// One design on its way to one client.
#[derive(Debug)]
pub struct Lesson {
    bytes: Arc<[u8]>,
    /// Pieces that have not been sent, or have been lost.
    due: VecDeque<u32>,
    unacknowledged: usize,
}

impl Lesson {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        let count = bytes.len().div_ceil(PIECE);
        Self {
            bytes,
            due: (0..count as u32).collect(),
            unacknowledged: count,
        }
    }

    pub fn is_learnt(&self) -> bool {
        self.unacknowledged == 0
    }

    /// Writes the next piece that is due, and returns its number.
    pub fn write(&mut self, id: BodyId, out: &mut Writer) -> Option<u32> {
        let number = self.due.pop_front()?;
        out.flag(true);
        out.number(id.0, 6);
        out.number(number.into(), 2);
        out.blob(
            self.bytes
                .chunks(PIECE)
                .nth(number as usize)
                .unwrap_or_default(),
        );
        Some(number)
    }

    /// Takes in what became of a piece that was written.
    pub fn settle(&mut self, number: u32, has_arrived: bool) {
        match has_arrived {
            true => self.unacknowledged -= 1,
            false => self.due.push_front(number),
        }
    }
}

/// The pieces that a client has, by body and number.
#[derive(Clone, Debug, Default)]
pub struct Pieces(BTreeMap<(BodyId, u32), Vec<u8>>);

impl Pieces {
    /// Those of one snapshot, which are not yet kept.
    pub fn read(&self, from: &mut Reader) -> Result<Self, Malformed> {
        let mut new = BTreeMap::new();
        while from.flag()? {
            let name = (BodyId(from.number(6)?), from.count(2, MOST_PIECES)? as u32);
            new.insert(name, from.blob(PIECE)?);
        }
        (self.0.len() + new.len() <= MOST_PIECES)
            .then_some(Self(new))
            .ok_or(Malformed)
    }

    pub fn keep(&mut self, new: Self) {
        self.0.extend(new.0);
    }

    fn of(&self, id: BodyId) -> impl Iterator<Item = (&(BodyId, u32), &Vec<u8>)> {
        self.0.range((id, 0)..=(id, u32::MAX))
    }

    pub fn joined(&self, id: BodyId) -> Vec<u8> {
        self.of(id).flat_map(|(_, piece)| piece).copied().collect()
    }

    pub fn forget(&mut self, id: BodyId) {
        let names: Vec<(BodyId, u32)> = self.of(id).map(|(name, _)| *name).collect();
        names.iter().for_each(|name| _ = self.0.remove(name));
    }
}
