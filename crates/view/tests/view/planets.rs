//! Terrain and sea.

use crate::studio;
use farlands_sim::{Frame, Motion, Plan, Planet, Position, Universe};
use farlands_view::{Depth, Scene, Sketch, camera};
use glam::{DVec3, Vec3};
use std::sync::Arc;

const SIZE: [u32; 2] = [320, 240];
/// On the side that the light of a universe with no sun falls on.
const NOON: DVec3 = DVec3::new(0.64, -0.48, 0.6);

/// Red land and blue sea, and no air.
fn universe(radius: f64, relief: f64) -> Universe {
    let mut planet = Planet::new("home", radius, 1.0);
    (
        planet.relief,
        planet.ocean,
        planet.seed,
        planet.feature_size,
    ) = (relief, Some(0.0), 4, Some(12.0 * relief));
    (planet.look.land, planet.look.rock, planet.look.sea) =
        ([200, 30, 0], [200, 30, 0], [0, 10, 200]);
    let mut plan = Plan::default();
    plan.planets.push(planet);
    Universe::new(plan).unwrap()
}

/// Points at sea level, a few metres apart, on a spiral out from noon.
fn spiral(universe: &Universe) -> impl Iterator<Item = DVec3> {
    let planet = &universe.plan().planets[0];
    let (east, north) = NOON.any_orthonormal_pair();
    (0..200_000).map(move |step| {
        let turn = f64::from(step).sqrt() / 20.0;
        let aside = (east * turn.cos() + north * turn.sin()) * turn * planet.relief;
        (NOON * planet.radius + aside).normalize() * planet.radius
    })
}

/// A point of a shore near noon.
fn shore(universe: &Universe) -> DVec3 {
    let (radius, terrain) = (
        universe.plan().planets[0].radius,
        universe.terrain(0).unwrap(),
    );
    let is_dry = |point: DVec3| terrain.ground(point).radius > radius;
    let mut pairs = spiral(universe).zip(spiral(universe).skip(1));
    let (mut from, mut to) = pairs.find(|&(a, b)| is_dry(a) != is_dry(b)).unwrap();
    for _ in 0..20 {
        let middle = from.midpoint(to);
        *(if is_dry(middle) == is_dry(from) {
            &mut from
        } else {
            &mut to
        }) = middle;
    }
    from
}

fn looking_at(target: DVec3, distance: f64, pitch: f64) -> Motion {
    let mut eye = Motion::at(Frame::Ground(0), Position::ORIGIN.offset(target).unwrap());
    eye.rotation = camera::horizon(&eye) * camera::looking(20.0, pitch);
    eye.position = eye
        .position
        .offset(eye.rotation * DVec3::X * -distance)
        .unwrap();
    eye
}

/// `None` for the dark of space.
fn wetness(&[red, green, blue]: &[u8; 3]) -> Option<i32> {
    let is_space = red.max(blue).abs_diff(green) < 10 && red.max(blue) < 40;
    (!is_space).then_some(i32::from(blue) - i32::from(red))
}

/// As the eye creeps one way, the shore and the planet's outline each pass over a pixel at most once.
#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_shore_does_not_flicker_from_10_m_10_km_or_another_planet() {
    for depth in [Depth::Reversed, Depth::Sliced] {
        let mut studio = studio(depth);
        for (radius, relief, distance, field_of_view) in [
            (3000.0, 200.0, 10.0, 60.0),
            (3000.0, 200.0, 1e4, 30.0),
            (6.4e6, 5e3, 1e4, 60.0),
            (6.4e6, 5e3, 4e8, 0.02),
        ] {
            let universe = universe(radius, relief);
            let (moment, start) = (
                universe.moment(0.0),
                looking_at(shore(&universe), distance, -70.0),
            );
            let pixel = distance * f64::to_radians(field_of_view) / f64::from(SIZE[0]);
            let frames = (0..16).map(|step| {
                let mut scene = Scene::new(&moment, start);
                scene.eye.position = start
                    .position
                    .offset(
                        start.rotation * DVec3::new(0.3, 1.0, 0.2) * pixel * f64::from(step) / 32.0,
                    )
                    .unwrap();
                scene.field_of_view = field_of_view;
                studio.picture(&scene, SIZE).unwrap()
            });
            let frames: Vec<Vec<[u8; 3]>> = frames.collect();
            let count = |test: fn(i32) -> bool| {
                frames[0]
                    .iter()
                    .filter_map(wetness)
                    .filter(|&wet| test(wet))
                    .count()
            };
            assert!(
                count(|wet| wet > 20) > 3000 && count(|wet| wet < -20) > 3000,
                "from {distance} m"
            );
            let flickers = |&index: &usize| {
                let pairs = || {
                    frames
                        .windows(2)
                        .map(|pair| [0, 1].map(|frame| wetness(&pair[frame][index])))
                };
                let steps = || pairs().filter_map(|[before, after]| Some(after? - before?));
                let outlines =
                    pairs().filter(|[before, after]| before.is_some() != after.is_some());
                steps().any(|step| step > 40) && steps().any(|step| step < -40)
                    || outlines.count() > 1
            };
            assert_eq!(
                (0..frames[0].len()).filter(flickers).count(),
                0,
                "{depth:?}, radius {radius}, from {distance} m"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn nothing_shows_through_cracks_between_patches() {
    const BEHIND: [u8; 3] = [0, 255, 0];
    let (mut studio, universe) = (studio(Depth::Reversed), universe(3000.0, 400.0));
    let (moment, target) = (universe.moment(0.0), shore(&universe));
    for (distance, pitch) in [(40.0, -55.0), (300.0, -65.0), (1200.0, -89.0)] {
        let eye = looking_at(target * 1.01, distance, pitch);
        let mut wall = Sketch::new(eye.frame, eye.position, [0, 255, 0, 255]);
        wall.triangles.push(
            [[1.0, -9.0, -9.0], [1.0, 9.0, -9.0], [1.0, 0.0, 9.0]]
                .map(|corner| eye.rotation.as_quat() * Vec3::from(corner) * 2e4),
        );
        let (sketches, mut scene) = ([Arc::new(wall)], Scene::new(&moment, eye));
        (scene.sketches, scene.field_of_view) = (&sketches, 70.0);
        assert!(
            !studio
                .picture(&scene, [1024, 768])
                .unwrap()
                .contains(&BEHIND),
            "from {distance} m"
        );
        scene.eye.position = eye.position.offset(eye.rotation * DVec3::X * -1e4).unwrap();
        assert!(studio.picture(&scene, SIZE).unwrap().contains(&BEHIND));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_ground_is_drawn_where_bodies_stand_on_it() {
    let (mut studio, universe) = (studio(Depth::Reversed), universe(3000.0, 400.0));
    let (moment, terrain) = (universe.moment(0.0), universe.terrain(0).unwrap());
    let mut ways = spiral(&universe).map(DVec3::normalize);
    let up = ways.find(|&up| terrain.ground(up).radius > 3020.0).unwrap();
    let (ground, spot) = (terrain.ground(up), up * terrain.ground(up).radius);
    for (height, is_seen) in [(0.002, true), (-0.002, false)] {
        let mut coin = Sketch::new(
            Frame::Ground(0),
            Position::ORIGIN.offset(spot + up * height).unwrap(),
            [0, 255, 0, 255],
        );
        let (east, north) = ground.normal.as_vec3().any_orthonormal_pair();
        coin.triangles
            .push([east * 0.02, north * 0.02, -(east + north) * 0.02]);
        let (sketches, mut scene) = (
            [Arc::new(coin)],
            Scene::new(&moment, looking_at(spot, 1.5, -80.0)),
        );
        scene.sketches = &sketches;
        assert_eq!(
            studio.picture(&scene, SIZE).unwrap().contains(&[0, 255, 0]),
            is_seen
        );
    }
}
