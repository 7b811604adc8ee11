//! Rough ground, and a game's own.

use crate::support::*;

/// The mean and the greatest slope, in degrees.
fn slopes(planet: Planet) -> [f64; 2] {
    let (universe, mut random) = (
        Universe::new(plan_of([planet])).unwrap(),
        fastrand::Rng::with_seed(1),
    );
    let terrain = universe.terrain(0).unwrap();
    let slope = |_| {
        let up = DVec3::from([(); 3].map(|()| random.f64() - 0.5)).normalize();
        let ground = terrain.ground(up);
        assert!((terrain.bottom()..=terrain.top()).contains(&ground.radius));
        ground.normal.angle_between(up).to_degrees()
    };
    let all: Vec<f64> = (0..3000).map(slope).collect();
    [
        all.iter().sum::<f64>() / 3000.0,
        all.into_iter().fold(0.0, f64::max),
    ]
}

#[test]
fn roughness_gives_slopes_that_a_walker_notices_on_a_planet_of_any_size() {
    let rough = |radius: f64, roughness: f64| {
        let mut planet = planet(radius, radius / 1000.0);
        planet.roughness = roughness;
        slopes(planet)
    };
    assert!(rough(6.371e6, 0.0)[1] < 2.0);
    for radius in [2000.0, 6.371e6, 4e9] {
        let [half, full] = [0.5, 1.0].map(|share| rough(radius, share));
        assert!(
            (14.0..24.0).contains(&full[0]) && full[1] < 60.0,
            "{radius}: {full:?}"
        );
        assert!(
            (0.45..0.6).contains(&(half[0] / full[0])),
            "{radius}: {half:?}"
        );
    }
}

#[test]
fn a_games_heights_are_stood_on_within_the_relief_and_a_save_knows_them() {
    let mut own = planet(5000.0, 40.0);
    own.heights = Some(Heights::new("tilt", |way| {
        if way.x < -0.9 { f64::NAN } else { 60.0 * way.z }
    }));
    let mut sim = start(plan_of([own.clone()]));
    for (latitude, longitude, height) in [
        (30.0, 0.0, 30.0),
        (-30.0, 0.0, -30.0),
        (80.0, 0.0, 40.0),
        (5.0, 180.0, 0.0),
    ] {
        let id = sim.put(a_crate(), over(0, latitude, longitude, 1.0));
        sim.run(90);
        assert!(
            (sim.point(id).length() - 5000.5 - height).abs() < 0.03,
            "{latitude}"
        );
    }
    let (mut renamed, mut rough) = (own.clone(), own);
    (renamed.heights, rough.roughness) = (Some(Heights::new("other", |_| 0.0)), 0.1);
    for other in [renamed, rough] {
        let error =
            Sim::resume(&Universe::new(plan_of([other])).unwrap(), &sim.save()).unwrap_err();
        assert!(error.to_string().contains("another terrain"), "{error}");
    }
}
