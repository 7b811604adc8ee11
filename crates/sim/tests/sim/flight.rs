//! Thrust, the hover, and air.

use crate::support::*;
use farlands_workshop::Level;

fn orbiting(design: impl Into<Design>) -> (Sim, BodyId) {
    let (mut sim, mut placement) = (
        start(plan_of([planet(6.371e6, 0.0)])),
        over(0, 0.0, 0.0, 4e5),
    );
    placement.is_in_orbit = true;
    let id = sim.put(design, placement);
    (sim, id)
}

/// Metres a second that some controls change in 5 s of a low orbit.
fn gain(design: impl Into<Design>, controls: Input) -> f64 {
    let (mut sim, id) = orbiting(design);
    let mut coasting = sim.clone();
    sim.drive(id, controls, 300);
    coasting.run(300);
    sim.motion(id)
        .velocity
        .distance(coasting.motion(id).velocity)
}

#[test]
fn a_hover_brakes_no_harder_than_the_ship_can() {
    let gain = gain(Craft::ship(), input(|input| input.jump = true));
    assert!((199.0..200.01).contains(&gain), "{gain}");
}

#[test]
fn a_hover_takes_back_the_speed_of_the_cruise_drive() {
    let mut sim = start(Plan::default());
    let ship = sim.put(Craft::ship(), at([0.0; 3]));
    sim.drive(ship, input(|input| input.cruise = true), 600);
    assert!(sim.motion(ship).velocity.length() > 1e9);
    sim.drive(ship, input(|input| input.jump = true), 600);
    assert!(sim.motion(ship).velocity.length() < 0.1);
}

#[test]
fn a_walker_in_free_fall_has_a_thrust_of_one_metre_a_second_squared() {
    let gain = gain(Design::Walker, input(|input| input.forward = -1.0));
    assert!((gain - 5.0).abs() < 0.01, "{gain}");
}

#[test]
fn a_thrust_lifts_a_standing_walker_if_it_outdoes_their_weight() {
    let room = Plan::of_map("room", bsp(&Level::room(200, 600), false));
    let floor = Location::Site {
        site: 0,
        point: DVec3::ZERO,
    }
    .into();
    for (plan, place, weight) in [
        (plan_of([planet(5000.0, 0.0)]), over(0, 0.0, 0.0, 0.0), 9.8),
        (room, floor, 20.32),
    ] {
        for (extra, rise) in [(-1.0, 0.0), (2.0, 1.0)] {
            let mut sim = start(plan.clone());
            let id = sim.put(Design::Walker, place);
            sim.run(30);
            let from = sim.point(id);
            for _ in 0..60 {
                sim.apply_thrust(id, DVec3::Z * 80.0 * (weight + extra))
                    .unwrap();
                sim.run(1);
            }
            let risen = sim.point(id).distance(from);
            assert!(
                (risen - rise).abs() <= 0.2 * rise + 1e-6,
                "{weight} {extra}: {risen}"
            );
        }
    }
}

#[test]
fn air_gives_a_terminal_speed_only_if_it_is_asked_for() {
    for (density, speed) in [(0.0, 185.0), (1.2, 25.5)] {
        let mut home = planet(6.371e6, 0.0);
        (home.air_density, home.air_height) = (density, Some(1e6));
        let mut sim = start(plan_of([home]));
        // √(2 m g / (ρ C A)), with C = 0.5 and a mean shadow of 1.5 m².
        let id = sim.put(a_crate(), over(0, 0.0, 0.0, 3000.0));
        sim.run(1135);
        assert!(
            (sim.motion(id).velocity.length() - speed).abs() < 0.5,
            "{:?}",
            sim.motion(id)
        );
    }
}
