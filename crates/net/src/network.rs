//! A seeded network without sockets, for tests.

use crate::defaults::PORT;
use crate::socket::Socket;
use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What befalls each datagram. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Conditions {
    /// Half of it delays each datagram.
    pub round_trip: Duration,
    /// Each comes up to this much sooner or later, which reorders them.
    pub jitter: Duration,
    /// The share that is lost.
    pub loss: f64,
    /// The share that comes twice.
    pub duplication: f64,
}

/// A network that is only simulated. The same seed and the same calls give the same run.
#[derive(Clone, Debug)]
pub struct Network(Arc<Mutex<Wires>>);

#[derive(Debug)]
struct Wires {
    conditions: Conditions,
    random: fastrand::Rng,
    now: Duration,
    /// Of sockets and datagrams.
    serial: u64,
    inboxes: HashMap<SocketAddr, Inbox>,
}

/// Datagrams with their senders, by when they arrive.
type Inbox = BTreeMap<(Duration, u64), (SocketAddr, Vec<u8>)>;

/// One end of a [`Network`].
#[derive(Debug)]
pub struct NetworkSocket {
    network: Network,
    address: SocketAddr,
}

impl Network {
    /// With no socket yet.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self(Arc::new(Mutex::new(Wires {
            conditions,
            random: fastrand::Rng::with_seed(seed),
            now: Duration::ZERO,
            serial: 0,
            inboxes: HashMap::new(),
        })))
    }

    fn wires(&self) -> MutexGuard<'_, Wires> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A socket with an address of its own.
    pub fn socket(&self) -> NetworkSocket {
        let mut wires = self.wires();
        wires.serial += 1;
        // From the range that is kept for documentation. A server takes each /64 for one host.
        let subnet = u128::from(wires.serial as u32) << 64;
        let host = Ipv6Addr::from(0x2001_0db8 << 96 | subnet | u128::from(wires.serial));
        let address = SocketAddr::new(host.into(), PORT);
        wires.inboxes.insert(address, Inbox::new());
        NetworkSocket {
            network: self.clone(),
            address,
        }
    }

    /// Changes what befalls the datagrams that are sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.wires().conditions = conditions;
    }

    /// Lets time pass.
    pub fn advance(&self, elapsed: Duration) {
        self.wires().now += elapsed;
    }
}

impl NetworkSocket {
    /// Where others reach it.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Socket for NetworkSocket {
    fn send(&mut self, bytes: &[u8], to: SocketAddr) {
        let wires = &mut *self.network.wires();
        let Conditions {
            round_trip,
            jitter,
            loss,
            duplication,
        } = wires.conditions;
        let Some(inbox) = wires
            .inboxes
            .get_mut(&to)
            .filter(|_| wires.random.f64() >= loss)
        else {
            return;
        };
        for _ in 0..1 + u8::from(wires.random.f64() < duplication) {
            let delay =
                (round_trip / 2 + jitter.mul_f64(2.0 * wires.random.f64())).saturating_sub(jitter);
            wires.serial += 1;
            inbox.insert(
                (wires.now + delay, wires.serial),
                (self.address, bytes.into()),
            );
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let wires = &mut *self.network.wires();
        let first = wires.inboxes.get_mut(&self.address)?.first_entry();
        let (from, bytes) = first.filter(|first| first.key().0 <= wires.now)?.remove();
        let length = bytes.len().min(buffer.len());
        buffer[..length].copy_from_slice(&bytes[..length]);
        Some((length, from))
    }
}

impl Drop for NetworkSocket {
    fn drop(&mut self) {
        self.network.wires().inboxes.remove(&self.address);
    }
}
