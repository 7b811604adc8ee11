//! A server on one thread, and bots on another, over UDP on this machine and in real time.
//!
//! With no argument it gives tick times and bytes for 32 and 256 bots, and with `BOTS [INTERVAL]` for
//! another count or snapshot interval. `churn SECONDS [BOTS]` has bots join and leave for that long,
//! and gives the memory of the process, on Linux.

use farlands_net::{
    Client, ClientOptions, MOST_PLAYERS, Notice, Pace, STEP, Server, ServerOptions, Stats, Swarm,
};
use farlands_sim::{Gravity, Location, Orbit, Path, Plan, Planet, Sim, Universe};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Of each run.
const TICKS: usize = 600;

/// Two hilly planets round a sun. Crowded players all start within 10 m of one point; the others
/// anywhere on both planets.
fn world(is_crowded: bool) -> Sim {
    let planet =
        |pull, radius| Planet::new("planet", radius, Gravity::Newton.mass_for(pull, radius));
    let (mut plan, mut random) = (Plan::default(), fastrand::Rng::with_seed(1));
    plan.planets.push(planet(400.0, 24_000.0));
    for phase in [0.0, 30.0] {
        let (mut world, mut orbit) = (planet(9.8, 3000.0), Orbit::new(0, 2e6));
        orbit.phase = phase;
        (world.relief, world.day, world.path) = (100.0, 3600.0, Path::Orbit(orbit));
        plan.planets.push(world);
    }
    for index in 0..256 {
        let [north, east] = [(); 2].map(|()| 2.0 * random.f64() - 1.0);
        let (planet, latitude, longitude) = if is_crowded {
            (1, 0.13 * north, 0.13 * east)
        } else {
            (1 + index % 2, north.asin().to_degrees(), 180.0 * east)
        };
        plan.spawns.push(
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude: 0.0,
            }
            .into(),
        );
    }
    Sim::new(Universe::new(plan).unwrap()).unwrap()
}

fn host(is_crowded: bool, interval: u8) -> (Server, SocketAddr) {
    let mut options = ServerOptions::default();
    (options.max_players, options.interval) = (MOST_PLAYERS, interval);
    let server = Server::bind(world(is_crowded), "127.0.0.1:0".parse().unwrap(), &options).unwrap();
    let address = server.address().unwrap();
    (server, address)
}

/// Runs bots until told to stop, and has one leave at every `churn`th frame.
fn crowd(
    address: SocketAddr,
    count: usize,
    churn: Option<u64>,
    is_over: &AtomicBool,
) -> Vec<Stats> {
    let (mut swarm, mut pace) = (
        Swarm::new(address, &ClientOptions::default(), count),
        Pace::default(),
    );
    for frame in (1..).take_while(|_| !is_over.load(Relaxed)) {
        swarm.update(pace.wait()).unwrap();
        if churn.is_some_and(|every| frame % every == 0) && swarm.playing() == count {
            swarm.replace_oldest();
        }
    }
    swarm.clients().map(Client::stats).collect()
}

/// One turn of the loop of `farlands serve`, and the time that it worked for.
fn turn(server: &mut Server, pace: &mut Pace) -> (Vec<Notice>, Duration) {
    let mut polling = Duration::ZERO;
    pace.wait_with(STEP / 4, || {
        let start = Instant::now();
        server.poll();
        polling += start.elapsed();
    });
    let start = Instant::now();
    (server.tick(), polling + start.elapsed())
}

fn measure(count: usize, is_crowded: bool, interval: u8) {
    let ((mut server, address), is_over) = (host(is_crowded, interval), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let bots = scope.spawn(|| crowd(address, count, None, &is_over));
        let (mut pace, mut settling) = (Pace::default(), 120);
        while settling > 0 && !bots.is_finished() {
            turn(&mut server, &mut pace);
            settling -= usize::from(server.players().count() == count);
        }
        let (before, start) = (server.traffic(), Instant::now());
        let mut times: Vec<f64> = (0..TICKS)
            .map(|_| turn(&mut server, &mut pace).1.as_secs_f64() * 1e3)
            .collect();
        let (after, seconds, held) = (
            server.traffic(),
            start.elapsed().as_secs_f64(),
            server.players().count(),
        );
        is_over.store(true, Relaxed);
        let stats = bots.join().unwrap();
        assert_eq!(held, count);
        times.sort_by(f64::total_cmp);
        let sum = |field: fn(&Stats) -> u64| stats.iter().map(field).sum::<u64>() as f64;
        println!(
            "{count:>4}  {:<7}  {:>11}  {:>7.1}  {:>9.2}  {:>6.2}  {:>12.0}  {:>6.1}  {:>11}",
            if is_crowded { "crowded" } else { "spread" },
            60 / interval,
            TICKS as f64 / seconds,
            times[TICKS / 2],
            times[TICKS * 99 / 100],
            (after.bytes - before.bytes) as f64 / seconds / count as f64,
            sum(|stats| stats.updates) / sum(|stats| stats.snapshots),
            sum(|stats| stats.corrections),
        );
    });
}

fn resident_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("memory is read from /proc");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok())
        .unwrap()
}

fn churn(seconds: u64, count: usize) {
    let ((mut server, address), is_over) = (host(true, 2), AtomicBool::new(false));
    println!("seconds  joins  KiB resident");
    std::thread::scope(|scope| {
        scope.spawn(|| crowd(address, count, Some(6), &is_over));
        let (mut pace, mut joins) = (Pace::default(), 0);
        for tick in 1..=60 * seconds {
            let (notices, _) = turn(&mut server, &mut pace);
            joins += notices
                .iter()
                .filter(|notice| matches!(notice, Notice::Joined { .. }))
                .count();
            if tick % (6 * seconds) == 0 {
                println!("{:>7}  {joins:>5}  {:>12}", tick / 60, resident_kib());
            }
        }
        is_over.store(true, Relaxed);
    });
}

fn main() {
    // The simulation would otherwise spread a crowd over every core.
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .unwrap();
    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let number = |index: usize, default| {
        words
            .get(index)
            .map_or(default, |word| word.parse().expect("a number"))
    };
    if words.first().is_some_and(|word| word == "churn") {
        return churn(number(1, 600), number(2, 16) as usize);
    }
    println!(
        "bots  where    snapshots/s  ticks/s  median ms  99% ms  B/s a client  bodies  corrections"
    );
    let counts = if words.is_empty() {
        vec![32, 256]
    } else {
        vec![number(0, 0) as usize]
    };
    for count in counts {
        for is_crowded in [true, false] {
            measure(count, is_crowded, number(1, 2) as u8);
        }
    }
}
