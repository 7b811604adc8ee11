//! The player's own walker and craft, run ahead of the server.
//!
//! Planets move, so an input means something only at its own tick. The client therefore keeps its
//! clock far enough ahead that each input reaches the server just before that tick.

use super::clock::Offset;
use crate::command::{Command, Commands, MOST_COMMANDS, Sight, Timing};
use crate::snapshot::{Ack, Own};
use farlands_sim::{Body, BodyId, DVec3, Door, Frame, Span, Surroundings, Universe};
use std::collections::VecDeque;

/// Ticks by which inputs are meant to be early.
const MARGIN: f64 = 2.5;
/// Ticks past the newest snapshot at which prediction stops and waits.
const FURTHEST: u64 = 90;
/// Each packet repeats this many inputs that have been sent before.
const REDUNDANCY: usize = 7;
/// Ticks. The clock makes no allowance for a longer frame.
const LONGEST_FRAME: f64 = 24.0;

pub struct Prediction {
    pub universe: Universe,
    /// From the local clock to the tick that is predicted.
    lead: Offset,
    /// At `tick`, and at the one before.
    pub own: Own,
    before: Own,
    pub tick: u64,
    /// The part of the next tick that has passed.
    fraction: f64,
    /// Those that led to `tick`, oldest first.
    steps: VecDeque<Step>,
    unsent: usize,
}

struct Step {
    command: Command,
    /// Of the state after it.
    digest: u32,
    /// The local time at the start of the frame that made it.
    made: f64,
}

impl Prediction {
    /// `delay` is a guess at the round trip, in ticks.
    pub fn new(universe: &Universe, tick: u64, own: Own, now: f64, delay: f64) -> Self {
        Self {
            universe: universe.clone(),
            lead: Offset::new(tick as f64 - now + delay + 2.0 * MARGIN),
            before: own.clone(),
            own,
            tick,
            fraction: 0.0,
            steps: VecDeque::new(),
            unsent: 0,
        }
    }

    /// The time that it is drawn at.
    pub fn time(&self) -> f64 {
        (self.tick as f64 - 1.0 + self.fraction).max(0.0)
    }

    /// The place among the steps of the one that starts at a tick.
    fn place(&self, tick: u64) -> Option<usize> {
        self.steps
            .len()
            .checked_sub(usize::try_from(self.tick.checked_sub(tick)?).ok()?)
    }

    pub fn heed(&mut self, timing: Timing, now: f64) {
        let tick = (self.tick).saturating_sub((self.tick as u8).wrapping_sub(timing.tick).into());
        if let Some(step) = self.place(tick).and_then(|place| self.steps.get(place)) {
            let needed = tick as f64 - f64::from(timing.slack) - step.made + MARGIN;
            // The server has stood still. Waiting for it once is better than seconds of slow motion.
            if needed < self.lead.value - 2.0 * LONGEST_FRAME {
                self.lead = Offset::new(needed);
            }
            self.lead.demand(now, needed);
        }
    }

    /// Whether it had the state at a tick right.
    pub fn foresaw(&self, tick: u64, truth: &Own) -> bool {
        let step = self
            .place(tick)
            .and_then(|place| self.steps.get(place.checked_sub(1)?));
        step.is_some_and(|step| step.digest == truth.digest())
    }

    /// Starts again from the server's state, and replays the inputs since. Returns whether it had
    /// predicted that tick.
    pub fn reconcile(&mut self, tick: u64, truth: Own, doors: &[Vec<Door>]) -> bool {
        let place = self.place(tick);
        (self.before, self.own) = (truth.clone(), truth);
        let Some(place) = place else {
            (self.tick, self.unsent) = (tick, 0);
            self.steps.clear();
            return false;
        };
        for (tick, step) in (tick..).zip(self.steps.range_mut(place..)) {
            self.before = self.own.clone();
            self.own.step(
                &step.command.input(),
                &Surroundings::new(&self.universe, tick, doors),
            );
            step.digest = self.own.digest();
        }
        place > 0
    }

    /// Runs the ticks that are due by the local time `now`, and says whether there were any.
    pub fn advance(
        &mut self,
        [now, elapsed]: [f64; 2],
        newest: u64,
        command: &Command,
        doors: &[Vec<Door>],
    ) -> bool {
        let short = self.lead.follow(now, elapsed);
        // Late inputs are lost, which is worse than a jump.
        if short > MARGIN {
            self.lead.value += short;
        }
        if now + self.lead.value < newest as f64 {
            self.lead = Offset::new(newest as f64 - now + 2.0 * MARGIN);
        }
        let clock = (now + self.lead.value).min((newest + FURTHEST) as f64);
        let (start, goal, frame) = (self.tick, clock as u64, elapsed.min(LONGEST_FRAME));
        if goal < start {
            return false;
        } else if goal - start > 8 * FURTHEST {
            // So much was missed that the server's next word is needed anyway.
            self.tick = goal - FURTHEST;
            self.steps.clear();
        }
        // Inputs for the first ticks, or for those of a stall, could not arrive in time. The server
        // has had the player idle then.
        let idle = self.steps.back().map(|step| step.command.idle());
        let live = goal.saturating_sub(if idle.is_some() {
            MOST_COMMANDS as u64
        } else {
            0
        });
        let idle = idle.unwrap_or_default();
        for tick in self.tick..goal {
            let command = if tick < live { &idle } else { command }.clone();
            self.before = self.own.clone();
            self.own.step(
                &command.input(),
                &Surroundings::new(&self.universe, tick, doors),
            );
            self.steps.push_back(Step {
                command,
                digest: self.own.digest(),
                made: now - frame,
            });
            self.unsent += usize::from(tick >= live);
        }
        self.steps
            .drain(..self.steps.len().saturating_sub(2 * FURTHEST as usize));
        (self.tick, self.fraction) = (goal, clock - goal as f64);
        live < goal && start < goal
    }

    /// The newest inputs, with some that may have been lost.
    pub fn commands(&mut self, ack: Ack, sight: Sight) -> Commands {
        let unsent = std::mem::take(&mut self.unsent);
        // The first packet's oldest input sets the clock, so it must not be an old one.
        let repeated = if self.lead.has_demands() {
            REDUNDANCY
        } else {
            0
        };
        let count = (unsent + repeated).min(MOST_COMMANDS).min(self.steps.len());
        let steps = self.steps.range(self.steps.len() - count..);
        Commands {
            ack,
            first: self.tick - count as u64,
            list: steps.map(|step| step.command.clone()).collect(),
            digest: self.own.digest(),
            sight,
        }
    }

    /// The walker or the craft, between the last two ticks.
    pub fn shown(&self, id: BodyId) -> Option<Body> {
        let find = |own: &Own| {
            own.bodies()
                .find(|body| body.0 == id)
                .map(|body| body.1.clone())
        };
        let to = find(&self.own)?;
        Some(self.between([find(&self.before).unwrap_or_else(|| to.clone()), to]))
    }

    /// Of a body's states at the last two ticks, the one to draw.
    pub fn between(&self, ends: [Body; 2]) -> Body {
        Span::after(self.tick.saturating_sub(1)).blend(&self.universe, ends, self.fraction)
    }

    /// Metres by which the last tick has moved the player in a frame.
    pub fn last_move(&self, frame: Frame) -> Option<DVec3> {
        let at = |own: &Own, tick: u64| {
            self.universe
                .moment(tick as f64)
                .convert(&own.walker.1.motion, frame)
                .ok()
        };
        Some(
            (at(&self.own, self.tick)?.position
                - at(&self.before, self.tick.checked_sub(1)?)?.position)
                .into(),
        )
    }
}
