//! One tick of a simulation, rounded once for all clients.

use super::anchor::{Anchor, Lattice};
use super::doors::Doors;
use super::identity::{Catalogue, Introduction, Launcher, LongDesign};
use super::interest::{Spot, Track};
use super::state::{MOST_STATE_BYTES, State};
use super::{Event, flight};
use crate::bits::Writer;
use crate::error::SendError;
use farlands_sim::{Body, BodyId, Frame, Moment, Sim, Universe};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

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
    launcher: Option<Launcher>,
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
    pub launcher: Option<Launcher>,
    /// Clients with the same baseline get the same bits, so each is coded once.
    runs: Vec<(u64, Run)>,
    /// The tick of its last hard contact.
    pub knocked: Option<u64>,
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
        self.attached
            .retain(|&id, _| sim.body(id).or(sim.absent(id)).is_some());
        self.replicas
            .retain(|replica| sim.body(replica.id).is_some());
        self.spots.clear();
        self.frames.clear();
        for (index, (id, name, body)) in sim.bodies().enumerate() {
            let Attached {
                bytes,
                priority,
                launcher,
            } = self.attached.get(&id).cloned().unwrap_or_default();
            match self
                .replicas
                .get_mut(index)
                .filter(|replica| replica.id == id)
            {
                Some(replica) => replica.follow(body, bytes, (&self.now, self.lattice), self.tick),
                None => {
                    let is_falling = body.motion.velocity.length() > 0.0
                        && flight::share(&self.now, &body.motion) > 0.0;
                    let replica = Replica {
                        id,
                        body: body.clone(),
                        state: State::of(body, is_falling, bytes, self.lattice).into(),
                        changed: self.tick,
                        bytes_changed: self.tick,
                        introduction: self.catalogue.introduce(name, &body.kind),
                        launcher,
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

    /// Says who has launched a body, before its first capture.
    pub(crate) fn set_launcher(&mut self, id: BodyId, launcher: Launcher) {
        self.attached.entry(id).or_default().launcher = Some(launcher);
    }

    pub(crate) fn state(&self, id: BodyId) -> Option<&[u8]> {
        self.attached.get(&id)?.bytes.as_deref()
    }

    /// The bytes that a game has attached, by id.
    pub(crate) fn states(&self) -> impl Iterator<Item = (BodyId, &[u8])> {
        (self.attached.iter()).filter_map(|(&id, own)| Some((id, own.bytes.as_deref()?)))
    }

    /// Each body of the last capture, by id, with whether it falls freely.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body, bool)> {
        (self.replicas.iter()).map(|own| (own.id, &own.body, own.state.is_falling))
    }

    pub(super) fn index_of(&self, id: BodyId) -> Option<usize> {
        self.replicas
            .binary_search_by_key(&id, |replica| replica.id)
            .ok()
    }

    /// The bits that bring a client from a baseline, or from nothing, to a replica's state.
    pub(super) fn run(&mut self, index: usize, track: &Track, anchor: Anchor) -> Run {
        let (replica, out) = (&mut self.replicas[index], &mut self.runs);
        let base = track.base.as_ref();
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
                replica
                    .introduction
                    .write(replica.launcher, track.twin, out);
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
    /// Its design, if that has to go ahead of it.
    pub fn long_design(&self) -> Option<&LongDesign> {
        match &self.introduction {
            Introduction::Taught(design) => Some(design),
            _ => None,
        }
    }

    fn follow(
        &mut self,
        body: &Body,
        bytes: Option<Arc<[u8]>>,
        (now, lattice): (&Moment, Lattice),
        tick: u64,
    ) {
        self.runs.clear();
        let is_prop = body.walker().is_none() && body.chassis().is_none();
        if bytes != self.state.bytes {
            self.bytes_changed = tick;
        } else if is_prop && body.motion == self.body.motion {
            return;
        }
        let is_falling = flight::falls(
            now,
            [&self.body.motion, &body.motion],
            self.state.is_falling,
        );
        self.body = body.clone();
        let state = State::of(body, is_falling, bytes, lattice);
        if state != *self.state {
            (self.state, self.changed) = (state.into(), tick);
        }
    }
}
