//! Sites that are made of triangles.

use crate::support::*;

/// Squares of 1 m, 60 m each way, at the heights of a function.
fn sheet(height: impl Fn(f64, f64) -> f64) -> Mesh {
    let mut mesh = Mesh::default();
    for (x, y) in (-30..=30).flat_map(|y| (-30..=30).map(move |x| (f64::from(x), f64::from(y)))) {
        mesh.vertices.push(DVec3::new(x, y, height(x, y)));
    }
    for i in (0..60).flat_map(|y| (0..60).map(move |x| 61 * y + x)) {
        mesh.triangles
            .extend([[i, i + 1, i + 62], [i, i + 62, i + 61]]);
    }
    mesh
}

fn waves(x: f64, y: f64) -> f64 {
    0.6 * (x / 3.0).sin() * (y / 4.0).cos()
}

#[test]
fn no_seam_catches_a_runner_and_none_lets_them_through() {
    for (index, ground) in [|_, _| 0.0, |x, y| 0.2 * x - 0.1 * y, waves]
        .into_iter()
        .enumerate()
    {
        let universe = Universe::new(plan_of_mesh(sheet(ground))).unwrap();
        for yaw in [0.0, 45.0, 90.0, 17.3, 201.9, 300.0] {
            let mut sim = Sim::new(universe.clone()).unwrap();
            let id = sim.put(Design::Walker, on_site([0.0, 0.0, 0.3]));
            sim.drive(
                id,
                input(|input| (input.forward, input.yaw) = (1.0, yaw)),
                40,
            );
            for tick in 0..150 {
                sim.run(1);
                let (point, speed) = (sim.point(id), sim.motion(id).velocity.length());
                let height = point.z - ground(point.x, point.y);
                assert!(
                    speed > 7.5 && (0.9..1.2).contains(&height),
                    "{index}, {yaw}, {tick}: {speed} {height}"
                );
            }
        }
    }
}

#[test]
fn a_walker_climbs_a_step_and_is_stopped_by_a_wall_from_either_side() {
    let mut mesh = mesh_of(&[
        [[20.0, 20.0, 0.5], [0.0, 0.0, -0.5]],
        [[4.0, 4.0, 0.2], [6.0, 0.0, 0.2]],
    ]);
    let first = mesh.vertices.len() as u32;
    mesh.vertices
        .extend([[8.0, -9.0, 0.0], [8.0, 9.0, 0.0], [8.0, 0.0, 9.0]].map(DVec3::from));
    mesh.triangles.push([first, first + 1, first + 2]);
    let mut sim = start(plan_of_mesh(mesh));
    for (from, pace, end) in [(0.0, 1.0, 7.58), (14.0, -1.0, 8.41)] {
        let id = sim.put(Design::Walker, on_site([from, 0.0, 0.0]));
        sim.drive(id, input(|input| input.forward = pace), 180);
        assert!(
            sim.point(id).distance(DVec3::new(end, 0.0, 1.315)) < 0.01,
            "{}",
            sim.point(id)
        );
        sim.remove(id);
    }
}

#[test]
fn props_rest_on_it_and_slide_over_its_seams_and_a_rover_drives() {
    let mut sim = start(plan_of_mesh(sheet(|_, _| 0.0)));
    let mut ice = Prop::new(Shape::Box(DVec3::splat(0.5)), 30.0);
    ice.friction = 0.0;
    let mut launch = Placement::from(on_site([-20.0, 0.3, 0.0]));
    launch.velocity = DVec3::new(6.0, 1.0, 0.0);
    let [slider, dropped, rover] = [
        sim.put(ice, launch),
        sim.put(a_crate(), on_site([0.0, -10.0, 3.0])),
        sim.put(Craft::rover(), on_site([-25.0, 20.0, 0.0])),
    ];
    sim.drive(rover, ahead(), 200);
    assert!(
        sim.motion(slider).velocity.distance(launch.velocity) < 0.01,
        "{:?}",
        sim.motion(slider)
    );
    assert!(
        (sim.point(dropped).z - 0.5).abs() < 0.01 && sim.motion(dropped).velocity == DVec3::ZERO
    );
    assert!(sim.wheels(rover) == 4 && sim.point(rover).x > -5.0);
}

#[test]
fn no_ray_and_no_shell_passes_through() {
    let (mut sim, mut random) = (
        start(plan_of_mesh(sheet(waves))),
        fastrand::Rng::with_seed(1),
    );
    for index in 0..400 {
        // Half of them are aimed right at an edge or a corner.
        let [x, y] = [(); 2]
            .map(|()| 20.0 * random.f64() - 10.0)
            .map(|own| if index % 2 == 0 { own.round() } else { own });
        let side = if index % 3 == 0 { -5.0 } else { 5.0 };
        let hit = sim
            .cast(&Ray::new(
                Frame::Space,
                at([x, y, side]),
                DVec3::Z * -side,
                100.0,
            ))
            .unwrap();
        assert!(
            (hit.position.relative_to(Position::ORIGIN)[2] - waves(x, y)).abs() < 0.04
                && hit.normal.z * side > 4.0
        );
    }
    for speed in [20.0, 300.0, 2000.0] {
        let mut launch = Placement::from(on_site([20.0 * random.f64() - 10.0, 2.0, 4.0]));
        launch.velocity = DVec3::NEG_Z * speed;
        let id = sim.put(Prop::new(Shape::Ball(0.05), 1.0), launch);
        sim.run(60);
        let point = sim.point(id);
        assert!(point.z > waves(point.x, point.y), "{speed}: {point}");
    }
}

#[test]
fn a_ship_of_triangles_is_boarded_and_flown() {
    let mut sim = start(barge());
    let [pilot, crew] = [
        sim.add_player("Ada").unwrap(),
        sim.put(Design::Walker, on_site([-3.0, 0.0, 0.0])),
    ];
    sim.drive(pilot, input(|input| input.activate = true), 2);
    sim.drive(
        pilot,
        input(|input| (input.forward, input.turn[2]) = (1.0, 0.5)),
        180,
    );
    assert!(sim.walker(pilot).riding == Some(BodyId(0)) && sim.point(BodyId(0)).length() > 100.0);
    assert!(
        sim.walker(crew).is_grounded
            && sim.point(crew).truncate().distance([-3.0, 0.0].into()) < 0.01
    );
}

#[test]
fn a_bad_mesh_is_refused() {
    type Edit = fn(&mut Mesh);
    let edits: [(Edit, &str); 3] = [
        (|mesh| mesh.triangles[7][1] = 99_999, "triangle 7"),
        (|mesh| mesh.vertices[3].y = f64::NAN, "is NaN"),
        (|mesh| mesh.vertices.fill(DVec3::X), "with an area"),
    ];
    for (edit, words) in edits {
        let mut mesh = sheet(waves);
        edit(&mut mesh);
        let error = Universe::new(plan_of_mesh(mesh)).unwrap_err().to_string();
        assert!(error.contains("`mesh`") && error.contains(words), "{error}");
    }
}
