//! Input that is written down in advance.

use crate::input::Input;
use crate::sim::Sim;
use crate::units::TICK;

/// Controls for a named body, from one tick until its next cue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// The body's name.
    pub body: String,
    /// When it starts.
    pub tick: u64,
    /// The controls.
    pub input: Input,
    /// Degrees a second that are added to the input's yaw from then on.
    pub yaw_rate: f64,
}

impl Cue {
    /// With a steady yaw.
    pub fn new(body: impl Into<String>, tick: u64, input: Input) -> Self {
        Self {
            body: body.into(),
            tick,
            input,
            yaw_rate: 0.0,
        }
    }
}

/// Cues for any number of bodies. It has no state, so a resumed run picks it up anywhere.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// By body, then by tick.
    cues: Vec<Cue>,
}

impl Script {
    /// Of two cues for one body and one tick, the later counts.
    pub fn new(mut cues: Vec<Cue>) -> Self {
        cues.sort_by(|a, b| (&a.body, a.tick).cmp(&(&b.body, b.tick)));
        Self { cues }
    }

    /// What it asks of a body at a tick; `None` before its first cue.
    pub fn input(&self, body: &str, tick: u64) -> Option<Input> {
        let begun = self
            .cues
            .partition_point(|cue| (&*cue.body, cue.tick) <= (body, tick));
        let cue = self.cues[..begun].last().filter(|cue| cue.body == body)?;
        let turned = cue.yaw_rate * (tick - cue.tick) as f64 * TICK;
        Some(Input {
            yaw: ((f64::from(cue.input.yaw) + turned) % 360.0) as f32,
            ..cue.input
        })
    }

    /// Sets the inputs for the coming step.
    pub fn direct(&self, sim: &mut Sim) {
        let tick = sim.tick();
        for entry in sim
            .state
            .entries
            .iter_mut()
            .filter(|entry| !entry.body.is_prop())
        {
            entry.input = self
                .input(&entry.name, tick)
                .map_or(entry.input, Input::clamped);
        }
    }
}
