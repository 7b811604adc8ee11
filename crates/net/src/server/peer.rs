//! One connection, from its first packet through its download to play.

use super::inbox::Inbox;
use super::{Notice, Traffic};
use crate::channel::{Channel, FRAGMENT, Note, PLAY, RESEND};
use crate::command::{Commands, Timing};
use crate::error::{Malformed, Parting};
use crate::keys::Tag;
use crate::pace::STEP;
use crate::player_key::PublicKey;
use crate::snapshot::{Encoder, Limits, Own, Scene};
use crate::text::{LONGEST_NAME, tame};
use crate::world::Packed;
use farlands_sim::{BodyId, Sim};
use std::net::SocketAddr;
use std::time::Duration;

/// Packets that one client may send in a tick, and save up. More are dropped unread.
const RATION: [u32; 2] = [4, 128];
/// Bytes of the world in one fragment.
const PIECE: usize = FRAGMENT - 3;
/// The least and the most bytes of the world that may be on their way to one client.
const IN_FLIGHT: [usize; 2] = [32 << 10, 768 << 10];
/// A client that builds its world or opens its window is silent meanwhile, so until its first input
/// it has this many timeouts.
const PATIENCE: u32 = 4;

pub struct Peer {
    pub id: u64,
    pub address: SocketAddr,
    pub name: String,
    /// `None` for a guest.
    pub key: Option<PublicKey>,
    binding: Tag,
    pub channel: Channel,
    pub stage: Stage,
    /// Set when it is to be closed.
    pub parting: Option<Parting>,
    /// Since it last did anything that counts.
    silence: Duration,
    ration: u32,
}

pub enum Stage {
    Connected,
    Offered,
    Downloading(Download),
    /// It has the world, and gets a walker from this tick on.
    Ready(u64),
    Playing(Box<Seat>),
}

pub struct Seat {
    pub body: BodyId,
    /// The first tick that has their walker.
    pub since: u64,
    pub inbox: Inbox,
    encoder: Encoder,
}

/// Sends twice as much as arrived in the last period, so that it finds a link's speed and does not
/// drown a slow one.
#[derive(Default)]
pub struct Download {
    sent: usize,
    /// Bytes that had arrived by the last tick, and by the start of this period.
    arrived: [usize; 2],
    period: Duration,
    allowed: usize,
}

/// What a peer's packets act on.
pub struct Host<'a> {
    pub tick: u64,
    pub world: &'a Packed,
    pub notices: &'a mut Vec<Notice>,
}

impl Peer {
    pub fn new(id: u64, address: SocketAddr, binding: Tag) -> Self {
        Self {
            id,
            address,
            name: String::new(),
            key: None,
            binding,
            channel: Channel::of_server(),
            stage: Stage::Connected,
            parting: None,
            silence: Duration::ZERO,
            ration: RATION[1],
        }
    }

    pub fn seat(&self) -> Option<&Seat> {
        if let Stage::Playing(seat) = &self.stage {
            Some(seat)
        } else {
            None
        }
    }

    pub fn sit(&mut self, body: BodyId, sim: &Sim, limits: Limits) {
        let (since, inbox, encoder) =
            (sim.tick() + 1, Inbox::default(), Encoder::new(body, limits));
        self.stage = Stage::Playing(Box::new(Seat {
            body,
            since,
            inbox,
            encoder,
        }));
    }

    pub fn receive(&mut self, payload: &[u8], host: &mut Host) {
        if self.ration > 0 && self.parting.is_none() {
            self.ration -= 1;
            if self.read(payload, host).is_err() {
                self.parting = Some(Parting::Malformed);
            }
        }
    }

    fn read(&mut self, payload: &[u8], host: &mut Host) -> Result<(), Malformed> {
        let loose = self.channel.open(payload)?;
        while let Some(bytes) = self.channel.receive()? {
            self.heed(Note::read(&bytes)?, host)?;
        }
        match (loose, &mut self.stage) {
            ([], _) => {}
            ([PLAY, bytes @ ..], Stage::Playing(seat)) => {
                let commands = Commands::read(bytes, host.tick)?;
                seat.encoder.acknowledge(commands.ack);
                seat.inbox.take_in(commands, host.tick);
                self.silence = Duration::ZERO;
            }
            _ => return Err(Malformed),
        }
        Ok(())
    }

    fn heed(&mut self, note: Note, host: &mut Host) -> Result<(), Malformed> {
        self.stage = match (note, &self.stage) {
            (Note::Join { name, claim }, Stage::Connected) => {
                self.key = claim
                    .map(|own| own.proved(&self.binding).ok_or(Malformed))
                    .transpose()?;
                self.name = Some(tame(name, LONGEST_NAME))
                    .filter(|name| !name.is_empty())
                    .unwrap_or("player".into());
                let length = host.world.bytes.len() as u64;
                _ = self.channel.send(&Note::Offer {
                    hash: host.world.hash,
                    length,
                });
                Stage::Offered
            }
            (Note::Fetch, Stage::Offered) => Stage::Downloading(Download::default()),
            (Note::Ready, Stage::Offered | Stage::Downloading(_)) => Stage::Ready(host.tick),
            (Note::Game(bytes), Stage::Playing(seat)) => {
                host.notices.push(Notice::Message {
                    player: seat.body,
                    bytes: bytes.into(),
                });
                return Ok(());
            }
            _ => return Err(Malformed),
        };
        self.silence = Duration::ZERO;
        Ok(())
    }

    /// Lets a tick pass, and gives the sim the player's input for it.
    pub fn steer(&mut self, sim: &mut Sim, timeout: Duration) {
        self.ration = (self.ration + RATION[0]).min(RATION[1]);
        self.silence += STEP;
        let is_loading = match &mut self.stage {
            Stage::Connected => false,
            Stage::Playing(seat) => {
                seat.inbox.advance(sim.tick());
                if sim
                    .set_input(seat.body, seat.inbox.current.input())
                    .is_err()
                {
                    self.parting
                        .get_or_insert(Parting::Kicked("the game removed the player".into()));
                }
                !seat.inbox.has_heard()
            }
            _ => true,
        };
        if self.silence > timeout.saturating_mul(if is_loading { PATIENCE } else { 1 }) {
            self.parting.get_or_insert(Parting::Silent);
        }
    }

    /// Queues more of the world, and takes that from the pieces that this tick has to spare.
    pub fn feed(&mut self, world: &[u8], spare: &mut usize) {
        let Stage::Downloading(download) = &mut self.stage else {
            return;
        };
        let arrived = download.sent.saturating_sub(self.channel.backlog());
        // A client that waits its turn is not silent; one that takes nothing is.
        if arrived > download.arrived[0] || (arrived == download.sent && arrived < world.len()) {
            (download.arrived[0], self.silence) = (arrived, Duration::ZERO);
        }
        let lately = 2 * (download.arrived[0] - download.arrived[1]);
        download.period += STEP;
        if download.period >= RESEND {
            (download.allowed, download.period, download.arrived[1]) =
                (lately, Duration::ZERO, download.arrived[0]);
        }
        let allowed = download
            .allowed
            .max(lately)
            .clamp(IN_FLIGHT[0], IN_FLIGHT[1]);
        for piece in world[download.sent..].chunks(PIECE).take((*spare).min(48)) {
            if self.channel.backlog() >= allowed || self.channel.send(&Note::Piece(piece)).is_err()
            {
                break;
            }
            download.sent += piece.len();
            *spare -= 1;
        }
    }

    /// Makes this tick's payloads.
    pub fn flush(
        &mut self,
        (sim, scene): (&Sim, &mut Scene),
        interval: u64,
        traffic: &mut Traffic,
        mut send: impl FnMut(&[u8]) -> usize,
    ) {
        let mut snapshot = None;
        if let Stage::Playing(seat) = &mut self.stage {
            let (tick, player) = (sim.tick(), seat.body);
            seat.inbox
                .judge(tick, || Some(Own::of(sim, player)?.digest()));
            // Clients take turns, so that every tick costs the same.
            if (tick + player.0) % interval == 0 {
                let own = (!seat.inbox.is_in_agreement(tick))
                    .then(|| Own::of(sim, player))
                    .flatten();
                let timing = Timing::write(seat.inbox.timing.take());
                snapshot = seat
                    .encoder
                    .encode(scene, own.as_ref())
                    .map(|bytes| (timing, bytes));
            }
        }
        let play: &[&[u8]] = match &snapshot {
            Some((timing, bytes)) => {
                traffic.snapshots += 1;
                traffic.snapshot_bytes += bytes.len() as u64;
                &[timing, bytes]
            }
            None => &[],
        };
        self.channel
            .flush(STEP, play, |payload| traffic.bytes += send(payload) as u64);
    }
}
