//! `farlands bots`.

use crate::address::{failure, server_at};
use crate::console::{self, Failure, counted};
use crate::flags::values::password;
use clap::{Args, value_parser};
use farlands_net::{Client, ClientOptions, MOST_PLAYERS, Pace, Stats, Swarm};
use std::time::Duration;

#[derive(Args)]
pub struct Bots {
    /// The server: HOST or HOST:PORT
    #[arg(long, value_name = "ADDR")]
    connect: String,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..=MOST_PLAYERS as i64))]
    count: u16,
    /// How long they play once all have joined
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// The server's password
    #[arg(long, value_name = "P", value_parser = password)]
    password: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.1..=1e7).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it must be a number from 0.1 to 10000000")
}

pub fn run(arguments: &Bots) -> Result<(), Failure> {
    let (address, count) = (&arguments.connect, usize::from(arguments.count));
    let mut options = ClientOptions::default();
    options.password.clone_from(&arguments.password);
    let (mut swarm, mut pace) = (
        Swarm::new(server_at(address)?, &options, count),
        Pace::default(),
    );
    while swarm.playing() < count {
        if let Err(error) = swarm.update(pace.wait()) {
            return Err(failure(
                address,
                &format!("{error} ({} of {count} joined)", swarm.playing()),
            ));
        }
    }
    let before: Vec<Stats> = swarm.clients().map(Client::stats).collect();
    let (mut played, mut delays) = (Duration::ZERO, [0.0; 2]);
    while played < arguments.seconds {
        let elapsed = pace.wait();
        swarm
            .update(elapsed)
            .map_err(|error| failure(address, &error))?;
        played += elapsed;
        for stats in swarm.clients().map(Client::stats) {
            delays[0] += stats.lead * elapsed.as_secs_f64();
            delays[1] += stats.delay * elapsed.as_secs_f64();
        }
    }
    let after: Vec<Stats> = swarm.clients().map(Client::stats).collect();
    console::print(&report(
        &before,
        &after,
        played.as_secs_f64(),
        delays,
        arguments.json,
    ));
    Ok(())
}

/// `delays` are the lead and the delay, summed over all bots and seconds.
fn report(
    before: &[Stats],
    after: &[Stats],
    seconds: f64,
    delays: [f64; 2],
    is_json: bool,
) -> String {
    let sum = |field: fn(&Stats) -> u64| {
        after.iter().map(field).sum::<u64>() - before.iter().map(field).sum::<u64>()
    };
    let (count, snapshots, corrections) = (
        after.len(),
        sum(|stats| stats.snapshots),
        sum(|stats| stats.corrections),
    );
    let each = |total: f64| total / (count as f64 * seconds);
    let [received, sent, rate] = [
        sum(|stats| stats.bytes_received),
        sum(|stats| stats.bytes_sent),
        snapshots,
    ]
    .map(|total| each(total as f64));
    let [size, bodies] = [
        sum(|stats| stats.snapshot_bytes),
        sum(|stats| stats.updates),
    ]
    .map(|total| total as f64 / snapshots.max(1) as f64);
    let [lead, delay] = delays.map(|total| 1000.0 * each(total));
    let largest = after
        .iter()
        .map(|stats| stats.largest_correction)
        .fold(0.0, f64::max);
    if is_json {
        let report = serde_json::json!({
            "version": 1,
            "bots": count,
            "seconds": seconds,
            "received_bytes_per_second": received,
            "sent_bytes_per_second": sent,
            "snapshots_per_second": rate,
            "bytes_per_snapshot": size,
            "bodies_per_snapshot": bodies,
            "corrections": corrections,
            "largest_correction_metres": largest,
            "lead_ms": lead,
            "delay_ms": delay,
        });
        return format!("{report:#}");
    }
    let largest = if corrections > 0 {
        format!(", the largest {largest:.3} m")
    } else {
        String::new()
    };
    format!(
        "{} for {seconds:.1} s\n  \
         received     {received:.0} bytes a second each\n  \
         sent         {sent:.0} bytes a second each\n  \
         snapshots    {rate:.1} a second each, of {size:.0} bytes and {bodies:.1} bodies\n  \
         corrections  {corrections} in all{largest}\n  \
         delay        {lead:.0} ms from an input to its snapshot; others are drawn {delay:.0} ms behind",
        counted(count, "bot")
    )
}
