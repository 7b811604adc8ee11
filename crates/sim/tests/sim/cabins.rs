//! Sites that move, and ships with an inside.

use crate::solids::*;
use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, carved};

const CABIN: Frame = Frame::Site(0);

/// 20 m long, with a doorway and a port at -x, a door across its middle, a ladder and two seats.
pub fn hull() -> Level {
    let holes = [
        [[-400, -128, 0], [400, 128, 128]],
        [[-416, -48, 0], [-400, 48, 112]],
    ];
    Level::default()
        .key("wad", "level.wad")
        .with(carved([-416, -144, -8], [416, 144, 136], &holes, "WALL"))
        .entity(
            "func_door",
            &[("angle", "90"), ("speed", "400")],
            [block([200, -40, 0], [208, 40, 128], "WALL")],
        )
        .entity(
            "func_ladder",
            &[],
            [block([392, 64, 0], [400, 112, 128], "WALL")],
        )
        .point("info_dock", [-416, 0, 0], &[("angle", "180")])
        .point("info_seat", [340, 0, 37], &[])
        .point("info_seat", [-200, 90, 37], &[])
}

pub fn site(name: &str, location: Location) -> Site {
    let mut site = Site::new(name, bsp(&hull(), true), location);
    site.is_open = true;
    site
}

/// With a ship whose inside is site 0.
pub fn with_ship(mut plan: Plan, placement: Placement, change: impl FnOnce(&mut Site)) -> Plan {
    let (mut cabin, mut craft) = (site("ship", Location::Aboard), Craft::ship());
    change(&mut cabin);
    (craft.cabin, craft.travel) = (Some(0), 0.3);
    plan.sites.insert(0, cabin);
    plan.bodies
        .insert(0, NewBody::new("ship", craft, placement));
    plan
}

const SHIP: BodyId = BodyId(0);

pub fn inside(site: usize, point: [f64; 3]) -> Placement {
    Location::Site {
        site,
        point: point.into(),
    }
    .into()
}

fn in_orbit(altitude: f64) -> Placement {
    let mut placement = over(0, 10.0, 20.0, altitude);
    placement.is_in_orbit = true;
    placement
}

fn earth() -> Plan {
    let mut earth = planet(6.371e6, 0.0);
    (earth.day, earth.tilt) = (86_164.0, 23.0);
    plan_of([earth])
}

fn outside(sim: &Sim, id: BodyId) -> Motion {
    sim.now().convert(&sim.motion(id), Frame::Space).unwrap()
}

#[test]
fn with_dampers_a_walk_is_the_same_however_the_ship_flies() {
    let walk = |plan: Plan, controls: Input| {
        let mut sim = start(plan);
        let walker = sim.put(Design::Walker, inside(0, [-380.0, 0.0, 0.0]));
        let cargo = sim.put(a_box([0.5; 3], 15.0), inside(0, [-250.0, 40.0, 30.0]));
        sim.set_input(SHIP, controls).unwrap();
        sim.drive(
            walker,
            input(|input| (input.forward, input.jump) = (0.7, true)),
            300,
        );
        assert!(
            sim.point(walker).x > 300.0 * MAP_UNIT && sim.motion(walker).frame == CABIN,
            "{:?}",
            sim.point(walker)
        );
        ([sim.point(walker), sim.point(cargo)], sim)
    };
    let (expected, _) = walk(
        with_ship(Plan::default(), at([0.0; 3]).into(), |_| {}),
        Input::default(),
    );
    let wild = input(|input| (input.forward, input.up, input.turn) = (1.0, 0.4, [0.6, 0.3, -1.0]));
    let (points, _) = walk(with_ship(earth(), in_orbit(4e5), |_| {}), wild);
    assert!(points[0].distance(expected[0]) < 0.01 && points[1].distance(expected[1]) < 0.01);
    let (_, sim) = walk(
        with_ship(Plan::default(), at([0.0; 3]).into(), |_| {}),
        ahead(),
    );
    assert!((sim.motion(SHIP).velocity.x - 200.0).abs() < 0.1);
}

#[test]
fn without_dampers_a_loose_crate_feels_each_apparent_force() {
    for plan in [Plan::default(), earth()] {
        let mut placement = if plan.planets.is_empty() {
            at([0.0; 3]).into()
        } else {
            in_orbit(4e5)
        };
        placement.spin = DVec3::Z * 0.2;
        let loose = |site: &mut Site| (site.has_dampers, site.deck_gravity) = (false, Some(0.0));
        let mut sim = start(with_ship(plan, placement, loose));
        let mut thrown = inside(0, [100.0, 20.0, 50.0]);
        thrown.velocity = DVec3::new(-1.0, 0.3, 0.0);
        let id = sim.put(a_box([0.3; 3], 5.0), thrown);
        sim.set_input(
            SHIP,
            input(|input| (input.forward, input.turn) = (0.05, [0.1, 0.0, -0.2])),
        )
        .unwrap();
        let spin = |sim: &Sim| outside(sim, SHIP).rotation.inverse() * outside(sim, SHIP).spin;
        // -a - α × r - 2 ω × v - ω × (ω × r), from the ship's centre, in steps of a hundredth of a tick.
        let centre = DVec3::Z * 64.0 * MAP_UNIT;
        let (mut r, mut v) = (sim.point(id) - centre, thrown.velocity);
        for _ in 0..100 {
            let before = spin(&sim);
            sim.run(1);
            let alpha = (spin(&sim) - before) / TICK;
            for step in 0..100 {
                let omega = before + alpha * TICK * f64::from(step) / 100.0;
                v += (DVec3::X * -2.0
                    - alpha.cross(r)
                    - 2.0 * omega.cross(v)
                    - omega.cross(omega.cross(r)))
                    * (TICK / 100.0);
                r += v * (TICK / 100.0);
            }
        }
        assert!(
            r.x < -1.0 && (sim.point(id) - centre).distance(r) < 0.01,
            "{} {r}",
            sim.point(id) - centre
        );
        assert!(sim.motion(id).velocity.distance(v) < 0.01);
    }
}

#[test]
fn a_crate_flies_in_through_the_doorway_without_a_jump_and_gives_the_ship_its_momentum() {
    for (speed, has_dampers) in [(3.0, true), (3.0, false), (900.0, true)] {
        let mut placement = Placement::from(at([0.0; 3]));
        placement.velocity = DVec3::new(7000.0, 100.0, 0.0);
        let floating =
            |site: &mut Site| (site.has_dampers, site.deck_gravity) = (has_dampers, Some(0.0));
        let mut sim = start(with_ship(Plan::default(), placement, floating));
        let mut thrown = Placement::from(at([-14.0, 0.0, 0.0]));
        thrown.velocity = placement.velocity + DVec3::X * speed;
        let id = sim.put(a_box([0.5; 3], 600.0), thrown);
        for _ in 0..600 {
            let before = outside(&sim, id);
            sim.run(1);
            if sim.point(id).x < 4.0
                && sim.contacts().count() == 0
                && sim.tick() < 100
                && speed < 10.0
            {
                let way = DVec3::from(outside(&sim, id).position - before.position);
                assert!(
                    way.distance(thrown.velocity * TICK) < 1e-6
                        && outside(&sim, id).velocity.distance(thrown.velocity) < 1e-6
                );
            }
        }
        assert_eq!(sim.motion(id).frame, CABIN, "{speed}");
        let momentum = [(id, 600.0), (SHIP, 12e3)]
            .map(|(id, mass)| (outside(&sim, id).velocity - placement.velocity) * mass);
        assert!(
            (momentum[0] + momentum[1]).distance(DVec3::X * 600.0 * speed) < 6.0 * speed,
            "{momentum:?}"
        );
        assert!(momentum[1].x > 500.0 * speed);
    }
}

#[test]
fn a_walker_leaves_a_turning_ship_with_its_speed() {
    let mut placement = in_orbit(4e5);
    placement.spin = DVec3::Z * 0.1;
    let mut sim = start(with_ship(earth(), placement, |_| {}));
    let mut facing = inside(0, [-300.0, 0.0, 0.0]);
    facing.heading = 180.0;
    let walker = sim.put(Design::Walker, facing);
    sim.drive(walker, ahead(), 15);
    for _ in 0..30 {
        let before = outside(&sim, walker);
        sim.run(1);
        let now = outside(&sim, walker);
        assert!(
            now.velocity.distance(before.velocity) < 0.6,
            "{:?}",
            sim.motion(walker)
        );
        assert!(DVec3::from(now.position - before.position).distance(now.velocity * TICK) < 0.01);
    }
    assert_eq!(sim.motion(walker).frame, Frame::Ground(0));
}

#[test]
fn a_hull_stops_what_hits_it_from_outside() {
    for design in [Design::Walker, a_crate(), Craft::ship().into()] {
        for speed in [2.0, 1500.0] {
            let mut sim = start(with_ship(Plan::default(), at([0.0; 3]).into(), |_| {}));
            let mut thrown = Placement::from(at([0.0, 8.0 + speed * 0.03, 0.0]));
            thrown.velocity = DVec3::Y * -speed;
            let id = sim.put(design.clone(), thrown);
            sim.run(180);
            let mass = sim.body(id).unwrap().mass();
            let shared = -speed * mass / (mass + 12e3);
            assert!(
                (sim.motion(SHIP).velocity.y / shared - 1.0).abs() < 0.01,
                "{mass} kg at {speed}"
            );
            assert!(
                sim.motion(id).frame == Frame::Space && sim.point(id).y > sim.point(SHIP).y + 3.6
            );
        }
    }
}

fn station(altitude: f64) -> Site {
    let mut station = site("station", over(0, 30.0, 40.0, altitude).location);
    (station.is_in_orbit, station.heading) = (true, 20.0);
    station
}

#[test]
fn a_station_orbits_with_its_crew_and_what_is_let_go_beside_it_keeps_up() {
    let mut plan = earth();
    plan.sites.push(station(4e5));
    let mut sim = start(plan);
    let crew = sim.put(Design::Walker, inside(0, [0.0; 3]));
    let beside = sim.put(a_crate(), inside(0, [1000.0, 0.0, 44.0]));
    sim.run(60);
    let (from, spot) = (sim.position(crew).unwrap(), sim.point(crew));
    sim.run(3600);
    assert!(((sim.position(crew).unwrap() - from).length() / 60.0 - 7665.0).abs() < 10.0);
    assert!(sim.point(crew) == spot && sim.walker(crew).is_grounded);
    let seen = sim.now().convert(&sim.motion(beside), CABIN).unwrap();
    assert!(
        sim.motion(beside).frame != CABIN
            && (seen.position - at([25.4, 0.0, 1.62])).length() < 0.05,
        "{seen:?}"
    );
}

#[test]
fn a_drifting_site_carries_what_is_in_it_and_sweeps_up_what_is_in_its_way() {
    let mut plan = Plan::default();
    plan.sites.push(site("raft", Location::Space(at([0.0; 3]))));
    plan.sites[0].velocity = DVec3::Y * 1200.0;
    let mut sim = start(plan);
    let ids = [
        sim.put(a_crate(), inside(0, [0.0; 3])),
        sim.put(a_crate(), at([0.0, 500.0, 1.5])),
    ];
    sim.run(120);
    assert!((sim.position(ids[0]).unwrap().relative_to(Position::ORIGIN)[1] - 2400.0).abs() < 1e-3);
    assert!(sim.point(ids[1]).y > 2404.0 && (sim.motion(ids[1]).velocity.y - 1200.0).abs() < 0.1);
}

#[test]
fn a_site_at_an_altitude_floats_over_the_ground() {
    for altitude in [6.0, 500.0] {
        let mut plan = plan_of([planet(3000.0, 30.0)]);
        let ground = |plan: &Plan| {
            Universe::new(plan.clone())
                .unwrap()
                .terrain(0)
                .unwrap()
                .ground(DVec3::X)
                .radius
        };
        let bare = ground(&plan);
        plan.sites
            .push(site("loft", over(0, 0.0, 0.0, altitude).location));
        assert!((ground(&plan) - bare).abs() < 1e-6);
        let mut sim = start(plan);
        let mut facing = inside(0, [-350.0, 0.0, 0.0]);
        facing.heading = 180.0;
        let walker = sim.put(Design::Walker, facing);
        assert!((sim.height(walker, 0) - altitude).abs() < 3.0);
        sim.drive(walker, ahead(), 30);
        sim.drive(walker, Input::default(), 900);
        assert!(
            (sim.height(walker, 0) - 0.915).abs() < 0.01,
            "{}",
            sim.height(walker, 0)
        );
    }
}

/// Walks on until something holds.
fn walk(sim: &mut Sim, walker: BodyId, yaw: f32, is_there: impl Fn(&Sim) -> bool) {
    sim.set_input(
        walker,
        input(|input| (input.forward, input.yaw) = (0.5, yaw)),
    )
    .unwrap();
    let is_done = (0..900).any(|_| (sim.run(1), is_there(sim)).1);
    assert!(is_done, "{:?}", sim.motion(walker));
}

#[test]
fn a_walker_boards_flies_up_docks_and_walks_across() {
    for (mut plan, altitude) in [(plan_of([planet(3000.0, 0.0)]), 900.0), (earth(), 4e5)] {
        plan.sites.push(station(altitude));
        let mut sim = start(with_ship(plan, over(0, -20.0, 170.0, 0.0), |_| {}));
        sim.run(60);
        let walker = sim.put(Design::Walker, inside(0, [-600.0, 0.0, -15.0]));
        walk(&mut sim, walker, 0.0, |sim| {
            sim.motion(walker).frame == CABIN && sim.point(walker).x > 8.0
        });
        sim.drive(walker, input(|input| input.activate = true), 1);
        assert_eq!(sim.walker(walker).riding, Some(SHIP));
        sim.set_input(walker, input(|input| input.dock = Some(1)))
            .unwrap();
        while sim.body(SHIP).unwrap().chassis().unwrap().docked.is_none() {
            sim.run(1);
            let knock = sim.contacts().find(|contact| contact.impulse > 12e3);
            assert!(
                knock.is_none() && sim.tick() < 7200,
                "{knock:?} {:?}",
                sim.now().convert(&sim.motion(SHIP), Frame::Site(1))
            );
        }
        sim.drive(walker, Input::default(), 60);
        sim.drive(walker, input(|input| input.activate = true), 1);
        sim.set_input(
            walker,
            input(|input| (input.forward, input.yaw) = (0.5, 180.0)),
        )
        .unwrap();
        walk(&mut sim, walker, 180.0, |sim| {
            assert!(
                matches!(sim.motion(walker).frame, Frame::Site(_))
                    && (sim.point(walker).z - 0.915).abs() < 0.02,
                "{:?}",
                sim.motion(walker)
            );
            sim.motion(walker).frame == Frame::Site(1) && sim.point(walker).x > 0.0
        });
        // It hovers away along its nose, and keeps station.
        sim.drive(
            SHIP,
            input(|input| (input.forward, input.jump) = (1.0, true)),
            60,
        );
        sim.drive(SHIP, input(|input| input.jump = true), 300);
        let seen = sim
            .now()
            .convert(&sim.motion(SHIP), Frame::Site(1))
            .unwrap();
        assert!(
            seen.velocity.length() < 0.05 && (seen.position - Position::ORIGIN).length() > 30.0,
            "{seen:?}"
        );
    }
}

#[test]
fn a_ship_has_several_seats_of_which_the_first_flies() {
    let mut sim = start(Plan::default());
    let ship = sim.put(Craft::ship(), at([0.0; 3]));
    let crew = [-3.0, -1.5, 0.0, 1.5, 3.0].map(|x| sim.put(Design::Walker, at([x, 4.0, 0.0])));
    crew.iter()
        .for_each(|&id| sim.drive(id, input(|input| input.activate = true), 1));
    assert_eq!(
        crew.map(|id| sim.walker(id).riding.is_some()),
        [true, true, true, true, false]
    );
    sim.drive(crew[1], ahead(), 30);
    assert_eq!(sim.motion(ship).velocity, DVec3::ZERO);
    sim.drive(crew[0], ahead(), 30);
    assert!(sim.motion(ship).velocity.x > 19.0 && sim.point(crew[3]) == sim.point(ship));
    sim.remove(ship);
    assert!(crew.iter().all(|&id| sim.walker(id).riding.is_none()));
}

#[test]
fn what_is_in_a_ship_stays_where_it_was_when_the_ship_is_removed() {
    let mut sim = start(with_ship(earth(), in_orbit(4e5), |_| {}));
    let id = sim.put(a_crate(), inside(0, [0.0; 3]));
    sim.run(60);
    let mut second = Craft::ship();
    second.cabin = Some(0);
    assert!(
        sim.add(NewBody::new("second", second, at([0.0; 3])))
            .is_err()
    );
    let before = outside(&sim, id);
    sim.remove(SHIP);
    assert!((outside(&sim, id).position - before.position).length() < 1e-6);
    sim.run(60);
    assert!(outside(&sim, id).velocity.distance(before.velocity) < 9.0);
}

#[test]
fn a_ladder_is_climbed_in_a_ship_that_rolls() {
    let mut sim = start(with_ship(earth(), in_orbit(4e5), |_| {}));
    let walker = sim.put(Design::Walker, inside(0, [340.0, 88.0, 0.0]));
    sim.set_input(
        SHIP,
        input(|input| (input.up, input.turn) = (1.0, [1.0, 0.0, 0.0])),
    )
    .unwrap();
    sim.drive(walker, ahead(), 90);
    assert!(
        (sim.point(walker).z / MAP_UNIT - 92.0).abs() < 0.1,
        "{}",
        sim.point(walker)
    );
}
