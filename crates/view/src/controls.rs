//! From keys and the mouse to an [`Input`].

use crate::bench::Overlay;
use farlands_sim::Input;
use std::collections::HashSet;
use winit::keyboard::KeyCode;

/// Degrees for each count of the mouse, as in Half-Life at its default sensitivity.
const SENSITIVITY: f64 = 0.066;
/// Degrees a second for the arrow keys.
const KEY_TURN: f64 = 140.0;
/// Degrees a second of the mouse that turn a ship at its full rate.
const FULL_TURN: f64 = 80.0;

/// The controls, for an overlay. Keys go by their place, so on other layouts the letters differ.
pub const HELP: &str = "\
Mouse, arrows  look, or steer a ship
W A S D        walk, drive, thrust
Space          jump, swim up, brake, rise
Ctrl or C      duck, sink
E              use; get in or out
Shift          ship: cruise drive
Q Z            ship: roll
X              ship: hover or coast
P              ship: autopilot, next goal
F              fly; wheel or - = for speed
1 2 3          show that clip hull
B T K L        entities, triggers, clips, links
Esc            free the mouse; again: quit
H              hide this help";

/// The same for a lone map, which has no ships.
pub const MAP_HELP: &str = "\
Mouse, W A S D, Space, Ctrl; E uses
F      fly; wheel or - = for speed
M B    models; boxes and labels
T K L  triggers; clips; links
N G    findings; go to the next
V R    wireframe; wpoly
O I    freeze the PVS; aim at a face
1 2 3  show that clip hull
Esc    free the mouse; again: quit
H      hide this help";

/// A key that does something once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// The window is to close.
    Quit,
    /// Show or hide the help.
    Help,
    /// Start or stop flying freely.
    Fly,
    /// Change the speed of that by this many notches.
    Speed(i32),
    /// Show or hide an overlay.
    Toggle(Overlay),
    /// Keep drawing what vis allows from here, or stop that.
    FreezePvs,
    /// Go to the next finding.
    NextFinding,
    /// Choose the next dock or planet for the autopilot.
    Autopilot,
    /// Make a ship hover, or let it coast.
    Hover,
}

/// What the player has done since the last frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Controls {
    /// For a walker, a vehicle or a free camera.
    pub input: Input,
    /// The same keys, for a ship. It hovers unless it cruises.
    pub ship_input: Input,
    /// In order.
    pub commands: Vec<Command>,
}

fn overlay(key: KeyCode) -> Option<Overlay> {
    Some(match key {
        KeyCode::KeyM => Overlay::Models,
        KeyCode::KeyB => Overlay::Entities,
        KeyCode::KeyT => Overlay::Triggers,
        KeyCode::KeyK => Overlay::Clips,
        KeyCode::KeyL => Overlay::Links,
        KeyCode::KeyN => Overlay::Findings,
        KeyCode::KeyV => Overlay::Wireframe,
        KeyCode::KeyR => Overlay::Wpoly,
        KeyCode::KeyI => Overlay::Aim,
        KeyCode::Digit1 => Overlay::Hull1,
        KeyCode::Digit2 => Overlay::Hull2,
        KeyCode::Digit3 => Overlay::Hull3,
        _ => return None,
    })
}

#[derive(Default)]
pub(crate) struct Keys {
    held: HashSet<KeyCode>,
    /// Since the last frame, so that a tap within one is not lost.
    pressed: HashSet<KeyCode>,
    /// Degrees to the left and up since the last frame.
    turned: [f64; 2],
    pub look: [f64; 2],
    pub commands: Vec<Command>,
}

impl Keys {
    pub fn change(&mut self, key: KeyCode, is_down: bool) {
        if !is_down {
            self.held.remove(&key);
        } else if self.held.insert(key) {
            self.pressed.insert(key);
            self.commands.extend(match key {
                KeyCode::KeyH | KeyCode::F1 => Some(Command::Help),
                KeyCode::KeyF => Some(Command::Fly),
                KeyCode::KeyP => Some(Command::Autopilot),
                KeyCode::KeyX => Some(Command::Hover),
                KeyCode::Minus => Some(Command::Speed(-1)),
                KeyCode::Equal => Some(Command::Speed(1)),
                KeyCode::KeyO => Some(Command::FreezePvs),
                KeyCode::KeyG => Some(Command::NextFinding),
                _ => overlay(key).map(Command::Toggle),
            });
        }
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    pub fn move_mouse(&mut self, (right, down): (f64, f64)) {
        self.turned = [
            self.turned[0] - right * SENSITIVITY,
            self.turned[1] - down * SENSITIVITY,
        ];
    }

    pub fn take(&mut self, seconds: f64) -> Controls {
        let is_down = |keys: &[KeyCode]| {
            keys.iter()
                .any(|key| self.held.contains(key) || self.pressed.contains(key))
        };
        let axis = |more: &[KeyCode], less: &[KeyCode]| {
            f32::from(is_down(more)) - f32::from(is_down(less))
        };
        let arrows = [
            axis(&[KeyCode::ArrowLeft], &[KeyCode::ArrowRight]),
            axis(&[KeyCode::ArrowUp], &[KeyCode::ArrowDown]),
        ];
        let [left, up] =
            [0, 1].map(|way| self.turned[way] + f64::from(arrows[way]) * KEY_TURN * seconds);
        let look = [
            (self.look[0] + left) % 360.0,
            (self.look[1] + up).clamp(-89.0, 89.0),
        ];
        let ducks = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::KeyC];

        let mut input = Input::default();
        (input.forward, input.left) = (
            axis(&[KeyCode::KeyW], &[KeyCode::KeyS]),
            axis(&[KeyCode::KeyA], &[KeyCode::KeyD]),
        );
        (input.yaw, input.pitch, input.activate) =
            (look[0] as f32, look[1] as f32, is_down(&[KeyCode::KeyE]));
        let mut ship_input = input;
        (input.jump, input.duck) = (is_down(&[KeyCode::Space]), is_down(&ducks));
        ship_input.up = axis(&[KeyCode::Space], &ducks);
        (ship_input.jump, ship_input.cruise) =
            (true, is_down(&[KeyCode::ShiftLeft, KeyCode::ShiftRight]));
        let rate =
            |degrees: f64| (degrees / (FULL_TURN * seconds.max(1e-4))).clamp(-1.0, 1.0) as f32;
        ship_input.turn = [
            axis(&[KeyCode::KeyZ], &[KeyCode::KeyQ]),
            rate(up),
            rate(left),
        ];

        (self.look, self.turned) = (look, [0.0; 2]);
        self.pressed.clear();
        Controls {
            input,
            ship_input,
            commands: std::mem::take(&mut self.commands),
        }
    }
}
