//! What carries datagrams.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

/// Longer than any datagram of the protocol, so that an oversized one shows.
pub const BUFFER: usize = 2048;

/// Something that carries datagrams and never waits: UDP, or a [`Network`](crate::Network).
pub trait Socket: Send {
    /// Sends one, or loses it.
    fn send(&mut self, bytes: &[u8], to: SocketAddr);

    /// Fills the buffer with the next one that has come, and gives its length and its sender.
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)>;
}

pub struct Udp(UdpSocket);

impl Udp {
    /// Returns the address that it was given, too.
    pub fn bind(address: SocketAddr) -> io::Result<(Self, SocketAddr)> {
        /// The usual buffer is full after one packet each from 256 clients.
        const WANTED: usize = 4 << 20;
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        // A system that refuses keeps its own size.
        _ = socket2::SockRef::from(&socket).set_recv_buffer_size(WANTED);
        let address = socket.local_addr()?;
        Ok((Self(socket), address))
    }
}

impl Socket for Udp {
    fn send(&mut self, bytes: &[u8], to: SocketAddr) {
        _ = self.0.send_to(bytes, to);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        // Windows reports an oversized datagram, and one of ours that was refused, as errors here.
        for _ in 0..256 {
            match self.0.recv_from(buffer) {
                Ok(arrival) => return Some(arrival),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        None
    }
}
