//! The authoritative server.

mod gate;
mod hindsight;
mod inbox;
mod lasting;
mod lobby;
mod options;
mod past;
mod peer;
mod rations;
mod roster;
mod sessions;

pub use hindsight::Hindsight;
pub use options::ServerOptions;

use crate::channel::{MOST_MESSAGE_BYTES, Note, farewell};
use crate::error::{Parting, SendError, ServerError};
use crate::snapshot::Scene;
use crate::socket::{Socket, Udp};
use crate::text::tame;
use crate::world::{Packed, pack};
use farlands_sim::{Body, BodyId, Frame, Position, Sim, SimError, TICK};
use gate::Gate;
use past::Past;
use peer::{Host, Peer, Stage};
use roster::Roster;
use sessions::Arrival;
use std::collections::HashMap;
use std::net::SocketAddr;

/// The most that a server can take.
pub const MOST_PLAYERS: usize = 1024;

/// Pieces of the world that all downloads share in one tick, which is 6.6 MB a second.
const PIECES: usize = 96;
/// Bytes of the reason for a kick.
pub(crate) const LONGEST_REASON: usize = 200;

/// What has happened on a server. A player is named by their walker.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Notice {
    /// A player has the world and a walker: their old one, if they return. The name has no control
    /// characters.
    Joined {
        player: BodyId,
        name: String,
        address: SocketAddr,
    },
    /// A player's walker is out of the world, and their slot is free. See [`Server::keeps`].
    Left {
        player: BodyId,
        name: String,
        reason: Parting,
    },
    /// A reliable message of the game's.
    Message { player: BodyId, bytes: Vec<u8> },
    /// A step had this to say. The server goes on, and does not repeat it.
    Trouble(SimError),
}

/// Someone who is in the game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Player<'a> {
    /// Their walker.
    pub body: BodyId,
    /// What they call themselves.
    pub name: &'a str,
    /// Where they send from.
    pub address: SocketAddr,
    /// What the game added to their input for the last tick.
    pub input: &'a [u8],
}

/// What a server has sent, to all its clients together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// In sealed datagrams, without the headers of UDP and IP.
    pub bytes: u64,
    /// How many snapshots.
    pub snapshots: u64,
    /// In those snapshots.
    pub snapshot_bytes: u64,
}

/// Runs a [`Sim`] for clients, who send it nothing but inputs and a game's messages.
///
/// Call [`Server::tick`] sixty times a second. It has no thread, and no clock but that. When it is
/// dropped, its clients are told.
pub struct Server {
    sim: Sim,
    scene: Scene,
    past: Past,
    roster: Roster,
    world: Packed,
    options: ServerOptions,
    gate: Gate,
    /// In the order of their coming.
    peers: Vec<Peer>,
    places: HashMap<u64, usize>,
    notices: Vec<Notice>,
    trouble: Option<SimError>,
    traffic: Traffic,
    address: Option<SocketAddr>,
}

impl Server {
    /// Listens on a UDP address. Port 0 asks for any that is free.
    pub fn bind(
        sim: Sim,
        address: SocketAddr,
        options: &ServerOptions,
    ) -> Result<Self, ServerError> {
        let (socket, bound) =
            Udp::bind(address).map_err(|error| ServerError::Bind(address, error))?;
        let mut server = Self::over(sim, socket, options)?;
        server.address = Some(bound);
        Ok(server)
    }

    /// Listens on any socket.
    pub fn over(
        mut sim: Sim,
        socket: impl Socket + 'static,
        options: &ServerOptions,
    ) -> Result<Self, ServerError> {
        if sim.universe().spawns().is_empty() {
            return Err(SimError::NoSpawn.into());
        }
        let mut scene = Scene::new(sim.universe());
        lasting::attach_saved(&mut sim, &mut scene);
        Ok(Self {
            scene,
            past: Past::default(),
            roster: Roster::open(&mut sim),
            world: pack(sim.universe())?,
            sim,
            options: options.clone(),
            gate: Gate::new(Box::new(socket), options),
            peers: Vec::new(),
            places: HashMap::new(),
            notices: Vec::new(),
            trouble: None,
            traffic: Traffic::default(),
            address: None,
        })
    }

    /// The address that [`Server::bind`] was given by the system.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// The bytes that a client downloads.
    pub fn world_size(&self) -> usize {
        self.world.bytes.len()
    }

    /// What it has sent so far.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// The simulation.
    pub fn sim(&self) -> &Sim {
        &self.sim
    }

    /// For a game to add, move and remove bodies between ticks. Removing a player's walker drops the
    /// player. The universe must stay the same, and the tick must not go back.
    pub fn sim_mut(&mut self) -> &mut Sim {
        &mut self.sim
    }

    /// Reads the packets that have come. [`Server::tick`] does so too; calling this between ticks
    /// keeps a flood from filling the system's buffer.
    pub fn poll(&mut self) {
        let Self { peers, places, .. } = self;
        let mut host = Host {
            tick: self.sim.tick(),
            world: &self.world,
            notices: &mut self.notices,
        };
        self.gate.poll(|arrival| match arrival {
            Arrival::Connected(id, address, binding) => {
                places.insert(id, peers.len());
                peers.push(Peer::new(id, address, binding));
            }
            Arrival::Payload(id, payload) => {
                if let Some(&place) = places.get(&id) {
                    peers[place].receive(payload, &mut host);
                }
            }
            Arrival::Left(id) => {
                if let Some(&place) = places.get(&id) {
                    peers[place].parting.get_or_insert(Parting::Quit);
                }
            }
        });
    }

    /// Reads inputs, makes one step and sends snapshots. Returns what has happened since the last.
    pub fn tick(&mut self) -> Vec<Notice> {
        self.poll();
        self.gate.tick();
        self.seat_newcomers();
        for peer in &mut self.peers {
            peer.steer(&mut self.sim, self.options.timeout);
        }
        self.see_off();
        if let Err(error) = self.sim.step()
            && self.trouble.replace(error.clone()).as_ref() != Some(&error)
        {
            self.notices.push(Notice::Trouble(error));
        }
        self.scene.capture(&self.sim);
        self.past
            .record(&self.scene, self.sim.tick(), self.rewind());
        let (mut spare, interval) = (PIECES, self.options.interval.clamp(1, 6).into());
        for peer in &mut self.peers {
            let id = peer.id;
            if let Stage::Connected = peer.stage {
                self.gate.remind(id);
                continue;
            }
            peer.feed(&self.world.bytes, &mut spare);
            let send = |payload: &[u8]| self.gate.send(id, payload);
            peer.flush(
                (&self.sim, &mut self.scene),
                interval,
                &mut self.traffic,
                send,
            );
        }
        std::mem::take(&mut self.notices)
    }

    /// In ticks.
    fn rewind(&self) -> u64 {
        (self.options.rewind.as_secs_f64().min(2.0) / TICK).round() as u64
    }

    /// Closes the connections that have a reason to end.
    fn see_off(&mut self) {
        /// Nothing is sent again after this, so it is said several times.
        const FAREWELLS: usize = 4;
        let before = self.peers.len();
        for peer in self.peers.extract_if(.., |peer| peer.parting.is_some()) {
            let player = peer.seat().map(|seat| seat.body);
            let reason = peer.parting.unwrap_or(Parting::Quit);
            for _ in 0..FAREWELLS {
                self.gate.send(peer.id, &farewell(&reason));
            }
            self.gate.close(peer.id);
            if let Some(player) = player {
                self.roster.see_off(&mut self.sim, player);
                self.notices.push(Notice::Left {
                    player,
                    name: peer.name,
                    reason,
                });
            }
        }
        if self.peers.len() < before {
            self.places = self.peers.iter().map(|peer| peer.id).zip(0..).collect();
        }
    }

    /// Everyone who is in the game, in the order of their coming.
    pub fn players(&self) -> impl Iterator<Item = Player<'_>> {
        self.peers.iter().filter_map(|peer| {
            let seat = peer.seat()?;
            Some(Player {
                body: seat.body,
                name: &peer.name,
                address: peer.address,
                input: &seat.inbox.current.bytes,
            })
        })
    }

    fn peer(&mut self, player: BodyId) -> Option<&mut Peer> {
        (self.peers.iter_mut()).find(|peer| peer.seat().is_some_and(|seat| seat.body == player))
    }

    /// Drops a player at the next tick, and tells them why.
    pub fn kick(&mut self, player: BodyId, reason: &str) {
        if let Some(peer) = self.peer(player) {
            peer.parting = Some(Parting::Kicked(tame(reason, LONGEST_REASON)));
        }
    }

    /// Sends a player a message, which arrives once and in order.
    pub fn send(&mut self, player: BodyId, message: &[u8]) -> Result<(), SendError> {
        self.peer(player)
            .ok_or(SendError::Absent)?
            .channel
            .send(&Note::Game(message))
    }

    /// Sends every player a message. One who is too far behind to take it is dropped.
    pub fn broadcast(&mut self, message: &[u8]) -> Result<(), SendError> {
        SendError::check(message, MOST_MESSAGE_BYTES)?;
        for peer in self.peers.iter_mut().filter(|peer| peer.seat().is_some()) {
            if peer.channel.send(&Note::Game(message)).is_err() {
                peer.parting = Some(Parting::Kicked("too far behind with messages".into()));
            }
        }
        Ok(())
    }

    /// As [`Sim::add_body`], for what a player throws or fires. Their client matches it with the one
    /// that it has shown since [`Client::launch`](crate::Client::launch).
    pub fn launch(&mut self, player: BodyId, name: &str, body: Body) -> Result<BodyId, SimError> {
        let id = self.sim.add_body(name, body)?;
        self.scene.set_launcher(id, (player, self.sim.tick()));
        Ok(id)
    }

    /// As [`Scene::set_state`]: attaches bytes to a body, which every client that sees it gets.
    pub fn set_state(&mut self, id: BodyId, bytes: &[u8]) -> Result<(), SendError> {
        (self.sim.body(id).or(self.sim.absent(id))).ok_or(SendError::Absent)?;
        self.scene.set_state(id, bytes)
    }

    /// The bytes that are attached to a body, which a save keeps.
    pub fn state(&self, id: BodyId) -> Option<&[u8]> {
        self.scene.state(id)
    }

    /// As [`Scene::set_priority`]: makes a body count as nearer or further than it is.
    pub fn set_priority(&mut self, id: BodyId, priority: f32) {
        self.scene.set_priority(id, priority);
    }

    /// As [`Scene::announce`]: tells each client in range that something has happened at a place.
    pub fn announce(
        &mut self,
        frame: Frame,
        position: Position,
        bytes: &[u8],
    ) -> Result<(), SendError> {
        let is_there = |id| self.sim.body(id).is_some();
        (self.scene).announce_among((frame, position), bytes, is_there)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for peer in &mut self.peers {
            peer.parting = Some(Parting::Stopped);
        }
        self.see_off();
    }
}
