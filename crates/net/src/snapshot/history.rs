//! The values that a client has been sent for one thing, any of which may become a baseline.

use super::WINDOW;
use crate::error::Malformed;
use std::collections::VecDeque;

/// By tick, oldest first.
#[derive(Clone, Debug)]
pub struct History<T> {
    pub values: VecDeque<(u64, T)>,
    /// The newest that the server has coded against. It never goes back to an older one.
    baseline: u64,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            values: VecDeque::new(),
            baseline: 0,
        }
    }
}

impl<T> History<T> {
    pub fn newest(&self) -> Option<&T> {
        self.values.back().map(|(_, value)| value)
    }

    pub fn get(&self, now: u64, age: u64) -> Result<&T, Malformed> {
        let mut values = self.values.iter();
        let found = values.find(|(tick, _)| now.checked_sub(*tick) == Some(age));
        found.map(|(_, value)| value).ok_or(Malformed)
    }

    /// `age` is that of its baseline, or 0 for none. What is needed to draw the tick `shown` is kept.
    pub fn push(&mut self, now: u64, age: u64, value: T, shown: u64) {
        if age > 0 {
            self.baseline = now - age;
        }
        let needed = self.baseline.min(shown);
        while self.values.get(1).is_some_and(|(tick, _)| *tick <= needed) {
            self.values.pop_front();
        }
        // Past the window, the server can no longer learn that a value arrived.
        if self.values.len() > WINDOW + 1 {
            self.values
                .remove(usize::from(self.values[0].0 == self.baseline));
        }
        self.values.push_back((now, value));
    }
}
