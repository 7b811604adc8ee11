//! What the player has thrown or fired. Each flies in the player's own time, from before the server has
//! heard of it, and is then corrected by the server's.

use super::glide::Glide;
use super::prediction::Prediction;
use crate::snapshot::Decoder;
use farlands_sim::{Body, BodyId, DVec3, Motion, Surroundings};
use std::collections::VecDeque;

/// Ticks by which the server's launch may differ from the client's, as it does when an input is late.
const TOLERANCE: u64 = 12;
/// Ticks of snapshots after which one that they have not shown is taken to be refused, or spent.
const PATIENCE: u64 = 20;
/// Ticks after which one is drawn as any other body is.
const LONGEST: u64 = 300;
/// Ticks for which the server's last word on one is replayed, at most.
const STALEST: u64 = 120;
const MOST: usize = 256;

struct Launch {
    provisional: BodyId,
    matched: Option<BodyId>,
    born: u64,
    /// At `tick`, and at the one before.
    now: Body,
    before: Body,
    tick: u64,
    /// The tick of the server's that it was last replayed from.
    told: u64,
    glide: Option<Glide>,
    /// Whether the server has removed it.
    is_spent: bool,
}

#[derive(Default)]
pub struct Launches {
    /// Oldest first.
    all: Vec<Launch>,
    made: u64,
    /// The server's ids of the latest, which are not matched again.
    taken: VecDeque<BodyId>,
}

impl Launch {
    fn id(&self) -> BodyId {
        self.matched.unwrap_or(self.provisional)
    }

    fn fly(&mut self, prediction: &Prediction, decoder: &Decoder) {
        for tick in self.tick.max(prediction.tick.saturating_sub(STALEST))..prediction.tick {
            self.before = self.now.clone();
            let around = Surroundings::new(&prediction.universe, tick, decoder.doors());
            _ = self.now.step(&Default::default(), &around);
        }
        self.tick = prediction.tick;
    }

    fn shown(&self, prediction: &Prediction) -> Body {
        let mut body = prediction.between([self.before.clone(), self.now.clone()]);
        if let Some(glide) = &self.glide {
            glide.apply(
                &mut body.motion,
                &prediction.universe.moment(prediction.time()),
            );
        }
        body
    }

    /// Starts again from the server's newest word, if there is a new one.
    fn correct(&mut self, prediction: &Prediction, decoder: &Decoder) {
        let Some(id) = self.matched else { return };
        let newest = decoder.newest_tick(id).zip(decoder.newest(id));
        self.is_spent = newest.is_none();
        if let Some((tick, body)) = newest.filter(|own| own.0 > self.told) {
            let old = self.shown(prediction).motion;
            (self.before, self.now, self.tick, self.told, self.glide) =
                (body.clone(), body, tick, tick, None);
            self.fly(prediction, decoder);
            let moment = prediction.universe.moment(prediction.time());
            self.glide = Glide::hiding(&old, &self.shown(prediction).motion, &moment);
        }
    }
}

impl Launches {
    /// The body is as at the predicted tick. Until the picture gets there, it moves with the player.
    pub fn add(&mut self, body: Body, prediction: &Prediction) -> BodyId {
        let (provisional, mut before) = (BodyId(u64::MAX - self.made), body.clone());
        let way = prediction.last_move(body.motion.frame).unwrap_or_default();
        before.motion.position = body
            .motion
            .position
            .offset(-way)
            .unwrap_or(body.motion.position);
        self.made += 1;
        self.all.drain(..(self.all.len() + 1).saturating_sub(MOST));
        self.all.push(Launch {
            provisional,
            matched: None,
            born: prediction.tick,
            now: body,
            before,
            tick: prediction.tick,
            told: 0,
            glide: None,
            is_spent: false,
        });
        provisional
    }

    /// Lets some ticks pass. Returns those that it no longer predicts, as they would be drawn now.
    pub fn advance(
        &mut self,
        prediction: &Prediction,
        decoder: &Decoder,
        elapsed: f64,
    ) -> Vec<(BodyId, Motion)> {
        if self.all.iter().any(|own| own.matched.is_none()) {
            decoder
                .launched_by(prediction.own.walker.0)
                .for_each(|told| self.pair(told));
        }
        let (newest, mut released) = (decoder.ack().map_or(0, |ack| ack.tick), Vec::new());
        self.all.retain_mut(|own| {
            own.glide.take_if(|glide| !glide.fade(elapsed));
            own.fly(prediction, decoder);
            own.correct(prediction, decoder);
            let Some(id) = own.matched else {
                return newest <= own.born + PATIENCE;
            };
            let is_over =
                |body: Body| body.motion.velocity == DVec3::ZERO || own.tick > own.born + LONGEST;
            if decoder.newest(id).is_some_and(is_over) {
                released.push((id, own.shown(prediction).motion));
                return false;
            }
            // A spent one stays hidden until playback has dropped it too.
            decoder.newest_tick(id).is_some()
        });
        released
    }

    fn pair(&mut self, (id, tick): (BodyId, u64)) {
        let is_open =
            |own: &&mut Launch| own.matched.is_none() && own.born.abs_diff(tick) <= TOLERANCE;
        let is_new = !self.taken.contains(&id);
        let open = self.all.iter_mut().filter(|_| is_new).filter(is_open);
        if let Some(launch) = open.min_by_key(|own| own.born.abs_diff(tick)) {
            launch.matched = Some(id);
            self.taken.truncate(MOST);
            self.taken.push_front(id);
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.all.iter().map(Launch::id)
    }

    pub fn matched(&self, provisional: BodyId) -> Option<BodyId> {
        self.all
            .iter()
            .find(|own| own.provisional == provisional)?
            .matched
    }

    /// `None` if it is none of these, and `Some(None)` if it is spent.
    pub fn shown(&self, id: BodyId, prediction: &Prediction) -> Option<Option<Body>> {
        let own = self
            .all
            .iter()
            .find(|own| own.id() == id || own.provisional == id)?;
        Some((!own.is_spent).then(|| own.shown(prediction)))
    }
}
