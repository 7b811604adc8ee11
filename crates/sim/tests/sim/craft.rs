//! Vehicles and ships.

use crate::gravity::real_system;
use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, ramp};

#[test]
fn up_comes_from_the_wheel_contacts() {
    // The front wheels stand 3 higher over a wheelbase of 4.
    let contacts = [
        [2.0, 1.0, 3.0],
        [2.0, -1.0, 3.0],
        [-2.0, 1.0, 0.0],
        [-2.0, -1.0, 0.0],
    ]
    .map(|point| Some(DVec3::from(point)));
    for lifted in 0..5 {
        let contacts = [0, 1, 2, 3].map(|wheel| contacts[wheel].filter(|_| wheel != lifted));
        assert!(
            up_from_contacts(contacts)
                .unwrap()
                .abs_diff_eq(DVec3::new(-0.6, 0.0, 0.8), 1e-15)
        );
    }
    // One wheel on a stone: (4, -2, 0) × (4, 2, 1).
    let twisted = [
        [2.0, 1.0, 1.0],
        [2.0, -1.0, 0.0],
        [-2.0, 1.0, 0.0],
        [-2.0, -1.0, 0.0],
    ]
    .map(|point| Some(DVec3::from(point)));
    assert!(
        up_from_contacts(twisted)
            .unwrap()
            .abs_diff_eq(DVec3::new(-2.0, -4.0, 16.0).normalize(), 1e-15)
    );
    assert_eq!(
        up_from_contacts([contacts[0], None, None, contacts[3]]),
        None
    );
}

#[test]
fn a_rover_on_rough_ground_keeps_its_wheels_on_it() {
    let mut home = planet(800.0, 9.0);
    home.feature_size = Some(90.0);
    let mut sim = start(plan_of([home]));
    let mut rover = Craft::rover();
    rover.top_speed = 8.0;
    let id = sim.put(rover, over(0, 3.0, 0.0, 0.3));
    sim.drive(id, with_steering(0.03), 120);
    let (mut planted, mut tipped, mut covered, mut tilt) = (0, 0, 0.0, 0.0_f64);
    for _ in 0..3600 {
        sim.run(1);
        let (motion, point) = (sim.motion(id), sim.point(id));
        let up = motion.rotation * DVec3::Z;
        assert!(sim.wheels(id) >= 1 && sim.height(id, 0) > 0.4);
        assert!(up.dot(sim.universe().terrain(0).unwrap().ground(point).normal) > 0.92);
        // A ridge may catch its belly, and tip it for a moment.
        tipped += u32::from(sim.wheels(id) < 2);
        planted += u32::from(sim.wheels(id) == 4);
        covered += motion.velocity.length() * TICK;
        tilt = tilt.max(up.angle_between(point).to_degrees());
    }
    assert!(
        planted > 3400 && tipped < 5 && covered > 350.0 && tilt > 12.0,
        "{planted} {covered} {tilt}"
    );
}

fn with_steering(left: f32) -> Input {
    input(|input| (input.forward, input.left) = (1.0, left))
}

#[test]
fn a_rover_steers_brakes_and_reverses() {
    let mut sim = start(plan_of([planet(5000.0, 0.0)]));
    let id = sim.put(Craft::rover(), over(0, 0.0, 0.0, 0.0));
    let speed = |sim: &Sim| {
        sim.motion(id)
            .velocity
            .dot(sim.motion(id).rotation * DVec3::X)
    };
    sim.drive(id, ahead(), 900);
    assert!((21.0..22.1).contains(&speed(&sim)), "{}", speed(&sim));
    sim.drive(id, with_steering(1.0), 120);
    assert!(
        sim.motion(id).velocity.z > 5.0 && sim.wheels(id) == 4 && speed(&sim) > 15.0,
        "{:?}",
        sim.motion(id)
    );
    sim.drive(id, input(|input| input.jump = true), 240);
    assert!(sim.motion(id).velocity.length() < 0.05);
    sim.drive(id, input(|input| input.forward = -1.0), 120);
    assert!(speed(&sim) < -5.0);
}

#[test]
fn an_overturned_rover_can_be_rocked_back() {
    let mut sim = start(plan_of([planet(5000.0, 0.0)]));
    let id = sim.put(Craft::rover(), over(0, 0.0, 0.0, 0.0));
    let mut motion = sim.motion(id);
    motion.rotation *= DQuat::from_rotation_x(3.1);
    sim.set_motion(id, motion).unwrap();
    sim.run(180);
    assert!(sim.wheels(id) == 0 && (sim.height(id, 0) - 0.35).abs() < 0.05);
    sim.drive(id, ahead(), 300);
    assert_eq!(sim.wheels(id), 4);
}

#[test]
fn a_vehicle_in_a_map_takes_a_ramp_and_is_stopped_by_a_post_or_a_wall() {
    let hall = Level::room(1500, 400).point("info_vehicle", [-1300, 0, 0], &[]);
    let rise = [
        ramp([-900, -1500, 0], [-400, 1500, 100], "WALL"),
        block([-400, -1500, 0], [1500, 1500, 100], "WALL"),
    ];
    for (brushes, x, z) in [
        (rise.to_vec(), 1500.0, 100.0),
        (
            vec![block([300, 10, 0], [308, 18, 400], "WALL")],
            300.0,
            0.0,
        ),
    ] {
        let mut sim = start(Plan::of_map(
            "hall",
            bsp(&hall.clone().with(brushes), false),
        ));
        let id = sim.find("hall vehicle 1").unwrap();
        sim.set_input(id, ahead()).unwrap();
        while !sim.contacts().any(|contact| contact.normal.x < -0.9) {
            sim.run(1);
            assert!(sim.tick() < 600);
        }
        sim.run(10);
        let point = sim.point(id) / MAP_UNIT;
        assert!(
            (x - 110.0..x - 50.0).contains(&point.x) && (point.z - z - 33.0).abs() < 15.0,
            "{point}"
        );
    }
}

#[test]
fn a_walker_is_stopped_by_a_rover_gets_in_drives_and_gets_out() {
    let mut sim = start(plan_of([planet(1000.0, 0.0)]));
    let (walker, rover) = (
        sim.put(Design::Walker, over(0, 0.0, 0.0, 0.0)),
        sim.put(Craft::rover(), over(0, 0.0, 0.5, 0.0)),
    );
    sim.drive(walker, input(|input| input.activate = true), 60);
    assert_eq!(sim.walker(walker).riding, None);
    sim.drive(walker, ahead(), 120);
    assert!((2.0..2.3).contains(&(sim.point(rover).y - sim.point(walker).y)));
    sim.drive(
        walker,
        input(|input| (input.forward, input.activate) = (1.0, true)),
        180,
    );
    assert!(
        sim.walker(walker).riding == Some(rover)
            && sim.point(walker) == sim.point(rover)
            && sim.point(rover).y > 30.0
    );
    sim.drive(walker, input(|input| input.jump = true), 180);
    sim.drive(walker, input(|input| input.activate = true), 60);
    assert!(
        sim.walker(walker).is_grounded
            && (1.5..2.5).contains(&sim.point(walker).distance(sim.point(rover)))
    );
}

/// Returns the seconds that it took.
fn fly(sim: &mut Sim, ship: BodyId, planet: u16) -> f64 {
    let started = sim.tick();
    sim.set_input(ship, input(|input| input.autopilot = Some(planet)))
        .unwrap();
    sim.run(120);
    while sim.motion(ship).frame != Frame::Ground(planet) || sim.wheels(ship) < 4 {
        sim.run(1);
        let crash = sim
            .contacts()
            .find(|contact| contact.impulse > 12_000.0 * 2.0);
        assert!(
            crash.is_none() && sim.tick() < started + 9000,
            "{crash:?} {:?}",
            sim.motion(ship)
        );
    }
    (sim.tick() - started) as f64 * TICK
}

#[test]
fn a_ship_flies_from_surface_to_surface_from_any_side() {
    let mut other = planet(1500.0, 90.0);
    (other.path, other.day, other.ocean, other.seed) =
        (Path::Orbit(Orbit::new(0, 3e4)), 400.0, Some(0.0), 9);
    for longitude in [0.0, 90.0, 180.0, 233.0] {
        let mut sim = start(plan_of([planet(3000.0, 150.0), other.clone()]));
        let ship = sim.put(Craft::ship(), over(0, 0.0, longitude, 0.5));
        for planet in [1, 0] {
            let seconds = fly(&mut sim, ship, planet);
            assert!(seconds < 60.0, "{seconds} from {longitude}");
            sim.run(300);
            assert!(sim.motion(ship).velocity.length() < 0.2 && sim.wheels(ship) == 4);
        }
    }
}

#[test]
fn a_ship_flies_between_planets_of_real_size() {
    let mut sim = start(real_system());
    let ship = sim.put(Craft::ship(), over(1, 28.5, -80.6, 0.5));
    for planet in [2, 3] {
        assert!(fly(&mut sim, ship, planet) < 120.0);
    }
}

#[test]
fn a_pilot_lifts_off_hovers_turns_and_cruises() {
    let mut sim = start(plan_of([planet(2000.0, 0.0)]));
    let ship = sim.put(Craft::ship(), over(0, 0.0, 0.0, 0.0));
    sim.drive(ship, input(|input| input.up = 1.0), 60);
    sim.drive(ship, input(|input| input.jump = true), 180);
    let height = sim.height(ship, 0);
    sim.run(300);
    assert!(height > 15.0 && (sim.height(ship, 0) - height).abs() < 0.1);
    sim.drive(
        ship,
        input(|input| (input.cruise, input.turn) = (true, [0.0, 1.0, 0.0])),
        50,
    );
    sim.drive(ship, input(|input| input.cruise = true), 900);
    assert!(sim.height(ship, 0) > 1e5, "{}", sim.height(ship, 0));
}
