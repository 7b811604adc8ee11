//! What changes about a body, in whole numbers, and how one such state is told from another.

use super::anchor::{Anchor, CELL, Lattice, Triple, minus, plus, read_frame, write_frame};
use super::guess::{Rounded, steered};
use crate::bits::{Reader, Writer};
use crate::command::{from_degrees, to_degrees};
use crate::error::Malformed;
use farlands_sim::{Body, BodyId, DQuat, DVec3, Frame, Kind, Motion, TICK, Universe};
use std::sync::Arc;

/// The most bytes that a game can attach to one body.
pub const MOST_STATE_BYTES: usize = 128;

/// Steps in a radian a second.
const SPIN_STEPS: f64 = 32.0;
/// Metres a second in a step of velocity, which is a cell a tick.
const VELOCITY_STEP: f64 = CELL / TICK;
/// A walker's velocity is in steps of 2² of those. They change their pace so often that a finer one
/// would foretell no more.
const WALKER_GRAIN: u32 = 2;
/// Steps in a spring's whole reach; one more stands for a wheel in the air.
const SPRING_STEPS: f64 = 254.0;

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub frame: Frame,
    pub cell: Triple,
    velocity: [i64; 3],
    /// A walker's is without their yaw, so that looking about leaves it as it is.
    rotation: Rounded,
    spin: [i32; 3],
    /// A walker's yaw and pitch.
    look: [u16; 2],
    /// A walker's stance, or a craft's springs and steering.
    details: u64,
    /// What a walker rides, or who drives a craft.
    partner: Option<BodyId>,
    /// Whether it flies, and nothing holds it up.
    pub is_falling: bool,
    /// The game's own.
    pub bytes: Option<Arc<[u8]>>,
}

fn detail_bits(kind: &Kind) -> u32 {
    match kind {
        Kind::Walker(_) => 9,
        Kind::Craft(_) => 40,
        _ => 0,
    }
}

/// How many low bits of a velocity are zero.
fn grain(kind: &Kind) -> u32 {
    if matches!(kind, Kind::Walker(_)) {
        WALKER_GRAIN
    } else {
        0
    }
}

fn coarse(velocity: [i64; 3], grain: u32) -> Triple {
    wide(velocity).map(|axis| (axis + (1 << grain >> 1)) >> grain)
}

fn about_z(degrees: f32) -> DQuat {
    DQuat::from_rotation_z(f64::from(degrees).to_radians())
}

fn wide<T: Into<i128>>(vector: [T; 3]) -> Triple {
    vector.map(Into::into)
}

impl State {
    /// What a body that a client has not seen is told from.
    pub fn blank(anchor: Anchor) -> Self {
        Self {
            frame: anchor.frame,
            cell: anchor.cell_in(anchor.frame),
            velocity: [0; 3],
            rotation: Rounded::IDENTITY,
            spin: [0; 3],
            look: [0; 2],
            details: 0,
            partner: None,
            is_falling: false,
            bytes: None,
        }
    }

    pub fn of(body: &Body, is_falling: bool, bytes: Option<Arc<[u8]>>, lattice: Lattice) -> Self {
        let (motion, grain) = (&body.motion, grain(&body.kind));
        let steps = motion.velocity / (VELOCITY_STEP * f64::from(1 << grain));
        let mut state = Self {
            frame: motion.frame,
            cell: lattice.cell(motion.frame, motion.position),
            velocity: steps
                .to_array()
                .map(|axis| (axis.round() as i64).saturating_mul(1 << grain) >> grain << grain),
            is_falling,
            bytes,
            ..Self::blank(Anchor::FIRST)
        };
        let mut rotation = motion.rotation;
        if let Some(walker) = body.walker() {
            state.look = [walker.yaw, walker.pitch].map(from_degrees);
            state.partner = walker.riding;
            state.details = u64::from(walker.is_grounded)
                | u64::from(walker.is_ducked) << 1
                | u64::from(walker.water_level.min(3)) << 2
                | u64::from(walker.ducking.min(31)) << 4;
            if walker.riding.is_none() {
                rotation *= about_z(-to_degrees(state.look[0]));
            }
        } else {
            state.spin = (motion.spin * SPIN_STEPS).round().as_ivec3().into();
        }
        if let Some(chassis) = body.chassis() {
            let [a, b, c, d] = chassis.springs.map(|spring| {
                let share = |length: f64| (length / chassis.craft.reach()).clamp(0.0, 1.0);
                spring.map_or(u8::MAX, |length| {
                    (share(length) * SPRING_STEPS).round() as u8
                })
            });
            let steering = (chassis.steering * 127.0).round() as i8 as u8;
            state.details = u64::from_le_bytes([a, b, c, d, steering, 0, 0, 0]);
            state.partner = chassis.driver;
        }
        state.rotation = Rounded::of(rotation);
        state
    }

    pub fn body(&self, kind: &Kind, lattice: Lattice) -> Body {
        let mut motion = Motion::at(self.frame, lattice.position(self.frame, self.cell));
        motion.rotation = self.rotation.rotation();
        motion.velocity = DVec3::from(self.velocity.map(|axis| axis as f64)) * VELOCITY_STEP;
        motion.spin = DVec3::from(
            self.spin
                .map(|axis| (f64::from(axis) / SPIN_STEPS).clamp(-1e3, 1e3)),
        );
        let mut kind = kind.clone();
        match &mut kind {
            Kind::Walker(walker) => {
                walker.yaw = to_degrees(self.look[0]);
                walker.pitch = to_degrees(self.look[1]).clamp(-90.0, 90.0);
                walker.riding = self.partner;
                walker.is_grounded = self.details & 1 != 0;
                walker.is_ducked = self.details & 2 != 0;
                walker.water_level = (self.details >> 2 & 3) as u8;
                walker.ducking = (self.details >> 4) as u8;
                if walker.riding.is_none() {
                    motion.rotation *= about_z(walker.yaw);
                }
            }
            Kind::Craft(chassis) => {
                let [a, b, c, d, steering, ..] = self.details.to_le_bytes();
                let step = chassis.craft.reach() / SPRING_STEPS;
                chassis.springs =
                    [a, b, c, d].map(|steps| (steps != u8::MAX).then(|| f64::from(steps) * step));
                chassis.steering = (f64::from(steering as i8) / 127.0).max(-1.0);
                chassis.driver = self.partner;
            }
            _ => {}
        }
        Body::new(kind, motion)
    }

    /// Where a body is expected, `age` ticks after `base`, if it has sped up evenly.
    fn expected(&self, base: &Self, age: u64, anchor: Anchor) -> Triple {
        if self.frame != base.frame {
            return anchor.cell_in(self.frame);
        }
        // What was at rest has most likely only just set off.
        let age = if base.velocity == [0; 3] {
            age.min(2)
        } else {
            age
        };
        let twice = plus(wide(base.velocity), wide(self.velocity));
        plus(
            base.cell,
            twice.map(|axis| axis.wrapping_mul(age.into()) >> 1),
        )
    }

    fn steered(&self, base: &Self) -> [i64; 3] {
        steered(
            base.velocity,
            base.frame,
            base.cell,
            [base.look[0], self.look[0]],
        )
    }

    /// How a body is expected to be turned.
    fn upright(&self, base: &Self, is_walker: bool) -> Triple {
        let is_walking = is_walker && self.frame == base.frame;
        let way = [base.cell, if is_walking { self.cell } else { base.cell }];
        wide(
            base.rotation
                .carried(base.frame, way, self.rotation.largest)
                .rest,
        )
    }

    /// Metres by which a walker was put elsewhere, if they got into a craft or out since `last`.
    pub fn hop(&self, last: &Self, age: u64) -> Option<DVec3> {
        (self.partner != last.partner && self.frame == last.frame).then(|| {
            let expected = plus(
                last.cell,
                wide(last.velocity).map(|axis| axis.wrapping_mul(age.into())),
            );
            DVec3::from(minus(self.cell, expected).map(|axis| axis as f64)) * CELL
        })
    }

    /// The anchor counts only if the two are in different frames.
    pub fn write(&self, base: &Self, age: u64, kind: &Kind, anchor: Anchor, out: &mut Writer) {
        let rare = [
            self.frame != base.frame,
            self.rotation.largest != base.rotation.largest,
            self.partner != base.partner,
            self.bytes != base.bytes,
            self.details != base.details,
            self.is_falling != base.is_falling,
        ];
        if out.flag(rare.contains(&true)) {
            if out.flag(rare[0]) {
                write_frame(self.frame, out);
            }
            if out.flag(rare[1]) {
                out.put(self.rotation.largest.into(), 2);
            }
            if out.flag(rare[2]) {
                out.number(self.partner.map_or(0, |id| id.0.wrapping_add(1)), 4);
            }
            if out.flag(rare[3]) {
                out.blob(self.bytes.as_deref().unwrap_or_default());
            }
            if out.flag(rare[4]) {
                out.wide(self.details.into(), detail_bits(kind));
            }
            out.flag(self.is_falling);
        }
        let is_walker = matches!(kind, Kind::Walker(_));
        if is_walker {
            out.turn(base.look[0], self.look[0]);
            out.turn(base.look[1], self.look[1]);
        } else {
            out.vector(minus(wide(self.spin), wide(base.spin)));
        }
        let since = |velocity| {
            minus(
                coarse(self.velocity, grain(kind)),
                coarse(velocity, grain(kind)),
            )
        };
        let mut change = since(base.velocity);
        if self.look[0] != base.look[0] {
            let steered = since(self.steered(base));
            let size = |vector: Triple| vector.map(i128::unsigned_abs).into_iter().max();
            if out.flag(size(steered) < size(change)) {
                change = steered;
            }
        }
        out.vector(change);
        out.vector(minus(self.cell, self.expected(base, age, anchor)));
        out.vector(minus(
            wide(self.rotation.rest),
            self.upright(base, is_walker),
        ));
    }

    pub fn read(
        base: &Self,
        age: u64,
        kind: &Kind,
        (anchor, universe): (Anchor, &Universe),
        from: &mut Reader,
    ) -> Result<Self, Malformed> {
        let mut state = base.clone();
        if from.flag()? {
            if from.flag()? {
                state.frame = read_frame(universe, from)?;
            }
            if from.flag()? {
                state.rotation.largest = from.take(2)? as u8;
            }
            if from.flag()? {
                state.partner = from.number(4)?.checked_sub(1).map(BodyId);
            }
            if from.flag()? {
                let bytes = from.blob(MOST_STATE_BYTES)?;
                state.bytes = (!bytes.is_empty()).then(|| bytes.into());
            }
            if from.flag()? {
                state.details = from.wide(detail_bits(kind))? as u64;
            }
            state.is_falling = from.flag()?;
        }
        let is_walker = matches!(kind, Kind::Walker(_));
        if is_walker {
            state.look = [from.turn(base.look[0])?, from.turn(base.look[1])?];
        } else {
            state.spin = plus(wide(base.spin), from.vector()?).map(|axis| axis as i32);
        }
        let is_steered = state.look[0] != base.look[0] && from.flag()?;
        let velocity = if is_steered {
            state.steered(base)
        } else {
            base.velocity
        };
        let steps = plus(coarse(velocity, grain(kind)), from.vector()?);
        state.velocity = steps.map(|axis| (axis << grain(kind)) as i64);
        state.cell = plus(state.expected(base, age, anchor), from.vector()?);
        state.rotation.rest =
            plus(state.upright(base, is_walker), from.vector()?).map(|axis| axis as i32);

        Ok(state)
    }
}
