//! Things that happen once, at one place.

use super::anchor::{Anchor, Lattice, read_frame, write_frame};
use super::flight;
use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::{BodyId, DVec3, Frame, Moment, Motion, Position, TICK, Universe};

/// The most bytes that a game's event can carry.
pub const MOST_EVENT_BYTES: usize = 64;

/// Steps of an event's velocity in a metre a second.
const VELOCITY_STEPS: f64 = 64.0;

/// Something that happened once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub tick: u64,
    /// What the position and any direction are measured in.
    pub frame: Frame,
    /// Where, to the last bit. [`Client::take_events`](crate::Client::take_events) has carried one in
    /// flight on to the time that it draws.
    pub position: Position,
    /// Metres a second at which it flies along with the bodies beside it; zero on the ground.
    pub velocity: DVec3,
    /// What.
    pub kind: EventKind,
    pub(super) is_falling: bool,
    /// The frame that the game told it in, if that is not the frame of the bodies beside it.
    pub(super) told_in: Option<Frame>,
}

/// What happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A body ran into something.
    Impact {
        /// The body.
        body: BodyId,
        /// Out of what it hit, to within a degree.
        normal: DVec3,
        /// Newton seconds, to within 1%.
        impulse: f64,
    },
    /// The game's own.
    Game(Vec<u8>),
}

impl Event {
    pub(super) fn new(tick: u64, frame: Frame, position: Position, kind: EventKind) -> Self {
        Self {
            tick,
            frame,
            position,
            velocity: DVec3::ZERO,
            kind,
            is_falling: false,
            told_in: None,
        }
    }

    /// Lets it fly at a velocity, unless it is on the ground.
    pub(super) fn flying(mut self, moment: &Moment, velocity: DVec3, is_falling: bool) -> Self {
        self.velocity = (velocity * VELOCITY_STEPS).round() / VELOCITY_STEPS;
        self.is_falling = is_falling;
        if flight::share(moment, &self.motion()) == 0.0 {
            (self.velocity, self.is_falling) = (DVec3::ZERO, false);
        }
        self
    }

    fn motion(&self) -> Motion {
        let mut motion = Motion::at(self.frame, self.position);
        motion.velocity = self.velocity;
        motion
    }

    /// Moves it on by some seconds, so that smoke or sparks keep up with what flies beside them.
    pub fn advance(&mut self, moment: &Moment, seconds: f64) {
        let mut motion = self.motion();
        let seconds = flight::share(moment, &motion) * seconds;
        flight::advance(moment, &mut motion, self.is_falling, seconds);
        (self.position, self.velocity) = (motion.position, motion.velocity);
    }

    /// Places one that has just been decoded in the picture of a moment, which is at some ticks.
    #[must_use]
    pub fn shown(mut self, moment: &Moment, ticks: f64) -> Self {
        self.advance(moment, (ticks - self.tick as f64) * TICK);
        let seen = self
            .told_in
            .take()
            .and_then(|frame| moment.convert(&self.motion(), frame).ok());
        if let Some(seen) = seen {
            (self.frame, self.position, self.velocity) = (seen.frame, seen.position, seen.velocity);
        }
        self
    }

    pub(super) fn write(&self, now: u64, anchor: Anchor, lattice: Lattice, out: &mut Writer) {
        out.number(now.saturating_sub(self.tick), 2);
        if out.flag(self.frame != anchor.frame) {
            write_frame(self.frame, out);
        }
        out.vector(anchor.way_to(lattice, self.frame, self.position));
        if out.flag(self.velocity != DVec3::ZERO || self.is_falling || self.told_in.is_some()) {
            out.vector(
                (self.velocity * VELOCITY_STEPS)
                    .to_array()
                    .map(|axis| axis as i128),
            );
            out.flag(self.is_falling);
            out.flag(self.told_in.is_some());
            self.told_in.inspect(|&frame| write_frame(frame, out));
        }
        out.flag(matches!(self.kind, EventKind::Game(_)));
        match &self.kind {
            EventKind::Game(bytes) => out.blob(bytes),
            EventKind::Impact {
                body,
                normal,
                impulse,
            } => {
                out.number(body.0, 6);
                for axis in normal.to_array() {
                    out.put((axis * 127.0).round() as i8 as u64, 8);
                }
                out.put(((impulse.min(1e38) as f32).to_bits() >> 16).into(), 15);
            }
        }
    }

    pub(super) fn read(
        now: u64,
        anchor: Anchor,
        universe: &Universe,
        from: &mut Reader,
    ) -> Result<Self, Malformed> {
        let tick = now.checked_sub(from.number(2)?).ok_or(Malformed)?;
        let frame = if from.flag()? {
            read_frame(universe, from)?
        } else {
            anchor.frame
        };
        let position = anchor.reach(Lattice::of(universe), frame, from.vector()?)?;
        let (mut velocity, mut is_falling, mut told_in) = (DVec3::ZERO, false, None);
        if from.flag()? {
            velocity = DVec3::from(from.vector()?.map(|axis| axis as f64)) / VELOCITY_STEPS;
            is_falling = from.flag()?;
            told_in = from
                .flag()?
                .then(|| read_frame(universe, from))
                .transpose()?;
        }
        let kind = if from.flag()? {
            EventKind::Game(from.blob(MOST_EVENT_BYTES)?)
        } else {
            let body = BodyId(from.number(6)?);
            let [x, y, z, _] = (from.take(24)? as u32)
                .to_le_bytes()
                .map(|axis| f64::from(axis as i8));
            let impulse = f32::from_bits((from.take(15)? as u32) << 16);
            EventKind::Impact {
                body,
                normal: DVec3::new(x, y, z).normalize_or(DVec3::Z),
                impulse: impulse.min(f32::MAX).into(),
            }
        };
        Ok(Self {
            tick,
            frame,
            position,
            velocity,
            kind,
            is_falling,
            told_in,
        })
    }
}
