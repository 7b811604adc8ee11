//! Properties of the snapshot codec, without sockets.

use crate::support::*;
use farlands_net::snapshot::{Decoder, Encoder, LONGEST, Limits, Own, Scene};
use farlands_sim::{
    Body, BodyId, Craft, DQuat, DVec3, Design, Frame, Kind, Motion, NewBody, Position, Prop, Shape,
    Sim,
};
use fastrand::Rng;
use std::collections::HashMap;

fn any_vector(random: &mut Rng, most: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0)) * most.powf(random.f64())
}

fn any_motion(random: &mut Rng) -> Motion {
    let position = Position::ORIGIN
        .offset(any_vector(random, 1e27) + DVec3::X * 1e8)
        .unwrap();
    let frame = [Frame::Space, Frame::Orbit(1), Frame::Ground(1)][random.usize(..3)];
    let mut motion = Motion::at(frame, position);
    if frame != Frame::Space {
        motion.position = Position::ORIGIN
            .offset(any_vector(random, 2.0).normalize() * 1000.0)
            .unwrap();
    }
    motion.rotation = DQuat::from_scaled_axis(any_vector(random, 9.0));
    motion.velocity = any_vector(random, if frame == Frame::Space { 1e12 } else { 30.0 });
    motion.spin = any_vector(random, 9.0);
    motion
}

/// Adds, removes, moves and marks bodies at random, and makes a step.
fn stir(sim: &mut Sim, scene: &mut Scene, marks: &mut HashMap<BodyId, Vec<u8>>, random: &mut Rng) {
    let ids: Vec<BodyId> = sim.bodies().map(|body| body.0).collect();
    let id = ids[random.usize(..ids.len())];
    match random.u8(..8) {
        0 | 1 if ids.len() < 40 => {
            let ball = Prop::new(Shape::Ball(0.1 + random.f64()), 5.0);
            let design =
                [Design::Walker, Craft::ship().into(), ball.into()][random.usize(..3)].clone();
            sim.add_body("body", Body::new(design, any_motion(random)))
                .unwrap();
        }
        2 if id != ids[0] => drop(sim.remove(id)),
        3 => sim.set_motion(id, any_motion(random)).unwrap(),
        4 => {
            marks.insert(id, (0..random.usize(..40)).map(|_| random.u8(..)).collect());
            scene.set_state(id, &marks[&id]).unwrap();
        }
        5 => scene.set_priority(id, [0.0, 1.0, f32::INFINITY][random.usize(..3)]),
        6 => {
            let Motion {
                frame, position, ..
            } = any_motion(random);
            scene.announce(frame, position, b"bang").unwrap();
        }
        _ => {}
    }
    sim.step().unwrap();
    scene.capture(sim);
}

fn world(budget: usize) -> (Sim, Scene, Encoder, Decoder) {
    let mut sim = start(planets());
    let (viewer, mut limits) = (sim.add_player("viewer").unwrap(), Limits::default());
    (limits.budget, limits.range) = (budget, 1e20);
    let (scene, decoder) = (Scene::new(sim.universe()), Decoder::new(sim.universe()));
    (sim, scene, Encoder::new(viewer, limits), decoder)
}

#[test]
fn whatever_is_lost_repeated_or_reordered_what_is_read_was_true() {
    for seed in 0..12 {
        let (mut random, mut marks) = (Rng::with_seed(seed), HashMap::new());
        let (mut sim, mut scene, mut encoder, mut decoder) = world(random.usize(100..1200));
        let (mut flying, mut acks, mut past) = (Vec::new(), Vec::new(), Vec::<Sim>::new());
        let (mut losses, mut checked) = ([0.0; 2], 0);
        for tick in 0..700 {
            if tick % 100 == 0 {
                losses = [(); 2].map(|()| [0.0, 0.3, 0.3, 1.0][random.usize(..4)]);
            }
            stir(&mut sim, &mut scene, &mut marks, &mut random);
            past.push(sim.clone());
            let own = Own::of(&sim, BodyId(0)).filter(|_| random.bool());
            let bytes = encoder.encode(&mut scene, own.as_ref()).unwrap();
            assert!(bytes.len() <= LONGEST);
            flying.extend(
                std::iter::repeat_n((bytes, own), random.usize(1..3))
                    .filter(|_| random.f64() >= losses[0]),
            );
            while flying.len() > random.usize(..4) {
                let (bytes, own) = flying.swap_remove(random.usize(..flying.len()));
                let before: HashMap<_, _> =
                    decoder.ids().map(|id| (id, decoder.newest(id))).collect();
                let Some(received) = decoder.decode(&bytes).unwrap() else {
                    continue;
                };
                assert_eq!(received.own, own);
                for id in decoder
                    .ids()
                    .filter(|id| before.get(id) != Some(&decoder.newest(*id)))
                {
                    let (seen, truth) = (
                        decoder.newest(id).unwrap(),
                        past[received.tick as usize - 1].body(id).unwrap(),
                    );
                    assert!(gap(&seen, truth) < 0.00043, "seed {seed}");
                    let most = if truth.walker().is_some() {
                        0.102
                    } else {
                        0.026
                    };
                    assert!(seen.motion.velocity.distance(truth.motion.velocity) < most);
                    assert!(seen.motion.rotation.dot(truth.motion.rotation).abs() > 1.0 - 1e-8);
                    assert!(!matches!(truth.kind, Kind::Prop(_)) || seen.kind == truth.kind);
                    checked += 1;
                }
                acks.extend(decoder.ack().filter(|_| random.f64() >= losses[1]));
            }
            while acks.len() > random.usize(..4) {
                encoder.acknowledge(acks.swap_remove(random.usize(..acks.len())));
            }
        }
        sim.bodies()
            .for_each(|(id, ..)| scene.set_priority(id, f32::INFINITY));
        for _ in 0..150 {
            sim.step().unwrap();
            scene.capture(&sim);
            decoder
                .decode(&encoder.encode(&mut scene, None).unwrap())
                .unwrap();
            encoder.acknowledge(decoder.ack().unwrap());
        }
        assert!(
            decoder.ids().eq(sim.bodies().map(|body| body.0)),
            "seed {seed}"
        );
        for id in decoder.ids() {
            assert_eq!(
                decoder.state(id),
                marks
                    .get(&id)
                    .map(Vec::as_slice)
                    .filter(|mark| !mark.is_empty())
            );
        }
        assert!(checked > 100, "seed {seed}: {checked}");
    }
}

#[test]
fn a_damaged_snapshot_changes_nothing_or_gives_bodies_that_could_be() {
    let (mut random, mut marks) = (Rng::with_seed(1), HashMap::new());
    let (mut sim, mut scene, mut encoder, mut decoder) = world(400);
    let mut outcomes = [0; 2];
    for _ in 0..300 {
        stir(&mut sim, &mut scene, &mut marks, &mut random);
        let own = Own::of(&sim, BodyId(0)).filter(|_| random.bool());
        let bytes = encoder.encode(&mut scene, own.as_ref()).unwrap();
        for _ in 0..40 {
            let mut damaged = bytes.clone();
            match random.u8(..6) {
                0 => damaged.truncate(random.usize(..bytes.len())),
                1 => damaged[random.usize(..bytes.len())..].fill_with(|| random.u8(..)),
                _ => damaged[random.usize(..bytes.len())] ^= 1 << random.u8(..8),
            }
            let mut victim = decoder.clone();
            let is_read = victim.decode(&damaged).is_ok();
            outcomes[usize::from(is_read)] += 1;
            victim.play(sim.tick() as f64 - 0.5);
            for id in victim.ids() {
                assert!(is_read || victim.newest(id) == decoder.newest(id));
                victim
                    .shown(id, 9.0)
                    .inspect(|body| body.check(sim.universe()).unwrap());
            }
            assert!(is_read || victim.ack() == decoder.ack());
        }
        decoder.decode(&bytes).unwrap();
        encoder.acknowledge(decoder.ack().unwrap());
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn within_a_budget_the_near_come_oftener_and_nobody_starves() {
    let mut sim = start(void());
    let (viewer, mut limits) = (sim.add_player("viewer").unwrap(), Limits::default());
    (limits.budget, limits.range) = (120, 3000.0);
    let ids: Vec<BodyId> = (1..=400)
        .map(|place| {
            let mut body = NewBody::new(
                "drifter",
                Design::Walker,
                Position::ORIGIN
                    .offset([f64::from(place) * 10.0 - 5.0, 0.0, 0.0])
                    .unwrap(),
            );
            body.placement.velocity.y = 1.0;
            sim.add(body).unwrap()
        })
        .collect();
    let (mut scene, mut decoder) = (Scene::new(sim.universe()), Decoder::new(sim.universe()));
    let (mut encoder, mut counts) = (Encoder::new(viewer, limits), vec![0; ids.len()]);
    scene.set_priority(ids[399], 400.0);
    for _ in 0..600 {
        sim.step().unwrap();
        scene.capture(&sim);
        let bytes = encoder.encode(&mut scene, None).unwrap();
        assert!(bytes.len() <= 120, "{}", bytes.len());
        decoder.decode(&bytes).unwrap();
        encoder.acknowledge(decoder.ack().unwrap());
        for (count, &id) in counts.iter_mut().zip(&ids) {
            *count += u32::from(
                decoder
                    .newest(id)
                    .is_some_and(|seen| gap(&seen, sim.body(id).unwrap()) < 0.001),
            );
        }
    }
    assert!(
        counts[0] > 2 * counts[20] && counts[20] > counts[299] && counts[399] > 2 * counts[20],
        "{counts:?}"
    );
    assert!(
        counts[..300].iter().all(|&count| count > 20) && counts[300..399] == [0; 99],
        "{counts:?}"
    );
}

#[test]
fn a_shape_too_long_for_a_snapshot_comes_from_the_plan_or_ahead_of_its_body() {
    let mut random = Rng::with_seed(1);
    let mut rock = |size| {
        Prop::new(
            Shape::Convex(
                (0..99)
                    .map(|_| any_vector(&mut random, 1.0) * size)
                    .collect(),
            ),
            5.0,
        )
    };
    let (mut plan, at) = (void(), |x| Position::ORIGIN.offset([x, 0.0, 0.0]).unwrap());
    plan.bodies
        .push(NewBody::new("planned", rock(1.0), at(10.0)));
    let mut table = Table::new(plan, 1, clean(0)).seat(1);
    let added = table
        .server
        .sim_mut()
        .add(NewBody::new("added", rock(2.0), at(20.0)))
        .unwrap();
    table.rest(20);
    for id in [BodyId(0), added] {
        assert_eq!(
            table.clients[0].body(id).unwrap().kind,
            table.truth(id).kind
        );
    }
}
