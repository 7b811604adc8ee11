//! The same bits wherever the world is, on any threads, and after a save.

use crate::cabins::{inside, site, with_ship};
use crate::support::*;
use farlands_workshop::Level;
use fastrand::Rng;

/// Most of it is in absolute coordinates, and so is really moved by an offset.
fn busy_plan(seed: u64) -> Plan {
    let mut rng = Rng::with_seed(seed);
    let mut number = move |most: f64| (2.0 * rng.f64() - 1.0) * most;
    let mut home = planet(300.0, 8.0);
    (home.path, home.day, home.ocean) = (
        Path::Fixed(at([number(50.0), 900.0, 0.0])),
        200.0,
        Some(-1.0),
    );
    let mut flying = Placement::from(at([0.0, 30.0, 40.0]));
    flying.spin = DVec3::new(0.1, 0.2, 0.3);
    let mut plan = with_ship(plan_of([home]), flying, |cabin| {
        cabin.has_dampers = seed.is_multiple_of(2)
    });
    plan.sites.push(Site::new(
        "room",
        bsp(&Level::room(256, 256), false),
        Location::Space(at([400.3, 0.0, 7.7])),
    ));
    let in_room = Location::Site {
        site: 1,
        point: DVec3::new(0.0, 0.0, 30.0),
    };
    plan.bodies
        .extend([Design::Walker, a_crate()].map(|design| NewBody::new("inside", design, in_room)));
    plan.sites
        .push(site("raft", Location::Space(at([0.0, 120.0, 0.0]))));
    (plan.sites[2].velocity, plan.sites[2].spin) = (DVec3::X * 3.0, DVec3::Z * 0.2);
    plan.sites
        .push(site("station", over(0, 0.0, 0.0, 100.0).location));
    plan.sites[3].is_in_orbit = true;
    for site in [0, 2, 3] {
        let aboard = |(design, x): (Design, f64)| {
            NewBody::new("aboard", design, inside(site, [x, 0.0, 5.0]))
        };
        plan.bodies
            .extend([(Design::Walker, -100.0), (a_crate(), 0.0)].map(aboard));
    }
    for index in 0..24 {
        // They meet in the middle, collide, and fall on the planet.
        let way = DVec3::new(number(25.0), number(25.0), number(25.0));
        let mut placement = Placement::from(at(way.into()));
        (placement.velocity, placement.spin) =
            (way * -1.5 + DVec3::Y * 130.0, DVec3::splat(number(2.0)));
        let design = if index < 8 {
            one_of_each()[index % 4].clone()
        } else {
            a_crate()
        };
        plan.bodies.push(NewBody::new("adrift", design, placement));
    }
    let mut bullet = Placement::from(at([-3000.0, 0.0, 0.0]));
    bullet.velocity = DVec3::X * 40_000.0;
    plan.bodies.push(NewBody::new(
        "bullet",
        Prop::new(Shape::Ball(0.1), 1.0),
        bullet,
    ));
    plan
}

/// With a fixed joint, a hinge and a rope among the crates.
fn busy(plan: Plan) -> Sim {
    let mut sim = start(plan);
    let kinds = [
        Tie::Fixed,
        Tie::Hinge { axis: DVec3::Z },
        Tie::Rope { length: 9.0 },
    ];
    for (id, kind) in (20..).step_by(2).zip(kinds) {
        let joint = sim.joint_at(BodyId(id), Target::Body(BodyId(id + 1)), kind, DVec3::X);
        sim.join(joint.unwrap()).unwrap();
    }
    sim
}

fn hashes(sim: &mut Sim, ticks: u32) -> Vec<u64> {
    let ids: Vec<BodyId> = sim.bodies().map(|body| body.0).collect();
    let step = |_| {
        for &id in &ids {
            let mut rng = Rng::with_seed(id.0 + sim.tick() / 40);
            let controls = input(|input| {
                (input.forward, input.left, input.yaw) =
                    (rng.f32(), rng.f32() - 0.5, 90.0 * rng.f32())
            });
            sim.set_input(id, controls).unwrap();
        }
        sim.step().unwrap();
        sim.hash()
    };
    (0..ticks).map(step).collect()
}

fn first_difference(a: &[u64], b: &[u64]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a != b)
}

#[test]
fn a_run_has_the_same_bits_at_random_offsets() {
    let mut rng = Rng::with_seed(1);
    for seed in 0..3 {
        let (plan, mut home) = (busy_plan(seed), busy(busy_plan(seed)));
        let mut expected = hashes(&mut home, 45);
        assert!(
            home.bodies()
                .filter(|body| body.2.motion.frame == Frame::Space)
                .count()
                > 20
        );
        expected.extend(hashes(&mut home, 355));
        assert!(
            home.bodies()
                .filter(|body| body.2.motion.frame == Frame::Ground(0))
                .count()
                > 5
        );
        for bits in [40, 75, 126] {
            let offset =
                Displacement::from_steps([(); 3].map(|()| rng.i128(..) >> (128 - bits) | 1))
                    .unwrap();
            let mut moved = plan.clone();
            moved.shift(offset).unwrap();
            let mut far = busy(moved);
            assert_eq!(
                first_difference(&hashes(&mut far, 400), &expected),
                None,
                "at {offset}"
            );
            for (id, ..) in home.bodies() {
                assert_eq!(
                    far.position(id).unwrap() - home.position(id).unwrap(),
                    offset
                );
            }
        }
    }
}

#[test]
fn the_hash_sees_one_bit_of_position_velocity_or_rotation() {
    let changes: [fn(&mut Motion); 4] = [
        |_| {},
        |motion| motion.position = motion.position.offset([2.5e-10, 0.0, 0.0]).unwrap(),
        |motion| motion.velocity.y = motion.velocity.y.next_up(),
        |motion| motion.rotation.w = motion.rotation.w.next_down(),
    ];
    let hashes = changes.map(|change| {
        let (mut sim, mut motion) = (
            start(Plan::default()),
            Motion::at(Frame::Space, Position::ORIGIN),
        );
        change(&mut motion);
        sim.add_body("a", Body::new(a_crate(), motion)).unwrap();
        sim.hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), 4);
}

#[test]
fn the_thread_count_changes_no_bit() {
    let run = |threads: usize| {
        let mut sim = busy(busy_plan(7));
        for index in 0..400 {
            let longitude = f64::from(index) * 0.9;
            sim.put(
                one_of_each()[index as usize % 2].clone(),
                over(0, 0.0, longitude, 0.0),
            );
            sim.put(
                a_crate(),
                at([f64::from(index % 5) * 1e4, 1e5, f64::from(index) * 0.3]),
            );
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| hashes(&mut sim, 30))
    };
    let expected = run(1);
    assert!(run(2) == expected && run(7) == expected);
}

#[test]
fn a_clone_a_save_and_a_shift_go_on_with_the_same_bits() {
    let mut sim = busy(busy_plan(2));
    for ticks in [38, 200, 130] {
        hashes(&mut sim, ticks);
        let mut shifted = sim.clone();
        shifted.shift(FAR.parse().unwrap()).unwrap();
        let resumed = Sim::resume(sim.universe(), &shifted.save()).unwrap();
        assert_eq!(resumed.position(BodyId(3)), shifted.position(BodyId(3)));
        let others = [sim.clone(), shifted, resumed];
        let expected = hashes(&mut sim, 100);
        for (index, mut other) in others.into_iter().enumerate() {
            assert_eq!(
                first_difference(&hashes(&mut other, 100), &expected),
                None,
                "{index}"
            );
        }
    }
}

#[test]
fn a_body_stepped_alone_keeps_up_with_the_simulation() {
    for design in &one_of_each()[..3] {
        let mut sim = start(plan_of([planet(400.0, 15.0)]));
        let id = sim.put(design.clone(), over(0, 5.0, 5.0, 0.0));
        let (mut alone, controls) = (
            sim.body(id).unwrap().clone(),
            input(|input| (input.forward, input.up) = (1.0, 0.5)),
        );
        sim.drive(id, controls, 300);
        (0..300).for_each(|tick| {
            alone
                .step(&controls, &Surroundings::new(sim.universe(), tick, &[]))
                .unwrap()
        });
        assert_eq!(Some(&alone), sim.body(id));
    }
}
