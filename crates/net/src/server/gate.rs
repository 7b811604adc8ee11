//! The server's socket: who gets in, and sealed packets to and from them.

use super::ServerOptions;
use crate::handshake::{
    self, Key, NOMINAL_ADDRESS, PROTOCOL_ID, Plain, Reading, TOKEN_LIFE, Tag, Terms,
};
use crate::socket::{BUFFER, Socket};
use crate::text::{LONGEST_NAME, tame};
use crate::{MOST_PLAYERS, STEP};
use renetcode::{
    NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, generate_random_bytes,
};
use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

// Limits, so that a flood takes a bounded part of each tick.

/// In one tick.
const MOST_DATAGRAMS: u32 = 4096;
const MOST_HELLOS: u32 = 64;
const MOST_KNOCKS: u32 = 16;
/// In one second: from one address, and from one host.
const MOST_PLAIN: u32 = 20;
const MOST_GUESSES: u32 = 5;

pub enum Arrival<'a> {
    Connected(u64, SocketAddr),
    Payload(u64, &'a [u8]),
    Left(u64),
}

pub struct Gate {
    socket: Box<dyn Socket>,
    netcode: NetcodeServer,
    game: String,
    has_password: bool,
    salt: Tag,
    key: Key,
    /// Signs cookies.
    secret: Key,
    /// The only addresses whose sealed packets are looked at. One that has only knocked has the
    /// second at which it is forgotten.
    known: HashMap<SocketAddr, Option<u64>>,
    /// Ids that have connected, each until its token has expired, so that no session can be replayed.
    spent: HashMap<u64, u64>,
    plain: HashMap<SocketAddr, u32>,
    guesses: HashMap<IpAddr, u32>,
    datagrams: u32,
    hellos: u32,
    knocks: u32,
}

impl Gate {
    pub fn new(socket: Box<dyn Socket>, options: &ServerOptions) -> Self {
        let salt = generate_random_bytes();
        let key = Key::of(options.password.as_deref(), &salt);
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_clients: options.max_players.min(MOST_PLAYERS),
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![NOMINAL_ADDRESS],
            authentication: ServerAuthentication::Secure {
                private_key: key.for_tokens(),
            },
        });
        Self {
            socket,
            netcode,
            game: tame(&options.game, LONGEST_NAME),
            has_password: options.password.is_some(),
            salt,
            key,
            secret: Key::random(),
            known: HashMap::new(),
            spent: HashMap::new(),
            plain: HashMap::new(),
            guesses: HashMap::new(),
            datagrams: 0,
            hellos: 0,
            knocks: 0,
        }
    }

    fn seconds(&self) -> u64 {
        self.netcode.current_time().as_secs()
    }

    pub fn tick(&mut self) {
        let before = self.seconds();
        self.netcode.update(STEP);
        (self.datagrams, self.hellos, self.knocks) = (0, 0, 0);
        let now = self.seconds();
        if now != before {
            self.plain.clear();
            self.guesses.clear();
            self.known
                .retain(|_, until| until.is_none_or(|until| until >= now));
            self.spent.retain(|_, until| *until >= now);
        }
    }

    pub fn poll(&mut self, mut take: impl FnMut(Arrival)) {
        let mut buffer = [0; BUFFER];
        while self.datagrams < MOST_DATAGRAMS
            && let Some((length, from)) = self.socket.receive(&mut buffer)
        {
            self.datagrams += 1;
            let bytes = &mut buffer[..length];
            match handshake::read(bytes) {
                Reading::Sealed if self.known.contains_key(&from) => {
                    self.unseal(bytes, from, &mut take)
                }
                Reading::Plain(Plain::Hello { nonce }) => self.greet(nonce, from),
                Reading::Foreign { is_hello: true, .. } => self.greet(0, from),
                Reading::Plain(Plain::Knock {
                    nonce,
                    cookie,
                    proof,
                    request,
                }) => {
                    if let Some(refusal) = self.answer(from, nonce, [cookie, proof], request) {
                        self.socket.send(&refusal.write(), from);
                    }
                }
                _ => {}
            }
        }
    }

    fn is_within_ration(&mut self, from: SocketAddr) -> bool {
        let count = self.plain.entry(from).or_default();
        *count += 1;
        *count <= MOST_PLAIN
    }

    /// What a cookie signs. One is good in its own epoch and the next.
    fn stamp(&self, from: SocketAddr, epochs_ago: u64) -> Vec<u8> {
        format!("{from} {}", self.seconds() / TOKEN_LIFE + 1 - epochs_ago).into_bytes()
    }

    fn greet(&mut self, nonce: u64, from: SocketAddr) {
        if self.hellos == MOST_HELLOS || !self.is_within_ration(from) {
            return;
        }
        self.hellos += 1;
        let terms = Terms {
            nonce,
            game: &self.game,
            has_password: self.has_password,
            salt: self.salt,
            cookie: self.secret.sign(&self.stamp(from, 0)),
            seconds: self.seconds() as u32,
        };
        self.socket.send(&Plain::Terms(terms).write(), from);
    }

    /// Passes a knock on to netcode, or says why not.
    fn answer(
        &mut self,
        from: SocketAddr,
        nonce: u64,
        [cookie, proof]: [Tag; 2],
        request: &[u8],
    ) -> Option<Plain<'static>> {
        let is_barred = self.guesses.get(&from.ip()) >= Some(&MOST_GUESSES);
        let is_in = self.known.get(&from) == Some(&None);
        if is_barred || is_in || self.knocks == MOST_KNOCKS || !self.is_within_ration(from) {
            return None;
        }
        self.knocks += 1;
        // A token that lived for ever would hold its place among the pending for ever.
        let until =
            handshake::expiry(request).filter(|&until| until <= self.seconds() + TOKEN_LIFE)?;
        (0..2).find(|&age| self.secret.has_signed(&self.stamp(from, age), &cookie))?;
        if !self.key.has_signed(&[&cookie, request].concat(), &proof) {
            *self.guesses.entry(from.ip()).or_default() += 1;
            return Some(Plain::WrongPassword { nonce });
        } else if self.netcode.connected_clients() >= self.netcode.max_clients() {
            return Some(Plain::Full { nonce });
        }
        if let ServerResult::PacketToSend { payload, .. } =
            self.netcode.process_packet(from, &mut request.to_vec())
        {
            self.socket.send(payload, from);
            self.known.insert(from, Some(until));
        }
        None
    }

    fn unseal(&mut self, bytes: &mut [u8], from: SocketAddr, take: &mut impl FnMut(Arrival)) {
        let now = self.seconds();
        match self.netcode.process_packet(from, bytes) {
            ServerResult::Payload { client_id, payload } => {
                take(Arrival::Payload(client_id, payload))
            }
            ServerResult::PacketToSend { payload, .. } => self.socket.send(payload, from),
            ServerResult::ClientConnected { client_id, .. }
                if self.spent.contains_key(&client_id) =>
            {
                while self.netcode.is_client_connected(client_id) {
                    self.close(client_id);
                }
                take(Arrival::Left(client_id));
            }
            ServerResult::ClientConnected {
                client_id, payload, ..
            } => {
                self.socket.send(payload, from);
                self.known.insert(from, None);
                self.spent.insert(client_id, now + TOKEN_LIFE);
                take(Arrival::Connected(client_id, from));
            }
            ServerResult::ClientDisconnected { client_id, .. } => {
                self.known.remove(&from);
                take(Arrival::Left(client_id));
            }
            ServerResult::None => {}
        }
    }

    /// Returns the length of the datagram.
    pub fn send(&mut self, id: u64, payload: &[u8]) -> usize {
        let sealed = self.netcode.generate_payload_packet(id, payload);
        sealed.map_or(0, |(to, bytes)| {
            self.socket.send(bytes, to);
            bytes.len()
        })
    }

    /// Tells a client again that it is in. Until it knows that, it reads no payload.
    pub fn remind(&mut self, id: u64) {
        if let ServerResult::PacketToSend { addr, payload } = self.netcode.update_client(id) {
            self.socket.send(payload, addr);
        }
    }

    pub fn close(&mut self, id: u64) {
        if let ServerResult::ClientDisconnected { addr, .. } = self.netcode.disconnect(id) {
            self.known.remove(&addr);
        }
    }
}
