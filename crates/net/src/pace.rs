//! Keeps a loop in step with the wall clock.

use std::time::{Duration, Instant};

/// [`farlands_sim::TICK`], as a duration.
pub const STEP: Duration = Duration::from_nanos(16_666_667);

/// A loop that is further behind than this gives the time up, where it would otherwise race.
const FURTHEST_BEHIND: Duration = Duration::from_millis(250);

/// Keeps a loop at sixty turns a second.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    due: Instant,
    last: Instant,
}

impl Default for Pace {
    fn default() -> Self {
        let now = Instant::now();
        Self {
            due: now,
            last: now,
        }
    }
}

impl Pace {
    /// Sleeps until the next turn is due, and returns the time since the last.
    pub fn wait(&mut self) -> Duration {
        self.wait_with(STEP, || {})
    }

    /// The same, but calls `meanwhile` whenever it has slept for `nap`. For a server that is
    /// [`Server::poll`](crate::Server::poll).
    pub fn wait_with(&mut self, nap: Duration, mut meanwhile: impl FnMut()) -> Duration {
        self.due += STEP;
        while let Some(rest) = self.due.checked_duration_since(Instant::now()) {
            std::thread::sleep(rest.min(nap));
            if rest > nap {
                meanwhile();
            }
        }
        let now = Instant::now();
        if now - self.due > FURTHEST_BEHIND {
            self.due = now;
        }
        now - std::mem::replace(&mut self.last, now)
    }
}
