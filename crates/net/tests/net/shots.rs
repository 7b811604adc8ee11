//! Shots are judged by what the shooter saw, and projectiles are shown at once.

use crate::support::*;
use farlands_net::{Client, Conditions, Network, STEP, ServerOptions};
use farlands_sim::{Body, BodyId, DVec3, Design, GameInput, Input, Prop, Ray, Shape, Target};
use std::time::Duration;

/// At the centre of a body, as it is drawn.
fn aim(client: &Client, target: BodyId, input: &mut Input) {
    let own = client.body(client.player().unwrap()).unwrap();
    let mut eye = own.eye(input).unwrap();
    eye.rotation = own.motion.rotation;
    let way = way(
        &client.moment().unwrap(),
        &eye,
        &client.body(target).unwrap().motion,
    );
    input.yaw = own.walker().unwrap().yaw + way.y.atan2(way.x).to_degrees() as f32;
    input.pitch = way.z.atan2(way.truncate().length()).to_degrees() as f32;
}

/// Of 100 shots by a player who sidesteps at one who does too: how many hit in hindsight, and how many
/// would without. The shooter draws `frames` pictures a tick.
fn hits(
    setting: Setting,
    conditions: Conditions,
    options: &ServerOptions,
    frames: u32,
) -> [usize; 2] {
    let mut table = Table::with(setting.plan(), Network::new(7, conditions), options).seat(2);
    let [shooter, target] = [0, 1].map(|index| table.player(index));
    if matches!(setting, Setting::Orbit | Setting::Skimming) {
        let mut motion = table.ahead_of(shooter);
        motion.velocity.z += 5.0;
        table.server.sim_mut().set_motion(target, motion).unwrap();
    }
    table.rest(120);
    let (mut hits, mut judged, mut own) = ([0; 2], 0, Input::default());
    for tick in 0..1260_u32 {
        let side = |period: u32| {
            if (tick / period).is_multiple_of(2) {
                1.0
            } else {
                -1.0
            }
        };
        // A click lasts for a few ticks, and the rules fire once for it.
        own.game = GameInput::new(&[(tick / 12).min(100) as u8]).unwrap();
        own.left = side(70);
        for _ in 0..frames {
            aim(&table.clients[0], target, &mut own);
            table.clients[0].update(STEP / frames, &own);
        }
        table.clients[1].update(STEP, &input(|input| input.left = side(100)));
        table.serve();
        let player = table
            .server
            .players()
            .find(|own| own.body == shooter)
            .unwrap();
        if player.input.first().is_some_and(|&click| click > judged) {
            judged += 1;
            let (seen, sim) = (table.server.hindsight(shooter).unwrap(), table.server.sim());
            let (ray, eye) = (seen.aim(500.0).unwrap(), table.truth(shooter));
            let eye = eye
                .eye(&input(|input| {
                    (input.yaw, input.pitch) = eye.walker().map(|own| (own.yaw, own.pitch)).unwrap()
                }))
                .unwrap();
            let mut plain = Ray::new(eye.frame, eye.position, eye.rotation * DVec3::X, 500.0);
            plain.ignored = Some(shooter);
            let found = [seen.cast(&ray), sim.cast(&plain)]
                .map(|hit| hit.filter(|hit| hit.target == Target::Body(target)));
            (0..2).for_each(|way| hits[way] += usize::from(found[way].is_some()));
            if let Some(hit) = found[0] {
                let (_, spot) = seen.spot(&ray, &hit).unwrap();
                assert!((spot - table.truth(target).motion.position).length() < 1.1);
            }
        }
    }
    assert_eq!(judged, 100);
    hits
}

#[test]
fn a_shot_at_the_centre_of_what_is_drawn_hits() {
    for setting in [Setting::Ground, Setting::Orbit, Setting::Ship] {
        for (conditions, frames) in lossy().into_iter().zip([1, 3, 1]) {
            let [fair, plain] = hits(setting, conditions, &ServerOptions::default(), frames);
            println!(
                "{setting:?}, {:?}: {fair} hit, and {plain} without hindsight",
                conditions.round_trip
            );
            assert!(fair >= 98 && (setting == Setting::Orbit || plain < 50));
        }
    }
}

#[test]
fn nothing_older_than_the_bound_is_seen() {
    let mut options = ServerOptions::default();
    options.rewind = Duration::from_millis(100);
    assert!(hits(Setting::Ground, clean(400), &options, 1)[0] < 20);

    let mut table = Table::with(
        Setting::Ground.plan(),
        Network::new(1, clean(400)),
        &options,
    )
    .seat(2);
    let ([shooter, target], mut trail) = ([0, 1].map(|index| table.player(index)), Vec::new());
    for _ in 0..200 {
        table.tick(|_| input(|input| input.left = 1.0));
        trail.push(table.truth(target).clone());
    }
    let seen = table.server.hindsight(shooter).unwrap();
    assert!(gap(seen.body(target).unwrap(), &trail[199 - 6]) < 1e-6);
}

/// From half a metre before the eyes.
fn shell(shooter: &Body, speed: f64) -> Body {
    let mut motion = shooter.motion;
    let ahead = motion.rotation * DVec3::new(1.0, 0.0, 0.2).normalize();
    motion.position = motion.position.offset(ahead).unwrap();
    motion.velocity += ahead * speed;
    Body::new(Design::from(Prop::new(Shape::Ball(0.05), 0.1)), motion)
}

#[test]
fn a_projectile_leaves_its_muzzle_at_once_and_flies_on_as_the_servers() {
    for (setting, speed) in [
        (Setting::Ground, 300.0),
        (Setting::Orbit, 300.0),
        (Setting::Ground, 12.0),
    ] {
        for conditions in lossy() {
            let mut table = Table::new(setting.plan(), 3, conditions).seat(1);
            let player = table.player(0);
            table.rest(120);
            table.tick(|_| input(|input| input.game = GameInput::new(&[1]).unwrap()));
            let client = &mut table.clients[0];
            let launch = client.launch(|shooter| shell(shooter, speed)).unwrap();
            assert!(
                (gap(&client.body(launch).unwrap(), &client.body(player).unwrap()) - 1.0).abs()
                    < 0.01
            );

            let (mut real, mut truth, mut drawn) =
                (None, std::collections::BTreeMap::new(), Vec::new());
            for _ in 0..150 {
                if real.is_none() && table.server.players().any(|own| own.input == [1]) {
                    let body = shell(table.truth(player), speed);
                    real = Some(table.server.launch(player, "shell", body).unwrap());
                }
                truth.extend(
                    real.map(|id| (table.server.sim().tick(), table.truth(id).motion.position)),
                );
                table.rest(1);
                let client = &table.clients[0];
                let [_, (id, body)] = &client.bodies()[..] else {
                    panic!("not one shell")
                };
                assert!(*id == launch || Some(*id) == real);
                drawn.push((client.time(), body.motion.position));
            }
            assert_eq!(table.clients[0].matched(launch), real);
            let error = |&(time, position): &(f64, farlands_sim::Position)| {
                let (from, to) = (*truth.get(&(time as u64))?, *truth.get(&(time as u64 + 1))?);
                Some(DVec3::from(position - from).distance(DVec3::from(to - from) * time.fract()))
            };
            let errors: Vec<f64> = drawn.iter().filter_map(error).collect();
            assert!(
                errors.len() > 100 && errors.iter().all(|&own| own < 0.1),
                "{setting:?}, {speed}: {errors:.2?}"
            );

            table.server.sim_mut().remove(real.unwrap());
            let counts = Vec::from_iter((0..60).map(|_| {
                table.rest(1);
                table.clients[0].bodies().len()
            }));
            assert!(
                counts.is_sorted_by(|a, b| a >= b) && counts[59] == 1,
                "{counts:?}"
            );
        }
    }
}

#[test]
fn a_launch_that_the_server_refuses_goes_away() {
    let mut table = Table::new(void(), 1, clean(100)).seat(1);
    let launch = table.clients[0]
        .launch(|shooter| shell(shooter, 5.0))
        .unwrap();
    table.rest(10);
    assert!(table.clients[0].body(launch).is_some());
    table.rest(50);
    assert_eq!(
        (
            table.clients[0].body(launch),
            table.clients[0].matched(launch)
        ),
        (None, None)
    );
}
