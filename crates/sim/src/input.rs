//! What a player asks for in one tick. Keys, scripts, bots and packets all make this.

use crate::bytes::GameInput;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// One tick's controls. A number out of its range counts as the nearest in range, and NaN as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// −1 to 1: a walker's pace, a vehicle's throttle, a ship's thrust.
    pub forward: f32,
    /// −1 to 1: a step, a vehicle's steering or a ship's thrust, to the left.
    pub left: f32,
    /// −1 to 1: a swimmer's stroke, or a ship's or a falling walker's thrust, upwards.
    pub up: f32,
    /// Degrees to the left of the way that the walker first faced. It is not a rate, so a lost
    /// input leaves no trace.
    pub yaw: f32,
    /// Degrees up from level, −89 to 89.
    pub pitch: f32,
    /// −1 to 1: how fast a ship rolls to the right, raises its nose, and turns to the left.
    pub turn: [f32; 3],
    /// A walker jumps. A vehicle brakes, and a ship comes to a hover.
    pub jump: bool,
    /// A walker ducks.
    pub duck: bool,
    /// Half-Life's "use": opens a door, and enters or leaves a vehicle or a ship.
    pub activate: bool,
    /// A ship flies where its nose points, the faster the further it is from any ground.
    pub cruise: bool,
    /// A ship flies to the planet of this index, and lands.
    pub autopilot: Option<u16>,
    /// A ship flies to the site of this index, and docks. Both maps need an `info_dock`.
    pub dock: Option<u16>,
    /// The game's own controls, for its [`Controller`](crate::Controller) and its rules.
    #[serde(default)]
    pub game: GameInput,
}

impl Input {
    pub(crate) fn clamped(mut self) -> Self {
        let [roll, pitch, yaw] = &mut self.turn;
        let levers = [
            &mut self.forward,
            &mut self.left,
            &mut self.up,
            roll,
            pitch,
            yaw,
        ]
        .map(|lever| (lever, 1.0));
        for (value, most) in levers
            .into_iter()
            .chain([(&mut self.yaw, 1e9), (&mut self.pitch, 89.0)])
        {
            *value = if value.is_nan() {
                0.0
            } else {
                value.clamp(-most, most)
            };
        }
        self
    }

    /// Forward, left and up.
    pub(crate) fn levers(&self) -> DVec3 {
        DVec3::new(self.forward.into(), self.left.into(), self.up.into())
    }
}

/// Gathers the inputs of frames for the next tick, so that a tap between two ticks is not lost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Latch {
    newest: Input,
    /// Jump and activate, if either has been down.
    tapped: [bool; 2],
    /// The game's input of the last tick, and the newest since that differs from it.
    spent: GameInput,
    changed: Option<GameInput>,
}

impl Latch {
    /// Takes in a frame's input.
    pub fn feed(&mut self, input: &Input) {
        self.newest = *input;
        self.tapped = [
            self.tapped[0] || input.jump,
            self.tapped[1] || input.activate,
        ];
        self.changed = Some(input.game)
            .filter(|own| *own != self.spent)
            .or(self.changed);
    }

    /// For the next tick: the newest, with any tap of jump or activate. If the game's input has changed
    /// and changed back, it has the change.
    pub fn input(&self) -> Input {
        Input {
            jump: self.newest.jump || self.tapped[0],
            activate: self.newest.activate || self.tapped[1],
            game: self.changed.unwrap_or(self.newest.game),
            ..self.newest
        }
    }

    /// Says that a tick has taken [`Latch::input`].
    pub fn spend(&mut self) {
        (self.spent, self.changed, self.tapped) = (self.input().game, None, [false; 2]);
    }
}
