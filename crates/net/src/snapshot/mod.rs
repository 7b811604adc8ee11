//! The snapshot codec, which needs no socket.
//!
//! A [`Scene`] rounds a simulation once a tick, for everyone. An [`Encoder`] for each client picks
//! from it and codes against what that client has acknowledged. A [`Decoder`] reads the result.
//! Snapshots may be lost, repeated or reordered, and so may each [`Ack`].
//!
//! ```
//! use farlands_net::snapshot::{Decoder, Encoder, Limits, Scene};
//! use farlands_sim::{Design, NewBody, Plan, Position, Sim, Universe};
//!
//! let far: Position = "-7.3e15,1234567.891,9.1e24".parse()?;
//! let mut sim = Sim::new(Universe::new(Plan::default())?)?;
//! let viewer = sim.add(NewBody::new("Ada", Design::Walker, far))?;
//! let other = sim.add(NewBody::new("Bo", Design::Walker, far.offset([2.5, 0.0, 0.0])?))?;
//!
//! let mut scene = Scene::new(sim.universe());
//! let mut encoder = Encoder::new(viewer, Limits::default());
//! let mut decoder = Decoder::new(sim.universe());
//! for _ in 0..3 {
//!     sim.step()?;
//!     scene.capture(&sim);
//!     let bytes = encoder.encode(&mut scene, None).ok_or("the viewer is gone")?;
//!     decoder.decode(&bytes)?;
//!     encoder.acknowledge(decoder.ack().ok_or("nothing came")?);
//! }
//! let seen = decoder.newest(other).ok_or("out of range")?;
//! assert!((seen.motion.position - sim.position(other).ok_or("gone")?).length() < 0.0005);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anchor;
mod decoder;
mod doors;
mod encoder;
mod event;
pub(crate) mod flight;
mod guess;
mod history;
mod identity;
mod interest;
mod lesson;
mod news;
mod own;
mod playback;
mod scene;
mod state;

pub use decoder::{Decoder, Received};
pub use encoder::{Encoder, Limits};
pub use event::{Event, EventKind, MOST_EVENT_BYTES};
pub use own::Own;
pub use scene::Scene;
pub use state::MOST_STATE_BYTES;

pub(crate) use playback::EASE;

/// No snapshot is longer, so each fits one datagram on any path.
pub const LONGEST: usize = 1150;

/// How many of its latest snapshots an encoder can be told of.
const WINDOW: usize = 64;

/// Which snapshots a [`Decoder`] has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ack {
    /// The tick of the newest.
    pub tick: u64,
    /// Bit `n` stands for the tick `n + 1` before that.
    pub earlier: u32,
}

impl Ack {
    fn holds(self, tick: u64) -> bool {
        match self.tick.checked_sub(tick) {
            Some(0) => true,
            Some(age @ 1..=32) => self.earlier >> (age - 1) & 1 == 1,
            _ => false,
        }
    }

    fn with(self, newer: u64) -> Self {
        let shift = (newer - self.tick - 1).min(32);
        Self {
            tick: newer,
            earlier: ((u64::from(self.earlier) << 1 | 1) << shift) as u32,
        }
    }
}
