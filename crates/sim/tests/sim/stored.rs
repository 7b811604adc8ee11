//! Saves that releases wrote. If a test here fails, users' files no longer open as they
//! did: mend the reader, and never the fixtures.

use crate::support::*;
use farlands_goldsrc::bsp::Bsp;

/// Each with the state that the release printed as it wrote it.
const YARD: [(&[u8], u64); 3] = [
    (
        include_bytes!("version-1/yard-60.save"),
        0xe0d0_a860_dcfe_43bb,
    ),
    (
        include_bytes!("version-1/yard-150.save"),
        0x4135_2663_a323_7e01,
    ),
    (
        include_bytes!("version-1/yard-400.save"),
        0x71ab_57d5_99a6_16df,
    ),
];

/// The planet and the site of `yard.toml` and `conveyor.toml`.
fn universe() -> Universe {
    let mut home = Planet::new("home", 600.0, 5e16);
    home.day = 300.0;
    let mut plan = plan_of([home]);
    let hut = Bsp::read(include_bytes!("version-1/hut.bsp")).unwrap();
    plan.sites
        .push(Site::new("hut", hut, over(0, 20.0, 10.0, 0.0).location));
    Universe::new(plan).unwrap()
}

#[test]
fn a_door_a_rider_and_props_in_contact_open_whole_on_a_turning_planet() {
    let mut sim = Sim::resume(&universe(), YARD[1].0).unwrap();
    let [porter, rider, rover, lower, upper, ball] =
        ["porter", "rider", "rover", "prop 4", "prop 5", "prop 7"]
            .map(|name| sim.find(name).unwrap());
    assert_eq!((sim.tick(), sim.bodies().len()), (150, 7));
    assert_eq!(
        (sim.doors()[0][0].travel, sim.doors()[0][0].is_opening),
        (1.0, true)
    );
    assert_eq!(sim.walker(rider).riding, Some(rover));
    assert_eq!(
        sim.body(rover).unwrap().chassis().unwrap().driver,
        Some(rider)
    );
    assert_eq!(
        [porter, rover].map(|id| sim.motion(id).frame),
        [Frame::Site(0), Frame::Ground(0)]
    );
    sim.run(1);
    for (body, other) in [(upper, Target::Body(lower)), (ball, Target::Site(0))] {
        assert!(
            sim.contacts()
                .any(|contact| contact.partner_of(body) == Some(other)),
            "{body:?} on {other:?}"
        );
    }
}

#[test]
fn each_has_the_state_that_the_release_printed_also_once_it_is_saved_anew() {
    for (save, state) in YARD {
        let sim = Sim::resume(&universe(), save).unwrap();
        assert_eq!(sim.hash(), state);
        assert_eq!(Sim::resume(&universe(), &sim.save()).unwrap().hash(), state);
    }
}

#[test]
fn the_crates_stay_on_the_floor_and_the_rover_drives_on() {
    let mut sim = Sim::resume(&universe(), YARD[2].0).unwrap();
    let rover = sim.find("rover").unwrap();
    let before = sim.point(rover);
    sim.run(120);
    assert!(sim.point(rover).distance(before) > 5.0);
    for name in ["prop 4", "prop 5"] {
        let motion = sim
            .now()
            .convert(&sim.motion(sim.find(name).unwrap()), Frame::Site(0));
        let height = motion.unwrap().position.relative_to(Position::ORIGIN)[2];
        assert!((0.39..1.3).contains(&height), "{name}: {height}");
    }
}

#[test]
fn one_is_refused_on_a_larger_planet() {
    let mut plan = universe().plan().clone();
    plan.planets[0].radius += 60.0;
    let error = Sim::resume(&Universe::new(plan).unwrap(), YARD[2].0).unwrap_err();
    assert!(
        error.to_string().contains("other ground on `home`"),
        "{error}"
    );
}

#[test]
fn a_crate_that_the_release_left_on_a_passable_conveyor_falls_through_it() {
    let mut sim = Sim::resume(&universe(), include_bytes!("version-1/conveyor.save")).unwrap();
    assert_eq!(sim.hash(), 0xd733_cfdf_9852_0053);
    sim.run(120);
    assert!((sim.point(BodyId(0)).z - 0.4).abs() < 0.01);
}

/// Its solver was renamed and emptied.
#[test]
fn a_save_with_another_solver_opens_whole() {
    let sim = start(plan_of([planet(300.0, 0.0)]));
    let save = include_bytes!("version-1/foreign-solver.save");
    let mut sim = Sim::resume(sim.universe(), save).unwrap();
    assert_eq!((sim.tick(), sim.bodies().len()), (30, 4));
    assert!(sim.walker(BodyId(0)).is_grounded && sim.wheels(BodyId(1)) == 4);
    assert_eq!(sim.body(BodyId(3)).unwrap().mass(), 30.0);
    sim.run(300);
    assert!((sim.height(BodyId(3), 0) - 0.5).abs() < 0.02);
}

#[test]
fn version_2_opens_with_a_cabin_a_rope_and_a_walker_on_a_crate() {
    let mut plan = plan_of([Planet::new("home", 600.0, 5e16)]);
    let hut = Bsp::read(include_bytes!("version-1/hut.bsp")).unwrap();
    plan.sites.push(Site::new("tug", hut, Location::Aboard));
    let save = include_bytes!("version-2/tow-100.save");
    let mut sim = Sim::resume(&Universe::new(plan).unwrap(), save).unwrap();
    assert_eq!((sim.hash(), sim.joints().len()), (0x2223_e5b1_2a5b_6296, 1));
    let [tug, barge, cargo, crew] = [0, 1, 2, 3].map(BodyId);
    assert_eq!(sim.walker(crew).support.unwrap().body, cargo);
    assert!(
        sim.contacts()
            .any(|contact| contact.partner_of(cargo) == Some(Target::Site(0)))
    );
    sim.run(120);
    assert!(
        sim.point(tug).distance(sim.point(barge)) < 32.0
            && sim.motion(crew).frame == Frame::Site(0)
    );
}
