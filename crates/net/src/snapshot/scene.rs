//! One tick of a simulation, rounded once for all clients.

use super::anchor::{Anchor, Lattice};
use super::doors::Doors;
use super::identity::{Catalogue, Introduction};
use super::interest::Spot;
use super::state::{MOST_STATE_BYTES, State};
use super::{Event, EventKind, MOST_EVENT_BYTES};
use crate::bits::Writer;
use crate::error::SendError;
use farlands_sim::{Body, BodyId, Frame, Moment, Position, Sim, Universe};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// Metres a second. A contact that changes a body's speed by less is no impact.
const KNOCK: f64 = 2.0;
/// Ticks for which a body must have been left in peace before it has another impact.
const PEACE: u64 = 15;
/// In one tick.
const MOST_IMPACTS: usize = 32;
const MOST_EVENTS: usize = 1024;
/// Ticks after which an event is no longer news.
pub const EVENT_LIFE: u64 = 120;

/// One tick of a simulation, rounded once for all clients, with what a game has attached to it.
#[derive(Debug)]
pub struct Scene {
    pub(super) now: Moment,
    pub(super) tick: u64,
    pub(super) lattice: Lattice,
    /// By id.
    pub(super) replicas: Vec<Replica>,
    /// Of each replica, kept apart because every client looks at them all.
    pub(super) spots: Vec<Spot>,
    /// Those that spots are in.
    pub(super) frames: Vec<Frame>,
    pub(super) doors: Doors,
    pub(super) events: VecDeque<Arc<Event>>,
    /// How many there have ever been.
    pub(super) event_count: u64,
    /// The bits of the replicas' changes.
    pub(super) runs: Writer,
    catalogue: Catalogue,
    attached: BTreeMap<BodyId, Attached>,
}

#[derive(Clone, Debug, Default)]
struct Attached {
    bytes: Option<Arc<[u8]>>,
    priority: Option<f32>,
}

/// A body as clients are told of it.
#[derive(Debug)]
pub struct Replica {
    pub id: BodyId,
    pub body: Body,
    pub state: Arc<State>,
    /// The ticks at which the state, and the game's bytes in it, last changed.
    pub changed: u64,
    pub bytes_changed: u64,
    introduction: Introduction,
    /// Clients with the same baseline get the same bits, so each is coded once.
    runs: Vec<(u64, Run)>,
    knocked: Option<u64>,
}

/// Some of [`Scene::runs`].
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub start: usize,
    pub length: usize,
}

impl Scene {
    /// An empty one.
    pub fn new(universe: &Universe) -> Self {
        Self {
            now: universe.moment(0.0),
            tick: 0,
            lattice: Lattice::of(universe),
            replicas: Vec::new(),
            spots: Vec::new(),
            frames: Vec::new(),
            doors: Doors::default(),
            events: VecDeque::new(),
            event_count: 0,
            runs: Writer::default(),
            catalogue: Catalogue::of(universe),
            attached: BTreeMap::new(),
        }
    }

    /// Takes in a simulation after a step: its bodies, its doors and its impacts.
    pub fn capture(&mut self, sim: &Sim) {
        (self.now, self.tick) = (sim.now().clone(), sim.tick());
        self.runs.clear();
        self.doors.capture(sim.doors(), self.tick);
        self.attached.retain(|&id, _| sim.body(id).is_some());
        self.replicas
            .retain(|replica| sim.body(replica.id).is_some());
        self.spots.clear();
        self.frames.clear();
        for (index, (id, name, body)) in sim.bodies().enumerate() {
            let Attached { bytes, priority } = self.attached.get(&id).cloned().unwrap_or_default();
            match self
                .replicas
                .get_mut(index)
                .filter(|replica| replica.id == id)
            {
                Some(replica) => replica.follow(body, bytes, self.lattice, self.tick),
                None => {
                    let replica = Replica {
                        id,
                        body: body.clone(),
                        state: State::of(body, bytes, self.lattice).into(),
                        changed: self.tick,
                        bytes_changed: self.tick,
                        introduction: self.catalogue.introduce(name, &body.kind),
                        runs: Vec::new(),
                        knocked: None,
                    };
                    self.replicas.insert(index, replica);
                }
            }
            let spot = Spot::of(&self.replicas[index], priority, &mut self.frames);
            self.spots.push(spot);
        }
        let is_stale = |event: &Arc<Event>| event.tick + EVENT_LIFE < self.tick;
        self.events.drain(..self.events.partition_point(is_stale));
        self.note_impacts(sim);
    }

    fn note_impacts(&mut self, sim: &Sim) {
        let mut room = MOST_IMPACTS;
        for contact in sim.contacts() {
            let Some(index) = self.index_of(contact.body) else {
                continue;
            };
            let replica = &mut self.replicas[index];
            let is_new = contact.impulse >= KNOCK * replica.body.mass()
                && (replica.knocked.replace(self.tick)).is_none_or(|last| last + PEACE < self.tick);
            if is_new && room > 0 {
                room -= 1;
                let kind = EventKind::Impact {
                    body: contact.body,
                    normal: contact.normal,
                    impulse: contact.impulse,
                };
                self.add_event(contact.frame, contact.position, kind);
            }
        }
    }

    fn add_event(&mut self, frame: Frame, position: Position, kind: EventKind) {
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        let tick = self.tick;
        self.events.push_back(
            Event {
                tick,
                frame,
                position,
                kind,
            }
            .into(),
        );
        self.event_count += 1;
    }

    /// Tells each client in range, once, that something has happened at a place.
    pub fn announce(
        &mut self,
        frame: Frame,
        position: Position,
        bytes: &[u8],
    ) -> Result<(), SendError> {
        SendError::check(bytes, MOST_EVENT_BYTES)?;
        if !self.now.universe().has_frame(frame) {
            return Err(SendError::Absent);
        }
        self.add_event(frame, position, EventKind::Game(bytes.into()));
        Ok(())
    }

    /// Attaches a game's bytes to a body, from the next capture on. They are sent when they change.
    pub fn set_state(&mut self, id: BodyId, bytes: &[u8]) -> Result<(), SendError> {
        SendError::check(bytes, MOST_STATE_BYTES)?;
        self.attached.entry(id).or_default().bytes = (!bytes.is_empty()).then(|| bytes.into());
        Ok(())
    }

    /// A body counts as this many times nearer than it is; at first 1. Infinity shows it to every
    /// client, and 0 to none but its own player.
    pub fn set_priority(&mut self, id: BodyId, priority: f32) {
        self.attached.entry(id).or_default().priority = Some(priority.max(0.0));
    }

    pub(super) fn index_of(&self, id: BodyId) -> Option<usize> {
        self.replicas
            .binary_search_by_key(&id, |replica| replica.id)
            .ok()
    }

    /// The bits that bring a client from a baseline, or from nothing, to a replica's state.
    pub(super) fn run(
        &mut self,
        index: usize,
        base: Option<&(u64, Arc<State>)>,
        anchor: Anchor,
    ) -> Run {
        let (replica, out) = (&mut self.replicas[index], &mut self.runs);
        let known = base.and_then(|(tick, _)| replica.runs.iter().find(|run| run.0 == *tick));
        if let Some(&(_, run)) = known {
            return run;
        }
        let (start, kind) = (out.len(), &replica.body.kind);
        match base {
            Some((tick, base)) => replica
                .state
                .write(base, self.tick - tick, kind, anchor, out),
            None => {
                replica.introduction.write(out);
                replica
                    .state
                    .write(&State::blank(anchor), 0, kind, anchor, out);
            }
        }
        let run = Run {
            start,
            length: out.len() - start,
        };
        out.seal();
        if let Some((tick, _)) = base.filter(|(_, base)| base.frame == replica.state.frame) {
            replica.runs.push((*tick, run));
        }
        run
    }
}

impl Replica {
    fn follow(&mut self, body: &Body, bytes: Option<Arc<[u8]>>, lattice: Lattice, tick: u64) {
        self.runs.clear();
        let is_prop = body.walker().is_none() && body.chassis().is_none();
        if bytes != self.state.bytes {
            self.bytes_changed = tick;
        } else if is_prop && body.motion == self.body.motion {
            return;
        }
        self.body = body.clone();
        let state = State::of(body, bytes, lattice);
        if state != *self.state {
            (self.state, self.changed) = (state.into(), tick);
        }
    }
}
