//! What a player sees from frame to frame.

use crate::support::*;
use farlands_net::{EventKind, Network, ServerOptions};
use farlands_sim::{BodyId, Craft, DVec3, Frame, Input, NewBody, Position, Prop, Shape};
use std::collections::BTreeSet;

const GROUND: Frame = Frame::Ground(1);

/// The path of a body on one client's screen.
#[derive(Default)]
struct Trail(Vec<DVec3>);

impl Trail {
    fn longest_step(&self) -> f64 {
        self.0
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .fold(0.0, f64::max)
    }

    /// The most by which a frame's move differs from the one before, beyond a share of that move.
    fn worst_jolt(&self, share: f64) -> f64 {
        let jolt = |three: &[DVec3]| {
            (three[2] - 2.0 * three[1] + three[0]).length() - share * three[1].distance(three[0])
        };
        self.0.windows(3).map(jolt).fold(0.0, f64::max)
    }
}

#[test]
fn a_runner_moves_evenly_for_everyone_as_anchors_move() {
    for (conditions, most) in [(clean(100), 0.02), (poor(), 0.06)] {
        let mut table = Table::new(planets(), 3, conditions).seat(2);
        let (runner, mut trails) = (table.player(0), [Trail::default(), Trail::default()]);
        for tick in 0..2400 {
            table.tick(|_| input(|input| input.forward = 1.0));
            for (trail, client) in trails.iter_mut().zip(&table.clients).filter(|_| tick > 240) {
                trail.0.push(drawn(client, runner, GROUND).unwrap());
            }
        }
        for trail in trails {
            assert!(trail.0[0].distance(trail.0[2000]) > 200.0);
            assert!(trail.worst_jolt(0.0) < most, "{} m", trail.worst_jolt(0.0));
        }
    }
}

#[test]
fn getting_into_a_vehicle_and_out_makes_no_pop_and_driving_is_predicted() {
    let mut plan = planets();
    plan.bodies.push(NewBody::new(
        "rover",
        Craft::rover(),
        over(1, 10.2, 0.0, 0.0),
    ));
    let mut table = Table::new(plan, 1, clean(150)).seat(2);
    table.rest(120);
    let (rover, driver) = (BodyId(0), table.player(0));
    let (mut trails, mut corrections) = ([(); 4].map(|()| Trail::default()), Vec::new());
    for tick in 0..520 {
        let driving = input(|input| {
            input.activate = tick == 10 || tick == 400;
            if (60..400).contains(&tick) {
                (input.forward, input.left, input.yaw) = (0.5, 0.2, tick as f32);
            }
        });
        table.tick(|index| {
            if index == 0 {
                driving
            } else {
                Input::default()
            }
        });
        for (trail, (client, id)) in
            trails
                .iter_mut()
                .zip([(0, driver), (0, rover), (1, driver), (1, rover)])
        {
            trail
                .0
                .push(drawn(&table.clients[client], id, GROUND).unwrap());
        }
        if tick == 60 || tick == 399 {
            assert_eq!(
                table.clients[0]
                    .body(driver)
                    .unwrap()
                    .walker()
                    .unwrap()
                    .riding,
                Some(rover)
            );
            corrections.push(table.clients[0].stats().corrections);
        }
    }
    assert_eq!(corrections[0], corrections[1]);
    assert_eq!(table.truth(driver).walker().unwrap().riding, None);
    assert!(trails[1].0[0].distance(trails[1].0[399]) > 15.0);
    // The seat is 2.8 m from where the driver stood, and the rover moves 0.2 m in a frame.
    let steps = trails.map(|trail| trail.longest_step());
    println!("longest steps: {steps:.2?}");
    assert!(steps.iter().all(|&step| step < 0.8), "{steps:?}");
}

#[test]
fn a_ship_that_lands_from_deep_space_makes_no_pop() {
    let mut plan = planets();
    let start = Position::ORIGIN.offset([300_000.0, 60_000.0, 0.0]).unwrap();
    plan.spawns
        .insert(0, start.offset([0.0, 4.5, 0.0]).unwrap().into());
    plan.bodies.push(NewBody::new("ship", Craft::ship(), start));
    let mut options = ServerOptions::default();
    options.limits.range = 1e9;
    let mut table = Table::with(plan, Network::new(1, clean(150)), &options).seat(2);
    let (ship, mut frames, mut trails) = (
        BodyId(0),
        BTreeSet::new(),
        [Trail::default(), Trail::default()],
    );
    table.server.set_priority(ship, f32::INFINITY);
    let mut truth = Trail::default();
    for tick in 0..9000 {
        let flying = input(|input| (input.activate, input.autopilot) = (tick == 10, Some(1)));
        table.tick(|index| if index == 0 { flying } else { Input::default() });
        let motion = table.truth(ship).motion;
        frames.insert(motion.frame);
        for (trail, client) in trails.iter_mut().zip(&table.clients).filter(|_| tick > 200) {
            trail.0.push(drawn(client, ship, Frame::Orbit(1)).unwrap());
        }
        let seen = table
            .server
            .sim()
            .now()
            .convert(&motion, Frame::Orbit(1))
            .unwrap();
        truth.0.push((seen.position - Position::ORIGIN).into());
        if table.truth(ship).chassis().unwrap().wheels_down() == 4 {
            break;
        }
    }
    assert_eq!(
        frames,
        BTreeSet::from([Frame::Space, Frame::Orbit(1), GROUND])
    );
    assert_eq!(table.truth(ship).chassis().unwrap().wheels_down(), 4);
    // The planet moves 10 m in a frame, and 150 m in the time by which others are drawn late.
    let jolts = [&truth, &trails[0], &trails[1]].map(|trail| trail.worst_jolt(0.25));
    assert!(jolts.iter().all(|&jolt| jolt < jolts[0] + 0.2), "{jolts:?}");
    assert!(
        table.clients[0].stats().corrections <= 2,
        "{:?}",
        table.clients[0].stats()
    );
}

#[test]
fn two_who_orbit_side_by_side_see_each_other_there() {
    let mut plan = planets();
    plan.spawns = [0.0, 5.0]
        .map(|up| Position::ORIGIN.offset([9e6, 0.0, up]).unwrap().into())
        .into();
    plan.spawns
        .iter_mut()
        .for_each(|spawn| spawn.velocity.y = 7000.0);
    let mut table = Table::new(plan, 1, clean(150)).seat(2);
    table.rest(200);
    let [own, other] = [0, 1].map(|index| table.player(index));
    let seen = gap(
        &table.clients[0].body(own).unwrap(),
        &table.clients[0].body(other).unwrap(),
    );
    assert!(
        (seen - gap(table.truth(own), table.truth(other))).abs() < 0.05,
        "{seen}"
    );
}

#[test]
fn an_impact_far_out_comes_once_and_exactly_where_it_was() {
    let mut plan = void();
    for side in [-1.0, 1.0] {
        let mut ball = NewBody::new(
            "ball",
            Prop::new(Shape::Ball(0.5), 9.0),
            Position::ORIGIN
                .offset([side * 40.0, 7.3, side * 0.1])
                .unwrap(),
        );
        ball.placement.velocity.x = -side * 7.0;
        plan.bodies.push(ball);
    }
    plan.shift(FAR.parse().unwrap()).unwrap();
    let mut table = Table::new(plan, 2, poor()).seat(3);
    let mut first = None;
    for _ in 0..600 {
        table.rest(1);
        let sim = table.server.sim();
        first = first.or(sim
            .contacts()
            .find(|contact| contact.impulse > 18.0)
            .map(|contact| (sim.tick(), contact)));
    }
    let (tick, contact) = first.unwrap();
    for client in &mut table.clients {
        let [event] = &client.take_events()[..] else {
            panic!("not one event")
        };
        assert_eq!(
            (event.tick, event.frame, event.position),
            (tick, Frame::Space, contact.position)
        );
        let EventKind::Impact {
            body,
            normal,
            impulse,
        } = event.kind
        else {
            panic!("{event:?}")
        };
        assert!(body == contact.body && normal.distance(contact.normal) < 0.017);
        assert!((impulse / contact.impulse - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_teleport_is_not_drawn_as_a_flight() {
    let mut table = Table::new(void(), 1, clean(100)).seat(2);
    let player = table.player(0);
    table.rest(30);
    let mut motion = table.truth(player).motion;
    motion.position = motion.position.offset([50.0, 0.0, 0.0]).unwrap();
    table.server.sim_mut().set_motion(player, motion).unwrap();
    let mut places = BTreeSet::new();
    for _ in 0..60 {
        table.rest(1);
        places.extend(
            table
                .clients
                .iter()
                .map(|client| drawn(client, player, Frame::Space).unwrap().x.round() as i64),
        );
    }
    assert_eq!(places, BTreeSet::from([0, 50]));
}
