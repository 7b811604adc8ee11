//! The client.

mod caller;
mod clock;
mod game;
mod glide;
mod launches;
mod line;
mod options;
mod picture;
mod prediction;

pub use options::ClientOptions;

use crate::channel::{Channel, FAREWELL, Note, PLAY};
use crate::command::{Command, MOST_INPUT_BYTES, Timing};
use crate::error::{ClientError, Malformed, Parting, SendError};
use crate::pace::STEP;
use crate::server::LONGEST_REASON;
use crate::snapshot::Decoder;
use crate::socket::{Socket, Udp};
use crate::text::{LONGEST_NAME, tame};
use crate::world::{MOST_BYTES, World, unpack};
use farlands_sim::{GameInput, Input, Latch, TICK, Universe};
use game::Game;
use line::Line;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

/// Bytes of messages that the game has not taken, past which no more are read.
const MOST_UNTAKEN: usize = 16 << 20;

/// How far a [`Client`] has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is looking for the server, or waiting for its first snapshot.
    Connecting,
    /// The world is on its way.
    Downloading {
        /// Bytes that have come.
        done: u64,
        /// Bytes in all.
        total: u64,
    },
    /// It has a world and a player.
    Playing,
    /// It is over. What it last drew can still be drawn.
    Failed(ClientError),
}

/// What a client has measured since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// In datagrams, without the headers of UDP and IP.
    pub bytes_sent: u64,
    /// Likewise, with the world.
    pub bytes_received: u64,
    /// How many snapshots it has used.
    pub snapshots: u64,
    /// In those snapshots.
    pub snapshot_bytes: u64,
    /// How often a body was told of in them.
    pub updates: u64,
    /// How often the server's state differed from the prediction, in any bit.
    pub corrections: u64,
    /// Metres by which the largest of them moved the player, apart from teleports.
    pub largest_correction: f64,
    /// Seconds by which the prediction is now ahead of the newest snapshot: the round trip, and a
    /// margin.
    pub lead: f64,
    /// Seconds by which others are now drawn behind the player.
    pub delay: f64,
}

/// One player's end of a game.
///
/// Call [`Client::update`] once a frame, and then ask it what to draw. It has no thread and no clock
/// of its own. When it is dropped, the server is told.
pub struct Client {
    line: Line,
    channel: Channel,
    options: ClientOptions,
    stage: Stage,
    world: Option<World>,
    failure: Option<ClientError>,
    /// Since the last payload, and since the last flush.
    silence: Duration,
    unflushed: Duration,
    latch: Latch,
    game_input: GameInput,
    messages: Vec<Vec<u8>>,
    untaken: usize,
    stats: Stats,
}

enum Stage {
    Joining,
    Downloading {
        hash: [u8; 32],
        total: u64,
        bytes: Vec<u8>,
    },
    Waiting(Box<Decoder>),
    Playing(Box<Game>),
}

impl Client {
    /// Starts to join a server over UDP. It does not wait.
    pub fn connect(server: SocketAddr, options: &ClientOptions) -> std::io::Result<Self> {
        let own: IpAddr = match server.ip() {
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Ok(Self::over(Udp::bind((own, 0).into())?.0, server, options))
    }

    /// Starts to join a server through any socket.
    pub fn over(
        socket: impl Socket + 'static,
        server: SocketAddr,
        options: &ClientOptions,
    ) -> Self {
        Self {
            line: Line::new(Box::new(socket), server),
            channel: Channel::of_client(),
            options: options.clone(),
            stage: Stage::Joining,
            world: None,
            failure: None,
            silence: Duration::ZERO,
            unflushed: Duration::ZERO,
            latch: Latch::default(),
            game_input: GameInput::default(),
            messages: Vec::new(),
            untaken: 0,
            stats: Stats::default(),
        }
    }

    /// Reads what has come, runs the ticks that `elapsed` makes due with this input, and sends them.
    pub fn update(&mut self, elapsed: Duration, input: &Input) {
        if self.failure.is_none()
            && let Err(error) = self.work(elapsed.min(Duration::from_secs(60)), input)
        {
            self.failure = Some(error);
            self.line.close();
        }
    }

    fn work(&mut self, elapsed: Duration, input: &Input) -> Result<(), ClientError> {
        // The caller's own stall is no fault of the server's.
        let waited = elapsed.min(Duration::from_secs(1));
        let was_playing = self.game().is_some();
        self.silence += waited;
        for payload in self.line.poll(waited, &self.options)? {
            self.silence = Duration::ZERO;
            self.read(&payload)?;
        }
        if let Some(binding) = self.line.take_binding() {
            _ = self.channel.send(&Note::Join {
                name: &tame(&self.options.name, LONGEST_NAME),
                claim: self.options.key.as_ref().map(|key| key.claim(&binding)),
            });
        }
        if self.silence > self.options.timeout {
            return Err(if self.line.is_open() {
                ClientError::Lost
            } else {
                ClientError::NoAnswer
            });
        }
        let mut input = *input;
        if input.game.is_empty() {
            input.game = self.game_input;
        }
        self.latch.feed(&input);
        let mut commands = None;
        if let Stage::Playing(game) = &mut self.stage {
            let ticks = if was_playing {
                elapsed.as_secs_f64() / TICK
            } else {
                0.0
            };
            let command = Command::new(&self.latch.input());
            commands = game
                .advance(ticks, &command, &mut self.stats)
                .map(|commands| commands.write());
        }
        if commands.is_some() || !was_playing {
            self.latch.spend();
        }
        // However fast frames come, packets go at the rate of ticks.
        self.unflushed += waited;
        let is_due =
            commands.is_some() || self.unflushed >= if was_playing { 2 * STEP } else { STEP / 2 };
        if is_due && self.line.is_open() {
            let play = commands.as_deref();
            let elapsed = std::mem::take(&mut self.unflushed);
            self.channel
                .flush(elapsed, play.as_slice(), |payload| self.line.send(payload));
        }
        Ok(())
    }

    fn read(&mut self, payload: &[u8]) -> Result<(), ClientError> {
        let loose = self.channel.open(payload)?;
        while self.untaken < MOST_UNTAKEN
            && let Some(bytes) = self.channel.receive()?
        {
            self.heed(Note::read(&bytes)?)?;
        }
        match loose {
            [] => Ok(()),
            [PLAY, tick, slack, snapshot @ ..] => {
                Ok(self.take_in(Timing::read([*tick, *slack]), snapshot)?)
            }
            [FAREWELL, reason @ ..] => {
                Err(match postcard::from_bytes(reason).or(Err(Malformed))? {
                    Parting::Stopped => ClientError::Stopped,
                    Parting::Kicked(words) => {
                        ClientError::Dropped(Parting::Kicked(tame(&words, LONGEST_REASON)))
                    }
                    reason => ClientError::Dropped(reason),
                })
            }
            _ => Err(ClientError::Malformed),
        }
    }

    fn heed(&mut self, note: Note) -> Result<(), ClientError> {
        match (note, &mut self.stage) {
            (Note::Offer { hash, length }, Stage::Joining) => {
                if let Some(world) = self.options.world.take().filter(|world| world.hash == hash) {
                    self.enter(world);
                } else if length > MOST_BYTES as u64 {
                    return Err(ClientError::World("it is larger than 1 GiB".into()));
                } else {
                    // The buffer grows with what comes, and not with what is promised.
                    self.stage = Stage::Downloading {
                        hash,
                        total: length,
                        bytes: Vec::new(),
                    };
                    _ = self.channel.send(&Note::Fetch);
                }
            }
            (Note::Piece(piece), Stage::Downloading { hash, total, bytes }) => {
                bytes.extend(piece);
                if bytes.len() as u64 >= *total {
                    let ClientOptions {
                        controller,
                        heights,
                        ..
                    } = &self.options;
                    let world =
                        unpack(bytes, *hash, |plan| plan.bind(controller.as_ref(), heights))?;
                    self.enter(world);
                }
            }
            (Note::Game(bytes), Stage::Waiting(_) | Stage::Playing(_)) => {
                self.untaken += bytes.len() + size_of::<Vec<u8>>();
                self.messages.push(bytes.into());
            }
            _ => return Err(ClientError::Malformed),
        }
        Ok(())
    }

    fn enter(&mut self, world: World) {
        self.stage = Stage::Waiting(Box::new(Decoder::new(&world.universe)));
        self.world = Some(world);
        _ = self.channel.send(&Note::Ready);
    }

    fn take_in(&mut self, timing: Option<Timing>, snapshot: &[u8]) -> Result<(), Malformed> {
        let decoder = match &mut self.stage {
            Stage::Waiting(decoder) => decoder,
            Stage::Playing(game) => &mut game.decoder,
            _ => return Err(Malformed),
        };
        let (Some(mut received), Some(world)) = (decoder.decode(snapshot)?, &self.world) else {
            return Ok(());
        };
        self.stats.snapshots += 1;
        self.stats.snapshot_bytes += snapshot.len() as u64;
        self.stats.updates += received.updates as u64;
        if let Stage::Waiting(decoder) = &self.stage {
            let start = (received.tick, received.own.take().ok_or(Malformed)?);
            let delay = self.line.round_trip().as_secs_f64() / TICK;
            self.stage = Stage::Playing(Box::new(Game::new(
                &world.universe,
                Decoder::clone(decoder),
                start,
                delay,
            )));
        }
        if let Stage::Playing(game) = &mut self.stage {
            game.take_in(timing, received);
        }
        Ok(())
    }

    fn game(&self) -> Option<&Game> {
        if let Stage::Playing(game) = &self.stage {
            Some(game)
        } else {
            None
        }
    }

    /// How far it has got.
    pub fn status(&self) -> Status {
        match (&self.failure, &self.stage) {
            (Some(error), _) => Status::Failed(error.clone()),
            (_, Stage::Downloading { total, bytes, .. }) => Status::Downloading {
                done: bytes.len() as u64,
                total: *total,
            },
            (_, Stage::Playing(_)) => Status::Playing,
            _ => Status::Connecting,
        }
    }

    /// The server's universe, once it has come.
    pub fn universe(&self) -> Option<&Universe> {
        self.world.as_ref().map(|world| &world.universe)
    }

    /// The same, in the form that [`ClientOptions::world`] takes.
    pub fn world(&self) -> Option<&World> {
        self.world.as_ref()
    }

    /// The game's messages that have come since the last call, in order.
    pub fn take_messages(&mut self) -> Vec<Vec<u8>> {
        self.untaken = 0;
        std::mem::take(&mut self.messages)
    }

    /// Sends the server a message, which arrives once and in order.
    pub fn send(&mut self, message: &[u8]) -> Result<(), SendError> {
        if self.status() != Status::Playing {
            return Err(SendError::Absent);
        }
        self.channel.send(&Note::Game(message))
    }

    /// Sets the bytes that go with each input whose [`Input::game`] is empty, until they are set again.
    /// The server has them as [`Player::input`](crate::Player::input) at that very tick.
    pub fn set_input(&mut self, bytes: &[u8]) -> Result<(), SendError> {
        self.game_input = GameInput::new(bytes).or(Err(SendError::TooLong(MOST_INPUT_BYTES)))?;
        Ok(())
    }

    /// What it has measured so far.
    pub fn stats(&self) -> Stats {
        Stats {
            bytes_sent: self.line.bytes_sent,
            bytes_received: self.line.bytes_received,
            ..self.stats
        }
    }
}
