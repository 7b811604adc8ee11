//! The floating origin.

use crate::{OutOfRange, Position, from_y_up, to_y_up};

/// The position that an engine takes for its origin. Keep it near the player, and everything that
/// is near enough to be looked at closely becomes small, precise floats.
///
/// Stored positions never change when it moves, so nothing drifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anchor {
    position: Position,
    is_y_up: bool,
}

impl Anchor {
    /// One whose floats have Z up, like positions.
    pub fn at(position: Position) -> Self {
        Self {
            position,
            is_y_up: false,
        }
    }

    /// The same, with floats that have Y up, as [`to_y_up`] gives them.
    pub fn y_up(self) -> Self {
        Self {
            is_y_up: true,
            ..self
        }
    }

    /// Where it is.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Metres from the anchor to a position, for a renderer.
    #[inline]
    pub fn local(&self, position: Position) -> [f32; 3] {
        let [x, y, z] = self.local_f64(position);
        [x as f32, y as f32, z as f32]
    }

    /// Metres from the anchor to a position, for physics.
    #[inline]
    pub fn local_f64(&self, position: Position) -> [f64; 3] {
        let metres = position.relative_to(self.position);
        if self.is_y_up {
            to_y_up(metres)
        } else {
            metres
        }
    }

    /// The position of a point that the engine gives, such as where a ray hit.
    pub fn absolute(&self, local: impl Into<[f64; 3]>) -> Result<Position, OutOfRange> {
        let local = local.into();
        self.position.offset(if self.is_y_up {
            from_y_up(local)
        } else {
            local
        })
    }

    /// Jumps to the player if they are more than `slack` metres away, and then returns what to add
    /// to any floats that the engine has kept, such as those of particles.
    ///
    /// It jumps to the player's own position and not to a grid, which would tell one place in the
    /// universe from another.
    pub fn follow(&mut self, player: Position, slack: f64) -> Option<[f64; 3]> {
        ((player - self.position).length() > slack).then(|| {
            let old = std::mem::replace(&mut self.position, player);
            self.local_f64(old)
        })
    }
}
