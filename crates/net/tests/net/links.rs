//! Play over good links and bad.

use crate::support::*;
use farlands_net::{ClientOptions, STEP, Status, Wanderer};
use farlands_sim::{Craft, DVec3, Frame, Input, Location, NewBody, Plan, Position, Prop, Shape};
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use std::sync::Arc;

fn assert_converged(table: &Table) {
    for client in &table.clients {
        assert_eq!(client.status(), Status::Playing);
        let bodies = client.bodies();
        assert!(
            bodies
                .iter()
                .map(|body| body.0)
                .eq(table.server.sim().bodies().map(|body| body.0))
        );
        for (id, seen) in &bodies {
            let truth = table.truth(*id);
            // A crate that still rocks is seen a little late.
            let [metres, radians] = match truth.motion.velocity {
                _ if Some(*id) == client.player() => [0.0, 1e-4],
                DVec3::ZERO => [0.0005, 1e-4],
                _ => [0.02, 0.04],
            };
            let turn = seen.motion.rotation.inverse() * truth.motion.rotation;
            assert!(
                gap(seen, truth) <= metres,
                "{id:?} is {} m off",
                gap(seen, truth)
            );
            assert!(2.0 * turn.xyz().length() <= radians, "{id:?}: {turn}");
        }
    }
}

#[test]
fn every_client_converges_over_a_poor_link() {
    let mut plan = planets();
    plan.bodies.push(NewBody::new(
        "rover",
        Craft::rover(),
        over(1, 10.0, 0.4, 0.0),
    ));
    for place in 0..5 {
        let a_crate = Prop::new(Shape::Box(DVec3::splat(0.4)), 20.0);
        plan.bodies.push(NewBody::new(
            "crate",
            a_crate,
            over(1, 10.2, 0.1 * f64::from(place), 1.0),
        ));
    }
    for seed in 0..4 {
        let mut table = Table::new(plan.clone(), seed, poor()).seat(6);
        table.wander(400);
        table.clients.remove(1);
        table.add(&ClientOptions::default());
        table.wander(400);
        table.rest(700);
        assert_converged(&table);
        assert!(
            table
                .clients
                .iter()
                .any(|client| client.stats().corrections > 0)
        );
    }
}

fn places() -> [Plan; 2] {
    [
        planets(),
        map(&Level::room(400, 256).with([block([-100, -100, 0], [100, 100, 16], "WALL")])),
    ]
}

#[test]
fn an_undisturbed_walker_needs_no_correction_on_a_clean_link() {
    for plan in places() {
        for round_trip in [0, 150, 400] {
            let mut table = Table::new(apart(plan.clone()), 1, clean(round_trip)).seat(2);
            let start = table.truth(table.player(0)).clone();
            table.wander(1200);
            assert!(gap(&start, table.truth(table.player(0))) > 1.0);
            for stats in table.clients.iter().map(|client| client.stats()) {
                assert_eq!(stats.corrections, 0, "{round_trip} ms");
                assert!(stats.lead < round_trip as f64 / 1000.0 + 0.12, "{stats:?}");
            }
        }
    }
}

#[test]
fn a_poor_link_seldom_corrects_an_undisturbed_walker() {
    let mut table = Table::new(apart(planets()), 7, poor()).seat(4);
    table.wander(3600);
    for stats in table.clients.iter().map(|client| client.stats()) {
        println!("{stats:?}");
        assert!(
            stats.corrections < 20 && stats.largest_correction < 0.5 && stats.delay < 0.45,
            "{stats:?}"
        );
    }
}

#[test]
fn any_frame_rate_and_a_drifting_clock_play_without_corrections() {
    // Frames in 60 ticks, and the speed of the client's clock.
    for (frames, speed) in [
        (5, 1.0),
        (24, 1.0),
        (144, 1.0),
        (1000, 1.0),
        (60, 1.005),
        (60, 0.995),
    ] {
        let mut table = Table::new(planets(), 1, clean(60)).seat(1);
        let (mut wanderer, frame, mut settled) = (Wanderer::new(1), STEP * 60 / frames, 0);
        for tick in 0..1500 {
            for _ in tick * frames / 60..(tick + 1) * frames / 60 {
                table.clients[0].update(frame.mul_f64(speed), &wanderer.input(frame));
            }
            table.serve();
            if tick == 120 {
                settled = table.clients[0].stats().corrections;
            }
        }
        let stats = table.clients[0].stats();
        assert_eq!(stats.corrections, settled, "{frames} frames at {speed}");
        assert!(stats.bytes_sent < 1500 * 100, "{stats:?}");
    }
}

#[test]
fn play_goes_on_after_a_stall_at_either_end_and_after_an_outage() {
    let mut table = Table::new(planets(), 1, clean(80)).seat(2);
    let mut cut = clean(80);
    cut.loss = 1.0;
    for trouble in 0..3 {
        table.wander(60);
        for _ in 0..300 {
            match trouble {
                0 => table.serve(),
                1 => {
                    table
                        .clients
                        .iter_mut()
                        .for_each(|client| client.update(STEP, &Input::default()));
                    table.network.advance(STEP);
                }
                _ => {
                    table.network.set_conditions(cut);
                    table.wander(1);
                }
            }
        }
        table.network.set_conditions(clean(80));
        if trouble == 0 {
            table
                .clients
                .iter_mut()
                .for_each(|client| client.update(300 * STEP, &Input::default()));
        }
        table.wander(240);
        let before = table.clients[0].stats();
        table.wander(300);
        let after = table.clients[0].stats();
        assert!(
            after.corrections == before.corrections && after.delay < 0.3,
            "{trouble}: {before:?} {after:?}"
        );
        table.rest(200);
        assert_converged(&table);
    }
}

#[test]
fn a_large_world_comes_whole_over_a_poor_link_and_only_once() {
    let (mut plan, mut random) = (map(&Level::room(256, 128)), fastrand::Rng::with_seed(1));
    Arc::make_mut(&mut plan.sites[0].bsp).lighting = (0..3 << 20).map(|_| random.u8(..)).collect();
    let mut table = Table::new(plan.clone(), 1, poor());
    table.add(&ClientOptions::default());
    let mut progress = Vec::new();
    while table.clients[0].status() != Status::Playing {
        table.rest(1);
        assert!(
            table.server.sim().tick() < 1200,
            "{:?}",
            table.clients[0].status()
        );
        if let Status::Downloading { done, total } = table.clients[0].status() {
            assert_eq!(total, table.server.world_size() as u64);
            progress.push(done);
        }
    }
    println!("3 MiB in {} ticks", table.server.sim().tick());
    assert!(progress.is_sorted() && progress.last() > Some(&(2 << 20)));
    assert!(table.clients[0].universe().unwrap().plan().sites[0].bsp == plan.sites[0].bsp);

    let mut options = ClientOptions::default();
    options.world = table.clients[0].world().cloned();
    table.add(&options);
    table.settle();
    assert!(
        table.clients[1].status() == Status::Playing
            && table.clients[1].stats().bytes_received < 5000
    );

    let mut other = Table::new(planets(), 1, clean(0));
    other.add(&options);
    other.settle();
    assert_eq!(other.clients[0].universe().unwrap().plan().planets.len(), 2);
}

#[test]
fn a_door_opens_for_everyone_and_for_one_who_comes_later() {
    let door = block([-160, -256, 0], [-152, -128, 100], "WALL");
    let level =
        Level::room(256, 256).entity("func_door", &[("angle", "-1"), ("wait", "-1")], [door]);
    let mut table = Table::new(map(&level), 1, poor()).seat(2);
    let mut travels = Vec::new();
    for _ in 0..300 {
        table.tick(|index| input(|input| input.forward = (1 - index) as f32));
        travels.push(table.clients[1].doors()[0][0].travel);
    }
    assert!(
        travels.is_sorted()
            && travels
                .iter()
                .filter(|travel| (0.1..0.9).contains(*travel))
                .count()
                > 30
    );
    table = table.seat(1);
    table.rest(200);
    assert!(
        table
            .clients
            .iter()
            .all(|client| client.doors()[0][0].travel == 1.0)
    );
    assert_converged(&table);
}

#[test]
fn a_walk_in_a_turning_ship_needs_no_correction_and_the_ship_is_seen_round_it() {
    let (mut plan, mut ship) = (map(&Level::room(300, 128)), Craft::ship());
    (plan.sites[0].location, ship.cabin) = (Location::Aboard, Some(0));
    plan.gravity = farlands_sim::Gravity::Newton;
    let mut flying = NewBody::new("ship", ship, Position::ORIGIN);
    (flying.placement.velocity, flying.placement.spin) = (DVec3::X * 7000.0, DVec3::Y * 0.5);
    plan.bodies.push(flying);
    let mut table = Table::new(plan, 1, clean(150)).seat(1);
    table.wander(600);
    let (client, player) = (&table.clients[0], table.player(0));
    assert_eq!(
        (client.stats().corrections, table.truth(player).motion.frame),
        (0, Frame::Site(0))
    );
    let bodies = client.bodies();
    let moment = client
        .universe()
        .unwrap()
        .moment(client.time())
        .carrying(bodies.iter().map(|own| &own.1));
    let [ship, walker] = [0, 1].map(|index| {
        moment
            .convert(&bodies[index].1.motion, Frame::Space)
            .unwrap()
    });
    assert!(
        (walker.position - ship.position).length() < 11.0
            && ship.position.relative_to(Position::ORIGIN)[0] > 6e4
    );
}
