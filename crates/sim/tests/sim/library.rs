//! Props, pushes, rays and contacts, as a game uses them.

use crate::support::*;
use farlands_workshop::Level;

fn far() -> Position {
    FAR.parse().unwrap()
}

#[test]
fn thrust_and_torque_obey_newton() {
    for (design, mass, inertia) in [
        (a_crate(), 30.0, 5.0),
        (Craft::ship().into(), 12_000.0, 140_400.0),
    ] {
        let mut sim = start(Plan::default());
        let mut placement = Placement::from(far());
        placement.heading = 90.0;
        let id = sim.put(design, placement);
        for _ in 0..60 {
            sim.apply_thrust(id, DVec3::X * mass * 0.01).unwrap();
            sim.run(1);
        }
        sim.apply_torque(id, DVec3::Z * inertia * 0.6).unwrap();
        // So slow a drift must not be put to sleep.
        sim.run(600);
        assert!(
            sim.motion(id).velocity.abs_diff_eq(DVec3::Y * 0.01, 1e-12)
                && sim.motion(id).spin.abs_diff_eq(DVec3::Z * 0.01, 1e-9),
            "{:?}",
            sim.motion(id)
        );
        assert!((sim.position(id).unwrap().relative_to(far())[1] - 0.105).abs() < 1e-3);
        assert!(sim.apply_thrust(id, DVec3::NAN).is_err() && sim.remove(id).is_some());
        assert_eq!(sim.apply_thrust(id, DVec3::X), Err(SimError::NoBody(id)));
    }
}

#[test]
fn a_stack_stands_until_a_rover_rams_it() {
    let mut sim = start(plan_of([planet(1000.0, 0.0)]));
    let stack =
        [0.0, 1.0, 2.0, 3.0].map(|altitude| sim.put(a_crate(), over(0, 0.0, 1.0, altitude)));
    let rover = sim.put(Craft::rover(), over(0, 0.0, 0.0, 0.0));
    sim.run(600);
    assert!((sim.height(stack[3], 0) - 3.5).abs() < 0.03);
    assert!(sim.contacts().any(
        |contact| contact.partner_of(stack[0]) == Some(Target::Planet(0))
            && contact.normal.x > 0.99
    ));
    sim.set_input(rover, ahead()).unwrap();
    let touches = (0..400).filter(|_| {
        (
            sim.run(1),
            sim.contacts()
                .any(|contact| contact.partner_of(rover) == Some(Target::Body(stack[0]))),
        )
            .1
    });
    assert!(touches.count() > 0 && sim.height(stack[3], 0) < 1.5);
}

#[test]
fn every_shape_comes_to_rest_on_the_floor_of_a_map() {
    let mut sim = start(Plan::of_map("room", bsp(&Level::room(1024, 400), false)));
    let spike = [
        [0.0, 0.0, 0.6],
        [0.5, 0.0, -0.2],
        [-0.3, 0.4, -0.2],
        [-0.3, -0.4, -0.2],
    ]
    .map(DVec3::from);
    let shapes = [
        (Shape::Ball(0.3), 0.3),
        (
            Shape::Cylinder {
                radius: 0.5,
                half_height: 0.2,
            },
            0.2,
        ),
        (Shape::Convex(spike.into()), 0.2),
    ];
    let mut props = Vec::from(shapes.map(|(shape, height)| (Prop::new(shape, 5.0), height)));
    let mut bench = Prop::new(Shape::Box(DVec3::new(1.0, 0.4, 0.05)), 9.0);
    for x in [-0.8, 0.8] {
        let mut leg = Part::from(Shape::Box(DVec3::new(0.05, 0.4, 0.25)));
        leg.offset = DVec3::new(x, 0.0, -0.25);
        bench.parts.push(leg);
    }
    props.push((bench, 0.5));
    for (index, (prop, height)) in (0..).zip(props) {
        let id = sim.put(
            prop,
            Location::Site {
                site: 0,
                point: DVec3::new(f64::from(index) * 200.0, 0.0, 20.0),
            },
        );
        sim.run(200);
        assert!(
            (sim.point(id).z - height).abs() < 0.01,
            "{index}: {}",
            sim.point(id)
        );
    }
}

#[test]
fn a_projectile_hits_at_any_speed_and_shares_its_momentum() {
    for (speed, common) in [(30.0, 0.0), (900.0, 0.0), (900.0, 7000.0), (2e5, 0.0)] {
        for design in [a_crate(), Craft::ship().into()] {
            let mut sim = start(Plan::default());
            let [mut still, mut fired] =
                [far(), far().offset([-speed * 0.77, 0.1, 0.0]).unwrap()].map(Placement::from);
            (still.velocity, fired.velocity) = (DVec3::Y * common, DVec3::new(speed, common, 0.0));
            let (target, bullet) = (
                sim.put(design, still),
                sim.put(Prop::new(Shape::Ball(0.02), 0.1), fired),
            );
            let hits = (0..60).filter(|_| {
                (
                    sim.run(1),
                    sim.contacts()
                        .any(|contact| contact.partner_of(bullet) == Some(Target::Body(target))),
                )
                    .1
            });
            assert!(hits.count() > 0, "{speed} {common}");
            let expected = speed * 0.1 / (sim.body(target).unwrap().mass() + 0.1);
            assert!(
                (sim.motion(target).velocity.x / expected - 1.0).abs() < 0.05,
                "{speed} {common}: {:?}",
                sim.motion(target)
            );
        }
    }
}

#[test]
fn props_far_apart_meet_and_part_again_without_a_jump() {
    let mut sim = start(Plan::default());
    let ids = [-1.0, 1.0].map(|side| {
        let mut placement =
            Placement::from(far().offset([side * 6000.0, side * 3.0, 0.0]).unwrap());
        placement.velocity = DVec3::X * side * -12_000.0;
        sim.put(a_crate(), placement)
    });
    // Long enough for their islands to join, split, and take new origins.
    for tick in 1..=1500 {
        sim.run(1);
        let expected = 6000.0 - 200.0 * f64::from(tick);
        assert!((sim.position(ids[1]).unwrap().relative_to(far())[0] - expected).abs() < 1e-6);
    }
}

#[test]
fn a_ray_finds_bodies_terrain_and_brushes_from_any_frame() {
    let mut plan = plan_of([planet(500.0, 20.0)]);
    plan.planets[0].day = 100.0;
    let mut site = Site::new(
        "hut",
        bsp(&Level::room(100, 200), true),
        Location::Space(at([0.0, 2000.0, 0.0])),
    );
    site.is_open = true;
    plan.sites.push(site);
    plan.shift(far() - Position::ORIGIN).unwrap();
    let mut sim = start(plan);
    let [walker, rover, _, prop] = one_of_each().map(|design| {
        let longitude = 20.0 * sim.bodies().len() as f64;
        sim.put(design, over(0, 0.0, longitude, 0.0))
    });
    sim.run(100);
    let down_on = |target: Position, way: DVec3| {
        Ray::new(Frame::Space, target.offset(way * 1e7).unwrap(), -way, 1e8)
    };
    for id in [walker, rover, prop] {
        let mut ray = down_on(
            sim.position(id).unwrap(),
            DVec3::from(sim.position(id).unwrap() - far()).normalize(),
        );
        assert_eq!(sim.cast(&ray).unwrap().target, Target::Body(id));
        ray.ignored = Some(id);
        let hit = sim.cast(&ray).unwrap();
        assert!(
            hit.target == Target::Planet(0)
                && (hit.distance - 1e7 - sim.height(id, 0)).abs() < 1e-5
        );
    }
    let roof = sim
        .cast(&down_on(
            far().offset([0.0, 2000.0, 0.0]).unwrap(),
            DVec3::Z,
        ))
        .unwrap();
    assert_eq!((roof.target, roof.normal), (Target::Site(0), DVec3::Z));
    assert!((roof.position.relative_to(far())[2] / MAP_UNIT - 216.03125).abs() < 1e-3);
    assert_eq!(
        sim.cast(&down_on(
            far().offset([0.0, 1000.0, 0.0]).unwrap(),
            DVec3::Z
        )),
        None
    );
}

#[test]
fn a_bad_value_is_refused_by_its_name() {
    let field = |change: fn(&mut Planet)| {
        let mut plan = plan_of([planet(100.0, 0.0)]);
        change(&mut plan.planets[0]);
        Universe::new(plan).unwrap_err().field
    };
    assert_eq!(field(|planet| planet.mass = -1.0), "mass");
    assert_eq!(field(|planet| planet.radius = f64::NAN), "radius");
    assert_eq!(
        field(|planet| planet.path = Path::Orbit(Orbit::new(0, 1e3))),
        "around"
    );
    assert_eq!(
        field(|planet| planet.path =
            Path::Fixed("19807040628566084398385987580,0,0".parse().unwrap())),
        "position"
    );
    let mut sim = start(Plan::default());
    let flat = Shape::Convex(vec![
        DVec3::X,
        DVec3::Y,
        DVec3::ZERO,
        DVec3::new(1.0, 1.0, 0.0),
    ]);
    assert!(
        sim.add(NewBody::new("a", Prop::new(flat, 1.0), far()))
            .is_err()
            && sim
                .add(NewBody::new("a", Design::Walker, over(0, 0.0, 0.0, 0.0)))
                .is_err()
    );

    let id = sim.put(Craft::ship(), far());
    sim.drive(
        id,
        input(|input| {
            (input.forward, input.left, input.turn) = (f32::INFINITY, f32::NAN, [f32::NAN; 3])
        }),
        60,
    );
    assert!(sim.motion(id).velocity.abs_diff_eq(DVec3::X * 40.0, 1e-9));
}
