//! A game's own controller.

use crate::support::*;
use serde::{Deserialize, Serialize};

/// Flies while its button is down and it has fuel, and notes what it finds under it.
struct Jetpack;

#[derive(Debug, Default, Serialize, Deserialize)]
struct Gauges {
    spent: u16,
    by_ray: Option<f64>,
    by_ball: Option<f64>,
}

impl Controller for Jetpack {
    const NAME: &str = "jetpack";
    type Input = bool;
    type State = Gauges;

    fn step(&self, mover: &mut Mover, is_on: &bool, gauges: &mut Gauges) {
        if *is_on && gauges.spent < 60 {
            gauges.spent += 1;
            mover.push((mover.up() * 5.0 - mover.gravity()) * TICK);
        }
        mover.walk();
        let (down, ball) = (-mover.up(), Probe::new([Shape::Ball(0.5)]).unwrap());
        gauges.by_ray = mover.cast(down, 50.0).map(|hit| hit.distance);
        gauges.by_ball = mover
            .sweep(&ball, DQuat::IDENTITY, down, 50.0)
            .map(|hit| hit.distance);
    }
}

/// Does what it is given.
struct Plain(fn(&mut Mover, &mut Vec<u8>));

impl Controller for Plain {
    const NAME: &str = "plain";
    type Input = ();
    type State = Vec<u8>;

    fn step(&self, mover: &mut Mover, (): &(), state: &mut Vec<u8>) {
        self.0(mover, state);
    }
}

fn flying() -> Input {
    input(|input| input.game = GameInput::of(&true).unwrap())
}

/// Level ground, a map and a mesh, each with a spawn.
fn grounds(controller: Option<AnyController>) -> [Plan; 3] {
    let mut ball = plan_of([planet(2000.0, 0.0)]);
    ball.spawns.push(over(0, 20.0, 30.0, 0.0));
    let room = Plan::of_map(
        "room",
        bsp(&farlands_workshop::Level::room(512, 1024), false),
    );
    let mut yard = plan_of_mesh(mesh_of(&[[[20.0, 20.0, 0.5], [0.0, 0.0, -0.5]]]));
    yard.spawns.push(on_site([0.0; 3]).into());
    [ball, room, yard].map(|mut plan| {
        plan.controller = controller.clone();
        plan
    })
}

#[test]
fn a_jetpack_lifts_in_its_first_tick_and_finds_the_ground_by_ray_and_by_sweep() {
    for plan in grounds(Some(Jetpack.into())) {
        let mut sim = start(plan);
        let id = sim.add_player("Ada").unwrap();
        sim.run(60);
        let rest = sim.walker(id).game.value::<Gauges>().by_ray.unwrap();
        sim.drive(id, flying(), 1);
        assert!(!sim.walker(id).is_grounded);
        sim.run(59);
        let gauges: Gauges = sim.walker(id).game.value();
        let [ray, ball] = [gauges.by_ray, gauges.by_ball].map(Option::unwrap);
        assert!(
            gauges.spent == 60 && (2.5..2.8).contains(&(ray - rest)),
            "{gauges:?}"
        );
        assert!((ray - ball - 0.5).abs() < 0.005, "{gauges:?}");
        sim.run(240);
        assert!(sim.walker(id).is_grounded);
    }
}

#[test]
fn it_is_replayed_alone_saved_and_moved_with_the_same_bits() {
    for plan in grounds(Some(Jetpack.into())) {
        let mut far = plan.clone();
        far.shift(FAR.parse().unwrap()).unwrap();
        let (mut sim, mut far) = (start(plan), start(far));
        let id = sim.add_player("Ada").unwrap();
        far.add_player("Ada").unwrap();
        let mut alone = sim.body(id).unwrap().clone();
        for _ in 0..30 {
            alone.step(&flying(), &sim.surroundings()).unwrap();
            [&mut sim, &mut far]
                .into_iter()
                .for_each(|own| own.drive(id, flying(), 1));
        }
        assert_eq!(sim.body(id), Some(&alone));
        let mut resumed = Sim::resume(sim.universe(), &sim.save()).unwrap();
        [&mut sim, &mut far, &mut resumed]
            .into_iter()
            .for_each(|own| own.run(50));
        assert_eq!([far.hash(), resumed.hash()], [sim.hash(); 2]);
        assert_eq!(resumed.walker(id).game.value::<Gauges>().spent, 60);
    }
}

#[test]
fn the_stock_walker_is_a_controller_like_any_other() {
    for plans in grounds(None).into_iter().zip(grounds(Some(Walking.into()))) {
        let [stock, named] = [plans.0, plans.1].map(|plan| {
            let mut sim = start(plan);
            let id = sim.add_player("Ada").unwrap();
            sim.drive(
                id,
                input(|input| (input.forward, input.jump) = (0.5, true)),
                90,
            );
            sim.hash()
        });
        assert_eq!(stock, named);
    }
}

#[test]
fn one_that_moves_by_itself_is_stopped_by_walls() {
    let dash = Plain(|mover, state| {
        *state = Vec::from_iter(mover.slide(DVec3::X * 3.0).map(|normal| -normal.x as u8));
    });
    let [_, room, _] = grounds(Some(dash.into()));
    let mut sim = start(room);
    let id = sim.add_player("Ada").unwrap();
    sim.run(20);
    assert!((sim.point(id).x / MAP_UNIT - 496.0).abs() < 0.1);
    assert_eq!(sim.walker(id).game.value::<Vec<u8>>(), [1]);
}

#[test]
fn a_step_that_goes_wrong_is_undone_and_named() {
    for (controller, words) in [
        (Plain(|_, state| state.resize(64, 0)), "over 64 bytes"),
        (
            Plain(|mover, _| mover.motion.frame = Frame::Space),
            "another frame",
        ),
        (
            Plain(|mover, _| {
                mover.motion.velocity.x = f64::NAN;
                mover.walk();
            }),
            "not finite",
        ),
    ] {
        let [ball, ..] = grounds(Some(controller.into()));
        let mut sim = start(ball);
        let id = sim.add_player("Ada").unwrap();
        let (before, error) = (sim.point(id), sim.step().unwrap_err().to_string());
        assert!(error.contains("`Ada`") && error.contains(words), "{error}");
        assert_eq!(sim.point(id), before);
    }
}

#[test]
fn a_plan_or_a_save_that_lacks_its_code_is_refused_by_name() {
    let [mut plan, ..] = grounds(Some(Jetpack.into()));
    let hills = Heights::new("dunes", |_| 0.0);
    plan.planets[0].heights = Some(hills.clone());
    let mut sent: Plan = postcard::from_bytes(&postcard::to_stdvec(&plan).unwrap()).unwrap();
    let fault = |plan: &Plan| Universe::new(plan.clone()).unwrap_err().to_string();
    sent.bind(Some(&Walking.into()), &[]);
    assert!(fault(&sent).contains("`jetpack`"));
    sent.bind(Some(&Jetpack.into()), &[]);
    assert!(fault(&sent).contains("`dunes`"));
    sent.bind(None, &[hills]);
    let save = start(sent).save();
    plan.controller = None;
    let error = Sim::resume(&Universe::new(plan).unwrap(), &save).unwrap_err();
    assert!(
        error.to_string().contains("the controller `jetpack`"),
        "{error}"
    );
}

#[test]
fn a_long_slide_ends_at_a_ridge() {
    let blink = Plain(|mover, _| _ = mover.slide(mover.view() * 80.0));
    let [mut ball, ..] = grounds(Some(blink.into()));
    let ridge = |way: DVec3| (10.0 - (2000.0 * way.y - 40.0).abs()).max(0.0);
    (ball.planets[0].relief, ball.planets[0].heights) = (10.0, Some(Heights::new("ridge", ridge)));
    let mut sim = start(ball);
    let id = sim.put(Design::Walker, over(0, 0.0, 0.0, 0.0));
    sim.run(1);
    assert!((28.0..33.0).contains(&sim.point(id).y), "{}", sim.point(id));
}
