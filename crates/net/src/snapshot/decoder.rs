//! Reads snapshots, and keeps what they have said.

use super::anchor::{Anchor, Lattice};
use super::encoder::{MOST_EVENTS, MOST_FORGOTTEN};
use super::history::History;
use super::identity::Identity;
use super::lesson::Pieces;
use super::state::State;
use super::{Ack, Event, LONGEST, Own, doors};
use crate::bits::{Reader, nearest_tick};
use crate::error::Malformed;
use farlands_sim::{Body, BodyId, DVec3, Door, Frame, Kind, Moment, Span, Universe};

/// A server that tells of more bodies than this at once is not believed.
const MOST_BODIES: usize = 1 << 17;
/// Beyond this, an `f64` no longer holds the fractions of a tick. It is 580 years.
const LAST_TICK: u64 = 1 << 40;

/// Reads one client's snapshots, and keeps what they have said.
#[derive(Clone, Debug)]
pub struct Decoder {
    pub(super) universe: Universe,
    pub(super) lattice: Lattice,
    /// By id.
    pub(super) known: Vec<Known>,
    /// The time that others are drawn at, if they are drawn.
    pub(super) playback: Option<f64>,
    /// At that time.
    pub(super) moment: Moment,
    pieces: Pieces,
    anchors: History<Anchor>,
    doors: Vec<Vec<Door>>,
    next_event: u64,
    ack: Option<Ack>,
    has_gone: bool,
}

#[derive(Clone, Debug)]
pub struct Known {
    pub id: BodyId,
    pub identity: Box<Identity>,
    pub samples: History<Sample>,
    /// The tick at which it left.
    pub gone: Option<u64>,
    /// When a walker last got into a craft or out, and the way that this put them.
    pub hop: Option<(u64, Frame, DVec3)>,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub state: State,
    /// The playback time when it came.
    pub came: f64,
}

/// What a snapshot says that a [`Decoder`] does not keep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Received {
    /// Its tick.
    pub tick: u64,
    /// The viewer's exact state at that tick, if it was sent.
    pub own: Option<Own>,
    /// Those that no earlier snapshot had, each as at its own tick; see [`Event::shown`].
    pub events: Vec<Event>,
    /// How many bodies it told of.
    pub updates: usize,
}

struct Entry {
    id: BodyId,
    age: u64,
    /// Among those known before, or who it is.
    who: Result<usize, Box<Identity>>,
    state: State,
}

impl Decoder {
    /// One that knows no body yet.
    pub fn new(universe: &Universe) -> Self {
        Self {
            universe: universe.clone(),
            lattice: Lattice::of(universe),
            known: Vec::new(),
            playback: None,
            moment: universe.moment(0.0),
            pieces: Pieces::default(),
            anchors: History::default(),
            doors: doors::at_rest(universe),
            next_event: 0,
            ack: None,
            has_gone: false,
        }
    }

    /// Reads a snapshot. One that is no newer than the last gives `None`. After an error, nothing has
    /// changed.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<Option<Received>, Malformed> {
        let mut from = Reader::new(bytes);
        let tick = if from.flag()? {
            nearest_tick(from.take(16)?, self.ack.ok_or(Malformed)?.tick)
        } else {
            from.number(16)?
        };
        if bytes.len() > LONGEST || tick > LAST_TICK {
            return Err(Malformed);
        } else if self.ack.is_some_and(|ack| tick <= ack.tick) {
            return Ok(None);
        }
        let moved = from
            .flag()?
            .then(|| self.read_anchor(tick, &mut from))
            .transpose()?;
        let anchor = moved
            .map(|(_, anchor)| anchor)
            .or(self.anchors.newest().copied())
            .ok_or(Malformed)?;
        let own = from
            .flag()?
            .then(|| Own::read(anchor, &self.universe, &mut from))
            .transpose()?;
        let doors = doors::read(&self.doors, &mut from)?;
        let mut next = 0;
        let forgotten =
            (0..from.count(0, MOST_FORGOTTEN)?).map(|_| next_id(&mut next, from.number(2)?));
        let forgotten: Vec<BodyId> = forgotten.collect::<Result<_, _>>()?;
        let (next_event, events) = self.read_events(tick, anchor, &mut from)?;
        let pieces = self.pieces.read(&mut from)?;
        let entries = self.read_entries(tick, anchor, &mut from)?;
        from.finish()?;

        if let Some((age, anchor)) = moved {
            self.anchors.push(tick, age, anchor, tick);
        }
        for (site, index, door) in doors {
            self.doors[site][index] = door;
        }
        let updates = entries.len();
        self.pieces.keep(pieces);
        self.take_in(tick, entries);
        self.forget(tick, &forgotten);
        self.next_event = next_event;
        self.ack = Some(
            self.ack
                .map_or(Ack { tick, earlier: 0 }, |ack| ack.with(tick)),
        );
        Ok(Some(Received {
            tick,
            own,
            events,
            updates,
        }))
    }

    fn read_anchor(&self, tick: u64, from: &mut Reader) -> Result<(u64, Anchor), Malformed> {
        let age = from.number(3)?;
        let base = if age == 0 {
            Anchor::FIRST
        } else {
            *self.anchors.get(tick, age)?
        };
        Ok((age, Anchor::read(base, &self.universe, from)?))
    }

    /// Returns the number of the next event too.
    fn read_events(
        &self,
        tick: u64,
        anchor: Anchor,
        from: &mut Reader,
    ) -> Result<(u64, Vec<Event>), Malformed> {
        let (mut first, mut events) = (0, Vec::new());
        while from.flag()? {
            if events.is_empty() {
                first = from.number(8)?;
            } else if events.len() == MOST_EVENTS {
                return Err(Malformed);
            }
            events.push(Event::read(tick, anchor, &self.universe, from)?);
        }
        let end = first.saturating_add(events.len() as u64);
        events.drain(
            ..self
                .next_event
                .saturating_sub(first)
                .min(events.len() as u64) as usize,
        );
        Ok((end.max(self.next_event), events))
    }

    fn read_entries(
        &self,
        tick: u64,
        anchor: Anchor,
        from: &mut Reader,
    ) -> Result<Vec<Entry>, Malformed> {
        let count = from.count(1, LONGEST)?;
        let (mut entries, mut next, mut age, mut index) = (Vec::with_capacity(count), 0, 0, 0);
        let (context, mut total) = ((anchor, &self.universe), self.known.len());
        for _ in 0..count {
            let id = next_id(&mut next, from.number(0)?)?;
            if from.flag()? {
                age = from.number(3)?;
            }
            let (who, state) = if age == 0 {
                let kind_of = |twin| Some(self.find(twin)?.identity.kind.clone());
                let identity = Box::new(Identity::read(
                    (id, tick),
                    &self.universe,
                    (&self.pieces, kind_of),
                    from,
                )?);
                let state = State::read(&State::blank(anchor), 0, &identity.kind, context, from)?;
                total += 1;
                (Err(identity), state)
            } else {
                index += self.known[index..]
                    .iter()
                    .position(|known| known.id == id)
                    .ok_or(Malformed)?;
                let known = &self.known[index];
                let base = &known.samples.get(tick, age)?.state;
                (
                    Ok(index),
                    State::read(base, age, &known.identity.kind, context, from)?,
                )
            };
            entries.push(Entry {
                id,
                age,
                who,
                state,
            });
        }
        (total <= MOST_BODIES).then_some(entries).ok_or(Malformed)
    }

    fn take_in(&mut self, tick: u64, entries: Vec<Entry>) {
        let (came, before) = (self.playback.unwrap_or(tick as f64), self.known.len());
        for Entry {
            id,
            age,
            who,
            state,
        } in entries
        {
            let index = who.unwrap_or_else(|identity| {
                let fresh = Known {
                    id,
                    identity,
                    samples: History::default(),
                    gone: None,
                    hop: None,
                };
                match self.known[..before].binary_search_by_key(&id, |known| known.id) {
                    Ok(index) => {
                        (self.known[index].identity, self.known[index].gone) =
                            (fresh.identity, None);
                        index
                    }
                    Err(_) => {
                        self.known.push(fresh);
                        self.known.len() - 1
                    }
                }
            });
            let known = &mut self.known[index];
            if let (Kind::Walker(_), Some((then, last))) =
                (&known.identity.kind, known.samples.values.back())
                && let Some(way) = state
                    .hop(&last.state, tick - then)
                    .filter(|way| way.length() < Span::LEAP)
            {
                known.hop = Some((tick, state.frame, way));
            }
            known
                .samples
                .push(tick, age, Sample { state, came }, came as u64);
        }
        if self.known.len() > before {
            self.known.sort_by_key(|known| known.id);
        }
    }

    /// A body that has left is kept until playback has got that far.
    fn forget(&mut self, tick: u64, ids: &[BodyId]) {
        for id in ids {
            self.pieces.forget(*id);
            if let Ok(index) = self.known.binary_search_by_key(id, |known| known.id) {
                self.known[index].gone.get_or_insert(tick);
                self.has_gone = true;
            }
        }
        if self.has_gone {
            let shown = self.playback.map_or(tick, |time| time as u64);
            self.known
                .retain(|known| known.gone.is_none_or(|gone| gone > shown));
            self.has_gone = self.known.iter().any(|known| known.gone.is_some());
        }
    }

    /// What to give the [`Encoder`](super::Encoder); `None` before the first snapshot.
    pub fn ack(&self) -> Option<Ack> {
        self.ack
    }

    pub(super) fn find(&self, id: BodyId) -> Option<&Known> {
        let index = self.known.binary_search_by_key(&id, |known| known.id);
        self.known.get(index.ok()?)
    }

    /// Every body that it knows, rising.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.known.iter().map(|known| known.id)
    }

    /// A body as the server last told of it. The viewer's own motion is not kept up.
    pub fn newest(&self, id: BodyId) -> Option<Body> {
        let known = self.find(id).filter(|known| known.gone.is_none())?;
        Some((known.samples.newest()?.state).body(&known.identity.kind, self.lattice))
    }

    /// The tick of [`Decoder::newest`].
    pub(crate) fn newest_tick(&self, id: BodyId) -> Option<u64> {
        Some(self.find(id)?.samples.values.back()?.0)
    }

    /// The bodies that a player has launched, rising, each with the tick of its launch.
    pub(crate) fn launched_by(&self, player: BodyId) -> impl Iterator<Item = (BodyId, u64)> {
        self.known.iter().filter_map(move |known| {
            let (_, tick) = known.identity.launcher.filter(|own| own.0 == player)?;
            Some((known.id, tick))
        })
    }

    /// Those that have an inside.
    pub(crate) fn carriers(&self) -> impl Iterator<Item = BodyId> {
        let has_cabin = |known: &&Known| matches!(&known.identity.kind, Kind::Craft(own) if own.craft.cabin.is_some());
        self.known.iter().filter(has_cabin).map(|known| known.id)
    }

    /// A walker's name. Other bodies have an empty one.
    pub fn name(&self, id: BodyId) -> Option<&str> {
        self.find(id).map(|known| &*known.identity.name)
    }

    /// The newest bytes that the game has attached to a body.
    pub fn state(&self, id: BodyId) -> Option<&[u8]> {
        self.find(id)?.samples.newest()?.state.bytes.as_deref()
    }

    /// The doors of each site, as the server last told of them.
    pub fn doors(&self) -> &[Vec<Door>] {
        &self.doors
    }
}

fn next_id(next: &mut u64, gap: u64) -> Result<BodyId, Malformed> {
    let id = next.checked_add(gap).ok_or(Malformed)?;
    *next = id.checked_add(1).ok_or(Malformed)?;
    Ok(BodyId(id))
}
