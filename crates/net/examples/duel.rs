//! A weapon and health, added without changing the crate. Two players fight over UDP on this machine,
//! on a planet 9e24 m from the origin.
//!
//! It uses all four things that a game can add: a byte of input (the trigger), a byte of state for
//! each body (health), an event (where a shot lands) and a reliable message (who won).

use farlands_net::{Client, ClientOptions, EventKind, Notice, Pace, Server, ServerOptions, Status};
use farlands_sim::{
    BodyId, DVec3, Gravity, Input, Location, Plan, Planet, Ray, Sim, Target, Universe,
};
use std::collections::BTreeMap;
use std::error::Error;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Only programs that give the same name can play together.
const GAME: &str = "duel 1";
const TRIGGER: &[u8] = &[1];
const DAMAGE: u8 = 35;
/// Ticks.
const RELOAD: u64 = 30;

struct Fighter {
    health: u8,
    ready_at: u64,
}

/// The server's side, which runs after each tick.
fn rules(
    server: &mut Server,
    notices: Vec<Notice>,
    fighters: &mut BTreeMap<BodyId, Fighter>,
) -> Outcome {
    for notice in notices {
        match notice {
            Notice::Joined { player, .. } => {
                _ = fighters.insert(
                    player,
                    Fighter {
                        health: 100,
                        ready_at: 0,
                    },
                )
            }
            Notice::Left { player, .. } => _ = fighters.remove(&player),
            _ => {}
        }
    }
    let firing = server.players().filter(|player| player.input == TRIGGER);
    let (firing, now): (Vec<_>, _) = (
        firing
            .map(|player| (player.body, player.name.to_owned()))
            .collect(),
        server.sim().tick(),
    );
    for (shooter, name) in firing {
        // The server keeps the rate of fire, whatever a client sends.
        match fighters.get_mut(&shooter) {
            Some(fighter) if fighter.health > 0 && fighter.ready_at <= now => {
                fighter.ready_at = now + RELOAD
            }
            _ => continue,
        }
        let motion = server.sim().body(shooter).ok_or("no shooter")?.motion;
        let mut ray = Ray::new(
            motion.frame,
            motion.position,
            motion.rotation * DVec3::X,
            100.0,
        );
        ray.ignored = Some(shooter);
        let Some(hit) = server.sim().cast(&ray) else {
            continue;
        };
        server.announce(ray.frame, hit.position, b"sparks")?;
        if let Target::Body(id) = hit.target
            && let Some(victim) = fighters.get_mut(&id).filter(|victim| victim.health > 0)
        {
            victim.health = victim.health.saturating_sub(DAMAGE);
            if victim.health == 0 {
                server.broadcast(format!("{name} wins").as_bytes())?;
            }
        }
    }
    for (&id, fighter) in fighters {
        server.set_state(id, &[fighter.health])?;
    }
    Ok(())
}

/// A client's side: turns to whoever else it sees, and fires once it faces them.
fn fight(client: &mut Client, input: &mut Input, degrees_a_frame: f32) -> Outcome {
    let bodies = client.bodies();
    let [own, other] = [true, false].map(|is_own| {
        bodies
            .iter()
            .find(|body| (Some(body.0) == client.player()) == is_own)
    });
    let (Some((_, own)), Some((_, other))) = (own, other) else {
        return Ok(());
    };
    let way =
        own.motion.rotation.inverse() * DVec3::from(other.motion.position - own.motion.position);
    let bearing = own.walker().ok_or("no walker")?.yaw + way.y.atan2(way.x).to_degrees() as f32;
    let turn = (bearing - input.yaw + 180.0).rem_euclid(360.0) - 180.0;
    input.yaw += turn.clamp(-degrees_a_frame, degrees_a_frame);
    Ok(client.set_input(if turn.abs() < 0.5 { TRIGGER } else { &[] })?)
}

fn world() -> Outcome<Sim> {
    let mut plan = Plan::default();
    plan.planets.push(Planet::new(
        "arena",
        2000.0,
        Gravity::Newton.mass_for(9.8, 2000.0),
    ));
    for latitude in [0.0, 0.4] {
        plan.spawns.push(
            Location::Surface {
                planet: 0,
                latitude,
                longitude: 0.0,
                altitude: 0.0,
            }
            .into(),
        );
    }
    plan.shift("-7.3e15,1234567.891,9.1e24".parse()?)?;
    Ok(Sim::new(Universe::new(plan)?)?)
}

fn main() -> Outcome {
    let mut options = ServerOptions::default();
    options.game = GAME.into();
    let mut server = Server::bind(world()?, "127.0.0.1:0".parse()?, &options)?;
    let mut players = Vec::new();
    for (name, speed) in [("Ada", 4.0), ("Bo", 1.5)] {
        let mut options = ClientOptions::default();
        (options.game, options.name) = (GAME.into(), name.into());
        let client = Client::connect(server.address().ok_or("no address")?, &options)?;
        players.push((name, client, Input::default(), speed));
    }

    let (mut pace, mut fighters, mut told) = (Pace::default(), BTreeMap::new(), 0);
    while told < players.len() {
        let (elapsed, notices) = (pace.wait(), server.tick());
        rules(&mut server, notices, &mut fighters)?;
        for (name, client, input, speed) in &mut players {
            client.update(elapsed, input);
            if let Status::Failed(error) = client.status() {
                return Err(error.into());
            }
            fight(client, input, *speed)?;
            for event in client.take_events() {
                if let (EventKind::Game(_), Some(player)) = (event.kind, client.player()) {
                    let own = client.body(player).ok_or("no player")?;
                    let metres = (event.position - own.motion.position).length();
                    let health = client.state(player).map_or(0, |state| state[0]);
                    println!("{name} sees sparks {metres:.2} m away, and has {health} health");
                }
            }
            for message in client.take_messages() {
                println!(
                    "{name} reads: {}",
                    String::from_utf8_lossy(&message).escape_debug()
                );
                told += 1;
            }
        }
        if server.sim().tick() > 1200 {
            return Err("nobody has won in 20 s".into());
        }
    }
    Ok(())
}
