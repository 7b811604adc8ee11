//! Where a body is drawn between its samples.

use super::Decoder;
use super::decoder::Sample;
use super::flight::{advance, carry};
use farlands_sim::{Body, BodyId, DQuat, Span, TICK};

/// Ticks for which a body goes on without news. The furthest are told of every 16.
const LONGEST_GUESS: f64 = 20.0;
/// Ticks in which all but 1/e of a jump that is hidden has been shown.
pub const EASE: f64 = 6.0;

impl Decoder {
    /// Sets the time, in ticks, at which [`Decoder::shown`] draws. It should rise steadily, and stay a
    /// little behind the newest snapshot.
    pub fn play(&mut self, ticks: f64) {
        self.playback = Some(ticks).filter(|ticks| ticks.is_finite());
        self.moment = self.universe.moment(ticks);
    }

    /// A body at the time given to [`Decoder::play`], for a picture whose planets are `lag` ticks
    /// later than that.
    ///
    /// A body in flight is carried on by that lag, as it coasts. Otherwise two ships side by side in orbit would
    /// each see the other a kilometre behind, and a body would jump as it changed frame.
    pub fn shown(&self, id: BodyId, lag: f64) -> Option<Body> {
        let (known, time) = (self.find(id)?, self.playback.unwrap_or(f64::INFINITY));
        let samples = &known.samples.values;
        if known.gone.is_some_and(|gone| gone as f64 <= time) {
            return None;
        }
        let next = samples.partition_point(|(tick, _)| *tick as f64 <= time);
        let pose = |(tick, sample): &(u64, Sample), time: f64| {
            let mut body = sample.state.body(&known.identity.kind, self.lattice);
            let guessed = (time - *tick as f64).min(LONGEST_GUESS);
            let (motion, is_falling) = (&mut body.motion, sample.state.is_falling);
            advance(&self.moment, motion, is_falling, guessed * TICK);
            motion.rotation =
                DQuat::from_scaled_axis(motion.spin * (guessed * TICK)) * motion.rotation;
            carry(&self.moment, motion, is_falling, lag);
            if let Some((then, frame, way)) = known.hop
                && then <= *tick
                && frame == body.motion.frame
            {
                let (position, left) = (body.motion.position, ((then as f64 - time) / EASE).exp());
                body.motion.position = position.offset(way * -left).unwrap_or(position);
            }
            body
        };
        let earlier = samples.get(next.checked_sub(1)?)?;
        let Some(later) = samples.get(next) else {
            return Some(pose(earlier, self.playback.unwrap_or(earlier.0 as f64)));
        };
        // If the later one came late, the body goes on from where it had been guessed to be.
        let (start, end) = (later.1.came.max(earlier.0 as f64).min(time), later.0 as f64);
        let (from, to) = (pose(earlier, start), pose(later, end));
        let span = Span {
            start: start + lag,
            ticks: end - start,
            doubt: end - earlier.0 as f64 + lag,
        };
        Some(span.blend(&self.universe, [from, to], (time - start) / (end - start)))
    }
}
