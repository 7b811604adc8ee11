//! Walkers, craft and props against each other.

use crate::solids::*;
use crate::support::*;

/// Nearly flat, so that 1 m is 1/349 of a degree.
fn plain() -> Sim {
    start(plan_of([planet(20_000.0, 0.0)]))
}

fn east(metres: f64, altitude: f64) -> Placement {
    over(0, 0.0, (metres / 20_000.0).to_degrees(), altitude)
}

fn flying(position: [f64; 3], velocity: [f64; 3]) -> Placement {
    let mut placement = Placement::from(at(position));
    placement.velocity = velocity.into();
    placement
}

#[test]
fn a_walker_lands_on_a_deck_walks_and_jumps_on_it_and_does_not_move_it() {
    let mut sim = plain();
    let deck = sim.put(a_box([30.0, 30.0, 2.0], 5e5), east(0.0, 0.0));
    let walker = sim.put(Design::Walker, east(-10.0, 6.0));
    sim.run(120);
    let (rested, from) = (sim.point(deck), sim.point(walker));
    assert!((sim.height(walker, 0) - 2.915).abs() < 0.02 && sim.walker(walker).is_grounded);
    sim.drive(walker, ahead(), 120);
    assert!(
        (15.0..16.5).contains(&sim.point(walker).distance(from)),
        "{}",
        sim.point(walker) - from
    );
    sim.drive(walker, Input::default(), 60);
    sim.drive(walker, input(|input| input.jump = true), 29);
    assert!(
        (sim.height(walker, 0) - 4.06).abs() < 0.06,
        "{}",
        sim.height(walker, 0)
    );
    sim.run(60);
    assert_eq!(sim.walker(walker).support.unwrap().body, deck);
    assert!(
        sim.point(deck).distance(rested) < 0.005 && sim.motion(walker).velocity.length() < 1e-3
    );
}

#[test]
fn a_walker_steps_onto_a_pallet_kicks_a_can_and_is_stopped_by_a_safe() {
    let mut sim = plain();
    let walker = sim.put(Design::Walker, east(0.0, 0.0));
    let can = sim.put(Prop::new(Shape::Ball(0.15), 0.3), east(2.0, 0.0));
    sim.drive(walker, ahead(), 30);
    assert!(sim.motion(can).velocity.length() > 5.0 && sim.height(walker, 0) < 0.92);
    sim.remove(can);
    sim.put(a_box([6.0, 3.0, 0.3], 200.0), east(10.0, 0.0));
    let safe = sim.put(a_box([1.0, 2.0, 1.5], 8000.0), east(13.6, 0.0));
    sim.run(180);
    assert!(
        (sim.height(walker, 0) - 1.215).abs() < 0.01,
        "{}",
        sim.height(walker, 0)
    );
    assert!(
        (sim.point(safe).y - 13.6).abs() < 0.01 && (sim.point(walker).y - 12.69).abs() < 0.02,
        "{}",
        sim.point(walker)
    );
}

#[test]
fn a_rover_carries_a_walker_and_a_crate() {
    let mut sim = plain();
    let rover = sim.put(Craft::rover(), east(0.0, 0.0));
    let riders = [
        sim.put(Design::Walker, east(0.7, 1.3)),
        sim.put(a_box([0.6; 3], 20.0), east(-0.8, 1.3)),
    ];
    sim.run(90);
    let seen = |sim: &Sim| {
        riders.map(|id| sim.motion(rover).rotation.inverse() * (sim.point(id) - sim.point(rover)))
    };
    let before = seen(&sim);
    sim.drive(
        rover,
        input(|input| (input.forward, input.left) = (0.3, 0.1)),
        240,
    );
    assert!(sim.motion(rover).velocity.length() > 6.0);
    for (now, before) in seen(&sim).into_iter().zip(before) {
        assert!(now.distance(before) < 0.1, "{now} {before}");
    }
}

#[test]
fn a_rover_drives_on_a_deck() {
    let mut sim = plain();
    sim.put(a_box([60.0, 10.0, 2.0], 1e6), east(0.0, 0.0));
    let rover = sim.put(Craft::rover(), east(-20.0, 2.1));
    sim.drive(rover, ahead(), 180);
    assert!(
        sim.wheels(rover) == 4
            && sim.point(rover).y > 0.0
            && (sim.height(rover, 0) - 2.85).abs() < 0.1
    );
}

#[test]
fn walkers_block_each_other_unless_the_plan_lets_them_pass() {
    for pass in [false, true] {
        let mut plan = plan_of([planet(20_000.0, 0.0)]);
        plan.walkers_pass = pass;
        let mut sim = start(plan);
        let mut facing = east(5.0, 0.0);
        facing.heading = 180.0;
        let ids = [
            sim.put(Design::Walker, east(0.0, 0.0)),
            sim.put(Design::Walker, facing),
        ];
        sim.set_input(ids[0], ahead()).unwrap();
        sim.drive(ids[1], ahead(), 120);
        let apart = sim.point(ids[1]).y - sim.point(ids[0]).y;
        assert!(
            if pass {
                apart < -20.0
            } else {
                (apart - 0.813).abs() < 0.01
            },
            "{apart}"
        );
    }
}

#[test]
fn walkers_who_start_in_one_place_step_apart() {
    let mut sim = plain();
    let ids = [(); 12].map(|()| sim.put(Design::Walker, east(0.0, 0.0)));
    sim.run(300);
    for (index, &id) in ids.iter().enumerate() {
        let depths = ids[..index]
            .iter()
            .map(|&other| overlap(sim.body(id).unwrap(), sim.body(other).unwrap()));
        assert!(
            depths.fold(0.0, f64::max) < 0.01 && sim.height(id, 0) < 0.92,
            "{index}"
        );
    }
}

#[test]
fn a_ship_shares_its_momentum_with_a_station_of_any_mass() {
    for mass in [100.0, 3e5, 1e9, 1e15] {
        let mut sim = start(Plan::default());
        let ship = sim.put(Craft::ship(), flying([0.0; 3], [15.0, 0.0, 0.0]));
        let station = sim.put(a_box([40.0; 3], mass), at([30.0, 0.0, 0.0]));
        sim.run(120);
        for id in [ship, station] {
            assert!(
                (sim.motion(id).velocity.x - 15.0 * 12e3 / (12e3 + mass)).abs() < 1e-3,
                "{mass}"
            );
        }
        assert!((sim.point(station).x - sim.point(ship).x - 24.5).abs() < 0.01);
    }
}

#[test]
fn a_shell_knocks_a_crate_into_a_wall_and_not_through_it() {
    let mut sim = start(Plan::default());
    sim.put(
        a_box([2.0; 3], 1e4),
        flying([-40.0, 0.0, 0.0], [1500.0, 0.0, 0.0]),
    );
    let ids = [
        sim.put(a_crate(), at([0.0; 3])),
        sim.put(a_box([0.1, 20.0, 20.0], 1e9), at([6.0, 0.0, 0.0])),
    ];
    sim.run(30);
    assert!(
        sim.point(ids[0]).x < sim.point(ids[1]).x && sim.point(BodyId(0)).x < sim.point(ids[0]).x
    );
}

#[test]
fn a_contact_in_orbit_is_reported_where_the_bodies_now_are() {
    let mut sim = start(plan_of([planet(6.371e6, 0.0)]));
    let [mut target, mut gun] = [4e5, 4e5 + 200.0].map(|altitude| over(0, 0.0, 0.0, altitude));
    (target.is_in_orbit, gun.is_in_orbit, gun.velocity) = (true, true, DVec3::Z * -900.0);
    let ship = sim.put(Craft::ship(), target);
    sim.put(Prop::new(Shape::Ball(0.04), 2.0), gun);
    let contact = (0..30)
        .find_map(|_| (sim.run(1), sim.contacts().next()).1)
        .unwrap();
    let spot = sim.motion(ship).rotation.inverse()
        * DVec3::from(contact.position - sim.motion(ship).position);
    assert!(
        contact.frame == sim.motion(ship).frame && spot.distance(DVec3::Z) < 0.1,
        "{spot}"
    );
    assert!(
        (contact.impulse / 1800.0 - 1.0).abs() < 0.01,
        "{}",
        contact.impulse
    );
}

#[test]
fn a_bouncy_box_comes_back_nearly_as_high_and_never_higher() {
    let (mut sim, mut prop) = (plain(), a_box([1.0; 3], 10.0));
    prop.bounce = 1.0;
    let id = sim.put(prop, over(0, 3.3, 2.1, 4.0));
    let heights: Vec<f64> = (0..900)
        .map(|_| (sim.run(1), sim.height(id, 0)).1)
        .collect();
    let highest = heights[60..].iter().copied().fold(0.0, f64::max);
    assert!((4.1..4.5).contains(&highest), "{highest}");
}

#[test]
fn a_rover_that_is_left_on_hills_parks() {
    let mut hills = planet(2000.0, 140.0);
    hills.feature_size = Some(600.0);
    let mut sim = start(plan_of([hills]));
    let ids: Vec<BodyId> = (0..40)
        .map(|n| sim.put(Craft::rover(), over(0, f64::from(n), f64::from(n * 9), 0.2)))
        .collect();
    sim.run(5000);
    let moving: Vec<_> = ids
        .iter()
        .map(|&id| sim.motion(id).velocity.length())
        .filter(|&speed| speed > 0.0)
        .collect();
    assert_eq!(moving, [0.0; 0]);
}

#[test]
fn what_sleeps_falls_when_its_support_is_taken_away() {
    let mut sim = plain();
    let stack = [0.0, 1.0, 2.0].map(|altitude| sim.put(a_crate(), east(0.0, altitude)));
    sim.run(120);
    assert_eq!(sim.motion(stack[2]).velocity, DVec3::ZERO);
    sim.remove(stack[0]);
    sim.run(120);
    assert!((sim.height(stack[2], 0) - 1.5).abs() < 0.01);
}

#[test]
fn a_prop_as_large_as_a_hill_is_borne_and_a_heap_is_refused() {
    let mut plan = plan_of([planet(4000.0, 60.0)]);
    plan.bodies.push(NewBody::new(
        "slab",
        a_box([800.0, 800.0, 100.0], 1e10),
        over(0, 20.0, 0.0, 30.0),
    ));
    let mut sim = start(plan.clone());
    sim.run(600);
    assert!(
        sim.height(BodyId(0), 0) > 45.0 && sim.motion(BodyId(0)).velocity.length() < 1.0,
        "{:?}",
        sim.motion(BodyId(0))
    );
    plan.bodies.extend(vec![
        NewBody::new("crate", a_crate(), over(0, 0.0, 0.0, 0.0));
        33
    ]);
    let error = Sim::new(Universe::new(plan).unwrap()).unwrap_err();
    assert!(error.to_string().contains("33 props"), "{error}");
}

#[test]
fn a_tumbling_needle_gains_no_energy_from_the_ground() {
    let (mut sim, mut placement) = (plain(), east(0.0, 10.0));
    placement.spin = DVec3::ONE;
    let id = sim.put(a_box([600.0, 0.004, 0.004], 1.0), placement);
    let first = energy(sim.body(id).unwrap(), DVec3::ZERO);
    for _ in 0..300 {
        sim.run(1);
        assert!(energy(sim.body(id).unwrap(), DVec3::ZERO) < 1.02 * first);
    }
}

#[test]
fn a_ship_that_lands_on_another_comes_to_rest() {
    let mut sim = plain();
    let mut carrier = Craft::ship();
    (carrier.half_size, carrier.mass) = (DVec3::new(9.0, 6.0, 1.0), 4e4);
    let ids = [
        sim.put(carrier, east(0.0, 0.0)),
        sim.put(Craft::ship(), east(0.0, 3.5)),
    ];
    sim.run(900);
    assert!(
        sim.wheels(ids[1]) == 4
            && ids
                .iter()
                .all(|&id| sim.motion(id).velocity.length() < 1e-3),
        "{:?}",
        ids.map(|id| sim.motion(id).velocity)
    );
}

#[test]
fn a_load_as_heavy_as_the_rover_under_it_comes_to_rest() {
    let mut sim = plain();
    let ids = [
        sim.put(Craft::rover(), east(0.0, 0.0)),
        sim.put(a_box([1.0; 3], 900.0), east(0.0, 1.25)),
    ];
    sim.run(600);
    assert_eq!(ids.map(|id| sim.motion(id).velocity), [DVec3::ZERO; 2]);
    assert!(
        (sim.height(ids[0], 0) - 0.6).abs() < 0.02,
        "{}",
        sim.height(ids[0], 0)
    );
}
