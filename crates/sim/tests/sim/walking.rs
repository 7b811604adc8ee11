//! Walkers on planets.

use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;

const STANDING: f64 = 36.03125 * MAP_UNIT;

#[test]
fn a_walker_circles_a_planet_over_both_poles_and_stays_on_the_ground() {
    let mut home = planet(100.0, 3.0);
    home.day = 3000.0;
    let mut sim = start(plan_of([home]));
    let mut north = over(0, 0.0, 0.0, 0.0);
    north.heading = 90.0;
    let id = sim.put(Design::Walker, north);
    sim.drive(id, ahead(), 30);
    let (first, mut heights, mut nearest) = (sim.point(id), [0.0_f64; 2], f64::MAX);
    for tick in 0..4900 {
        let before = sim.point(id);
        sim.run(1);
        let (point, up) = (sim.point(id), sim.motion(id).rotation * DVec3::Z);
        assert!(
            sim.walker(id).is_grounded && (sim.height(id, 0) - STANDING).abs() < 1e-6,
            "{tick}"
        );
        assert!(
            (point.distance(before) / TICK / MAP_UNIT - 320.0).abs() < 16.0,
            "{tick}: {}",
            point.distance(before)
        );
        assert!(up.dot(point.normalize()) > 0.9999);
        heights = [
            heights[0].min(point.normalize().z),
            heights[1].max(point.normalize().z),
        ];
        nearest = if tick > 1000 {
            nearest.min(point.distance(first))
        } else {
            nearest
        };
    }
    assert!(
        heights[0] < -0.9999 && heights[1] > 0.9999 && nearest < 1.0,
        "{heights:?} {nearest}"
    );
}

#[test]
fn the_way_along_a_surface_is_normal_cross_right() {
    // On a 3-4-5 ramp straight ahead it climbs, and across a slope it keeps its heading.
    assert!(
        along_surface(DVec3::new(-0.6, 0.0, 0.8), DVec3::NEG_Y)
            .abs_diff_eq(DVec3::new(0.8, 0.0, 0.6), 1e-15)
    );
    assert!(
        along_surface(DVec3::new(-0.36, 0.8, 0.48), DVec3::NEG_Y)
            .abs_diff_eq(DVec3::new(0.8, 0.0, 0.6), 1e-15)
    );
    assert_eq!(along_surface(DVec3::Y, DVec3::NEG_Y), DVec3::ZERO);
}

#[test]
fn a_jump_rises_and_lands_once_for_each_press() {
    let mut sim = start(plan_of([planet(2000.0, 0.0)]));
    let id = sim.put(Design::Walker, over(0, 20.0, 20.0, 0.0));
    sim.run(5);
    sim.set_input(id, input(|input| input.jump = true)).unwrap();
    let heights: Vec<f64> = (0..150)
        .map(|_| (sim.run(1), sim.height(id, 0) - STANDING).1)
        .collect();
    assert!((heights.iter().copied().fold(0.0, f64::max) - 1.146).abs() < 0.01);
    assert!(heights[60..].iter().all(|height| height.abs() < 1e-6));
}

#[test]
fn crags_are_neither_climbed_nor_fallen_through() {
    let mut home = planet(300.0, 30.0);
    home.feature_size = Some(70.0);
    let mut sim = start(plan_of([home]));
    let ids: Vec<BodyId> = (0..20)
        .map(|index| sim.put(Design::Walker, over(0, 10.0, 18.0 * f64::from(index), 0.0)))
        .collect();
    let (mut airborne, mut covered) = (0, 0.0);
    for tick in 0..900 {
        for &id in &ids {
            sim.set_input(
                id,
                input(|input| (input.forward, input.yaw) = (1.0, (tick / 200 * 110) as f32)),
            )
            .unwrap();
        }
        sim.run(1);
        for &id in &ids {
            let (point, walker) = (sim.point(id), sim.walker(id));
            let normal = sim.universe().terrain(0).unwrap().ground(point).normal;
            assert!(sim.height(id, 0) > STANDING - 0.3, "{tick}");
            assert!(!walker.is_grounded || normal.dot(point.normalize()) > 0.699);
            airborne += u32::from(!walker.is_grounded);
            covered += sim.motion(id).velocity.length() * TICK;
        }
    }
    assert!(
        airborne > 500 && covered > 20.0 * 40.0,
        "{airborne} {covered}"
    );
}

#[test]
fn a_walker_floats_with_their_eyes_out_of_the_sea() {
    let mut home = planet(500.0, 0.0);
    home.ocean = Some(20.0);
    let mut sim = start(plan_of([home]));
    let [walker, wood, lead] = [
        Design::Walker,
        a_crate(),
        Prop::new(Shape::Ball(0.2), 400.0).into(),
    ]
    .map(|design| {
        let longitude = sim.bodies().len() as f64;
        sim.put(design, over(0, 0.0, longitude, 4.0))
    });
    sim.run(1200);
    assert_eq!(sim.walker(walker).water_level, 2);
    assert!((sim.height(wood, 0) - 20.0).abs() < 1.0 && sim.height(lead, 0) < 0.3);
}

#[test]
fn a_walker_passes_from_a_site_to_its_planet_and_back_without_a_jump() {
    let level = Level::default().with([
        block([-200, -200, -64], [200, 200, 0], "WALL"),
        block([-200, -200, 0], [-180, 200, 99], "WALL"),
    ]);
    let mut home = planet(600.0, 12.0);
    home.day = 500.0;
    let mut plan = plan_of([home]);
    let mut site = Site::new("pad", bsp(&level, true), over(0, 40.0, 10.0, 0.0).location);
    (site.is_open, site.ground, site.heading) = (true, Some(0.0), 33.0);
    plan.sites.push(site);
    let mut sim = start(plan);
    let id = sim.put(
        Design::Walker,
        Location::Site {
            site: 0,
            point: DVec3::ZERO,
        },
    );
    let seen = |sim: &Sim| {
        DVec3::from(
            sim.now()
                .convert(&sim.motion(id), Frame::Site(0))
                .unwrap()
                .position
                - Position::ORIGIN,
        ) / MAP_UNIT
    };
    sim.run(2);
    let mut frames = Vec::new();
    for tick in 0..500 {
        let before = seen(&sim);
        sim.drive(
            id,
            input(|input| input.forward = if tick < 150 { 1.0 } else { -1.0 }),
            1,
        );
        let step = seen(&sim) - before;
        assert!(
            step.truncate().length() < 320.1 * TICK && step.z.abs() < 2.1,
            "{tick}: {step}"
        );
        let is_on_terrain = before.x > 230.0 && seen(&sim).x > 230.0;
        assert!(
            sim.walker(id).is_grounded && (!is_on_terrain || step.z.abs() < 0.1),
            "{tick}: {step}"
        );
        frames.push(sim.motion(id).frame);
    }
    frames.dedup();
    assert_eq!(frames, [Frame::Site(0), Frame::Ground(0), Frame::Site(0)]);
    assert!(
        seen(&sim).abs_diff_eq(DVec3::new(-163.96875, 0.0, 36.03125), 0.5),
        "{}",
        seen(&sim)
    );
}

#[test]
fn the_finest_patches_are_the_ground_that_is_collided_with() {
    let universe = Universe::new(plan_of([planet(150.0, 20.0)])).unwrap();
    let (terrain, mut todo) = (universe.terrain(0).unwrap(), Vec::from(PatchId::roots()));
    let (mut area, triangles) = (0.0, PatchId::triangles());
    while let Some(id) = todo.pop() {
        if let Some(children) = terrain.children(id) {
            todo.extend(children);
            continue;
        }
        let patch = terrain.patch(id);
        assert_eq!(terrain.patch_under(id.direction()), id);
        for triangle in triangles.iter().step_by(7) {
            let [a, b, c] = triangle.map(|corner| patch.origin + patch.vertices[corner as usize]);
            let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a));
            let ground = terrain.ground(middle * 3.0);
            assert!(
                (ground.radius - middle.length()).abs() < 1e-9
                    && ground.normal.abs_diff_eq(normal.normalize(), 1e-9)
            );
            assert!(
                ground.radius <= terrain.top()
                    && patch.normals[triangle[0] as usize].dot(ground.normal) > 0.3
            );
            area += 7.0 * normal.dot(middle) / 2.0 / middle.length().powi(3);
        }
    }
    assert!(
        (area / (4.0 * std::f64::consts::PI) - 1.0).abs() < 0.01,
        "{area}"
    );
}
