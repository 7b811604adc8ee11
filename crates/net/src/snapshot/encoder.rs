//! Writes one client's snapshots.

use super::anchor::Anchor;
use super::doors::DoorsKnown;
use super::interest::Tracks;
use super::scene::{EVENT_LIFE, Run, Scene};
use super::state::State;
use super::{Ack, Event, EventKind, LONGEST, Own, WINDOW};
use crate::bits::{Writer, number_length};
use farlands_sim::{BodyId, Motion};
use std::collections::VecDeque;
use std::sync::Arc;

/// In one snapshot.
pub const MOST_FORGOTTEN: usize = 32;
/// That wait for one client.
pub const MOST_EVENTS: usize = 64;
/// Metres beyond which an impact is neither seen nor heard.
const IMPACT_RANGE: f64 = 128.0;
/// Bits that an entry's id and baseline are likely to take.
const LIKELY_HEADING: usize = 8;

/// How much one client is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in a snapshot, up to [`LONGEST`]; 1,000. The viewer's own state, doors, one event, one
    /// body and one piece of a long shape may go past a small budget, so that nothing waits for ever.
    pub budget: usize,
    /// Metres within which bodies and a game's events are sent; 10,000.
    pub range: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            budget: 1000,
            range: 10_000.0,
        }
    }
}

/// Writes the snapshots for one client.
#[derive(Debug)]
pub struct Encoder {
    viewer: BodyId,
    limits: Limits,
    tracks: Tracks,
    doors: DoorsKnown,
    /// With the tick at which it moved there.
    anchor: (u64, Anchor),
    acked_anchor: Option<(u64, Anchor)>,
    /// Not yet acknowledged, with the number of the first.
    events: VecDeque<Arc<Event>>,
    first_event: u64,
    /// How many of the scene's it has looked at.
    events_seen: Option<u64>,
    /// Not yet acknowledged, oldest first.
    sent: VecDeque<Sent>,
    last_tick: Option<u64>,
}

/// What a client will know if one snapshot arrives.
#[derive(Debug, Default)]
struct Sent {
    tick: u64,
    anchor: Option<Anchor>,
    doors: Vec<usize>,
    events_end: u64,
    forgotten: Vec<BodyId>,
    pieces: Vec<(BodyId, u32)>,
    states: Vec<(BodyId, Arc<State>)>,
}

impl Encoder {
    /// For the client whose player is `viewer`.
    pub fn new(viewer: BodyId, limits: Limits) -> Self {
        Self {
            viewer,
            limits,
            tracks: Tracks::default(),
            doors: DoorsKnown::default(),
            anchor: (0, Anchor::FIRST),
            acked_anchor: None,
            events: VecDeque::new(),
            first_event: 0,
            events_seen: None,
            sent: VecDeque::new(),
            last_tick: None,
        }
    }

    /// The snapshot of a scene. Give `own` while the client's prediction is not known to be right.
    ///
    /// There is none if the viewer is not in the scene, or if the scene is no later than the last.
    pub fn encode(&mut self, scene: &mut Scene, own: Option<&Own>) -> Option<Vec<u8>> {
        let (tick, viewer) = (scene.tick, &scene.replicas[scene.index_of(self.viewer)?]);
        if Some(tick) <= self.last_tick {
            return None;
        }
        self.last_tick = Some(tick);
        let anchor = (self.anchor.1).following(viewer.state.frame, viewer.state.cell);
        if anchor != self.anchor.1 {
            self.anchor = (tick, anchor);
        }
        self.tracks.survey(scene, viewer, self.limits.range as f32);
        self.gather_events(scene, &viewer.body.motion);

        let (mut out, mut sent) = (
            Writer::with_capacity(LONGEST + 4),
            Sent {
                tick,
                ..Sent::default()
            },
        );
        // The first snapshots all hold the anchor, so the client has one if it has any.
        if out.flag(self.acked_anchor.is_some()) {
            out.put(tick, 16);
        } else {
            out.number(tick, 16);
        }
        if out.flag(
            self.acked_anchor
                .is_none_or(|(acked, _)| acked < self.anchor.0),
        ) {
            let (then, base) = self.acked_anchor.unwrap_or((tick, Anchor::FIRST));
            out.number(tick - then, 3);
            anchor.write(base, &mut out);
            sent.anchor = Some(anchor);
        }
        out.flag(own.is_some());
        own.inspect(|own| own.write(anchor, scene.lattice, &mut out));
        sent.doors = self.doors.write(&scene.doors, &mut out);
        sent.forgotten = self.write_forgotten(&mut out);
        sent.events_end = self.write_events(scene, &mut out);
        sent.pieces = (self.tracks).write_lessons(scene, self.budget_bits(), &mut out);
        sent.states = self.write_bodies(scene, &mut out);
        if self.sent.len() == WINDOW
            && let Some(lost) = self.sent.pop_front()
        {
            self.tracks.settle_lessons(lost.tick, &lost.pieces, false);
        }
        self.sent.push_back(sent);
        Some(out.finish())
    }

    fn budget_bits(&self) -> usize {
        8 * self.limits.budget.min(LONGEST)
    }

    fn gather_events(&mut self, scene: &Scene, eye: &Motion) {
        let seen = self.events_seen.replace(scene.event_count);
        let fresh = scene
            .event_count
            .saturating_sub(seen.unwrap_or(scene.event_count));
        for event in scene
            .events
            .range(scene.events.len().saturating_sub(fresh as usize)..)
        {
            let range = match event.kind {
                EventKind::Impact { .. } => IMPACT_RANGE.min(self.limits.range),
                EventKind::Game(_) => self.limits.range,
            };
            let is_near = |eye: Motion| (event.position - eye.position).length() <= range;
            if self.events.len() < MOST_EVENTS
                && scene.now.convert(eye, event.frame).is_ok_and(is_near)
            {
                self.events.push_back(event.clone());
            }
        }
        let stale = self
            .events
            .partition_point(|event| event.tick + EVENT_LIFE < scene.tick);
        self.drop_events(stale);
    }

    fn drop_events(&mut self, count: usize) {
        self.events.drain(..count);
        self.first_event += count as u64;
    }

    /// Events take up to half of the budget. Returns the number after the last that it wrote.
    fn write_events(&self, scene: &Scene, out: &mut Writer) -> u64 {
        let (limit, mut end) = (self.budget_bits() / 2, self.first_event);
        for event in &self.events {
            if end > self.first_event && out.len() > limit {
                break;
            }
            out.flag(true);
            if end == self.first_event {
                out.number(end, 8);
            }
            event.write(scene.tick, self.anchor.1, scene.lattice, out);
            end += 1;
        }
        out.flag(false);
        end
    }

    fn write_forgotten(&self, out: &mut Writer) -> Vec<BodyId> {
        let leaving = self.tracks.0.iter().filter(|track| track.replica.is_none());
        let ids: Vec<BodyId> = leaving.map(|track| track.id).take(MOST_FORGOTTEN).collect();
        out.number(ids.len() as u64, 0);
        ids.iter().fold(0, |next, id| {
            out.number(id.0 - next, 2);
            id.0 + 1
        });
        ids
    }

    /// The tracks that are due, most urgent first, as far as they are likely to fit.
    fn choose(&self, scene: &mut Scene, mut room: usize, most: usize) -> Vec<(usize, Run)> {
        let mut due: Vec<u64> = (0..)
            .zip(&self.tracks.0)
            .filter(|(_, track)| track.replica.is_some() && track.urgency >= 1.0)
            .map(|(index, track)| u64::from(!track.urgency.to_bits()) << 32 | index)
            .collect();
        due.sort_unstable();
        let mut chosen = Vec::with_capacity(due.len().min(room / 16));
        for index in due.into_iter().map(|key| key as u32 as usize) {
            let track = &self.tracks.0[index];
            let Some(replica) = track.replica else {
                continue;
            };
            let run = scene.run(replica, track, self.anchor.1);
            let cost = run.length + LIKELY_HEADING;
            if cost <= if chosen.is_empty() { most } else { room } {
                room = room.saturating_sub(cost);
                chosen.push((index, run));
            } else if !chosen.is_empty() {
                break;
            }
        }
        chosen
    }

    /// For each entry, how many ids are skipped, and its baseline's age unless that is the last one's.
    fn headings(
        &self,
        chosen: &[(usize, Run)],
        tick: u64,
    ) -> impl Iterator<Item = (u64, Option<u64>)> {
        chosen
            .iter()
            .scan((0, 0), move |(next, last_age), &(index, _)| {
                let track = &self.tracks.0[index];
                let age = track.base.as_ref().map_or(0, |(then, _)| tick - then);
                let heading = (track.id.0 - *next, (age != *last_age).then_some(age));
                (*next, *last_age) = (track.id.0 + 1, age);
                Some(heading)
            })
    }

    fn write_bodies(&mut self, scene: &mut Scene, out: &mut Writer) -> Vec<(BodyId, Arc<State>)> {
        /// Bits for the count, and for the longest heading of a lone entry.
        const SPARE: [usize; 2] = [20, 256];
        let room = self.budget_bits().saturating_sub(out.len() + SPARE[0]);
        let most = (8 * LONGEST).saturating_sub(out.len() + SPARE[0] + SPARE[1]);
        let mut ranked = self.choose(scene, room, most);
        let chosen = loop {
            let mut chosen = ranked.clone();
            chosen.sort_unstable_by_key(|&(index, _)| index);
            let entries = self.headings(&chosen, scene.tick).zip(&chosen);
            let lengths = entries.map(|((gap, age), (_, run))| {
                number_length(gap, 0) + 1 + age.map_or(0, |age| number_length(age, 3)) + run.length
            });
            let mut excess = lengths.sum::<usize>().saturating_sub(room);
            if excess == 0 || ranked.len() == 1 {
                break chosen;
            }
            while excess > 0 && ranked.len() > 1 {
                excess = excess.saturating_sub(ranked.pop().map_or(0, |(_, run)| run.length));
            }
        };
        out.number(chosen.len() as u64, 1);
        for ((gap, age), (_, run)) in self.headings(&chosen, scene.tick).zip(&chosen) {
            out.number(gap, 0);
            out.flag(age.is_some());
            age.inspect(|&age| out.number(age, 3));
            out.copy(&scene.runs, run.start, run.length);
        }
        let mut states = Vec::with_capacity(chosen.len());
        for (index, _) in chosen {
            let track = &mut self.tracks.0[index];
            track.urgency = 0.0;
            states.extend(
                track
                    .replica
                    .map(|replica| (track.id, scene.replicas[replica].state.clone())),
            );
        }
        states
    }

    /// Learns what the client has, which later snapshots are coded against.
    pub fn acknowledge(&mut self, ack: Ack) {
        // A decoder reads nothing older than its newest, so what is not in the ack by now is lost.
        for _ in 0..self.sent.partition_point(|sent| sent.tick <= ack.tick) {
            let Some(sent) = self.sent.pop_front() else {
                break;
            };
            (self.tracks).settle_lessons(sent.tick, &sent.pieces, ack.holds(sent.tick));
            if ack.holds(sent.tick) {
                self.learn(sent);
            }
        }
    }

    fn learn(&mut self, sent: Sent) {
        let tick = sent.tick;
        self.acked_anchor = sent
            .anchor
            .map(|anchor| (tick, anchor))
            .or(self.acked_anchor);
        self.doors.acknowledge(&sent.doors, tick);
        self.drop_events(sent.events_end.saturating_sub(self.first_event) as usize);
        if !sent.forgotten.is_empty() {
            self.tracks.0.retain(|track| {
                track.replica.is_some() || track.since > tick || !sent.forgotten.contains(&track.id)
            });
        }
        let mut tracks = self.tracks.0.iter_mut().peekable();
        for (id, state) in sent.states {
            while tracks.next_if(|track| track.id < id).is_some() {}
            if let Some(track) = tracks.next_if(|track| track.id == id && track.since <= tick) {
                track.base = Some((tick, state));
            }
        }
    }
}
