//! How a server runs.

use crate::defaults::STOCK_GAME;
use crate::snapshot::Limits;
use std::time::Duration;

/// How a [`Server`](super::Server) runs.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerOptions {
    /// With one, only those who know it can get in or pose as the server. Each connection has keys
    /// of its own either way.
    pub password: Option<String>,
    /// Up to [`MOST_PLAYERS`](super::MOST_PLAYERS); 64. Those who are downloading count.
    pub max_players: usize,
    /// The game's name and version, in up to 32 bytes. Clients must have the same.
    pub game: String,
    /// Ticks from one of a client's snapshots to the next, from 1 to 6; 2.
    pub interval: u8,
    /// How much each client is told.
    pub limits: Limits,
    /// How long a player may be silent; 10 s. Until their first input it is four times as long.
    pub timeout: Duration,
    /// How far back [`Server::hindsight`](super::Server::hindsight) goes, up to 2 s; 500 ms. That takes
    /// in a round trip of about 350 ms, and a slower player must lead their shots by the rest.
    pub rewind: Duration,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            password: None,
            max_players: 64,
            game: STOCK_GAME.into(),
            interval: 2,
            limits: Limits::default(),
            timeout: Duration::from_secs(10),
            rewind: Duration::from_millis(500),
        }
    }
}
