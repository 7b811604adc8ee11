//! One player's inputs, waiting for their ticks.
//!
//! Each step takes one, whatever has come, so no rate of sending moves a player faster.

use crate::command::{Command, Commands, REPEATS, Sight, Timing};
use std::collections::VecDeque;

/// Ticks ahead of the server for which an input is kept.
const FURTHEST_AHEAD: u64 = 120;
/// Ticks for which a client's last right prediction is trusted.
const TRUST: u64 = 30;

#[derive(Debug, Default)]
pub struct Inbox {
    /// By tick.
    waiting: VecDeque<(u64, (Command, Sight))>,
    /// The digests that the client expects, by tick.
    claims: VecDeque<(u64, u32)>,
    /// The tick after that of the newest input.
    heard: Option<u64>,
    pub current: Command,
    /// What the player saw as they made that.
    pub sight: Sight,
    repeated: u64,
    /// The worst since it was last taken.
    pub timing: Option<Timing>,
    /// The last tick at which the client was right, unless it has been wrong since.
    agreed: Option<u64>,
}

impl Inbox {
    /// `now` is the tick of the coming step.
    pub fn take_in(&mut self, commands: Commands, now: u64) {
        let Commands {
            first,
            list,
            digest,
            sight,
            ..
        } = commands;
        let (fresh, end) = (
            self.heard.unwrap_or(0).max(first),
            first + list.len() as u64,
        );
        if fresh >= end {
            return;
        }
        let slack = (fresh as i64 - now as i64).clamp(-127, 127) as i8;
        if self.timing.is_none_or(|worst| slack < worst.slack) {
            self.timing = Some(Timing {
                tick: fresh as u8,
                slack,
            });
        }
        if end > now + FURTHEST_AHEAD {
            return;
        }
        self.heard = Some(end);
        // A late input is better than an older one, so the last of them stands in for now.
        let is_useful =
            |(tick, _): &(u64, Command)| *tick >= fresh && (*tick >= now || tick + 1 == end);
        // One whose own packet was lost was made at the sight of an earlier picture.
        let seen = |(tick, command): (u64, Command)| {
            let earlier = (sight.time.floor() + 1.0 - tick as f64).max(0.0);
            (
                tick,
                (
                    command,
                    Sight {
                        time: sight.time - earlier,
                        ..sight
                    },
                ),
            )
        };
        self.waiting
            .extend((first..).zip(list).filter(is_useful).map(seen));
        if end > now {
            self.claims.push_back((end, digest));
        } else {
            self.agreed = None;
        }
    }

    /// Makes [`Inbox::current`] the input for the step at `now`.
    pub fn advance(&mut self, now: u64) {
        let due = self.waiting.partition_point(|(tick, _)| *tick <= now);
        if let Some((_, (command, sight))) = self.waiting.drain(..due).next_back() {
            (self.current, self.sight, self.repeated) = (command, sight, 0);
        } else {
            self.repeated += 1;
            self.sight.time += 1.0;
            if self.repeated == REPEATS + 1 {
                self.current = self.current.idle();
            }
        }
    }

    /// Checks what the client expected at a tick, if it has said.
    pub fn judge(&mut self, tick: u64, truth: impl FnOnce() -> Option<u32>) {
        let due = self.claims.partition_point(|claim| claim.0 <= tick);
        if let Some((then, digest)) = self.claims.drain(..due).next_back() {
            self.agreed = (then == tick && truth() == Some(digest)).then_some(tick);
        }
    }

    pub fn is_in_agreement(&self, tick: u64) -> bool {
        self.agreed.is_some_and(|agreed| tick <= agreed + TRUST)
    }

    pub fn has_heard(&self) -> bool {
        self.heard.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::Ack;

    #[test]
    fn inputs_at_any_rate_and_for_any_tick_take_bounded_room() {
        let (mut inbox, mut random) = (Inbox::default(), fastrand::Rng::with_seed(5));
        for now in 1000..3000 {
            for _ in 0..20 {
                let commands = Commands {
                    ack: Ack {
                        tick: 0,
                        earlier: 0,
                    },
                    first: now - 300 + random.u64(..900),
                    list: vec![Command::default(); random.usize(..28)],
                    digest: 0,
                    sight: Sight::default(),
                };
                inbox.take_in(commands, now);
            }
            inbox.advance(now);
            inbox.judge(now + 1, || None);
            assert!(inbox.waiting.len().max(inbox.claims.len()) as u64 <= FURTHEST_AHEAD);
            assert!(inbox.waiting.iter().all(|(tick, _)| *tick > now));
        }
        assert!(inbox.has_heard());
    }
}
