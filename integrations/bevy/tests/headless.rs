//! The plugin in apps without a window.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use farlands_bevy::net::{
    Client, ClientOptions, Conditions, Network, Notice, STEP, Server, ServerOptions,
};
use farlands_bevy::sim::*;
use farlands_bevy::*;
use std::time::Duration;

const FAR: &str = "-7.3e15,1234567.891,9.1e24";

fn app(frame: Duration) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, TransformPlugin, FarlandsPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app
}

/// A rough planet that turns, with a crate that tumbles over its spawn.
fn world(offset: &str) -> Sim {
    let mut planet = Planet::new("home", 400.0, Gravity::Newton.mass_for(9.8, 400.0));
    (planet.relief, planet.roughness, planet.day) = (4.0, 0.2, 200.0);
    let over = |longitude, altitude| Location::Surface {
        planet: 0,
        latitude: 10.0,
        longitude,
        altitude,
    };
    let (mut plan, mut dropped) = (
        Plan::default(),
        NewBody::new(
            "crate",
            Prop::new(Shape::Box(DVec3::splat(0.5)), 9.0),
            over(1.0, 3.0),
        ),
    );
    dropped.placement.spin = DVec3::new(1.0, 2.0, 3.0);
    plan.planets.push(planet);
    plan.spawns.push(over(0.0, 0.0).into());
    plan.bodies.push(dropped);
    plan.shift(offset.parse().unwrap()).unwrap();
    Sim::new(Universe::new(plan).unwrap()).unwrap()
}

/// With its camera.
fn alone(offset: &str, frame: Duration) -> (App, Entity) {
    let (mut app, mut sim) = (app(frame), world(offset));
    let player = sim.add_player("Ada").ok();
    app.insert_resource(Simulation::new(sim, player));
    let camera = app.world_mut().spawn((Origin::default(), Eyes)).id();
    (app, camera)
}

fn all<T: Component + Clone>(app: &mut App) -> Vec<(Entity, T)> {
    let mut query = app.world_mut().query::<(Entity, &T)>();
    query
        .iter(app.world())
        .map(|(entity, own)| (entity, own.clone()))
        .collect()
}

fn transform(app: &App, entity: Entity) -> Transform {
    *app.world().get(entity).unwrap()
}

fn controls(app: &mut App) -> &mut Input {
    &mut app.world_mut().resource_mut::<Controls>().into_inner().0
}

#[test]
fn every_transform_has_the_same_bits_at_the_origin_and_9e24_m_from_it() {
    let mut apps = ["0,0,0", FAR].map(|offset| alone(offset, Duration::from_micros(11_300)).0);
    let mut seen = Vec::new();
    for frame in 0..150 {
        let [near, far] = apps.each_mut().map(|app| {
            app.init_resource::<TerrainDetail>();
            (controls(app).forward, controls(app).yaw) = (1.0, frame as f32);
            app.update();
            all::<GlobalTransform>(app)
        });
        assert!(near == far, "frame {frame}");
        seen.push(near);
    }
    assert!(seen[149].len() > 30 && seen[148] != seen[149]);
}

#[test]
fn places_alone_follow_the_camera_with_their_children_and_rest_within_its_slack() {
    let (mut app, far): (App, Position) = (app(STEP), FAR.parse().unwrap());
    let camera = app
        .world_mut()
        .spawn((Origin { slack: 100.0 }, Place(far)))
        .id();
    let post = app
        .world_mut()
        .spawn(Place(far.offset([1.0, 2.0, 3.0]).unwrap()))
        .id();
    let lamp = app
        .world_mut()
        .spawn((Transform::from_xyz(0.0, 5.0, 0.0), ChildOf(post)))
        .id();
    for (ahead, own, expected) in [(0.0, 0.0, -1.0), (60.0, -60.0, -1.0), (150.0, 0.0, 149.0)] {
        app.world_mut()
            .entity_mut(camera)
            .insert(Place(far.offset([ahead, 0.0, 0.0]).unwrap()));
        app.update();
        assert_eq!(transform(&app, camera).translation.z, own);
        let point = app
            .world()
            .get::<GlobalTransform>(lamp)
            .unwrap()
            .translation();
        assert_eq!(point, Vec3::new(-2.0, 8.0, expected));
        assert_eq!(
            app.world().resource::<Anchor>().absolute(point),
            far.offset([1.0, 2.0, 8.0])
        );
    }
    assert_eq!(app.world().resource::<Anchor>().shift, Vec3::Z * 150.0);
}

#[test]
fn a_runner_moves_evenly_between_ticks_and_the_camera_looks_where_they_run() {
    let (mut app, camera) = alone(FAR, STEP / 4);
    let start = app
        .world()
        .resource::<Simulation>()
        .sim
        .body(BodyId(1))
        .unwrap()
        .motion;
    let post = app.world_mut().spawn(InFrame(start)).id();
    (controls(&mut app).forward, controls(&mut app).yaw) = (1.0, 90.0);
    let distances = Vec::from_iter((0..400).map(|_| {
        app.update();
        transform(&app, post).translation.length()
    }));
    for pair in distances[300..].windows(2) {
        assert!(
            (pair[1] - pair[0] - 8.128 / 240.0).abs() < 0.004,
            "{pair:?}"
        );
    }
    let behind = transform(&app, post).translation.normalize();
    assert!(transform(&app, camera).forward().dot(behind) < -0.97);
    assert!((98..=100).contains(&app.world().resource::<Simulation>().sim.tick()));
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    for phase in 200..204 {
        let (mut app, _) = alone(FAR, STEP / 4);
        for frame in 0..220 {
            controls(&mut app).jump = frame == phase;
            app.update();
        }
        let walker = *app
            .world()
            .resource::<Picture>()
            .body(BodyId(1))
            .unwrap()
            .walker()
            .unwrap();
        assert!(!walker.is_grounded, "{phase}");
    }
}

#[test]
fn patches_cover_the_planet_once_face_outwards_and_go_with_the_game() {
    let (mut app, _) = alone(FAR, STEP);
    app.init_resource::<TerrainDetail>();
    for _ in 0..30 {
        app.update();
        let shares = all::<TerrainPatch>(&mut app)
            .into_iter()
            .map(|(_, own)| 0.25_f64.powi(own.id.level().into()));
        assert_eq!(shares.sum::<f64>(), 6.0);
    }
    let sim = app.world().resource::<Simulation>().sim.clone();
    let (terrain, feet) = (
        sim.universe().terrain(0).unwrap(),
        sim.body(BodyId(1)).unwrap().motion.position - Position::ORIGIN,
    );
    let patches = all::<TerrainPatch>(&mut app);
    let (entity, under) = patches
        .iter()
        .find(|own| own.1.id == terrain.patch_under(feet.into()))
        .unwrap();
    let points = under
        .positions
        .iter()
        .map(|&own| transform(&app, *entity) * Vec3::from(own));
    assert!((1.2..2.6).contains(&points.map(Vec3::length).fold(f32::MAX, f32::min)));
    for (index, corners) in under.indices.chunks(3).enumerate() {
        let [a, b, c] = [0, 1, 2].map(|n| Vec3::from(under.positions[corners[n] as usize]));
        let outwards = if index < 2048 {
            under.normals[corners[0] as usize].into()
        } else {
            a
        };
        assert!((b - a).cross(c - a).dot(outwards) > 0.0, "{index}");
    }
    app.world_mut().remove_resource::<Simulation>();
    app.update();
    assert!(all::<TerrainPatch>(&mut app).is_empty() && all::<Shown>(&mut app).is_empty());
}

#[test]
fn one_app_hosts_and_another_joins_walks_and_throws() {
    let mut conditions = Conditions::default();
    conditions.round_trip = Duration::from_millis(100);
    let (network, [mut host, mut guest]) = (Network::new(1, conditions), [app(STEP), app(STEP)]);
    let socket = network.socket();
    guest.insert_resource(Player::new(Client::over(
        network.socket(),
        socket.address(),
        &ClientOptions::default(),
    )));
    host.insert_resource(Host::new(
        Server::over(world(FAR), socket, &ServerOptions::default()).unwrap(),
    ));
    let ball = |thrower: &Body| {
        let mut motion = thrower.eye(&Input::default()).unwrap();
        motion.position = motion.position.offset(motion.rotation * DVec3::Z).unwrap();
        motion.velocity += motion.rotation * DVec3::Z * 20.0;
        Body::new(Design::from(Prop::new(Shape::Ball(0.1), 1.0)), motion)
    };
    let (player, mut joins, mut thrown) = (BodyId(1), 0, None);
    for frame in 0..300 {
        controls(&mut guest).forward = f32::from(frame < 150);
        controls(&mut guest).game = GameInput::new(&[u8::from(frame == 240)]).unwrap();
        [&mut host, &mut guest].into_iter().for_each(App::update);
        network.advance(STEP);
        let mut own = host.world_mut().resource_mut::<Host>();
        joins += own
            .notices
            .iter()
            .filter(|own| matches!(own, Notice::Joined { .. }))
            .count();
        let server = own.server();
        if server.players().any(|own| own.input == [1]) {
            server
                .launch(player, "ball", ball(server.sim().body(player).unwrap()))
                .unwrap();
        }
        if frame == 240 {
            guest
                .world_mut()
                .resource_mut::<Player>()
                .client()
                .launch(ball)
                .unwrap();
        }
        thrown = thrown.or(all::<Shown>(&mut guest)
            .into_iter()
            .find(|own| own.1.0 > player));
    }
    let (entity, first) = thrown.unwrap();
    assert!(
        joins == 1
            && first != Shown(BodyId(2))
            && guest.world().get(entity) == Some(&Shown(BodyId(2)))
    );
    let [here, there] = [&host, &guest].map(|app| {
        app.world()
            .resource::<Picture>()
            .body(player)
            .unwrap()
            .motion
            .position
    });
    let start = world(FAR).next_spawn().unwrap().position;
    assert!(
        (here - there).length() < 0.01
            && (here - start).length() > 5.0
            && all::<Shown>(&mut host).len() == 3
    );
}

#[test]
fn a_new_game_gets_new_entities_and_a_new_transform_keeps_its_place() {
    let (mut app, _) = alone(FAR, STEP);
    (0..3).for_each(|_| app.update());
    let old = all::<Shown>(&mut app);
    app.insert_resource(Simulation::new(world(FAR), None));
    app.update();
    let [(entity, _)] = all::<Shown>(&mut app)[..] else {
        panic!("not one body")
    };
    assert!(old.len() == 2 && old.iter().all(|own| own.0 != entity));

    let post = Place(app.world().resource::<Anchor>().absolute(Vec3::X).unwrap());
    let post = app.world_mut().spawn(post).id();
    app.update();
    app.world_mut()
        .entity_mut(post)
        .insert(Transform::from_scale(Vec3::splat(2.0)));
    app.update();
    assert_eq!(transform(&app, post).translation, Vec3::X);
}
