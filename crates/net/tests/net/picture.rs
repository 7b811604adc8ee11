//! All that is drawn is of one time.

use crate::support::*;
use farlands_net::{Client, Conditions, Event, EventKind};
use farlands_sim::{
    Body, BodyId, Craft, DVec3, Design, Frame, Location, MAP_UNIT, Mesh, Motion, NewBody, Position,
    Prop, Shape, Site,
};

/// Gives the first player a neighbour on their own path, however late the second has joined.
fn seat_two(setting: Setting, seed: u64, conditions: Conditions) -> (Table, [BodyId; 2]) {
    let mut table = Table::new(setting.plan(), seed, conditions).seat(2);
    let ids = [0, 1].map(|index| table.player(index));
    if matches!(setting, Setting::Orbit | Setting::Skimming) {
        let motion = table.ahead_of(ids[0]);
        table.server.sim_mut().set_motion(ids[1], motion).unwrap();
    }
    table.rest(120);
    (table, ids)
}

#[test]
fn bodies_and_events_are_drawn_where_they_are_beside_the_player() {
    for (setting, conditions) in Setting::ALL
        .into_iter()
        .flat_map(|own| lossy().map(|link| (own, link)))
    {
        let (mut table, ids) = seat_two(setting, 4, conditions);
        // By tick, for each player: the way to the other. And what each drew, with its time.
        let (first, mut truth, mut drawn) = (table.server.sim().tick() + 1, Vec::new(), Vec::new());
        let (mut events, mut worst_event) = (0, 0.0_f64);
        for tick in 0..400 {
            table.rest(1);
            let (sim, motions) = (table.server.sim(), ids.map(|id| table.truth(id).motion));
            truth.push([0, 1].map(|own| way(sim.now(), &motions[own], &motions[1 - own])));
            // In the frame of the body, and in absolute coordinates.
            let frame = if tick % 20 == 0 {
                motions[1].frame
            } else {
                Frame::Space
            };
            let place = sim.now().convert(&motions[1], frame).unwrap();
            if tick % 10 == 0 && tick < 300 {
                table
                    .server
                    .announce(frame, place.position, b"flash")
                    .unwrap();
            }
            for (index, client) in table.clients.iter_mut().enumerate().filter(|_| tick < 360) {
                let (moment, seen) = (
                    client.moment().unwrap(),
                    ids.map(|id| client.body(id).unwrap().motion),
                );
                drawn.push((
                    index,
                    client.time(),
                    way(&moment, &seen[index], &seen[1 - index]),
                ));
                for event in client
                    .take_events()
                    .iter()
                    .filter(|own| matches!(own.kind, EventKind::Game(_)))
                {
                    events += 1;
                    worst_event = worst_event.max(
                        way(&moment, &seen[1], &Motion::at(event.frame, event.position)).length(),
                    );
                }
            }
        }
        let error = |&(index, time, seen): &(usize, f64, DVec3)| {
            let [from, to] = [0, 1].map(|next| {
                truth[(time as u64 + next).max(first) as usize - first as usize][index]
            });
            assert!((25.0..75.0).contains(&from.length()), "{setting:?}: {from}");
            seen.distance(from.lerp(to, time.fract()))
        };
        let worst = drawn.iter().map(error).fold(0.0, f64::max);
        println!(
            "{setting:?}, {:?}: bodies within {worst:.4} m, events within {worst_event:.4} m",
            conditions.round_trip
        );
        assert!(
            worst < 0.1 && worst_event < 0.1 && events == 60,
            "{events} events"
        );
    }
}

#[test]
fn a_ship_that_hovers_high_up_does_not_sag() {
    let mut plan = Setting::Ground.plan();
    plan.bodies.push(NewBody::new(
        "ship",
        Craft::ship(),
        over(1, 0.0, 0.0, 900.0),
    ));
    let (mut table, ship) = (Table::new(plan, 1, clean(200)).seat(1), BodyId(0));
    table
        .server
        .sim_mut()
        .set_input(ship, input(|input| input.jump = true))
        .unwrap();
    table.rest(400);
    assert!(gap(&table.clients[0].body(ship).unwrap(), table.truth(ship)) < 0.02);
}

#[test]
fn an_impact_in_orbit_is_drawn_between_the_two_that_met() {
    let (mut table, [player, _]) = seat_two(Setting::Orbit, 1, clean(200));
    let balls = [-1.0, 1.0].map(|side| {
        let mut motion = table.truth(player).motion;
        motion.position = motion.position.offset([9.0, 0.0, 5.0 * side]).unwrap();
        motion.velocity.z -= 4.0 * side;
        let ball = Design::from(Prop::new(Shape::Ball(0.5), 9.0));
        table
            .server
            .sim_mut()
            .add_body("ball", Body::new(ball, motion))
            .unwrap()
    });
    let seen = (0..200).find_map(|_| {
        table.rest(1);
        table.clients[0].take_events().pop()
    });
    let at: Position = seen.unwrap().position;
    for ball in balls {
        let metres = (table.clients[0].body(ball).unwrap().motion.position - at).length();
        assert!((metres - 0.5).abs() < 0.1, "{metres}");
    }
}

#[test]
fn a_teleport_in_orbit_is_not_drawn_as_a_flight() {
    let (mut table, [player, other]) = seat_two(Setting::Orbit, 1, clean(100));
    let mut motion = table.truth(other).motion;
    motion.position = motion
        .position
        .offset(motion.velocity.normalize() * 40.0)
        .unwrap();
    table.server.sim_mut().set_motion(other, motion).unwrap();
    let mut gaps = std::collections::BTreeSet::new();
    for _ in 0..60 {
        table.rest(1);
        let seen =
            |client: &Client| gap(&client.body(player).unwrap(), &client.body(other).unwrap());
        gaps.extend(
            table
                .clients
                .iter()
                .map(|client| seen(client).round() as i64),
        );
    }
    assert!(gaps.iter().eq(&[50, 90]), "{gaps:?}");
}

/// The next event that the first client draws.
fn next_event(table: &mut Table) -> Event {
    let next = |_| {
        table.rest(1);
        table.clients[0].take_events().pop()
    };
    (0..100).find_map(next).unwrap()
}

#[test]
fn a_blast_stays_with_its_target_and_not_with_the_rocket_or_a_turning_deck() {
    for setting in [Setting::Orbit, Setting::Ship] {
        let (mut table, [player, _]) = seat_two(setting, 1, clean(200));
        let target = if setting == Setting::Ship {
            BodyId(0)
        } else {
            player
        };
        let mut motion = table.truth(target).motion;
        motion.position = motion.position.offset([0.0, 0.0, 150.0]).unwrap();
        motion.velocity.z -= 200.0;
        let rocket = Body::new(Design::from(Prop::new(Shape::Ball(0.1), 1.0)), motion);
        let rocket = table.server.sim_mut().add_body("rocket", rocket).unwrap();
        table.rest(1);
        let place = table.server.sim_mut().remove(rocket).unwrap().motion;
        let metres = (place.position - table.truth(target).motion.position).length();
        table
            .server
            .announce(place.frame, place.position, b"blast")
            .unwrap();
        let (event, seen) = (
            next_event(&mut table),
            table.clients[0].body(target).unwrap().motion,
        );
        assert!(
            ((event.position - seen.position).length() - metres).abs() < 0.1,
            "{setting:?}"
        );
        assert!(event.velocity.distance(seen.velocity) < 1.0, "{setting:?}");
    }
}

#[test]
fn a_crate_that_falls_in_a_floating_site_is_not_drawn_through_its_floor() {
    let (mut plan, mut floor) = (Setting::Ground.plan(), Mesh::default());
    floor
        .add(&Shape::Box(DVec3::new(9.0, 9.0, 0.5)).into())
        .unwrap();
    plan.sites.push(Site::of_mesh(
        "raft",
        floor,
        over(1, 0.0, 0.0, 500.0).location,
    ));
    let mut table = Table::new(plan, 1, clean(200)).seat(1);
    let place = Location::Site {
        site: 0,
        point: DVec3::Z * 6.0 / MAP_UNIT,
    };
    let id = table
        .server
        .sim_mut()
        .add(NewBody::new(
            "crate",
            Prop::new(Shape::Box(DVec3::splat(0.5)), 9.0),
            place,
        ))
        .unwrap();
    table.server.set_priority(id, f32::INFINITY);
    let height = |_| {
        table.rest(1);
        drawn(&table.clients[0], id, Frame::Site(0)).map(|point| point.z)
    };
    let lowest = (0..150).filter_map(height).fold(f64::MAX, f64::min);
    assert!((0.9..1.01).contains(&lowest), "{lowest}");
}
