//! Netcode's server: sealed packets to and from those who have been given a ticket.

use super::MOST_PLAYERS;
use crate::handshake::{NO_TIMEOUT, NOMINAL_ADDRESS, PROTOCOL_ID, STEP_LIFE};
use crate::keys::{Tag, TrafficKeys};
use crate::pace::STEP;
use crate::socket::Socket;
use renetcode2::{
    ConnectToken, NETCODE_KEY_BYTES, NETCODE_MAX_PACKET_BYTES, NetcodeServer, Packet,
    ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig, generate_random_bytes,
};
use std::collections::HashMap;
use std::net::{Ipv6Addr, SocketAddr};
use std::time::Duration;

/// Netcode can serve several, and we have one.
const SOCKET: u8 = 0;

pub enum Arrival<'a> {
    /// With the connection's binding.
    Connected(u64, SocketAddr, Tag),
    Payload(u64, &'a [u8]),
    Left(u64),
}

struct Session {
    id: u64,
    binding: Tag,
    /// The second after which it is forgotten, unless it has connected.
    until: Option<u64>,
    /// Netcode denies only once, and that packet may be lost.
    denial: Option<Vec<u8>>,
}

pub struct Sessions {
    netcode: NetcodeServer,
    /// Tokens are made and spent here, so neither they nor this key ever leave.
    token_key: [u8; NETCODE_KEY_BYTES],
    last_id: u64,
    /// The only addresses whose sealed packets are looked at.
    known: HashMap<SocketAddr, Session>,
    /// Netcode's slot and the true address of each id that has connected.
    slots: HashMap<u64, (usize, SocketAddr)>,
}

/// The address by which netcode knows a session. Under the true one, a join that was given up would
/// keep the next from that address out until it had expired.
fn alias(id: u64) -> SocketAddr {
    SocketAddr::new(Ipv6Addr::from_bits(id.into()).into(), 0)
}

impl Sessions {
    pub fn new(max_players: usize) -> Self {
        let token_key = generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_token_lifetime: STEP_LIFE,
            max_clients: max_players.min(MOST_PLAYERS),
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(vec![NOMINAL_ADDRESS])],
            authentication: ServerAuthentication::Secure {
                private_key: token_key,
            },
        });
        Self {
            netcode,
            token_key,
            last_id: 0,
            known: HashMap::new(),
            slots: HashMap::new(),
        }
    }

    pub fn seconds(&self) -> u64 {
        self.netcode.current_time().as_secs()
    }

    pub fn tick(&mut self) {
        let before = self.seconds();
        self.netcode.update(STEP);
        let now = self.seconds();
        if now != before {
            self.known
                .retain(|_, session| session.until.is_none_or(|until| until >= now));
        }
    }

    pub fn is_connected(&self, address: SocketAddr) -> bool {
        (self.known.get(&address)).is_some_and(|session| session.until.is_none())
    }

    /// Draws a connection's keys, and asks netcode to let it in. Returns them and netcode's
    /// challenge, unless there is no room.
    pub fn invite(&mut self, address: SocketAddr, binding: Tag) -> Option<(TrafficKeys, Vec<u8>)> {
        debug_assert!(!self.is_connected(address), "inviting {address} again");
        if self.slots.len() >= self.netcode.max_clients() {
            return None;
        }
        self.last_id += 1;
        let id = self.last_id;
        let token = ConnectToken::generate(
            self.netcode.current_time(),
            PROTOCOL_ID,
            STEP_LIFE.into(),
            id,
            NO_TIMEOUT,
            SOCKET,
            vec![NOMINAL_ADDRESS],
            None,
            &self.token_key,
        )
        .ok()?;
        let mut request = [0; NETCODE_MAX_PACKET_BYTES];
        let length = Packet::connection_request_from_token(&token)
            .encode(&mut request, PROTOCOL_ID, None, true)
            .ok()?;
        let ServerResult::ConnectionAccepted { payload, .. } =
            (self.netcode).process_packet(SOCKET.into(), alias(id), &mut request[..length])
        else {
            return None;
        };
        let session = Session {
            id,
            binding,
            until: Some(token.expire_timestamp),
            denial: None,
        };
        self.known.insert(address, session);
        let keys = TrafficKeys {
            to_server: token.client_to_server_key,
            to_client: token.server_to_client_key,
        };
        Some((keys, payload.into()))
    }

    pub fn unseal<'a>(
        &mut self,
        bytes: &'a mut [u8],
        from: SocketAddr,
        socket: &mut dyn Socket,
    ) -> Option<Arrival<'a>> {
        let session = self.known.get_mut(&from)?;
        if let Some(denial) = &session.denial {
            if denial.len() <= bytes.len() {
                socket.send(denial, from);
            }
            return None;
        }
        let id = session.id;
        match self.netcode.process_packet(SOCKET.into(), alias(id), bytes) {
            ServerResult::Payload { payload, .. } => Some(Arrival::Payload(id, payload)),
            ServerResult::ClientConnected { payload, .. } => {
                socket.send(payload, from);
                session.until = None;
                let (slot, _) = (self.netcode.clients_id_iter_with_slots())
                    .find(|&(_, holder)| holder == id)?;
                self.slots.insert(id, (slot, from));
                Some(Arrival::Connected(id, from, session.binding))
            }
            ServerResult::ConnectionDenied {
                payload: Some(denial),
                ..
            } => {
                socket.send(denial, from);
                session.denial = Some(denial.into());
                None
            }
            ServerResult::ClientDisconnected { .. } => {
                self.close(id);
                Some(Arrival::Left(id))
            }
            _ => None,
        }
    }

    /// The datagram that carries a payload, and where it goes.
    pub fn seal(&mut self, id: u64, payload: &[u8]) -> Option<(&[u8], SocketAddr)> {
        let &(slot, address) = self.slots.get(&id)?;
        let sealed = self.netcode.generate_payload_packet(slot, id, payload);
        sealed.ok().map(|(.., bytes)| (&*bytes, address))
    }

    /// A keep-alive, if one is due.
    pub fn reminder(&mut self, id: u64) -> Option<(&[u8], SocketAddr)> {
        let &(slot, address) = self.slots.get(&id)?;
        match self.netcode.generate_client_ping(slot, id) {
            ServerResult::PacketToSend { payload, .. } => Some((payload, address)),
            _ => None,
        }
    }

    pub fn close(&mut self, id: u64) {
        if let Some((_, address)) = self.slots.remove(&id) {
            self.netcode.disconnect(id);
            self.known.remove(&address);
        }
    }
}
