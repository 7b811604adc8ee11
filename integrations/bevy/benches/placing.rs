//! A frame of 100,000 entities, up to their `GlobalTransform`s, beside big_space's with `i128` cells.

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_ecs::prelude::*;
use bevy_math::DVec3;
use bevy_transform::prelude::*;
use big_space::plugin::BigSpaceMinimalPlugins;
use big_space::prelude::*;
use farlands_bevy::space::Position;
use farlands_bevy::{FarlandsPlugin, Origin, Place};
use std::time::Instant;

const ENTITIES: u32 = 100_000;
const FRAMES: usize = 300;
/// Metres a frame.
const PACE: f64 = 0.5;

/// Metres from the camera's start, in a cube of 50 km.
fn spots() -> impl Iterator<Item = DVec3> {
    (0..ENTITIES)
        .map(|n| DVec3::from([n % 47, n / 47 % 47, n / 2209].map(f64::from)) * 1063.7 - 25e3)
}

fn ours(all_move: bool, slack: f64) -> App {
    let (mut app, far): (App, Position) =
        (App::new(), "-7.3e15,1234567.891,9.1e24".parse().unwrap());
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin, FarlandsPlugin));
    app.world_mut().spawn((Origin { slack }, Place(far)));
    app.world_mut()
        .spawn_batch(spots().map(|spot| Place(far.offset(spot).unwrap())));
    let step = |mut own: Mut<Place>| own.0 = own.0.offset([PACE, 0.0, 0.0]).unwrap();
    match all_move {
        true => app.add_systems(Update, move |mut all: Query<&mut Place>| {
            all.iter_mut().for_each(step)
        }),
        false => app.add_systems(Update, move |mut all: Query<&mut Place, With<Origin>>| {
            all.iter_mut().for_each(step)
        }),
    };
    app
}

fn theirs(all_move: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), BigSpaceMinimalPlugins));
    app.world_mut().commands().spawn_big_space_default(|root| {
        let far = CellCoord::new(-3_650_000_000_000, 617, 4_550_000_000_000_000_000_000);
        root.spawn_spatial((FloatingOrigin, far));
        for spot in spots() {
            let (cell, rest) = root.grid().translation_to_grid(spot);
            root.spawn_spatial((far + cell, Transform::from_translation(rest)));
        }
    });
    app.world_mut().flush();
    let step = |mut own: Mut<Transform>| own.translation.x += PACE as f32;
    match all_move {
        true => app.add_systems(
            Update,
            move |mut all: Query<&mut Transform, With<CellCoord>>| all.iter_mut().for_each(step),
        ),
        false => app.add_systems(
            Update,
            move |mut all: Query<&mut Transform, With<FloatingOrigin>>| {
                all.iter_mut().for_each(step)
            },
        ),
    };
    app
}

/// The median.
fn milliseconds(mut app: App) -> f64 {
    let frame = |_| {
        let start = Instant::now();
        app.update();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..FRAMES).map(frame).collect();
    let mut placed = app.world_mut().query::<&GlobalTransform>();
    let is_out = |own: &&GlobalTransform| (1.0..1e5).contains(&own.translation().length());
    assert!(placed.iter(app.world()).filter(is_out).count() >= ENTITIES as usize);
    times.sort_by(f64::total_cmp);
    times[FRAMES / 2]
}

fn main() {
    println!("what moves    slack  ours ms  big_space ms  ratio");
    for (what, all_move, slack) in [
        ("everything", true, 0.0),
        ("the camera", false, 0.0),
        ("the camera", false, 250.0),
    ] {
        let [own, other] = [
            milliseconds(ours(all_move, slack)),
            milliseconds(theirs(all_move)),
        ];
        println!(
            "{what:<12} {slack:>6} {own:>8.2} {other:>13.2} {:>6.2}",
            own / other
        );
    }
}
