//! Inputs as they travel: whole numbers, in which there is no NaN and nothing out of range.

use crate::bits::{Reader, Writer, nearest_tick};
use crate::error::Malformed;
use crate::snapshot::Ack;
use farlands_sim::{GameInput, Input};

/// The most bytes that a game can add to one tick's input.
pub const MOST_INPUT_BYTES: usize = GameInput::CAPACITY;
/// In one packet. At their longest they still fit.
pub const MOST_COMMANDS: usize = 28;
/// Ticks for which a server repeats the last input when no other has come.
pub const REPEATS: u64 = 15;

/// What [`Ack::earlier`] is when every second tick has a snapshot, and none is lost.
const STEADY: u32 = 0xAAAA_AAAA;
/// Steps of a [`Sight`] in a tick, and the most of them.
const SIGHT_STEPS: f64 = 16.0;
const LONGEST_SIGHT: usize = 4000;
const LEVER_STEPS: f32 = 127.0;
const ANGLE_STEPS: f64 = 65536.0 / 360.0;

/// NaN and infinity become 0.
pub fn from_degrees(degrees: f32) -> u16 {
    (f64::from(degrees) % 360.0 * ANGLE_STEPS).round() as i32 as u16
}

/// From −180 to 180, and exact in an `f32`.
pub fn to_degrees(angle: u16) -> f32 {
    (f64::from(angle as i16) / ANGLE_STEPS) as f32
}

/// One tick's controls. The client predicts with the same rounded values that the server gets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    /// Forward, left and up; then a ship's three turns.
    levers: [[i8; 3]; 2],
    look: [u16; 2],
    buttons: u8,
    /// A planet to land on, and a site to dock at.
    autopilot: [Option<u16>; 2],
    /// The game's own.
    pub bytes: GameInput,
}

impl Command {
    pub fn new(input: &Input) -> Self {
        let lever = |value: f32| (value.clamp(-1.0, 1.0) * LEVER_STEPS).round() as i8;
        let buttons = [input.jump, input.duck, input.activate, input.cruise];
        Self {
            levers: [[input.forward, input.left, input.up], input.turn]
                .map(|three| three.map(lever)),
            look: [input.yaw, input.pitch.clamp(-89.0, 89.0)].map(from_degrees),
            buttons: (0..)
                .zip(buttons)
                .map(|(bit, is_down)| u8::from(is_down) << bit)
                .sum(),
            autopilot: [input.autopilot, input.dock],
            bytes: input.game,
        }
    }

    pub fn input(&self) -> Input {
        let lever = |steps: i8| (f32::from(steps) / LEVER_STEPS).max(-1.0);
        let mut input = Input::default();
        [[input.forward, input.left, input.up], input.turn] =
            self.levers.map(|three| three.map(lever));
        input.yaw = to_degrees(self.look[0]);
        input.pitch = to_degrees(self.look[1]).clamp(-89.0, 89.0);
        [input.jump, input.duck, input.activate, input.cruise] =
            [0, 1, 2, 3].map(|bit| self.buttons >> bit & 1 == 1);
        [input.autopilot, input.dock] = self.autopilot;
        input.game = self.bytes;
        input
    }

    /// With the hands off the controls. An autopilot flies on.
    pub fn idle(&self) -> Self {
        Self {
            look: self.look,
            autopilot: self.autopilot,
            ..Self::default()
        }
    }

    fn write(&self, last: &Self, out: &mut Writer) {
        if !out.flag(self != last) {
            return;
        }
        for (levers, last) in self.levers.iter().zip(&last.levers) {
            if out.flag(levers != last) {
                levers.iter().for_each(|&lever| out.put(lever as u64, 8));
            }
        }
        out.turn(last.look[0], self.look[0]);
        out.turn(last.look[1], self.look[1]);
        out.put(self.buttons.into(), 4);
        if out.flag(self.autopilot != last.autopilot) {
            for goal in self.autopilot {
                out.number(goal.map_or(0, |index| u64::from(index) + 1), 0);
            }
        }
        if out.flag(self.bytes != last.bytes) {
            out.blob(&self.bytes);
        }
    }

    fn read(last: &Self, from: &mut Reader) -> Result<Self, Malformed> {
        let mut command = last.clone();
        if !from.flag()? {
            return Ok(command);
        }
        for levers in &mut command.levers {
            if from.flag()? {
                *levers = [from.take(8)?, from.take(8)?, from.take(8)?].map(|lever| lever as i8);
            }
        }
        command.look = [from.turn(last.look[0])?, from.turn(last.look[1])?];
        command.buttons = from.take(4)? as u8;
        if from.flag()? {
            for goal in &mut command.autopilot {
                *goal = from
                    .count(0, 1 << 16)?
                    .checked_sub(1)
                    .map(|index| index as u16);
            }
        }
        if from.flag()? {
            command.bytes = GameInput::new(&from.blob(MOST_INPUT_BYTES)?).or(Err(Malformed))?;
        }
        Ok(command)
    }
}

/// The times of the picture that a player was looking at, in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sight {
    /// That of their own bodies, and of the planets.
    pub time: f64,
    /// How much earlier the others were.
    pub lag: f64,
}

/// What a playing client sends.
#[derive(Clone, Debug, PartialEq)]
pub struct Commands {
    pub ack: Ack,
    /// The tick whose step takes the first of the list. The rest follow it.
    pub first: u64,
    pub list: Vec<Command>,
    /// The [`Own::digest`](crate::snapshot::Own::digest) that the client expects after the last.
    pub digest: u32,
    /// What the newest were made at the sight of.
    pub sight: Sight,
}

impl Commands {
    pub fn write(&self) -> Vec<u8> {
        let (mut out, blank) = (Writer::default(), Command::default());
        out.put(self.ack.tick, 16);
        if out.flag(self.ack.earlier != STEADY) {
            out.put(self.ack.earlier.into(), 32);
        }
        out.put(self.first, 16);
        out.put(self.digest.into(), 32);
        out.number(self.list.len() as u64, 3);
        let age = (self.first + self.list.len() as u64) as f64 - self.sight.time;
        for ticks in [age, self.sight.lag] {
            out.number(
                ((ticks * SIGHT_STEPS).round() as u64).min(LONGEST_SIGHT as u64),
                6,
            );
        }
        self.list.iter().fold(&blank, |last, command| {
            command.write(last, &mut out);
            command
        });
        out.finish()
    }

    /// `now` is the server's tick.
    pub fn read(bytes: &[u8], now: u64) -> Result<Self, Malformed> {
        let (mut from, blank) = (Reader::new(bytes), Command::default());
        let ack = Ack {
            tick: nearest_tick(from.take(16)?, now),
            earlier: if from.flag()? {
                from.take(32)? as u32
            } else {
                STEADY
            },
        };
        let (first, digest) = (nearest_tick(from.take(16)?, now), from.take(32)? as u32);
        let count = from.count(3, MOST_COMMANDS)?;
        let mut ticks = || Ok(from.count(6, LONGEST_SIGHT)? as f64 / SIGHT_STEPS);
        let sight = Sight {
            time: (first + count as u64) as f64 - ticks()?,
            lag: ticks()?,
        };
        let mut list = Vec::with_capacity(count);
        for _ in 0..count {
            list.push(Command::read(list.last().unwrap_or(&blank), &mut from)?);
        }
        from.finish()?;
        Ok(Self {
            ack,
            first,
            list,
            digest,
            sight,
        })
    }
}

/// How early an input reached the server, which the client sets its clock by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The low bits of the input's tick.
    pub tick: u8,
    /// Ticks; below 0 if it was late.
    pub slack: i8,
}

impl Timing {
    pub fn write(timing: Option<Self>) -> [u8; 2] {
        let Self { tick, slack } = timing.unwrap_or(Self {
            tick: 0,
            slack: i8::MIN,
        });
        [tick, slack as u8]
    }

    pub fn read([tick, slack]: [u8; 2]) -> Option<Self> {
        let timing = Self {
            tick,
            slack: slack as i8,
        };
        (timing.slack != i8::MIN).then_some(timing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::LONGEST;

    fn wild(random: &mut fastrand::Rng) -> Command {
        let mut input = Input::default();
        let mut float = || {
            [
                f32::from_bits(random.u32(..)),
                random.f32() * 2.0 - 1.0,
                f32::NAN,
            ][random.usize(..3)]
        };
        [input.forward, input.left, input.up, input.yaw, input.pitch] = [(); 5].map(|()| float());
        input.turn = [(); 3].map(|()| float());
        (input.jump, input.cruise) = (random.bool(), random.bool());
        input.autopilot = random.bool().then(|| random.u16(..));
        input.game = GameInput::new(&[(); MOST_INPUT_BYTES].map(|()| random.u8(..))).unwrap();
        Command::new(&input)
    }

    #[test]
    fn any_input_reads_back_in_range_and_fits_a_packet() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let now = random.u64(1000..1 << 40);
            let mut commands = Commands {
                ack: Ack {
                    tick: now - random.u64(..1000),
                    earlier: random.u32(..),
                },
                first: now + random.u64(..1000),
                list: (0..random.usize(..=MOST_COMMANDS))
                    .map(|_| wild(&mut random))
                    .collect(),
                digest: random.u32(..),
                sight: Sight::default(),
            };
            let [age, lag] = [(); 2].map(|()| random.usize(..=LONGEST_SIGHT) as f64 / SIGHT_STEPS);
            commands.sight = Sight {
                time: commands.first as f64 + commands.list.len() as f64 - age,
                lag,
            };
            let bytes = commands.write();
            assert!(bytes.len() <= LONGEST, "{} bytes", bytes.len());
            assert_eq!(Commands::read(&bytes, now).as_ref(), Ok(&commands));
            for input in commands.list.iter().map(Command::input) {
                let levers = [input.forward, input.left, input.up]
                    .into_iter()
                    .chain(input.turn);
                assert!(
                    levers.into_iter().all(|lever| lever.abs() <= 1.0),
                    "{input:?}"
                );
                assert!(
                    input.yaw.abs() <= 180.0 && input.pitch.abs() <= 89.0,
                    "{input:?}"
                );
            }
            let cut = random.usize(..bytes.len());
            assert_eq!(Commands::read(&bytes[..cut], now), Err(Malformed));
        }
    }
}
