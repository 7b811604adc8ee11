//! What snapshots cost.

use crate::support::*;
use farlands_net::snapshot::{Decoder, Encoder, Limits, Scene};
use farlands_net::{STEP, Wanderer};
use farlands_sim::{
    Body, Craft, DVec3, Design, Frame, MAP_UNIT, NewBody, Placement, Plan, Position, Prop, Shape,
};
use farlands_workshop::Level;
use std::collections::VecDeque;

/// Players on a planet, in a map and adrift, among craft and props that collide.
fn busy_world() -> Plan {
    let at = |metres: [f64; 3]| Placement::from(Position::ORIGIN.offset(metres).unwrap());
    let mut plan = planets();
    plan.sites = map(&Level::room(512, 256)).sites;
    plan.sites[0].location = at([0.0, 9e8, 0.0]).location;
    let mut inside = over(0, 0.0, 0.0, 0.0);
    inside.location = farlands_sim::Location::Site {
        site: 0,
        point: DVec3::Z,
    };
    let mut adrift = at([7e8, 0.0, 0.0]);
    adrift.velocity.y = 90.0;
    plan.spawns.extend([inside, adrift]);
    let ball = Design::from(Prop::new(Shape::Ball(0.5), 9.0));
    let mut thrown = at([7e8 + 5.0, 300.0, 0.0]);
    thrown.velocity.x = 8.0;
    plan.bodies.extend([
        NewBody::new("rover", Craft::rover(), over(1, 10.0, 0.5, 2.0)),
        NewBody::new("dropped", ball.clone(), over(1, 10.2, 0.0, 30.0)),
        NewBody::new("thrown", ball.clone(), thrown),
        NewBody::new("struck", ball, at([7e8 + 35.0, 300.1, 0.0])),
    ]);
    plan
}

#[test]
fn the_same_game_sends_the_same_bytes_wherever_the_world_is() {
    let plan = busy_world();
    let play = |offset: &str| {
        let mut plan = plan.clone();
        plan.shift(offset.parse().unwrap()).unwrap();
        let mut table = Table::new(plan, 1, clean(0)).seat(6);
        table.network.set_conditions(poor());
        let sizes: Vec<u64> = (0..600)
            .map(|_| {
                table.wander(1);
                table.server.traffic().snapshot_bytes
            })
            .collect();
        let events: usize = table
            .clients
            .iter_mut()
            .map(|client| client.take_events().len())
            .sum();
        assert_eq!(table.truth(table.player(2)).motion.frame, Frame::Space);
        assert!(events > 0);
        sizes
    };
    let home = play("0,0,0");
    println!("{} snapshot bytes", home[599]);
    assert!(home[599] > 20_000);
    assert!(play(FAR) == home);
}

/// What stock `delta.lst` takes for another player, if the engine's own header is 9 bits: the fields
/// that have changed, at their widths. Animation, which it would add 16 bits for, is left out.
fn goldsrc_bits(old: &Body, new: &Body) -> u64 {
    const HEADER_AND_MASK: u64 = 9 + 11;
    const ORIGIN: u64 = 18;
    const ANGLE: u64 = 16;
    let units = |body: &Body| {
        (DVec3::from(body.motion.position - Position::ORIGIN) / MAP_UNIT * 32.0).trunc()
    };
    let moved = units(old).cmpne(units(new)).bitmask().count_ones();
    let [old, new] = [old, new].map(|body| *body.walker().unwrap());
    let turned = u64::from(old.yaw != new.yaw) + u64::from(old.pitch != new.pitch);
    let fields = u64::from(moved) * ORIGIN + turned * ANGLE;
    if fields > 0 {
        HEADER_AND_MASK + fields
    } else {
        0
    }
}

/// Bits for each update of a walker, ours and GoldSrc's, against a baseline `lag` snapshots old. Ours
/// bears its share of all else in the snapshot, and GoldSrc's of nothing.
fn walking_costs(plan: Plan, lag: usize) -> [f64; 2] {
    let mut sim = start(plan);
    let viewer = sim.add_player("viewer").unwrap();
    let mut walkers: Vec<_> = (0..16)
        .map(|seed| (sim.add_player("walker").unwrap(), Wanderer::new(seed)))
        .collect();
    let (mut scene, mut decoder) = (Scene::new(sim.universe()), Decoder::new(sim.universe()));
    let (mut encoder, mut flying) = (Encoder::new(viewer, Limits::default()), VecDeque::new());

    walkers
        .iter()
        .for_each(|(id, _)| scene.set_priority(*id, f32::INFINITY));
    let (mut ours, mut theirs, mut updates, mut base) = (0, 0, 0, None::<Vec<Body>>);
    for snapshot in 0..900 {
        for _ in 0..2 {
            walkers
                .iter_mut()
                .for_each(|(id, wanderer)| sim.set_input(*id, wanderer.input(STEP)).unwrap());
            sim.step().unwrap();
            scene.capture(&sim);
        }
        let bytes = encoder.encode(&mut scene, None).unwrap();
        let received = decoder.decode(&bytes).unwrap().unwrap();
        let bodies: Vec<Body> = walkers
            .iter()
            .map(|(id, _)| sim.body(*id).unwrap().clone())
            .collect();
        for ((id, _), truth) in walkers.iter().zip(&bodies) {
            // Half of GoldSrc's steps, which are 1/32 unit and 1/65536 turn.
            let seen = decoder.newest(*id).unwrap();
            let error = DVec3::from(seen.motion.position - truth.motion.position)
                .abs()
                .max_element();
            assert!(error < MAP_UNIT / 64.0, "{error} m");
            let [got, sent] = [&seen, truth].map(|body| body.walker().unwrap());
            for turn in [got.yaw - sent.yaw, got.pitch - sent.pitch] {
                assert!(
                    ((f64::from(turn) + 180.0).rem_euclid(360.0) - 180.0).abs() < 182.0 / 65536.0,
                    "{turn}°"
                );
            }
            assert!(
                (seen.motion.rotation.inverse() * truth.motion.rotation)
                    .xyz()
                    .length()
                    < 6e-5
            );
        }
        if let Some(base) = base.as_ref().filter(|_| snapshot >= 30) {
            ours += 8 * bytes.len();
            theirs += base
                .iter()
                .zip(&bodies)
                .map(|(old, new)| goldsrc_bits(old, new))
                .sum::<u64>();
            updates += received.updates;
        }
        flying.push_back((decoder.ack().unwrap(), bodies));
        if flying.len() == lag
            && let Some((ack, bodies)) = flying.pop_front()
        {
            encoder.acknowledge(ack);
            base = Some(bodies);
        }
    }
    [ours as f64, theirs as f64].map(|bits| bits / updates as f64)
}

#[test]
fn a_walking_player_costs_fewer_bits_than_under_stock_delta_lst() {
    let mut room = map(&Level::room(3000, 256));
    room.spawns.push(
        farlands_sim::Location::Site {
            site: 0,
            point: DVec3::Z,
        }
        .into(),
    );
    for (name, plan) in [("map", room), ("planet", planets())] {
        for lag in [1, 5, 9] {
            let [ours, theirs] = walking_costs(apart(plan.clone()), lag);
            println!(
                "{name}, baseline {} ms old: {ours:.1} bits against {theirs:.1}",
                lag * 100 / 3
            );

            assert!(ours < theirs, "{name}, {lag}: {ours} against {theirs}");
        }
    }
}

#[test]
fn what_is_at_rest_or_rightly_predicted_costs_nothing() {
    let mut plan = planets();
    let ball = Prop::new(Shape::Box(DVec3::splat(0.4)), 9.0);
    plan.bodies
        .push(NewBody::new("crate", ball, over(1, -60.0, 0.0, 0.0)));
    let mut table = Table::new(plan, 1, clean(50)).seat(1);
    table.rest(400);
    let before = table.clients[0].stats();
    (0..300).for_each(|_| table.tick(|_| input(|input| input.forward = 1.0)));
    let after = table.clients[0].stats();
    assert_eq!(
        (after.updates, table.clients[0].bodies().len()),
        (before.updates, 2)
    );
    assert!(
        after.snapshot_bytes - before.snapshot_bytes <= 5 * (after.snapshots - before.snapshots)
    );
}
