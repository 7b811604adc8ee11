//! A client joins a server in memory, while the input damages the datagrams of both.

#![no_main]

use farlands_fuzz::parts;
use farlands_net::{Client, ClientOptions, Conditions, Network, NetworkSocket};
use farlands_net::{STEP, Server, ServerOptions, Socket, Status};
use farlands_sim::{Input, Plan, Position, Sim, Universe};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

/// Enough for an undamaged client to be playing.
const TICKS: usize = 30;

/// Each datagram that is sent takes the next edit, until there are none.
struct Noisy {
    socket: NetworkSocket,
    edits: Arc<Mutex<std::vec::IntoIter<Vec<u8>>>>,
}

impl Socket for Noisy {
    /// An edit is a byte of choices and a mask. Keys are new in each run, so a mask keeps more of a
    /// datagram sound than a replacement could.
    fn send(&mut self, bytes: &[u8], to: SocketAddr) {
        let edit = self.edits.lock().unwrap().next().unwrap_or_default();
        let Some((choices, mask)) = edit.split_first() else {
            return self.socket.send(bytes, to);
        };
        let [takes_length, keeps_original] = [1, 2].map(|bit| choices & bit != 0);
        let mut damaged = bytes.to_vec();
        if takes_length {
            damaged.resize(mask.len(), 0);
        }
        for (byte, flips) in damaged.iter_mut().zip(mask) {
            *byte ^= flips;
        }
        self.socket.send(&damaged, to);
        if keeps_original {
            self.socket.send(bytes, to);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.socket.receive(buffer)
    }
}

fn join(input: &[u8]) -> Status {
    let edits: Vec<_> = parts(input).map(Vec::from).collect();
    let edits = Arc::new(Mutex::new(edits.into_iter()));
    let network = Network::new(1, Conditions::default());
    let [near, far] = [(); 2].map(|()| Noisy {
        socket: network.socket(),
        edits: edits.clone(),
    });
    let mut plan = Plan::default();
    plan.spawns.push(Position::ORIGIN.into());
    let sim = Sim::new(Universe::new(plan).unwrap()).unwrap();
    let mut client = Client::over(near, far.socket.address(), &ClientOptions::default());
    let mut server = Server::over(sim, far, &ServerOptions::default()).unwrap();
    for _ in 0..TICKS {
        client.update(STEP, &Input::default());
        server.tick();
        network.advance(STEP);
    }
    client.status()
}

libfuzzer_sys::fuzz_target!(
    init: assert_eq!(join(&[]), Status::Playing),
    |input: &[u8]| {
        join(input);
    }
);
