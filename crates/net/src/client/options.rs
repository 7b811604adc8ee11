//! How a client joins.

use crate::defaults::STOCK_GAME;
use crate::player_key::PlayerKey;
use crate::world::World;
use farlands_sim::{AnyController, Heights};
use std::time::Duration;

/// How a [`Client`](crate::Client) joins.
#[derive(Clone)]
#[non_exhaustive]
pub struct ClientOptions {
    /// What others see the player called, in up to 32 bytes; `player` if it is empty.
    pub name: String,
    /// The server's, if it has one.
    pub password: Option<String>,
    /// As in [`ServerOptions::game`](crate::ServerOptions::game).
    pub game: String,
    /// With one, the server keeps the player's body while they are away. Without, they are a guest.
    pub key: Option<PlayerKey>,
    /// The game's own, which the server's plan names.
    pub controller: Option<AnyController>,
    /// Likewise, for its planets.
    pub heights: Vec<Heights>,
    /// One from an earlier [`Client::world`](crate::Client::world). If the server has the same,
    /// nothing is downloaded.
    pub world: Option<World>,
    /// How long the server may be silent; 10 s.
    pub timeout: Duration,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            name: String::new(),
            password: None,
            game: STOCK_GAME.into(),
            key: None,
            controller: None,
            heights: Vec::new(),
            world: None,
            timeout: Duration::from_secs(10),
        }
    }
}
