//! What the window needs of a world, whether that runs here or on a server.

use super::opener::Opened;
use crate::console::Failure;
use farlands_sim::{Body, BodyId, Door, Input, Moment, Motion};
use farlands_view::Sketch;
use std::sync::Arc;

/// The world at the instant of one frame.
pub struct Glimpse {
    pub ticks: f64,
    pub moment: Moment,
    pub doors: Vec<Vec<Door>>,
    pub bodies: Vec<(BodyId, Body)>,
    pub player: Option<BodyId>,
}

impl Glimpse {
    fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies
            .iter()
            .find(|(own, _)| *own == id)
            .map(|(_, body)| body)
    }

    pub fn player(&self) -> Option<&Body> {
        self.body(self.player?)
    }

    /// What the player sits in.
    pub fn craft(&self) -> Option<&Body> {
        self.body(self.player()?.walker()?.riding?)
    }
}

pub trait Game {
    /// Runs the ticks that fall within some seconds.
    fn advance(&mut self, seconds: f64, input: Input) -> Result<Glimpse, Failure>;

    /// Puts the player's eyes somewhere, if that is allowed.
    fn carry_player(&mut self, _eye: Motion, _input: &Input) {}

    /// What it wants drawn besides: the path of a leak, or impacts.
    fn sketches(&self) -> Vec<Arc<Sketch>>;

    /// What is known of its sites beside their BSPs, if it was opened here.
    fn opened(&self) -> Option<&Opened> {
        None
    }

    /// Whether the player is waiting for a saved file to be shown.
    fn is_reloading(&self) -> bool {
        false
    }

    /// Tells it that its last glimpse is on the screen.
    fn has_been_shown(&mut self) {}

    /// What the player should be told, and whether it is bad news.
    fn news(&self) -> Option<(String, bool)> {
        None
    }
}
