//! A client's socket: the handshake, and sealed packets once it is through.

use super::ClientOptions;
use super::caller::Caller;
use crate::error::ClientError;
use crate::handshake::{self, Reading};
use crate::keys::Tag;
use crate::socket::{BUFFER, Socket};
use renetcode2::NetcodeClient;
use std::net::SocketAddr;
use std::time::Duration;

/// In one poll, so that a flood cannot hold a frame up for ever.
const MOST_DATAGRAMS: usize = 2048;

pub struct Line {
    socket: Box<dyn Socket>,
    server: SocketAddr,
    caller: Caller,
    /// Once the caller has its ticket.
    netcode: Option<Box<NetcodeClient>>,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

impl Line {
    pub fn new(socket: Box<dyn Socket>, server: SocketAddr) -> Self {
        Self {
            socket,
            server,
            caller: Caller::new(),
            netcode: None,
            bytes_sent: 0,
            bytes_received: 0,
        }
    }

    pub fn is_open(&self) -> bool {
        (self.netcode.as_deref()).is_some_and(NetcodeClient::is_connected)
    }

    /// Of the hello.
    pub fn round_trip(&self) -> Duration {
        self.caller.round_trip
    }

    /// The connection's binding, the first time that it is asked for after the handshake.
    pub fn take_binding(&mut self) -> Option<Tag> {
        self.caller.binding.take()
    }

    /// Takes the handshake further, and returns the payloads that have come.
    pub fn poll(
        &mut self,
        elapsed: Duration,
        options: &ClientOptions,
    ) -> Result<Vec<Vec<u8>>, ClientError> {
        let (mut buffer, mut payloads) = ([0; BUFFER], Vec::new());
        self.caller.wait(elapsed);
        for _ in 0..MOST_DATAGRAMS {
            let Some((length, from)) = self.socket.receive(&mut buffer) else {
                break;
            };
            if (from.ip(), from.port()) != (self.server.ip(), self.server.port()) {
                continue;
            }
            self.bytes_received += length as u64;
            let bytes = &mut buffer[..length];
            match (handshake::read(bytes), &mut self.netcode) {
                (Reading::Sealed, Some(netcode)) => {
                    let was_connecting = netcode.is_connecting();
                    payloads.extend(netcode.process_packet(bytes).map(<[u8]>::to_vec));
                    if was_connecting && netcode.is_disconnected() {
                        return Err(ClientError::Full);
                    }
                }
                (reading, None) => self.netcode = self.caller.hear(reading, options)?.map(Box::new),
                _ => {}
            }
        }
        if let Some(bytes) = self.overture(elapsed) {
            self.bytes_sent += bytes.len() as u64;
            self.socket.send(&bytes, self.server);
        }
        Ok(payloads)
    }

    /// The packet of the handshake that is due, if one is.
    fn overture(&mut self, elapsed: Duration) -> Option<Vec<u8>> {
        match &mut self.netcode {
            None => self.caller.overture(),
            Some(netcode) if netcode.is_connecting() => {
                netcode.update(elapsed);
                netcode.generate_ping().map(|(bytes, _)| bytes.into())
            }
            Some(_) => None,
        }
    }

    pub fn send(&mut self, payload: &[u8]) {
        if let Some(netcode) = &mut self.netcode
            && let Ok((_, bytes)) = netcode.generate_payload_packet(payload)
        {
            self.bytes_sent += bytes.len() as u64;
            self.socket.send(bytes, self.server);
        }
    }

    /// Tells the server, so that the slot is free at once.
    pub fn close(&mut self) {
        if let Some(mut netcode) = self.netcode.take()
            && let Ok((_, bytes)) = netcode.disconnect()
        {
            for _ in 0..4 {
                self.socket.send(bytes, self.server);
            }
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.close();
    }
}
