//! The server's socket, which hands plain packets to the lobby and sealed ones to their sessions.

use super::ServerOptions;
use super::lobby::Lobby;
use super::sessions::{Arrival, Sessions};
use crate::handshake::{self, Nonce, Reading};
use crate::socket::{BUFFER, Socket};

/// In one tick, so that a flood takes a bounded part of it.
const MOST_DATAGRAMS: u32 = 4096;

pub struct Gate {
    socket: Box<dyn Socket>,
    lobby: Lobby,
    sessions: Sessions,
    datagrams: u32,
}

impl Gate {
    pub fn new(socket: Box<dyn Socket>, options: &ServerOptions) -> Self {
        Self {
            socket,
            lobby: Lobby::new(options),
            sessions: Sessions::new(options.max_players),
            datagrams: 0,
        }
    }

    pub fn tick(&mut self) {
        self.sessions.tick();
        self.lobby.tick(self.sessions.seconds());
        self.datagrams = 0;
    }

    pub fn poll(&mut self, mut take: impl FnMut(Arrival)) {
        let mut buffer = [0; BUFFER];
        while self.datagrams < MOST_DATAGRAMS
            && let Some((length, from)) = self.socket.receive(&mut buffer)
        {
            self.datagrams += 1;
            let bytes = &mut buffer[..length];
            let answer = match handshake::read(bytes) {
                Reading::Sealed => {
                    if let Some(arrival) = self.sessions.unseal(bytes, from, &mut *self.socket) {
                        take(arrival);
                    }
                    None
                }
                Reading::Plain(packet) => self.lobby.answer(packet, from, &mut self.sessions),
                // It reads no further than our version.
                Reading::Foreign { is_hello: true, .. } => {
                    self.lobby.greet(from, Nonce::default(), 0)
                }
                Reading::Foreign { .. } | Reading::Junk => None,
            };
            if let Some(answer) = answer {
                debug_assert!(answer.len() <= length, "amplifying {length} bytes");
                self.socket.send(&answer, from);
            }
        }
    }

    /// Returns the length of the datagram.
    pub fn send(&mut self, id: u64, payload: &[u8]) -> usize {
        self.sessions.seal(id, payload).map_or(0, |(bytes, to)| {
            self.socket.send(bytes, to);
            bytes.len()
        })
    }

    /// Tells a client again that it is in. Until it knows that, it reads no payload.
    pub fn remind(&mut self, id: u64) {
        if let Some((bytes, to)) = self.sessions.reminder(id) {
            self.socket.send(bytes, to);
        }
    }

    pub fn close(&mut self, id: u64) {
        self.sessions.close(id);
    }
}
