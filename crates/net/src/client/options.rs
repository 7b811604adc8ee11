//! How a client joins.

use crate::World;
use crate::handshake::{Key, Tag};
use std::sync::{Arc, Mutex, PoisonError};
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
    /// One from an earlier [`Client::world`](crate::Client::world). If the server has the same,
    /// nothing is downloaded.
    pub world: Option<World>,
    /// How long the server may be silent; 10 s.
    pub timeout: Duration,
    /// A key is slow to make on purpose, so clones share the last one.
    last_key: Arc<Mutex<Option<(Source, Key)>>>,
}

/// A password and a salt.
type Source = (Option<String>, Tag);

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            name: String::new(),
            password: None,
            game: crate::STOCK_GAME.into(),
            world: None,
            timeout: Duration::from_secs(10),
            last_key: Arc::default(),
        }
    }
}

impl ClientOptions {
    pub(super) fn key(&self, salt: Tag) -> Key {
        let mut last = self.last_key.lock().unwrap_or_else(PoisonError::into_inner);
        let source = (self.password.clone(), salt);
        last.take_if(|(made_of, _)| *made_of != source);
        last.get_or_insert_with(|| (source, Key::of(self.password.as_deref(), &salt)))
            .1
    }
}
