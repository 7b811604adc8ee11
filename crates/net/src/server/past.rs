//! Where each body has been, as far back as a player may have seen it.

use crate::snapshot::{Scene, flight};
use farlands_sim::{Body, BodyId, Moment, Span};
use std::collections::VecDeque;

/// A body from a tick on.
struct Record {
    tick: u64,
    body: Body,
    is_falling: bool,
}

#[derive(Default)]
pub struct Past {
    /// By id, each oldest first. A body that does not change gets no new record.
    trails: Vec<(BodyId, VecDeque<Record>)>,
}

impl Past {
    /// Takes in a scene that has just captured a tick, and forgets what is over `span` ticks old.
    pub fn record(&mut self, scene: &Scene, tick: u64, span: u64) {
        let mut old = std::mem::take(&mut self.trails).into_iter().peekable();
        self.trails.reserve(old.len());
        for (id, body, is_falling) in scene.bodies() {
            while old.next_if(|own| own.0 < id).is_some() {}
            let mut trail = old
                .next_if(|own| own.0 == id)
                .unwrap_or((id, VecDeque::new()))
                .1;
            while trail.get(1).is_some_and(|own| own.tick + span <= tick) {
                trail.pop_front();
            }
            let is_same = |last: &Record| {
                last.body.motion == body.motion && last.body.walker() == body.walker()
            };
            if !trail.back().is_some_and(is_same) {
                trail.push_back(Record {
                    tick,
                    body: body.clone(),
                    is_falling,
                });
            }
            self.trails.push((id, trail));
        }
    }

    /// Each body as a client draws it in a moment at some ticks, by id. `lag_of` says how much earlier
    /// the client had it.
    pub fn bodies(
        &self,
        moment: &Moment,
        ticks: f64,
        lag_of: impl Fn(BodyId) -> f64,
    ) -> Vec<(BodyId, Body)> {
        let shown = |(id, trail): &(BodyId, VecDeque<Record>)| {
            let lag = lag_of(*id);
            let (first, share) = ((ticks - lag).floor(), (ticks - lag).fract());
            let at = |tick: f64| {
                let record = &trail[trail
                    .partition_point(|own| own.tick as f64 <= tick)
                    .checked_sub(1)?];
                let mut body = record.body.clone();
                flight::carry(moment, &mut body.motion, record.is_falling, lag);
                Some(body)
            };
            let span = Span {
                start: first + lag,
                ticks: 1.0,
                doubt: 1.0 + lag,
            };
            Some((
                *id,
                span.blend(moment.universe(), [at(first)?, at(first + 1.0)?], share),
            ))
        };
        self.trails.iter().filter_map(shown).collect()
    }
}
