//! Laws, orbits, frames and extremes.

use crate::support::*;
use std::f64::consts::TAU;

/// The worst relative change of a low orbit's radius.
fn orbit_error(planet: Planet, design: Design, altitude: f64, orbits: f64) -> f64 {
    let mut sim = start(plan_of([planet]));
    let mut placement = over(0, 0.0, 0.0, altitude);
    (placement.is_in_orbit, placement.heading) = (true, 40.0);
    let id = sim.put(design, placement);
    let (radius, speed) = (
        sim.point(id).length(),
        sim.now()
            .convert(&sim.motion(id), Frame::Space)
            .unwrap()
            .velocity
            .length(),
    );
    let errors = (0..(orbits * TAU * radius / speed / TICK / 16.0) as u64).map(|_| {
        sim.run(16);
        (sim.point(id).length() / radius - 1.0).abs()
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn a_low_orbit_of_a_small_spinning_planet_keeps_its_radius() {
    for (design, orbits) in [
        (Craft::ship().into(), 100.0),
        (Design::Walker, 5.0),
        (a_crate(), 2.0),
    ] {
        let mut home = planet(4000.0, 50.0);
        home.day = 900.0;
        let error = orbit_error(home, design, 300.0, orbits);
        assert!(error < 1e-6, "{error} in {orbits} orbits");
    }
}

#[test]
#[ignore = "takes 33 million ticks"]
fn a_low_orbit_of_the_earth_keeps_its_radius_for_100_orbits() {
    let mut earth = Planet::new("Earth", 6.371e6, 5.9722e24);
    earth.day = 86_164.0;
    let error = orbit_error(earth, Craft::ship().into(), 4e5, 100.0);
    assert!(error < 1e-6, "{error}");
}

#[test]
fn each_law_gives_its_worked_value() {
    let pull = |gravity: Gravity, radius: f64, mass: f64, distance: f64| {
        let mut plan = plan_of([Planet::new("a", radius, mass)]);
        plan.gravity = gravity;
        start(plan)
            .now()
            .gravity(Frame::Space, at([distance, 0.0, 0.0]))
    };
    let [earth, moon] = [(6.371e6, 5.9722e24), (1.7374e6, 7.342e22)]
        .map(|(radius, mass)| pull(Gravity::Newton, radius, mass, radius).x);
    assert!((earth + 9.820).abs() < 1e-3 && (moon / earth - 0.165).abs() < 1e-3);
    // The article's: 3000² / 1000², and a quarter of that at twice the distance.
    assert!(pull(Gravity::MassSquared, 100.0, 3000.0, 1000.0).abs_diff_eq(DVec3::X * -9.0, 1e-12));
    assert!(pull(Gravity::MassSquared, 100.0, 3000.0, 2000.0).abs_diff_eq(DVec3::X * -2.25, 1e-12));
    assert_eq!(
        pull(Gravity::Flat(3.0), 100.0, 1e20, 500.0),
        DVec3::Z * -3.0
    );
    assert_eq!(pull(Gravity::Newton, 100.0, 1e20, 0.0), DVec3::ZERO);
}

#[test]
fn pulls_add_up() {
    let planets = [-1000.0, 1000.0].map(|x| {
        let mut planet = planet(100.0, 0.0);
        planet.path = Path::Fixed(at([x, 0.0, 0.0]));
        planet
    });
    let pull = start(plan_of(planets))
        .now()
        .gravity(Frame::Space, at([0.0, 1000.0, 0.0]));
    assert!(
        pull.abs_diff_eq(DVec3::Y * (-9.8 * 1e4 / 2e6 * 2_f64.sqrt()), 1e-12),
        "{pull}"
    );
}

pub fn real_system() -> Plan {
    let round = |name: &str, radius: f64, mass: f64, parent: usize, distance: f64| {
        let mut planet = Planet::new(name, radius, mass);
        (planet.path, planet.relief, planet.day, planet.tilt) = (
            Path::Orbit(Orbit::new(parent, distance)),
            4000.0,
            86_164.0,
            23.4,
        );
        planet
    };
    let mut plan = plan_of([
        Planet::new("Sun", 6.96e8, 1.989e30),
        round("Earth", 6.371e6, 5.9722e24, 0, 1.496e11),
        round("Moon", 1.7374e6, 7.342e22, 1, 3.844e8),
        round("Mars", 3.39e6, 6.417e23, 0, 2.279e11),
    ]);
    plan.shift(FAR.parse().unwrap()).unwrap();
    plan
}

#[test]
fn what_rests_on_a_spinning_orbiting_planet_stays_put() {
    let mut spinner = planet(300.0, 6.0);
    (spinner.path, spinner.day, spinner.tilt) = (Path::Orbit(Orbit::new(0, 2e4)), 90.0, 30.0);
    for plan in [real_system(), plan_of([planet(2000.0, 0.0), spinner])] {
        let mut sim = start(plan);
        let ids: Vec<BodyId> = (0..)
            .zip(one_of_each())
            .map(|(index, design)| sim.put(design, over(1, 35.0, 9.0 * f64::from(index), 0.05)))
            .collect();
        sim.run(360);
        let (rests, absolute): (Vec<DVec3>, _) = (
            ids.iter().map(|&id| sim.point(id)).collect(),
            sim.position(ids[0]).unwrap(),
        );
        for _ in 0..60 {
            sim.run(60);
            for (&id, &rest) in ids.iter().zip(&rests) {
                assert!(
                    sim.point(id).distance(rest) < 1e-3,
                    "{id:?} has moved {}",
                    sim.point(id).distance(rest)
                );
            }
        }
        assert!((sim.position(ids[0]).unwrap() - absolute).length() > 1000.0);
    }
}

#[test]
fn position_and_velocity_are_continuous_from_frame_to_frame() {
    let mut home = planet(300.0, 0.0);
    (home.path, home.day) = (Path::Orbit(Orbit::new(0, 3e4)), 120.0);
    for design in one_of_each() {
        let mut sim = start(plan_of([planet(2000.0, 0.0), home.clone()]));
        let mut placement = over(1, 10.0, 0.0, 100.0);
        placement.velocity = DVec3::Z * 400.0;
        let id = sim.put(design, placement);
        let absolute = |sim: &Sim| sim.now().convert(&sim.motion(id), Frame::Space).unwrap();
        let mut frames = vec![sim.motion(id).frame];
        for _ in 0..1500 {
            let before = absolute(&sim);
            sim.run(1);
            let after = absolute(&sim);
            assert!(after.velocity.distance(before.velocity) < 10.0 * TICK);
            assert!(
                DVec3::from(after.position - before.position).distance(before.velocity * TICK)
                    < 0.01
            );
            frames.push(sim.motion(id).frame);
        }
        frames.dedup();
        assert_eq!(frames, [Frame::Ground(1), Frame::Orbit(1), Frame::Space]);
    }
}

#[test]
fn nothing_is_too_fast_to_be_stopped_by_the_ground() {
    for speed in [3e2, 1e4, 1e7, 1e12, 1e18] {
        for design in one_of_each() {
            let mut sim = start(plan_of([planet(500.0, 20.0)]));
            let mut placement = Placement::from(at([30.0, 40.0, 900.0 + speed / 7.0]));
            placement.velocity = DVec3::Z * -speed;
            let id = sim.put(design.clone(), placement);
            for _ in 0..400 {
                sim.run(1);
                assert!(
                    sim.height(id, 0) > 0.0 && sim.motion(id).velocity.is_finite(),
                    "{design:?} at {speed}: {}",
                    sim.height(id, 0)
                );
            }
            assert!(
                sim.height(id, 0) < 150.0 && sim.point(id).z > 0.0,
                "{design:?} at {speed}: {}",
                sim.point(id)
            );
        }
    }
}

#[test]
fn a_body_at_the_very_centre_of_a_mass_comes_to_its_surface() {
    for mass in [1e15, 1e42] {
        for design in one_of_each() {
            let mut sim = start(plan_of([Planet::new("a", 100.0, mass)]));
            let id = sim.put(design.clone(), Position::ORIGIN);
            sim.run(120);
            assert!(sim.body(id).unwrap().check(sim.universe()).is_ok());
            assert!(mass > 1e15 || sim.height(id, 0) > 0.0, "{design:?}");
        }
    }
}

#[test]
fn the_edge_of_space_is_an_error_and_never_a_wrap() {
    for design in one_of_each() {
        let mut sim = start(Plan::default());
        let start: Position = "19807040628566084398385000000,0,0".parse().unwrap();
        let mut placement = Placement::from(start);
        placement.velocity = DVec3::X * 1e7;
        let id = sim.put(design, placement);
        let errors: Vec<SimError> = (0..20).filter_map(|_| sim.step().err()).collect();
        assert_eq!(errors, [SimError::Edge("body".into())]);
        assert!((0.0..1e6).contains(&sim.position(id).unwrap().relative_to(start)[0]));
    }
}
