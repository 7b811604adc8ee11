//! A client's socket that a test can watch and meddle with.

use crate::recording::Recording;
use farlands_net::{Network, NetworkSocket, Socket};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

/// Keeps a copy of all that passes, and can be used from outside as well.
#[derive(Clone)]
pub struct Tap(Arc<Mutex<Inner>>);

type Filter = Box<dyn FnMut(&[u8]) -> bool + Send>;

struct Inner {
    socket: NetworkSocket,
    recording: Recording,
    is_lost: Filter,
}

impl Tap {
    pub fn new(network: &Network) -> Self {
        Self(Arc::new(Mutex::new(Inner {
            socket: network.socket(),
            recording: Recording::default(),
            is_lost: Box::new(|_| false),
        })))
    }

    /// With those that were lost.
    pub fn recording(&self) -> Recording {
        self.0.lock().unwrap().recording.clone()
    }

    /// From now on it loses these, in either direction.
    pub fn lose(&self, is_lost: impl FnMut(&[u8]) -> bool + Send + 'static) {
        self.0.lock().unwrap().is_lost = Box::new(is_lost);
    }

    pub fn inject(&self, bytes: &[u8], to: SocketAddr) {
        self.0.lock().unwrap().socket.send(bytes, to);
    }

    /// Takes what has come, in place of a client.
    pub fn drain(&mut self) -> Vec<Vec<u8>> {
        let mut buffer = [0; 2048];
        let next = || (self.receive(&mut buffer)).map(|(length, _)| buffer[..length].into());
        std::iter::from_fn(next).collect()
    }
}

impl Socket for Tap {
    fn send(&mut self, bytes: &[u8], to: SocketAddr) {
        let inner = &mut *self.0.lock().unwrap();
        inner.recording.to_server.push(bytes.into());
        if !(inner.is_lost)(bytes) {
            inner.socket.send(bytes, to);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let inner = &mut *self.0.lock().unwrap();
        loop {
            let (length, from) = inner.socket.receive(buffer)?;
            inner.recording.to_client.push(buffer[..length].into());
            if !(inner.is_lost)(&buffer[..length]) {
                return Some((length, from));
            }
        }
    }
}
