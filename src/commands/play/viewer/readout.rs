//! Frame times.

use std::time::Duration;

/// Seconds between changes of the readout, so that it can be read.
const PERIOD: f64 = 0.25;
/// Frames that are left out of the summary, in which shaders are compiled.
const WARM_UP: usize = 10;

/// Milliseconds: a whole frame, our own work in it, and the part of that which is drawing.
type Times = [f64; 3];

#[derive(Default)]
pub struct Readout {
    recent: Vec<Times>,
    /// If a summary is wanted.
    all: Option<Vec<Times>>,
}

impl Readout {
    pub fn new(keeps_all: bool) -> Self {
        Self {
            recent: Vec::new(),
            all: keeps_all.then(Vec::new),
        }
    }

    /// Now and then, returns the mean milliseconds of a frame since the last time.
    pub fn add(&mut self, seconds: f64, simulating: Duration, drawing: Duration) -> Option<f64> {
        let times = [
            seconds,
            (simulating + drawing).as_secs_f64(),
            drawing.as_secs_f64(),
        ]
        .map(|seconds| seconds * 1e3);
        self.all.iter_mut().for_each(|all| all.push(times));
        self.recent.push(times);
        let total: f64 = self.recent.iter().map(|times| times[0]).sum();
        (total > PERIOD * 1e3).then(|| total / self.recent.drain(..).len() as f64)
    }

    pub fn summary(&self) -> Option<String> {
        let all = self.all.as_ref().filter(|all| !all.is_empty())?;
        let counted = &all[WARM_UP.min(all.len() / 2)..];
        let [whole, own, drawing] = [0, 1, 2].map(|which| {
            let mut times: Vec<f64> = counted.iter().map(|times| times[which]).collect();
            times.sort_by(f64::total_cmp);
            let [median, slow, worst] =
                [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
            format!("median {median:.2} ms, 99th percentile {slow:.2}, worst {worst:.2}")
        });
        Some(format!(
            "{} frames: {whole}\nour own work on the CPU: {own}\nof that, drawing: {drawing}",
            counted.len()
        ))
    }
}
