//! Players without a window, for loading a server.

use crate::client::{Client, ClientOptions, Status};
use crate::error::ClientError;
use farlands_sim::Input;
use std::net::SocketAddr;
use std::time::Duration;

/// Bots that may be on their way in at once. A server admits only so many in a tick.
const MOST_JOINING: usize = 16;

/// Runs, turns, looks about and now and then jumps, the same way for the same seed.
#[derive(Clone, Debug)]
pub struct Wanderer {
    random: fastrand::Rng,
    input: Input,
    /// Degrees a second, of yaw and pitch.
    rates: [f32; 2],
    /// Seconds until it changes its mind.
    left: f32,
}

impl Wanderer {
    /// One that starts in any direction.
    pub fn new(seed: u64) -> Self {
        let (mut random, mut input) = (fastrand::Rng::with_seed(seed), Input::default());
        input.yaw = random.f32() * 360.0;
        Self {
            random,
            input,
            rates: [0.0; 2],
            left: 0.0,
        }
    }

    /// Its input after some more time.
    pub fn input(&mut self, elapsed: Duration) -> Input {
        let (seconds, input, random) = (elapsed.as_secs_f32(), &mut self.input, &mut self.random);
        self.left -= seconds;
        if self.left <= 0.0 {
            self.left = 0.5 + 1.5 * random.f32();
            input.forward = 1.0;
            input.left = [0.0, 0.0, 0.0, 1.0, -1.0][random.usize(..5)];
            input.jump = random.u8(..8) == 0;
            let [yaw, pitch] = [120.0, 20.0].map(|most| (2.0 * random.f32() - 1.0) * most);
            self.rates = [yaw, (pitch - input.pitch) / self.left];
        }
        input.yaw = (input.yaw + self.rates[0] * seconds) % 360.0;
        input.pitch = (input.pitch + self.rates[1] * seconds).clamp(-20.0, 20.0);
        *input
    }
}

/// Any number of [`Wanderer`]s on one server, over UDP. They download its world once between them.
pub struct Swarm {
    server: SocketAddr,
    options: ClientOptions,
    count: usize,
    bots: Vec<(Client, Wanderer)>,
    made: u64,
}

/// Why a [`Swarm`] is not whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SwarmError {
    /// The system gives no more sockets.
    #[error("cannot open a socket ({0}); use fewer bots, or raise the limit on open files")]
    Socket(#[from] std::io::Error),
    /// A bot could not join, or has been dropped.
    #[error(transparent)]
    Client(#[from] ClientError),
}

impl Swarm {
    /// None has joined yet. All are guests, whatever key the options have.
    pub fn new(server: SocketAddr, options: &ClientOptions, count: usize) -> Self {
        Self {
            server,
            options: ClientOptions {
                key: None,
                ..options.clone()
            },
            count,
            bots: Vec::new(),
            made: 0,
        }
    }

    /// Moves them all on, and lets more join.
    pub fn update(&mut self, elapsed: Duration) -> Result<(), SwarmError> {
        let mut joining = 0;
        for (client, wanderer) in &mut self.bots {
            client.update(elapsed, &wanderer.input(elapsed));
            client.take_events();
            client.take_messages();
            match client.status() {
                Status::Failed(error) => return Err(error.into()),
                status => joining += usize::from(status != Status::Playing),
            }
            if self.options.world.is_none() {
                self.options.world = client.world().cloned();
            }
        }
        let most = if self.options.world.is_some() {
            MOST_JOINING
        } else {
            1
        };
        for _ in 0..most
            .saturating_sub(joining)
            .min(self.count - self.bots.len())
        {
            self.made += 1;
            self.options.name = format!("bot {}", self.made);
            self.bots.push((
                Client::connect(self.server, &self.options)?,
                Wanderer::new(self.made),
            ));
        }
        Ok(())
    }

    /// Those that have been started.
    pub fn clients(&self) -> impl Iterator<Item = &Client> {
        self.bots.iter().map(|(client, _)| client)
    }

    /// How many are playing.
    pub fn playing(&self) -> usize {
        self.clients()
            .filter(|client| client.status() == Status::Playing)
            .count()
    }

    /// Has the oldest leave, for a new one to take its place.
    pub fn replace_oldest(&mut self) {
        self.bots.drain(..self.bots.len().min(1));
    }
}
