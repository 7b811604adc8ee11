//! What holds for any bodies that meet, by seeded trials. `FARLANDS_SEEDS=0..2000` runs more.

use crate::solids::*;
use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use fastrand::Rng;

/// Runs every seed, so that a failure names them all.
fn for_seeds(count: u64, trial: impl Fn(&mut Rng) -> Result<(), String>) {
    let failures: Vec<String> = seeds(count)
        .filter_map(|seed| {
            Some(format!(
                "seed {seed}: {}",
                trial(&mut Rng::with_seed(seed)).err()?
            ))
        })
        .collect();
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

macro_rules! ensure {
    ($holds:expr, $($words:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($words)*));
        }
    };
}

/// Two bodies whose centres are a few ticks from meeting at up to 2 km/s, round the origin of space.
fn collision(rng: &mut Rng) -> [Body; 2] {
    let (way, speed) = (any_way(rng), scale(rng, 1.0, 2000.0));
    let mut bodies =
        [(); 2].map(|()| Body::new(any_design(rng), Motion::at(Frame::Space, Position::ORIGIN)));
    let apart = radius(&bodies[0]) + radius(&bodies[1]) + speed * TICK * between(rng, 0.1, 3.0);
    for body in bodies.iter_mut().filter(|body| body.walker().is_none()) {
        (body.motion.rotation, body.motion.spin) = (any_turn(rng), any_way(rng) * rng.f64() * 0.3);
    }
    (bodies[1].motion.position, bodies[1].motion.velocity) =
        (at((way * -apart).into()), way * speed);
    bodies
}

/// Ticks in which the two would have passed each other.
fn duration([one, other]: &[Body; 2]) -> u32 {
    let apart = (one.motion.position - other.motion.position).length();
    (apart / one.motion.velocity.distance(other.motion.velocity) / TICK) as u32 + 20
}

fn started(plan: &Plan, bodies: &[Body], base: Motion) -> Sim {
    let mut sim = start(plan.clone());
    for mut body in bodies.iter().cloned() {
        let own = &mut body.motion;
        own.position = base
            .position
            .shifted(own.position - Position::ORIGIN)
            .unwrap();
        (own.frame, own.velocity) = (base.frame, own.velocity + base.velocity);
        sim.add_body("body", body).unwrap();
    }
    sim
}

fn two(sim: &Sim) -> [&Body; 2] {
    [0, 1].map(|id| sim.body(BodyId(id)).unwrap())
}

fn describe(bodies: &[Body]) -> String {
    let one = |body: &Body| {
        format!(
            "{:.3e} kg {:?} at {:.0}",
            body.mass(),
            parts(body)
                .iter()
                .map(|own| own.1.shape_type())
                .collect::<Vec<_>>(),
            body.motion.velocity.length()
        )
    };
    bodies.iter().map(one).collect::<Vec<_>>().join(", ")
}

/// Deep space, and a low orbit of a planet like the Earth.
fn settings() -> [(Plan, Motion); 2] {
    let mut orbit = Motion::at(Frame::Ground(0), at([6.791e6, 0.0, 0.0]));
    orbit.velocity = DVec3::Y * 7654.0;
    [
        (
            Plan::default(),
            Motion::at(Frame::Space, FAR.parse().unwrap()),
        ),
        (plan_of([planet(6.371e6, 0.0)]), orbit),
    ]
}

#[test]
fn a_collision_keeps_momentum_gains_no_energy_and_leaves_nothing_inside() {
    for_seeds(300, |rng| {
        let (bodies, (plan, base)) = (collision(rng), &settings()[rng.usize(..2)]);
        let (mut sim, what) = (started(plan, &bodies, *base), describe(&bodies));
        // Each alone shows what gravity does.
        let mut free = bodies.clone().map(|body| started(plan, &[body], *base));
        let (masses, closing) = (
            bodies.each_ref().map(Body::mass),
            bodies[1].motion.velocity.length(),
        );
        let exchanged = closing / (1.0 / masses[0] + 1.0 / masses[1]);
        let mut has_met = false;
        for _ in 0..duration(&bodies) {
            sim.run(1);
            free.iter_mut().for_each(|sim| sim.run(1));
            has_met |= sim.contacts().count() > 0;
            let alone = free.each_ref().map(|sim| sim.body(BodyId(0)).unwrap());
            let [momentum, expected] = [two(&sim), alone].map(|pair| {
                pair.iter()
                    .map(|body| (body.motion.velocity - base.velocity) * body.mass())
                    .sum::<DVec3>()
            });
            // Tides pull a body a little differently once it has been knocked off its path.
            let tide = 1e-6 * expected.length() * f64::from(base.frame != Frame::Space);
            let error = momentum.distance(expected);
            ensure!(
                error < 0.01 * exchanged + tide,
                "momentum is off by {:.3}: {what}",
                error / exchanged
            );
            let [has, had] = [two(&sim), alone].map(|pair| {
                let mean = pair
                    .iter()
                    .map(|body| body.motion.velocity * body.mass())
                    .sum::<DVec3>()
                    / (masses[0] + masses[1]);
                pair.iter().map(|body| energy(body, mean)).sum::<f64>()
            });
            ensure!(
                has < 1.01 * had,
                "energy has grown by {:.3}: {what}",
                has / had
            );
        }
        ensure!(has_met, "they have passed through each other: {what}");
        let depth = overlap(two(&sim)[0], two(&sim)[1]);
        ensure!(depth < 0.01, "they overlap by {depth:.3} m: {what}");
        Ok(())
    });
}

#[test]
fn a_velocity_that_all_share_changes_nothing() {
    for_seeds(150, |rng| {
        let (bodies, (plan, mut base)) = (collision(rng), settings()[0].clone());
        let mut still = started(&plan, &bodies, base);
        base.velocity = any_way(rng) * scale(rng, 10.0, 3e4);
        let mut moving = started(&plan, &bodies, base);
        let closing = bodies[1].motion.velocity.length();
        for _ in 0..duration(&bodies) {
            still.run(1);
            moving.run(1);
        }
        let [here, there] = [&still, &moving].map(|sim| {
            let [a, b] = two(sim).map(|body| body.motion);
            [
                DVec3::from(b.position - a.position),
                b.velocity - a.velocity,
            ]
        });
        let errors = [0, 1].map(|part| here[part].distance(there[part]) / closing);
        ensure!(
            errors[0].max(errors[1]) < 1e-3,
            "{errors:?}: {}",
            describe(&bodies)
        );
        Ok(())
    });
}

/// On hills, and often just over a seam of the cube or of a patch.
fn any_place(rng: &mut Rng, altitude: f64) -> Placement {
    let mut angle = |most: f64| [0.0, 45.0, between(rng, -most, most)][rng.usize(..3)];
    over(0, angle(90.0), angle(180.0), altitude)
}

#[test]
fn what_is_thrown_at_the_ground_stays_on_it_and_gains_no_energy() {
    let universe = start(plan_of([planet(3000.0, 40.0)]));
    for_seeds(150, |rng| {
        let (mut sim, design, speed) = (universe.clone(), any_design(rng), scale(rng, 1.0, 2000.0));
        let mut placement = any_place(rng, 8.0 + 0.1 * speed);
        placement.velocity = (any_way(rng) * 0.7 - DVec3::Z).normalize() * speed;
        let id = sim.put(design, placement);
        let mut motion = sim.motion(id);
        if sim.body(id).unwrap().walker().is_none() {
            motion.rotation = any_turn(rng);
        }
        sim.set_motion(id, motion).unwrap();
        let what = describe(&[sim.body(id).unwrap().clone()]);
        let whole = |sim: &Sim| {
            let body = sim.body(id).unwrap();
            energy(body, DVec3::ZERO) / body.mass() - 9.8 * 9e6 / sim.point(id).length()
        };
        let first = whole(&sim);
        for tick in 0..400 {
            sim.run(1);
            ensure!(
                sim.height(id, 0) > 0.0,
                "it is in the ground at tick {tick}: {what}"
            );
            ensure!(
                whole(&sim) < first + 0.01 * speed * speed + 0.1,
                "it has gained {:.2} J/kg at tick {tick}: {what}",
                whole(&sim) - first
            );
        }
        let depth = -clearance(&sim, id);
        ensure!(depth < 0.03, "it ends {depth:.3} m deep: {what}");
        Ok(())
    });
}

/// A room of 16-unit walls, whose floor has tiles of several sizes and a brush entity among them.
fn tiled_room() -> Plan {
    let tiles = (0..6).map(|index| {
        let (x, y) = (index % 3 * 470 - 700, index / 3 * 610 - 700);
        block(
            [x, y, 0],
            [x + 470, y + 610 + index / 3 * 180, 8],
            ["WALL", "TILE"][index as usize % 2],
        )
    });
    let mut tiles: Vec<_> = tiles.collect();
    let level = Level::room(700, 600)
        .entity("func_wall", &[], [tiles.remove(1)])
        .with(tiles);
    Plan::of_map("room", bsp(&level, false))
}

#[test]
fn nothing_leaves_a_room_at_any_speed() {
    let room = start(tiled_room());
    for_seeds(120, |rng| {
        let mut sim = room.clone();
        let mut motion = Motion::at(Frame::Site(0), at([0.0, 0.0, 7.6]));
        motion.velocity = any_way(rng) * scale(rng, 5.0, 2000.0);
        let body = Body::new(any_design(rng), motion);
        let what = describe(std::slice::from_ref(&body));
        let id = sim.add_body("body", body).unwrap();
        for tick in 0..200 {
            sim.run(1);
            let point = sim.point(id) / MAP_UNIT;
            let is_inside =
                point.truncate().abs().max_element() < 700.0 && (8.0..600.0).contains(&point.z);
            ensure!(is_inside, "it is at {point:.1} at tick {tick}: {what}");
        }
        Ok(())
    });
}

#[test]
fn nothing_leaves_a_ship_without_dampers_that_crashes() {
    let mut plan = plan_of([planet(3000.0, 40.0)]);
    plan.sites.push(Site::new(
        "ship",
        bsp(&Level::room(200, 128), true),
        Location::Aboard,
    ));
    (plan.sites[0].is_open, plan.sites[0].has_dampers) = (true, false);
    let empty = start(plan);
    for_seeds(12, |rng| {
        let (mut sim, mut ship, speed) = (empty.clone(), Craft::ship(), scale(rng, 10.0, 2000.0));
        let mut falling = any_place(rng, 10.0 + 0.1 * speed);
        (falling.velocity, ship.cabin) =
            ((any_way(rng) * 0.7 - DVec3::Z).normalize() * speed, Some(0));
        sim.put(ship, falling);
        let designs = [
            Design::Walker,
            any_prop(rng, 0.1, 1.0).into(),
            any_prop(rng, 0.5, 50.0).into(),
        ];
        for (design, x) in designs.into_iter().zip([-100.0, 0.0, 100.0]) {
            sim.put(
                design,
                Location::Site {
                    site: 0,
                    point: DVec3::X * x,
                },
            );
        }
        sim.run(180);
        for id in [1, 2, 3].map(BodyId) {
            let point = (sim.point(id) / MAP_UNIT - DVec3::Z * 64.0).abs();
            let is_inside = sim.motion(id).frame == Frame::Site(0)
                && point.max_element() < 200.0
                && point.z < 64.0;
            ensure!(is_inside, "{id:?} is at {point:.0} after {speed:.0} m/s");
        }
        ensure!(sim.height(BodyId(0), 0) > 1.0, "the ship is in the ground");
        Ok(())
    });
}

#[test]
fn nothing_gets_into_a_closed_map_from_outside() {
    let closed = bsp(&Level::room(200, 128), true);
    for_seeds(90, |rng| {
        let mut site = Site::new("hut", closed.clone(), Location::Space(Position::ORIGIN));
        let (mut plan, mut ship, kind) = (Plan::default(), Craft::ship(), rng.u8(..3));
        (site.is_open, site.deck_gravity, ship.cabin) = (true, Some(0.0), Some(0));
        match kind {
            0 => site.velocity = DVec3::X * 0.01,
            1 => site.location = Location::Aboard,
            _ => {}
        }
        plan.sites.push(site);
        plan.bodies
            .extend((kind == 1).then(|| NewBody::new("ship", ship, at([0.0, 0.0, 1.6]))));
        let mut sim = start(plan);
        let (way, speed) = (
            if rng.bool() {
                any_way(rng)
            } else {
                DVec3::AXES[rng.usize(..3)]
            },
            scale(rng, 100.0, 2000.0),
        );
        let mut thrown =
            Placement::from(at((DVec3::Z * 1.6 + way * between(rng, 12.0, 60.0)).into()));
        thrown.velocity = way * -speed;
        let size = scale(rng, 0.03, 0.5);
        let design = if rng.u8(..5) == 0 {
            Design::Walker
        } else {
            any_prop(rng, size, 2.0).into()
        };
        let id = sim.put(design, thrown);
        let mut has_met = false;
        for _ in 0..70 {
            sim.run(1);
            has_met |= sim.contacts().count() > 0;
            let seen = sim.now().convert(&sim.motion(id), Frame::Site(0)).unwrap();
            let point =
                (DVec3::from(seen.position - Position::ORIGIN) / MAP_UNIT - DVec3::Z * 64.0).abs();
            ensure!(
                point.truncate().max_element() > 216.0 || point.z > 80.0,
                "it is at {point:.0} in kind {kind}"
            );
        }
        ensure!(
            has_met,
            "it has passed through kind {kind}: {:?}",
            sim.body(id)
        );
        Ok(())
    });
}

#[test]
fn a_slippery_prop_slides_over_seams_without_a_bump() {
    let room = start(tiled_room());
    for_seeds(60, |rng| {
        let (mut sim, mut prop) = (room.clone(), a_box([0.6, 0.5, 0.3], 5.0));
        prop.parts[0].shape = match rng.u8(..3) {
            0 => Shape::Ball(0.15),
            1 => Shape::Cylinder {
                radius: 0.3,
                half_height: 0.15,
            },
            _ => prop.parts[0].shape.clone(),
        };
        prop.friction = 0.0;
        let (way, speed) = (any_way(rng).with_z(0.0).normalize(), scale(rng, 3.0, 35.0));
        let mut placement = Placement::from(Location::Site {
            site: 0,
            point: (way * -600.0).with_z(8.0),
        });
        (placement.heading, placement.velocity) = (360.0 * rng.f64(), way * speed);
        let id = sim.put(prop, placement);
        for _ in 0..(30.0 / speed / TICK) as u32 {
            sim.run(1);
            let off = sim.motion(id).velocity.distance(way * speed);
            ensure!(
                off < 0.05,
                "it is knocked by {off:.2} m/s at {:.0}",
                sim.point(id) / MAP_UNIT
            );
        }
        Ok(())
    });
}

#[test]
fn a_stack_of_any_masses_stands_and_stays_at_rest() {
    let grounds = [start(plan_of([planet(20_000.0, 0.0)])), start(tiled_room())];
    for_seeds(40, |rng| {
        let is_room = rng.bool();
        let (mut sim, mut height, mut ids) =
            (grounds[usize::from(is_room)].clone(), 0.0, Vec::new());
        let (ground, point) = (any_place(rng, 0.0), any_way(rng) * 500.0);
        for level in 0..rng.u8(2..6) {
            let (width, tall) = (3.0 - 0.3 * f64::from(level), between(rng, 0.2, 1.0));
            let mut placement = ground;
            match &mut placement.location {
                Location::Surface { altitude, .. } if !is_room => *altitude = height,
                location => {
                    *location = Location::Site {
                        site: 0,
                        point: point.with_z(8.0 + height / MAP_UNIT),
                    }
                }
            }
            placement.heading = 90.0 * rng.f64();
            ids.push(sim.put(a_box([width, width, tall], scale(rng, 1.0, 1e9)), placement));
            height += tall;
        }
        let points = |sim: &Sim| ids.iter().map(|&id| sim.point(id)).collect::<Vec<_>>();
        let (first, masses) = (
            points(&sim),
            ids.iter()
                .map(|&id| sim.body(id).unwrap().mass())
                .collect::<Vec<_>>(),
        );
        sim.run(120);
        let rested = points(&sim);
        let moved = first
            .iter()
            .zip(&rested)
            .map(|(a, b)| a.distance(*b))
            .fold(0.0, f64::max);
        ensure!(moved < 0.005, "it has moved by {moved:.4} m: {masses:.0?}");
        sim.run(120);
        ensure!(points(&sim) == rested, "it creeps: {masses:.0?}");
        Ok(())
    });
}

#[test]
fn bodies_that_are_dropped_on_each_other_end_apart_and_at_rest() {
    let universe = start(plan_of([planet(20_000.0, 0.0)]));
    for_seeds(30, |rng| {
        let (mut sim, mut altitude, mut ids) = (universe.clone(), 0.0, Vec::new());
        for _ in 0..4 {
            let mut design = any_design(rng);
            if let Design::Prop(prop) = &mut design {
                prop.bounce = 0.0;
            }
            let id = sim.put(
                design,
                over(0, 0.002 * rng.f64(), 0.002 * rng.f64(), altitude),
            );
            altitude += 2.0 * radius(sim.body(id).unwrap()) + 0.5;
            ids.push(id);
        }
        sim.run(900);
        let bodies: Vec<Body> = ids
            .iter()
            .map(|&id| sim.body(id).unwrap().clone())
            .collect();
        let what = describe(&bodies);
        for (index, body) in bodies.iter().enumerate() {
            let depth = -clearance(&sim, ids[index]);
            ensure!(
                depth < 0.02,
                "{index} is {depth:.3} m in the ground: {what}"
            );
            let depth = bodies[..index]
                .iter()
                .map(|other| overlap(body, other))
                .fold(0.0, f64::max);
            ensure!(depth < 0.02, "{index} is {depth:.3} m in another: {what}");
        }
        Ok(())
    });
}
