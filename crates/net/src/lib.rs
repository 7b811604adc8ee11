//! Multiplayer for a [`farlands_sim`] universe, where distance from the origin costs nothing.
//!
//! A [`Server`] runs the simulation and a [`Client`] predicts it. Both are polled from your loop: they
//! start no thread and print nothing. A game adds its own input bytes ([`Client::set_input`]), state
//! for each body ([`Server::set_state`]), events ([`Server::announce`]) and reliable messages. Its
//! [controller](farlands_sim::Controller) and its [projectiles](Client::launch) are predicted, its shots
//! are judged by [what the shooter saw](Server::hindsight), and a [save](Server::save) keeps its players.
//! The [`snapshot`] codec can also be used alone.
//!
//! ```
//! use farlands_net::{Client, ClientOptions, Conditions, Network, STEP, Server, ServerOptions, Status};
//! use farlands_sim::{Input, Plan, Position, Sim, Universe};
//!
//! let mut plan = Plan::default();
//! plan.spawns.push("-7.3e15,1234567.891,9.1e24".parse::<Position>()?.into());
//!
//! // `Server::bind` and `Client::connect` do the same over UDP.
//! let network = Network::new(1, Conditions::default());
//! let socket = network.socket();
//! let mut client = Client::over(network.socket(), socket.address(), &ClientOptions::default());
//! let mut server = Server::over(Sim::new(Universe::new(plan)?)?, socket, &ServerOptions::default())?;
//! for _ in 0..60 {
//!     client.update(STEP, &Input::default());
//!     server.tick();
//!     network.advance(STEP);
//! }
//! assert_eq!(client.status(), Status::Playing);
//! let (id, body) = &client.bodies()[0];
//! assert_eq!(Some(body.motion.position), server.sim().position(*id));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod bots;
mod channel;
mod client;
mod command;
mod defaults;
mod error;
#[cfg(test)]
mod golden;
mod handshake;
mod keys;
mod network;
mod pace;
mod packing;
mod player_key;
mod server;
pub mod snapshot;
mod socket;
mod text;
mod version;
mod world;

pub use bots::{Swarm, SwarmError, Wanderer};
pub use channel::MOST_MESSAGE_BYTES;
pub use client::{Client, ClientOptions, Stats, Status};
pub use command::MOST_INPUT_BYTES;
pub use defaults::PORT;
pub use error::{ClientError, Malformed, Parting, SendError, ServerError};
pub use network::{Conditions, Network, NetworkSocket};
pub use pace::{Pace, STEP};
pub use player_key::PlayerKey;
pub use server::{Hindsight, MOST_PLAYERS, Notice, Player, Server, ServerOptions, Traffic};
pub use snapshot::{Event, EventKind};
pub use socket::Socket;
pub use version::VERSION;
pub use world::World;
