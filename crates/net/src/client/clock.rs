//! An offset between two clocks that follows what the network asks of it, without a jerk.

use std::collections::VecDeque;

/// Ticks for which a demand is remembered.
const MEMORY: f64 = 180.0;
/// One demand in this many may go unmet, so that one stall does not add delay for seconds.
const OUTLIERS: usize = 40;

/// In ticks.
#[derive(Debug)]
pub struct Offset {
    pub value: f64,
    /// When each was made, and for how much.
    demands: VecDeque<(f64, f64)>,
    target: f64,
    /// Whether the target is yet to take in the newest demand.
    is_stale: bool,
    judged: f64,
}

impl Offset {
    pub fn new(value: f64) -> Self {
        Self {
            value,
            demands: VecDeque::new(),
            target: value,
            is_stale: false,
            judged: 0.0,
        }
    }

    /// Notes that at `now` it had to be at least so much.
    pub fn demand(&mut self, now: f64, least: f64) {
        match self.demands.back_mut() {
            Some((then, most)) if now - *then < 0.9 => *most = most.max(least),
            _ => self.demands.push_back((now, least)),
        }
        self.demands.drain(
            ..self
                .demands
                .partition_point(|(then, _)| now - then > MEMORY),
        );
        self.is_stale = true;
    }

    pub fn has_demands(&self) -> bool {
        !self.demands.is_empty()
    }

    /// Moves towards what meets nearly every demand. Returns how far short of that it is.
    pub fn follow(&mut self, now: f64, elapsed: f64) -> f64 {
        /// Ticks between two reckonings of the target.
        const PERIOD: f64 = 4.0;
        if self.is_stale && now - self.judged >= PERIOD {
            let mut sizes: Vec<f64> = self.demands.iter().map(|demand| demand.1).collect();
            let unmet = sizes.len() / OUTLIERS + usize::from(sizes.len() > 4);
            self.target = *sizes.select_nth_unstable_by(unmet, |a, b| b.total_cmp(a)).1;
            (self.is_stale, self.judged) = (false, now);
        }
        let gap = self.target - self.value;
        // Nobody sees time run 3% fast or slow. Only a wide gap is worth being seen.
        let most = elapsed * (gap.abs() / 30.0 - 0.1).clamp(0.03, 0.5);
        self.value += gap.clamp(-most, most);
        self.target - self.value
    }
}
