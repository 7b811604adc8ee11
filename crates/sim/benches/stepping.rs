//! On one core: what a tick of walkers and vehicles costs, what props cost beside plain rapier, and
//! how the cost of fast shells grows.

use farlands_sim::{
    Craft, DVec3, Design, Gravity, Input, Location, NewBody, PatchId, Placement, Plan, Planet,
    Position, Prop, Shape, Sim, TICK, Universe,
};
use rapier3d_f64::prelude::{
    ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, SharedShape, TriMeshFlags,
};
use std::error::Error;
use std::time::Instant;

const RADIUS: f64 = 3000.0;
const CRATES: u32 = 1000;

fn world(relief: f64) -> Result<Sim, Box<dyn Error>> {
    let mut planet = Planet::new("home", RADIUS, Gravity::Newton.mass_for(9.8, RADIUS));
    (planet.relief, planet.day) = (relief, 3600.0);
    let mut plan = Plan::default();
    plan.planets.push(planet);
    plan.shift("-7.3e15,1234567.891,9.1e24".parse()?)?;
    Ok(Sim::new(Universe::new(plan)?)?)
}

/// Metres east, north and up from latitude and longitude 0.
fn place([east, north, altitude]: [f64; 3]) -> Location {
    let [longitude, latitude] = [east, north].map(|metres| (metres / RADIUS).to_degrees());
    Location::Surface {
        planet: 0,
        latitude,
        longitude,
        altitude,
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

/// Half walkers and half rovers, 12 m apart, all on the move over hills.
fn crowd(count: u32) -> Result<Sim, Box<dyn Error>> {
    let (mut sim, mut rng, side) = (world(150.0)?, fastrand::Rng::with_seed(1), count.isqrt());
    for index in 0..count {
        let design = if index % 2 == 0 {
            Design::Walker
        } else {
            Craft::rover().into()
        };
        let id = sim.add(NewBody::new(
            "mover",
            design,
            place([index % side, index / side, 0].map(|n| f64::from(n) * 12.0)),
        ))?;
        let mut input = Input::default();
        (input.forward, input.left, input.yaw) = (1.0, 0.4 * (rng.f32() - 0.5), 360.0 * rng.f32());
        sim.set_input(id, input)?;
    }
    Ok(sim)
}

/// The same crates, falling on the same triangles.
fn piles() -> Result<(Sim, PhysicsWorld), Box<dyn Error>> {
    let (mut sim, mut plain) = (world(0.0)?, PhysicsWorld::default());
    plain.gravity = DVec3::X * -9.8;
    let terrain = sim.universe().terrain(0).ok_or("no planet")?;
    let middle = DVec3::X * RADIUS;
    for [y, z] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let patch = terrain.patch(terrain.patch_under(middle + DVec3::new(0.0, y, z)));
        let mesh = SharedShape::trimesh_with_flags(
            patch.vertices,
            PatchId::triangles(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )?;
        plain.insert_collider(
            ColliderBuilder::new(mesh)
                .translation(patch.origin - middle)
                .friction(0.8),
            None,
        );
    }
    for index in 0..CRATES {
        let [x, y, z] = [index % 10, index / 10 % 10, index / 100].map(f64::from);
        let start = place([1.3 * x + 0.25 * z, 1.3 * y + 0.2 * z, 1.5 * z + 1.0]);
        let id = sim.add(NewBody::new(
            "crate",
            Prop::new(Shape::Box(DVec3::splat(0.5)), 30.0),
            start,
        ))?;
        let motion = sim.body(id).ok_or("no crate")?.motion;
        let pose = Pose::from_parts(
            DVec3::from(motion.position - Position::ORIGIN) - middle,
            motion.rotation,
        );
        plain.insert(
            RigidBodyBuilder::dynamic().pose(pose),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5)
                .mass(30.0)
                .friction(0.7),
        );
    }
    Ok((sim, plain))
}

/// Fired every way from near one point at 900 m/s, by a gun that is itself at orbital speed.
fn shells(count: u32) -> Result<Sim, Box<dyn Error>> {
    let (mut sim, mut rng) = (
        Sim::new(Universe::new(Plan::default())?)?,
        fastrand::Rng::with_seed(2),
    );
    for _ in 0..count {
        let way = DVec3::from([(); 3].map(|()| rng.f64() - 0.5)).normalize();
        let mut shot = Placement::from(Position::ORIGIN.offset(way * (20.0 + 20.0 * rng.f64()))?);
        shot.velocity = way * 900.0 + DVec3::X * 7700.0;
        sim.add(NewBody::new(
            "shell",
            Prop::new(Shape::Ball(0.04), 2.0),
            shot,
        ))?;
    }
    Ok(sim)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build_global()?;
    // Each pair takes turns tick by tick, so that both feel the same machine.
    let mut crowds = [crowd(1000)?, crowd(10_000)?];
    let ticks: Vec<[f64; 2]> = (0..300)
        .map(|_| crowds.each_mut().map(|sim| milliseconds(|| _ = sim.step())))
        .collect();
    let [few, many] = [0, 1].map(|which| median(ticks.iter().map(|tick| tick[which]).collect()));
    println!(
        "1,000 walkers and rovers: {few:.2} ms a tick, {:.0}% of 1/60 s",
        few / (TICK * 10.0)
    );
    println!("10,000: {many:.2} ms, {:.1} times as much", many / few);

    let (mut sim, mut plain) = piles()?;
    let (mut ours, mut theirs) = (0.0, 0.0);
    for _ in 0..240 {
        ours += milliseconds(|| _ = sim.step()) / 240.0;
        theirs += milliseconds(|| plain.step()) / 240.0;
    }
    println!(
        "{CRATES} tumbling crates: {ours:.2} ms a tick; plain rapier {theirs:.2} ms; ratio {:.2}",
        ours / theirs
    );

    let (mut volleys, mut sums) = ([shells(400)?, shells(4000)?], [0.0; 2]);
    for _ in 0..300 {
        for (sim, sum) in volleys.iter_mut().zip(&mut sums) {
            *sum += milliseconds(|| _ = sim.step()) / 300.0;
        }
    }
    let [few, many] = sums;
    println!(
        "400 shells: {few:.2} ms a tick; 4,000: {many:.2} ms, {:.1} times as much",
        many / few
    );
    Ok(())
}
