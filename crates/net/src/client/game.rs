//! A client in play: what it predicts, what it is told, and the picture that the two make.

use super::Stats;
use super::clock::Offset;
use super::glide::Glide;
use super::launches::Launches;
use super::prediction::Prediction;
use crate::command::{Command, Commands, Sight, Timing};
use crate::snapshot::{Decoder, Event, Own, Received};
use farlands_sim::{Body, BodyId, Door, Moment, TICK, Universe};
use std::collections::VecDeque;

/// Ticks by which playback is meant to stay behind the newest snapshot, and the most that it may.
const BEHIND: [f64; 2] = [0.5, 40.0];
/// Ticks in which a door that is drawn makes up all but 1/e of its way to the server's.
const DOOR_EASE: f64 = 2.5;
/// That wait for their time, or for the game to take them.
const MOST_EVENTS: usize = 4096;

pub struct Game {
    universe: Universe,
    pub decoder: Decoder,
    pub prediction: Prediction,
    pub launches: Launches,
    /// Ticks of local time.
    now: f64,
    /// From the local clock back to the time that others are drawn at.
    lag: Offset,
    playback: f64,
    newest: u64,
    glides: Vec<(BodyId, Glide)>,
    pub doors: Vec<Vec<Door>>,
    events: VecDeque<Event>,
    /// The newest that has come in this frame.
    truth: Option<(u64, Own)>,
}

impl Game {
    /// From the first snapshot. `delay` is a guess at the round trip, in ticks.
    pub fn new(universe: &Universe, decoder: Decoder, (tick, own): (u64, Own), delay: f64) -> Self {
        let playback = tick as f64 - 3.0;
        Self {
            universe: universe.clone(),
            doors: decoder.doors().to_vec(),
            decoder,
            prediction: Prediction::new(universe, tick, own, 0.0, delay),
            launches: Launches::default(),
            now: 0.0,
            lag: Offset::new(-playback),
            playback,
            newest: tick,
            glides: Vec::new(),
            events: VecDeque::new(),
            truth: None,
        }
    }

    pub fn take_in(&mut self, timing: Option<Timing>, received: Received) {
        timing.inspect(|&timing| self.prediction.heed(timing, self.now));
        self.newest = received.tick;
        // The server has stood still, and playback has run on without it.
        if self.playback > self.newest as f64 + BEHIND[1] / 2.0 {
            self.playback = self.newest as f64 - BEHIND[1] / 4.0;
            self.lag = Offset::new(self.now - self.playback);
        }
        self.truth = received
            .own
            .map(|own| (received.tick, own))
            .or(self.truth.take());
        self.events.extend(received.events);
        self.events
            .drain(..self.events.len().saturating_sub(MOST_EVENTS));
    }

    /// Lets some ticks pass. Returns what to send if it has run any.
    pub fn advance(
        &mut self,
        elapsed: f64,
        command: &Command,
        stats: &mut Stats,
    ) -> Option<Commands> {
        let sight = Sight {
            time: self.prediction.time(),
            lag: self.lag(),
        };
        if let Some((tick, truth)) = self.truth.take()
            && !self.prediction.foresaw(tick, &truth)
        {
            self.correct(tick, truth, stats);
        }
        self.now += elapsed;
        self.glides.retain_mut(|(_, glide)| glide.fade(elapsed));
        let has_run = self.prediction.advance(
            [self.now, elapsed],
            self.newest,
            command,
            self.decoder.doors(),
        );
        self.play(elapsed);
        for (id, old) in self
            .launches
            .advance(&self.prediction, &self.decoder, elapsed)
        {
            let moment = self.universe.moment(self.prediction.time());
            let glide = self
                .body(id)
                .and_then(|new| Glide::hiding(&old, &new.motion, &moment));
            self.glides.extend(glide.map(|glide| (id, glide)));
        }
        stats.lead = (self.prediction.tick.saturating_sub(self.newest)) as f64 * TICK;
        stats.delay = self.lag() * TICK;
        let ack = self.decoder.ack().filter(|_| has_run)?;
        Some(self.prediction.commands(ack, sight))
    }

    /// Ticks by which playback is behind the picture.
    fn lag(&self) -> f64 {
        (self.prediction.time() - self.playback).max(0.0)
    }

    /// That of the picture, with the insides of ships where those are drawn.
    pub fn moment(&self) -> Moment {
        let own = self.prediction.own.craft.iter().map(|craft| craft.0);
        let ships: Vec<Body> = (self.decoder.carriers().chain(own))
            .filter_map(|id| self.body(id))
            .collect();
        self.universe
            .moment(self.prediction.time())
            .carrying(&ships)
    }

    fn correct(&mut self, tick: u64, truth: Own, stats: &mut Stats) {
        let mut ids: Vec<BodyId> = self
            .prediction
            .own
            .bodies()
            .chain(truth.bodies())
            .map(|body| body.0)
            .collect();
        ids.sort_unstable();
        ids.dedup();
        let drawn: Vec<_> = ids
            .iter()
            .filter_map(|&id| Some((id, self.body(id)?.motion)))
            .collect();
        let (player, expected) = (truth.walker.0, self.prediction.own.walker.1.motion);
        let seen = self.moment();
        let was_wrong = self.prediction.reconcile(tick, truth, self.decoder.doors());
        self.glides.retain(|(id, _)| !ids.contains(id));
        if !was_wrong {
            return;
        }
        let moment = self.universe.moment(self.prediction.time());
        // A rider is drawn on their craft, so the craft's glide comes first.
        for (id, old) in drawn
            .iter()
            .filter(|body| body.0 != player)
            .chain(drawn.iter().filter(|body| body.0 == player))
        {
            let glide = self.body(*id).and_then(|new| {
                Glide::hiding(
                    &seen.convert(old, new.motion.frame).ok()?,
                    &new.motion,
                    &moment,
                )
            });
            self.glides.extend(glide.map(|glide| (*id, glide)));
        }
        stats.corrections += 1;
        let moment = self.universe.moment(self.prediction.tick as f64);
        if let Some(error) = Glide::hiding(&expected, &self.prediction.own.walker.1.motion, &moment)
        {
            stats.largest_correction = stats.largest_correction.max(error.metres());
        }
    }

    fn play(&mut self, elapsed: f64) {
        let newest = self.newest as f64;
        self.lag.demand(self.now, self.now - newest + BEHIND[0]);
        self.lag.follow(self.now, elapsed);
        if self.now - self.lag.value < newest - BEHIND[1] {
            self.lag = Offset::new(self.now - newest + BEHIND[1] / 4.0);
        }
        self.playback = (self.now - self.lag.value)
            .min(newest + BEHIND[1])
            .max(self.playback);
        self.decoder.play(self.playback);
        let left = (-elapsed / DOOR_EASE).exp();
        for (drawn, told) in self
            .doors
            .iter_mut()
            .flatten()
            .zip(self.decoder.doors().iter().flatten())
        {
            let gap = (drawn.travel - told.travel) * left;
            *drawn = *told;
            drawn.travel += if gap.abs() > 1e-4 { gap } else { 0.0 };
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        let due = self
            .events
            .partition_point(|event| event.tick as f64 <= self.playback);
        if due == 0 {
            return Vec::new();
        }
        let (moment, time) = (self.moment(), self.prediction.time());
        self.events
            .drain(..due)
            .map(|event| event.shown(&moment, time))
            .collect()
    }

    /// A body as it is drawn now.
    pub fn body(&self, id: BodyId) -> Option<Body> {
        let mut body = self.unseated(id)?;
        let craft = body.walker().and_then(|walker| walker.riding);
        // The player's craft is known to the tick. Another's rider may be seen on their way into it.
        if let Some(craft) = craft.filter(|_| id == self.prediction.own.walker.0) {
            body.motion = self.body_with_glide(craft, self.unseated(craft)?).motion;
        }
        Some(self.body_with_glide(id, body))
    }

    fn unseated(&self, id: BodyId) -> Option<Body> {
        let other = || {
            self.launches
                .shown(id, &self.prediction)
                .unwrap_or_else(|| self.decoder.shown(id, self.lag()))
        };
        self.prediction.shown(id).or_else(other)
    }

    fn body_with_glide(&self, id: BodyId, mut body: Body) -> Body {
        if let Some((_, glide)) = self.glides.iter().find(|glide| glide.0 == id) {
            glide.apply(
                &mut body.motion,
                &self.universe.moment(self.prediction.time()),
            );
        }
        body
    }

    pub fn bodies(&self) -> Vec<(BodyId, Body)> {
        let own = self.prediction.own.bodies().map(|body| body.0);
        let mut ids: Vec<BodyId> = self
            .decoder
            .ids()
            .chain(own)
            .chain(self.launches.ids())
            .collect();
        ids.sort();
        ids.dedup();
        ids.into_iter()
            .filter_map(|id| Some((id, self.body(id)?)))
            .collect()
    }
}
