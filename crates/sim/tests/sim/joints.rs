//! Fixed joints, hinges and ropes.

use crate::solids::*;
use crate::support::*;

fn tie(sim: &mut Sim, body: BodyId, other: Target, tie: Tie, point: DVec3) -> JointId {
    sim.join(sim.joint_at(body, other, tie, point).unwrap())
        .unwrap()
}

/// The linear and the angular, round the origin of space.
fn momenta(sim: &Sim) -> [DVec3; 2] {
    sim.bodies()
        .fold([DVec3::ZERO; 2], |[linear, angular], (id, _, body)| {
            let own = body.motion.velocity * body.mass();
            [
                linear + own,
                angular + sim.point(id).cross(own) + angular_momentum(body),
            ]
        })
}

#[test]
fn a_fixed_pair_of_any_masses_flies_as_one_until_it_is_parted() {
    for mass in [10.0, 12e3, 1e9] {
        let mut sim = start(Plan::default());
        let ship = sim.put(Craft::ship(), at([0.0; 3]));
        let pod = sim.put(a_box([2.0, 3.0, 4.0], mass), at([-5.0, 2.0, 0.0]));
        let joint = tie(
            &mut sim,
            ship,
            Target::Body(pod),
            Tie::Fixed,
            DVec3::X * -4.5,
        );
        sim.apply_thrust(ship, DVec3::new(3e6, 1e6, 5e5)).unwrap();
        let before = momenta(&sim);
        sim.run(600);
        let seen = sim.motion(ship).rotation.inverse() * (sim.point(pod) - sim.point(ship));
        assert!(
            seen.distance(DVec3::new(-5.0, 2.0, 0.0)) < 2e-3,
            "{mass}: {seen}"
        );
        let after = momenta(&sim);
        assert!(after[0].distance(before[0]) < 1e-6 * before[0].length());
        assert!(
            after[1].distance(before[1]) < 0.02 * before[0].length(),
            "{mass}: {after:?}"
        );
        assert!(sim.unjoin(joint).is_some() && sim.unjoin(joint).is_none());
        sim.drive(ship, ahead(), 60);
        assert!(sim.point(pod).distance(sim.point(ship)) > 15.0);
    }
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing_on_a_hinge_or_a_rope() {
    for kind in [Tie::Hinge { axis: DVec3::Y }, Tie::Rope { length: 5.0 }] {
        let mut sim = start(plan_of([planet(20_000.0, 0.0)]));
        let mut low = over(0, 0.0, 0.0, 2.0);
        low.velocity = DVec3::X * 1.5;
        let bob = sim.put(Prop::new(Shape::Ball(0.1), 50.0), low);
        let mut joint = sim
            .joint_at(bob, Target::Planet(0), kind, DVec3::Z * 5.0)
            .unwrap();
        if let Tie::Rope { .. } = kind {
            joint.anchors[0] = DVec3::ZERO;
        }
        sim.join(joint).unwrap();
        // Five periods of 2π √(5 / 9.8), and 0.3% for the width of the swing.
        sim.run(1350);
        let (point, speed) = (sim.point(bob), sim.motion(bob).velocity.length());
        assert!(
            point.y.abs() < 0.05 && (1.45..1.505).contains(&speed),
            "{kind:?}: {point} {speed}"
        );
    }
}

#[test]
fn a_ship_tows_on_a_rope_that_is_slack_until_it_is_taut() {
    let mut sim = start(Plan::default());
    let ship = sim.put(Craft::ship(), at([0.0; 3]));
    let barge = sim.put(a_box([4.0; 3], 36e3), at([-10.0, 0.0, 0.0]));
    let mut rope = sim
        .joint_at(
            ship,
            Target::Body(barge),
            Tie::Rope { length: 30.0 },
            DVec3::ZERO,
        )
        .unwrap();
    rope.anchors[1] = DVec3::ZERO;
    sim.join(rope).unwrap();
    sim.drive(ship, ahead(), 50);
    assert_eq!(sim.motion(barge).velocity, DVec3::ZERO);
    sim.run(250);
    assert!(
        (sim.motion(barge).velocity.x - 50.0).abs() < 0.01,
        "{:?}",
        sim.motion(barge)
    );
    assert!((sim.point(ship).x - sim.point(barge).x - 30.0).abs() < 0.01);
    sim.remove(barge);
    assert_eq!(sim.joints().len(), 0);
}

#[test]
fn a_chain_of_light_links_bears_a_heavy_load() {
    let mut sim = start(plan_of([planet(20_000.0, 0.0)]));
    let mut above = Target::Planet(0);
    let ids: Vec<BodyId> = (0..12)
        .map(|index| {
            let mass = if index == 11 { 1e5 } else { 1.0 };
            let id = sim.put(
                a_box([0.2, 0.2, 1.0], mass),
                over(0, 0.0, 0.0, f64::from(20 - index)),
            );
            tie(
                &mut sim,
                id,
                above,
                Tie::Hinge { axis: DVec3::Y },
                DVec3::Z * 0.5,
            );
            above = Target::Body(id);
            id
        })
        .collect();
    sim.run(300);
    assert!(
        (sim.height(ids[11], 0) - 9.5).abs() < 0.01,
        "{}",
        sim.height(ids[11], 0)
    );
}

#[test]
fn a_joint_that_cannot_hold_is_refused() {
    let mut sim = start(Plan::default());
    let [walker, prop] = [Design::Walker, a_crate()].map(|design| sim.put(design, at([0.0; 3])));
    for (other, kind, words) in [
        (Target::Body(walker), Tie::Fixed, "only a rope"),
        (Target::Body(prop), Tie::Fixed, "itself"),
        (Target::Planet(0), Tie::Fixed, "not in this universe"),
        (
            Target::Body(walker),
            Tie::Rope { length: f64::NAN },
            "`length`",
        ),
    ] {
        let error = sim
            .joint_at(prop, other, kind, DVec3::ZERO)
            .and_then(|joint| sim.join(joint))
            .unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn whirling_on_any_joint_at_any_speed_adds_no_energy() {
    for kind in [
        Tie::Fixed,
        Tie::Hinge { axis: DVec3::Z },
        Tie::Rope { length: 3.0 },
    ] {
        for speed in [5.0, 200.0, 2000.0, 1e6] {
            let (mut sim, mut thrown) =
                (start(Plan::default()), Placement::from(at([3.0, 0.0, 0.0])));
            thrown.velocity = DVec3::new(0.0, speed, 0.1 * speed);
            let hub = sim.put(a_box([1.0, 0.5, 0.4], 400.0), at([0.0; 3]));
            let bob = sim.put(a_crate(), thrown);
            let mut joint = sim
                .joint_at(hub, Target::Body(bob), kind, DVec3::ZERO)
                .unwrap();
            if let Tie::Rope { .. } = kind {
                joint.anchors[1] = DVec3::ZERO;
            }
            sim.join(joint).unwrap();
            let whole = |sim: &Sim| {
                sim.bodies()
                    .map(|own| energy(own.2, DVec3::ZERO))
                    .sum::<f64>()
            };
            let first = whole(&sim);
            for _ in 0..40 {
                sim.run(1);
                assert!(
                    whole(&sim) < 1.01 * first,
                    "{kind:?} at {speed}: {}",
                    whole(&sim) / first
                );
            }
            let apart = sim.point(hub).distance(sim.point(bob));
            assert!(
                speed > 2000.0 || apart < 3.05,
                "{kind:?} at {speed}: {apart}"
            );
        }
    }
}
