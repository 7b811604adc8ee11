//! What can go wrong.

use crate::version::VERSION;
use farlands_sim::SimError;
use serde::{Deserialize, Serialize};
use std::net::SocketAddr;

/// Bytes that the other end cannot have meant. Nothing is changed by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the packet is malformed")]
pub struct Malformed;

/// Why a game's bytes were not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// There are more than this many.
    #[error("it is longer than {0} bytes; send less at once")]
    TooLong(usize),
    /// The body or the player is not there, or the client has not joined.
    #[error("there is nobody to take it")]
    Absent,
    /// Too much that was sent before has yet to arrive.
    #[error("too many earlier messages have yet to arrive; send it later")]
    Congested,
}

impl SendError {
    pub(crate) fn check(bytes: &[u8], most: usize) -> Result<(), Self> {
        (bytes.len() <= most)
            .then_some(())
            .ok_or(Self::TooLong(most))
    }
}

/// Why a server could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The address cannot be had.
    #[error("cannot listen on {0} ({1}); choose another address or port")]
    Bind(SocketAddr, std::io::Error),
    /// The world has no place for players.
    #[error(transparent)]
    Sim(#[from] SimError),
    /// The world takes this many bytes before compression.
    #[error("the world takes {} MiB, and clients take no more than {}; serve a part of it", .0 >> 20, crate::world::MOST_BYTES >> 20)]
    TooLarge(usize),
}

/// Why a player is no longer on a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Parting {
    /// They said that they were going.
    #[error("quit")]
    Quit,
    /// Nothing came from them for the server's timeout.
    #[error("silent for too long")]
    Silent,
    /// They sent what no client sends.
    #[error("sent a malformed packet")]
    Malformed,
    /// The game sent them away, with these words.
    #[error("{0}")]
    Kicked(String),
    /// The server has stopped.
    #[error("the server has stopped")]
    Stopped,
}

/// Why a client is not, or no longer, in a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// Nothing came back from the address.
    #[error(
        "no server answers; check the address, that the server runs with a --bind that you can reach, and that its UDP port is open"
    )]
    NoAnswer,
    /// The server speaks this version of the protocol.
    #[error("the server speaks version {0} of the protocol, and this program version {ours}; update the {older}", ours = VERSION, older = if *.0 < VERSION { "server" } else { "program" })]
    Version(u16),
    /// The server runs this other game.
    #[error("the server runs another game, `{0}`; join it with that game's program")]
    Game(String),
    /// The server has a password, and none was given.
    #[error("the server needs a password; give it with --password")]
    PasswordNeeded,
    /// A password was given, and the server has none: it may not be the one that was meant.
    #[error(
        "the server has no password, so it may not be the one you mean; check the address, or join without one"
    )]
    PasswordUnused,
    /// The server has another password.
    #[error("the password is wrong; ask the server's host for it")]
    WrongPassword,
    /// Every slot is taken.
    #[error("the server is full; try again when someone has left")]
    Full,
    /// The world that came cannot be used; this says why.
    #[error("the server's world cannot be used: {0}")]
    World(String),
    /// Nothing has come for the client's timeout.
    #[error("the server is lost: it has stopped answering; check the network, and join again")]
    Lost,
    /// The server has stopped.
    #[error("the server has stopped")]
    Stopped,
    /// The server has ended the connection.
    #[error("the server has dropped you: {0}")]
    Dropped(Parting),
    /// The server sent what no server sends.
    #[error("the server sent a malformed packet; check that both ends run the same release")]
    Malformed,
}

impl From<Malformed> for ClientError {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}
