//! The game itself: a jetpack, a rifle, health, and a barge that hovers out of a jump's reach.

use farlands_net::{ClientOptions, Notice, Server, ServerOptions};
use farlands_sim::{
    BodyId, Controller, Craft, DVec3, Gravity, Input, Location, Mesh, Mover, NewBody, Part,
    Placement, Plan, Planet, Shape, Sim, Site, TICK, Target, Universe,
};
use serde::{Deserialize, Serialize};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Only programs that give the same name can play together.
const GAME: &str = "boarders 1";
const HEALTH: u8 = 100;
const DAMAGE: u8 = 35;
/// Ticks.
const RELOAD: u8 = 30;
pub const FUEL: u16 = 300;
/// Metres from the middle of the barge's deck: the pilot's, then the passenger's.
pub const SEATS: [DVec3; 2] = [DVec3::new(3.0, 1.0, 0.0), DVec3::new(3.0, -1.0, 0.0)];

/// What a player presses, besides the stock controls.
#[derive(Default, Serialize, Deserialize)]
pub struct Buttons {
    pub jet: bool,
    pub fire: bool,
}

/// What the suit remembers. Clients predict it, so the jetpack and the muzzle's flash answer at once.
#[derive(Default, Serialize, Deserialize)]
pub struct Gauges {
    pub fuel_spent: u16,
    pub reloading: u8,
}

pub struct Suit;

impl Controller for Suit {
    const NAME: &str = "suit 1";
    type Input = Buttons;
    type State = Gauges;

    fn step(&self, mover: &mut Mover, buttons: &Buttons, gauges: &mut Gauges) {
        gauges.reloading = match gauges.reloading {
            0 if buttons.fire => RELOAD,
            left => left.saturating_sub(1),
        };
        if buttons.jet && gauges.fuel_spent < FUEL {
            gauges.fuel_spent += 1;
            let steering = DVec3::new(
                mover.controls.forward.into(),
                mover.controls.left.into(),
                0.0,
            );
            let lift = mover.up() * 6.0 - mover.gravity();
            mover.push((lift + mover.motion.rotation * steering * 6.0) * TICK);
        } else if mover.walker().is_grounded {
            gauges.fuel_spent = gauges.fuel_spent.saturating_sub(3);
        }
        mover.walk();
    }
}

/// A deck with a low rail, and a screen at its nose.
pub fn barge() -> Outcome<Mesh> {
    let mut mesh = Mesh::default();
    for (half_size, centre) in [
        ([5.0, 3.0, 0.3], [0.0, 0.0, -0.3]),
        ([5.0, 0.1, 0.3], [0.0, 2.9, 0.3]),
        ([5.0, 0.1, 0.3], [0.0, -2.9, 0.3]),
        ([0.1, 2.8, 0.5], [4.9, 0.0, 0.5]),
    ] {
        mesh.add(&Part::new(Shape::Box(half_size.into()), centre.into()))?;
    }
    Ok(mesh)
}

/// A planet of Earth's size, 9e24 m from the origin.
pub fn world() -> Outcome<Sim> {
    const RADIUS: f64 = 6.371e6;
    let at = |east: f64, north: f64, altitude: f64| Location::Surface {
        planet: 0,
        latitude: (north / RADIUS).to_degrees(),
        longitude: (east / RADIUS).to_degrees(),
        altitude,
    };
    let mut planet = Planet::new("home", RADIUS, Gravity::Newton.mass_for(9.8, RADIUS));
    (planet.relief, planet.roughness, planet.day) = (3000.0, 0.5, 86_400.0);
    let mut inside = Site::of_mesh("barge", barge()?, Location::Aboard);
    inside.deck_gravity = Some(9.8);
    SEATS
        .into_iter()
        .for_each(|seat| inside.mark("info_seat", seat, 0.0));
    let mut ship = Craft::ship();
    (ship.cabin, ship.acceleration) = (Some(0), 20.0);

    let mut plan = Plan::default();
    plan.controller = Some(Suit.into());
    plan.planets.push(planet);
    plan.sites.push(inside);
    plan.spawns
        .extend([1.5, -1.5].map(|north| Placement::from(at(0.0, north, 0.0))));
    plan.bodies
        .push(NewBody::new("barge", ship, at(18.0, 0.0, 5.0)));
    plan.shift("-7.3e15,1234567.891,9.1e24".parse()?)?;
    Ok(Sim::new(Universe::new(plan)?)?)
}

pub fn server_options() -> ServerOptions {
    let mut options = ServerOptions::default();
    options.game = GAME.into();
    options
}

pub fn client_options(name: &str) -> ClientOptions {
    let mut options = ClientOptions::default();
    (options.game, options.name) = (GAME.into(), name.into());
    options.controller = Some(Suit.into());
    options
}

/// The server's side, which runs after each tick. Health is each player's one byte of state.
pub fn rules(server: &mut Server, notices: &[Notice]) -> Outcome {
    for notice in notices {
        if let Notice::Joined { player, .. } = *notice
            && server.state(player).is_none()
        {
            server.set_state(player, &[HEALTH])?;
        }
    }
    let sim = server.sim_mut();
    let barge = sim.find("barge").ok_or("no barge")?;
    if sim
        .body(barge)
        .and_then(|own| own.chassis()?.driver)
        .is_none()
    {
        let mut hover = Input::default();
        hover.jump = true;
        sim.set_input(barge, hover)?;
    }
    let has_fired = |id: &BodyId| {
        let walker = server.sim().body(*id).and_then(|own| own.walker());
        walker.is_some_and(|own| {
            own.riding.is_none() && own.game.value::<Gauges>().reloading == RELOAD
        })
    };
    let shooters: Vec<BodyId> = server
        .players()
        .map(|own| own.body)
        .filter(has_fired)
        .collect();
    shooters
        .into_iter()
        .try_for_each(|shooter| shoot(server, shooter))
}

fn shoot(server: &mut Server, shooter: BodyId) -> Outcome {
    let shot = server.hindsight(shooter).and_then(|seen| {
        let ray = seen.aim(500.0)?;
        let hit = seen.cast(&ray)?;
        Some((hit.target, seen.spot(&ray, &hit)?))
    });
    let Some((target, (frame, position))) = shot else {
        return Ok(());
    };
    server.announce(frame, position, b"sparks")?;
    if let Target::Body(victim) = target
        && let Some(&[health]) = server.state(victim)
    {
        if health <= DAMAGE {
            let spawn = server.sim_mut().next_spawn()?;
            server.sim_mut().set_motion(victim, spawn)?;
        }
        server.set_state(
            victim,
            &[if health > DAMAGE {
                health - DAMAGE
            } else {
                HEALTH
            }],
        )?;
    }
    Ok(())
}
