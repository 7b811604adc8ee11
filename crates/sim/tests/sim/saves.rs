//! Every honest save is taken whole, and no other does harm.

use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A room with a door, on a turning planet.
fn world() -> Sim {
    let keys = [("angle", "-1"), ("wait", "0.5")];
    let level = Level::room(192, 256).entity(
        "func_door",
        &keys,
        [block([60, -40, 0], [70, 40, 90], "WALL")],
    );
    let mut plan = plan_of([planet(300.0, 0.0)]);
    plan.planets[0].day = 200.0;
    plan.sites.push(Site::new(
        "room",
        bsp(&level, false),
        over(0, 40.0, 0.0, 0.0).location,
    ));
    start(plan)
}

fn any_prop(rng: &mut Rng) -> Prop {
    let (radius, half_height) = (0.3, 0.2);
    let shape = match rng.u8(..6) {
        0 => Shape::Ball(radius),
        1 => Shape::Cylinder {
            radius,
            half_height,
        },
        2 => Shape::Capsule {
            radius,
            half_height,
        },
        3 => Shape::Convex(
            [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::ONE]
                .map(|way| way * 0.4)
                .into(),
        ),
        _ => Shape::Box(DVec3::splat(0.35)),
    };
    let mut prop = Prop::new(shape, 20.0);
    if rng.u8(..4) == 0 {
        let mut arm = Part::from(Shape::Box(DVec3::new(0.3, 0.1, 0.1)));
        arm.offset = DVec3::X * 0.4;
        prop.parts.push(arm);
    }
    prop
}

/// One of the things that a game does between ticks.
fn meddle(sim: &mut Sim, rng: &mut Rng, has_terrain: bool) {
    let point = DVec3::from([(); 3].map(|()| rng.f64()));
    let place = match rng.u8(..8) {
        0 => at((point + 5000.0).into()).into(),
        1 if has_terrain => over(0, 0.2 * point.x, 0.2 * point.y, point.z),
        _ => Location::Site {
            site: 0,
            point: point * 120.0 - DVec3::new(90.0, 60.0, 0.0),
        }
        .into(),
    };
    let some = rng.choice(sim.bodies()).map(|body| body.0);
    match (rng.u8(..10), some) {
        (0, Some(id)) => _ = sim.remove(id),
        (1, Some(id)) => sim.apply_thrust(id, (point - 0.5) * 9000.0).unwrap(),
        (2, Some(id)) => sim.set_motion(id, sim.motion(id)).unwrap(),
        (3 | 4, Some(id)) => {
            let controls = input(|input| {
                (input.forward, input.yaw) = (f32::from(rng.u8(..2)), 360.0 * rng.f32());
                (input.duck, input.activate) = (rng.bool(), rng.bool());
            });
            sim.set_input(id, controls).unwrap();
        }
        (6, Some(id)) if rng.bool() => {
            let other = Target::Body(rng.choice(sim.bodies()).unwrap().0);
            let kinds = [
                Tie::Fixed,
                Tie::Hinge { axis: DVec3::X },
                Tie::Rope { length: 1.0 },
            ];
            let joint = sim.joint_at(id, other, kinds[rng.usize(..3)], point);
            // Some name a walker, or one body twice.
            _ = joint.and_then(|joint| sim.join(joint));
        }
        (7, _) if rng.bool() => {
            _ = rng
                .choice(sim.joints())
                .map(|own| own.0)
                .map(|id| sim.unjoin(id))
        }
        (5, _) if rng.u8(..4) == 0 => _ = sim.put(Craft::rover(), place),
        (5, _) => _ = sim.put(Design::Walker, place),
        _ if sim.bodies().len() < 14 => _ = sim.put(any_prop(rng), place),
        _ => {}
    }
}

#[test]
fn a_save_at_any_moment_goes_on_with_the_same_bits() {
    let empty = world();
    for seed in seeds(2) {
        let (mut sim, mut rng) = (empty.clone(), Rng::with_seed(seed));
        for round in 0..150 {
            (0..rng.u8(..3)).for_each(|_| meddle(&mut sim, &mut rng, seed % 4 == 3));
            let save = sim.save();
            let mut resumed = Sim::resume(sim.universe(), &save)
                .unwrap_or_else(|error| panic!("seed {seed}, round {round}: {error}"));
            assert!(resumed.save() == save, "seed {seed}, round {round}");
            // The long pauses let props fall asleep.
            let ticks = if rng.u8(..12) == 0 { 150 } else { rng.u32(..4) };
            sim.run(ticks);
            resumed.run(ticks);
            assert_eq!(resumed.hash(), sim.hash(), "seed {seed}, round {round}");
        }
    }
}

fn mend_checksum(save: &mut [u8]) {
    let (covered, sum) = save.split_last_chunk_mut().unwrap();
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    *sum = covered
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, mix)
        .to_le_bytes();
}

/// Keeps the length, so that most of what follows is still read as it was meant.
fn mutate(save: &mut [u8], rng: &mut Rng) {
    let place = rng.usize(15..save.len() - 16);
    match rng.u8(..6) {
        0 => save[place] ^= 1 << rng.u8(..8),
        1 => save[place] = rng.u8(..),
        2 => {
            let extreme = rng
                .choice([f64::NAN, f64::INFINITY, -1.0, 0.0, 1e-300, 1e9, -1e17, 1e29])
                .unwrap();
            // These are the last bytes of floats near 1.
            let end =
                (place + 7..save.len() - 8).find(|&end| matches!(save[end] & 0x7f, 0x3f | 0x40));
            let end = end.unwrap_or(place + 7);
            save[end - 7..=end].copy_from_slice(&extreme.to_le_bytes());
        }
        // Small numbers are indices, counts and flags.
        _ => {
            let small = (place..save.len() - 8).find(|&at| (1..16).contains(&save[at]));
            save[small.unwrap_or(place) - rng.usize(..2)] = rng.u8(..12);
        }
    }
}

#[test]
fn a_forged_save_is_refused_or_runs() {
    let (empty, mut counts, mut panics) = (world(), [0; 2], Vec::new());
    for seed in seeds(2) {
        let (mut sim, mut rng) = (empty.clone(), Rng::with_seed(seed));
        for _ in 0..25 {
            meddle(&mut sim, &mut rng, false);
            sim.run(rng.u32(..20));
        }
        sim.run(200 * rng.u32(..2));
        (0..rng.u8(..3)).for_each(|_| meddle(&mut sim, &mut rng, false));
        let save = sim.save();
        for round in 0..500 {
            let (mut forged, mut rng) = (save.clone(), Rng::with_seed(1000 * seed + round));
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut forged, &mut rng));
            mend_checksum(&mut forged);
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                let mut sim = Sim::resume(sim.universe(), &forged)?;
                for _ in 0..6 {
                    _ = sim.contacts().count();
                    // A forged body may be at the edge of space.
                    _ = sim.step();
                    meddle(&mut sim, &mut rng, false);
                }
                Ok(sim.save())
            }));
            match outcome {
                Ok(Ok(_)) => counts[0] += 1,
                Ok(Err(SimError::Save(_))) => counts[1] += 1,
                _ => panics.push((seed, round)),
            }
        }
    }
    println!("{} ran and {} were refused", counts[0], counts[1]);
    assert_eq!(panics, [], "each is a seed and a round");
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn a_refusal_says_what_is_wrong() {
    let mut sim = world();
    let id = sim.put(
        Design::Walker,
        Location::Site {
            site: 0,
            point: DVec3::new(30.0, 0.0, 1.0),
        },
    );
    sim.drive(id, input(|input| input.forward = 0.375), 30);
    let (mut motion, speed) = (sim.motion(id), 1.234_f64);
    motion.velocity.x = speed;
    sim.set_motion(id, motion).unwrap();
    let (save, travel) = (sim.save(), sim.doors()[0][0].travel);
    let refusal = |old: &[u8], new: &[u8]| {
        let mut forged = save.clone();
        let place = save
            .windows(old.len())
            .position(|bytes| bytes == old)
            .unwrap();
        forged[place..][..new.len()].copy_from_slice(new);
        let unmended = Sim::resume(sim.universe(), &forged).unwrap_err();
        assert!(unmended.to_string().contains("checksum"), "{unmended}");
        mend_checksum(&mut forged);
        Sim::resume(sim.universe(), &forged)
            .unwrap_err()
            .to_string()
    };
    for (error, words) in [
        (
            refusal(&travel.to_le_bytes(), &7.0_f64.to_le_bytes()),
            "a door is off its track",
        ),
        (
            refusal(&speed.to_le_bytes(), &f64::NAN.to_le_bytes()),
            "body 0: `velocity` is NaN",
        ),
        (
            refusal(&0.375_f32.to_le_bytes(), &9.0_f32.to_le_bytes()),
            "body 0: its input",
        ),
        (refusal(b"save\n\x03", b"save\n\x04"), "of version 4"),
        (refusal(b"room", b"hall"), "other planets, sites or doors"),
    ] {
        assert!(error.contains(words), "{error}");
    }
    assert!((0..save.len()).all(|length| Sim::resume(sim.universe(), &save[..length]).is_err()));
}

#[test]
fn a_save_is_refused_in_a_world_that_differs_but_not_for_its_looks() {
    let sim = world();
    type Change = fn(&mut Plan);
    let cases: [(Change, Option<&str>); 6] = [
        (
            |plan| plan.planets[0].radius += 1.0,
            Some("another radius for `home`"),
        ),
        (
            |plan| plan.planets[0].seed += 1,
            Some("another terrain for `home`"),
        ),
        (
            |plan| plan.gravity = Gravity::Flat(3.0),
            Some("another law of gravity"),
        ),
        (
            |plan| plan.sites[0].heading = 5.0,
            Some("another place for `room`"),
        ),
        (|plan| plan.planets[0].look.shines = true, None),
        (|plan| plan.shift(FAR.parse().unwrap()).unwrap(), None),
    ];
    for (change, words) in cases {
        let mut plan = sim.universe().plan().clone();
        change(&mut plan);
        let error = Sim::resume(&Universe::new(plan).unwrap(), &sim.save())
            .err()
            .map(|own| own.to_string());
        assert!(
            error.is_some() == words.is_some()
                && error
                    .iter()
                    .zip(words)
                    .all(|(own, words)| own.contains(words)),
            "{error:?}"
        );
    }
}
