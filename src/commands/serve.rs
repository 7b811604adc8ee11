//! `farlands serve`.

use crate::address::resolve;
use crate::console::{self, Failure, counted, located};
use crate::flags::replace::Replace;
use crate::flags::values::password;
use crate::flags::world::{RunFlags, WorldFlags};
use crate::world;
use clap::{Args, value_parser};
use farlands_load::{FileKind, Guard, Output, is_same_file};
use farlands_net::{MOST_PLAYERS, Notice, Pace, Server, ServerError, ServerOptions, snapshot};
use farlands_sim::TICK;
use indicatif::HumanBytes;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How often packets are read between ticks.
const NAP: Duration = Duration::from_millis(4);

/// Ticks from one save to the next.
const SAVE_PERIOD: u64 = 60 * 60;

static IS_STOPPING: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub struct Serve {
    /// A universe's .toml, a .bsp, a .map, a grid or a city
    #[arg(value_name = "WORLD")]
    input: PathBuf,
    /// Where to listen; 0.0.0.0 lets other machines in, and port 0 is any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:27460")]
    bind: String,
    /// Let in only those who know it; traffic is encrypted with or without one
    #[arg(long, value_name = "P", value_parser = password)]
    password: Option<String>,
    /// How many can join
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..=MOST_PLAYERS as i64))]
    max_players: u16,
    /// Send each player a snapshot at every Nth tick of 1/60 s
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=6))]
    interval: u8,
    /// The most bytes in a snapshot
    #[arg(long, value_name = "BYTES", default_value_t = 1000, value_parser = value_parser!(u16).range(100..=snapshot::LONGEST as i64))]
    budget: u16,
    /// Tell each player of the bodies within this many metres
    #[arg(long, value_name = "METRES", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    range: u64,
    /// Drop a player who is silent for this many seconds
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u16).range(1..=300))]
    timeout: u16,
    /// Write the world and its players here at the start, every minute and at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save of this world; players who return get their bodies back
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    world: WorldFlags,
}

impl Serve {
    fn options(&self) -> ServerOptions {
        let mut options = ServerOptions::default();
        options.password.clone_from(&self.password);
        options.max_players = self.max_players.into();
        options.interval = self.interval;
        options.limits.budget = self.budget.into();
        options.limits.range = self.range as f64;
        options.timeout = Duration::from_secs(self.timeout.into());
        options
    }

    /// A save that is there holds a world that players have lived in, so only its own run replaces it.
    fn claim_save(&self, guard: &Guard) -> Result<Option<Output>, Failure> {
        let Some(path) = &self.save else {
            return Ok(None);
        };
        if self
            .resume
            .as_ref()
            .is_some_and(|own| is_same_file(path, own))
        {
            return Ok(Some(guard.in_place(path, FileKind::Save)?));
        }
        let output = guard.named(path, FileKind::Save)?;
        if path.is_file() && !self.replace.force {
            let message = "this save would be lost; go on from it with --resume, or pass --force to start anew";
            return Err(Failure::input(located(path, 0, &message)));
        }
        Ok(Some(output))
    }
}

pub fn run(arguments: &Serve) -> Result<(), Failure> {
    let (path, address) = (&arguments.input, resolve(&arguments.bind)?);
    // A port that is taken should be known before a long compile, and not after it.
    if let Err(error) = std::net::UdpSocket::bind(address) {
        return Err(Failure::input(
            ServerError::Bind(address, error).to_string(),
        ));
    }
    let guard = arguments.replace.guard();
    guard.spare(path);
    let save = arguments.claim_save(&guard)?;
    let mut sim = world::open(
        path,
        &world::options(&arguments.run, &arguments.world, true),
    )?
    .sim;
    if let Some(file) = &arguments.resume {
        sim = world::resume(file, &sim, &arguments.run)?;
    }
    let mut server =
        Server::bind(sim, address, &arguments.options()).map_err(|error| match error {
            ServerError::Bind(..) => Failure::input(error.to_string()),
            _ => Failure::input(located(path, 0, &error)),
        })?;
    let store = |server: &Server| save.as_ref().map_or(Ok(()), |own| own.save(&server.save()));
    store(&server)?;
    if let Err(error) = ctrlc::set_handler(|| IS_STOPPING.store(true, Ordering::Relaxed)) {
        console::note(&format!(
            "warning: players will not be told when the server stops ({error})"
        ));
    }
    let address = server.address().unwrap_or(address);
    if !address.ip().is_loopback() && arguments.password.is_none() {
        console::note(
            "warning: anyone who can reach this address can join and download the world; add --password to keep it private",
        );
    }
    console::print(&format!(
        "listening on {address} for up to {}; the world is {}",
        counted(arguments.max_players.into(), "player"),
        HumanBytes(server.world_size() as u64)
    ));
    // Whoever started it must learn where it listens. Later a full log is no reason to stop a game.
    console::check_printed()?;

    let mut pace = Pace::default();
    while !IS_STOPPING.load(Ordering::Relaxed) {
        pace.wait_with(NAP, || server.poll());
        for notice in server.tick() {
            log(&server, &notice);
        }
        if server.sim().tick().is_multiple_of(SAVE_PERIOD)
            && let Err(error) = store(&server)
        {
            console::note(&format!("warning: {error}; it is tried again in a minute"));
        }
    }
    store(&server)?;
    let (players, sent) = (
        counted(server.players().count(), "player"),
        HumanBytes(server.traffic().bytes),
    );
    console::print(&format!(
        "{} stopped with {players}, having sent {sent}",
        clock(&server)
    ));
    Ok(())
}

/// Hours, minutes and seconds of the game.
fn clock(server: &Server) -> String {
    let seconds = (server.sim().tick() as f64 * TICK) as u64;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

fn log(server: &Server, notice: &Notice) {
    let news = match notice {
        Notice::Joined {
            player,
            name,
            address,
        } => format!("{name} (#{}) joined from {address}", player.0),
        Notice::Left {
            player,
            name,
            reason,
        } => format!("{name} (#{}) left: {reason}", player.0),
        Notice::Trouble(error) => return console::note(&format!("warning: {error}")),
        _ => return,
    };
    console::print(&format!("{} {news}", clock(server)));
}
