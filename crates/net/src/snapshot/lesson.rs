//! A design that is too long for a snapshot. It goes ahead of its body in pieces, and the body is
//! introduced once they have all arrived. Further bodies of that design name the first.

use super::LONGEST;
use super::interest::{Track, Tracks};
use super::scene::Scene;
use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::BodyId;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// Bytes.
const PIECE: usize = 192;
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
    fn new(bytes: Arc<[u8]>) -> Self {
        let count = bytes.len().div_ceil(PIECE);
        Self {
            bytes,
            due: (0..count as u32).collect(),
            unacknowledged: count,
        }
    }

    fn is_learnt(&self) -> bool {
        self.unacknowledged == 0
    }

    /// Writes the next piece that is due, and returns its number.
    fn write(&mut self, id: BodyId, out: &mut Writer) -> Option<u32> {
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
    fn settle(&mut self, number: u32, has_arrived: bool) {
        match has_arrived {
            true => self.unacknowledged -= 1,
            false => self.due.push_front(number),
        }
    }
}

impl Tracks {
    /// Writes the pieces that are due, the nearest body's first, in up to three quarters of a budget of
    /// bits. Bodies whose designs the client lacks are held back.
    pub fn write_lessons(
        &mut self,
        scene: &Scene,
        budget: usize,
        out: &mut Writer,
    ) -> Vec<(BodyId, u32)> {
        const LONGEST_PIECE: usize = 8 * (PIECE + 32);
        let design = |track: &Track| scene.replicas[track.replica?].long_design();
        let new = |(index, track): (usize, &Track)| {
            Some((index, track.base.is_none().then(|| design(track))??))
        };
        let mut pending: Vec<_> = self.0.iter().enumerate().filter_map(new).collect();
        pending.sort_by(|a, b| self.0[b.0].urgency.total_cmp(&self.0[a.0].urgency));
        let (mut known, mut begun, mut written) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
        for track in self.0.iter().take_while(|_| !pending.is_empty()) {
            match design(track) {
                Some(own) if track.base.is_some() => _ = known.insert(&own.digest, track.id),
                Some(own) if track.lesson.is_some() => _ = begun.insert(&own.digest),
                _ => {}
            }
        }
        for (index, design) in pending {
            let track = &mut self.0[index];
            track.twin = known.get(&design.digest).copied();
            if track.twin.is_some() {
                continue;
            } else if begun.insert(&design.digest) {
                track.lesson = Some(Lesson::new(design.deflated.clone()).into());
            }
            while out.len() + LONGEST_PIECE
                <= if written.is_empty() {
                    8 * LONGEST - 64
                } else {
                    budget * 3 / 4
                }
                && let Some(number) = track
                    .lesson
                    .as_mut()
                    .and_then(|own| own.write(track.id, out))
            {
                written.push((track.id, number));
            }
            if !track.lesson.as_ref().is_some_and(|own| own.is_learnt()) {
                track.urgency = 0.0;
            }
        }
        out.flag(false);
        written
    }

    /// Takes in what became of the pieces in a tick's snapshot.
    pub fn settle_lessons(&mut self, tick: u64, pieces: &[(BodyId, u32)], have_arrived: bool) {
        for &(id, number) in pieces {
            if let Ok(index) = self.0.binary_search_by_key(&id, |track| track.id)
                && self.0[index].since <= tick
                && let Some(lesson) = &mut self.0[index].lesson
            {
                lesson.settle(number, have_arrived);
            }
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
