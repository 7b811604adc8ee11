//! A Half-Life player in a map.

use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, ramp};

/// At (-472, 0), facing +X.
fn player_in(level: &Level) -> (Sim, BodyId) {
    let mut sim = start(Plan::of_map("map", bsp(level, false)));
    let id = sim.put(
        Design::Walker,
        Location::Site {
            site: 0,
            point: DVec3::new(-472.0, 0.0, 3.0),
        },
    );
    sim.run(20);
    (sim, id)
}

fn room() -> Level {
    Level::room(512, 400)
}

fn units(sim: &Sim, id: BodyId) -> DVec3 {
    sim.point(id) / MAP_UNIT
}

fn with(set: impl FnOnce(&mut Input)) -> Input {
    input(|input| {
        input.forward = 1.0;
        set(input);
    })
}

#[test]
fn a_player_rests_runs_and_jumps_by_the_engines_figures() {
    let (mut sim, id) = player_in(&room());
    assert!((units(&sim, id).z - 36.03125).abs() < 1e-6);
    sim.drive(id, with(|input| (input.left, input.yaw) = (1.0, -45.0)), 30);
    let before = units(&sim, id);
    sim.run(60);
    assert!((units(&sim, id) - before).abs_diff_eq(DVec3::X * 320.0, 1e-3));
    sim.drive(id, Input::default(), 40);
    assert!((60.0..66.0).contains(&(units(&sim, id).x - before.x - 320.0)));
    sim.set_input(id, input(|input| input.jump = true)).unwrap();
    let peak = (0..60)
        .map(|_| (sim.run(1), units(&sim, id).z).1)
        .fold(0.0, f64::max);
    assert!((peak - 81.03).abs() < 0.01, "{peak}");
    assert!(sim.walker(id).is_grounded);
}

#[test]
fn a_player_climbs_18_but_not_19() {
    for (step, x, z) in [(18, 495.96875, 54.03125), (19, -16.03125, 36.03125)] {
        let (mut sim, id) =
            player_in(&room().with([block([0, -512, 0], [512, 512, step], "WALL")]));
        // Leaning on the wall for a minute must not creep either.
        sim.drive(id, ahead(), 3600);
        assert!(
            units(&sim, id).abs_diff_eq(DVec3::new(x, 0.0, z), 1e-4),
            "{}",
            units(&sim, id)
        );
    }
}

#[test]
fn a_slope_is_climbed_up_to_45_degrees() {
    for (height, climbs) in [(196, true), (230, false)] {
        let (mut sim, id) = player_in(&room().with([
            ramp([0, -512, 0], [200, 512, height], "WALL"),
            block([200, -512, 0], [512, 512, height], "WALL"),
        ]));
        sim.drive(id, ahead(), 400);
        assert_eq!(units(&sim, id).x > 200.0, climbs);
    }
}

#[test]
fn steering_in_the_air_is_weak_but_strafing_gains_speed() {
    let (mut sim, id) = player_in(&room());
    sim.drive(id, input(|input| input.jump = true), 1);
    sim.drive(id, ahead(), 30);
    assert!((sim.motion(id).velocity.x / MAP_UNIT - 30.0).abs() < 1e-6);
    sim.drive(id, ahead(), 40);
    for tick in 0..30 {
        sim.drive(
            id,
            input(|input| (input.jump, input.left, input.yaw) = (true, 1.0, 3.0 * tick as f32)),
            1,
        );
    }
    assert!(sim.motion(id).velocity.truncate().length() / MAP_UNIT > 340.0);
}

#[test]
fn ducking_takes_time_fits_a_crawlway_and_needs_room_to_end() {
    let (mut sim, id) =
        player_in(&room().with([block([-400, -512, 40], [-200, 512, 400], "WALL")]));
    sim.drive(id, input(|input| input.duck = true), 23);
    assert!(!sim.walker(id).is_ducked);
    sim.run(1);
    assert!((units(&sim, id).z - 18.03125).abs() < 1e-6);
    sim.drive(id, with(|input| input.duck = true), 70);
    sim.drive(id, ahead(), 30);
    assert!(
        sim.walker(id).is_ducked && (sim.motion(id).velocity.x / MAP_UNIT - 106.56).abs() < 0.01
    );
    sim.run(100);
    assert!(!sim.walker(id).is_ducked && (units(&sim, id).z - 36.03125).abs() < 1e-6);
}

#[test]
fn a_duck_jump_clears_what_a_jump_does_not() {
    for ducks in [false, true] {
        let (mut sim, id) =
            player_in(&room().with([block([-400, -512, 0], [512, 512, 60], "WALL")]));
        sim.drive(id, ahead(), 30);
        sim.drive(id, with(|input| input.jump = true), 3);
        sim.drive(id, with(|input| input.duck = ducks), 60);
        assert_eq!(units(&sim, id).x > -400.0, ducks);
    }
}

#[test]
fn a_swimmer_sinks_slowly_rises_and_hops_onto_the_bank() {
    let water = || block([-512, -512, 0], [-200, 512, 192], "!WATER");
    let bank = room().with([block([-200, -512, 0], [512, 512, 200], "WALL")]);
    for level in [
        bank.clone().with([water()]),
        bank.entity("func_water", &[("skin", "-3")], [water()]),
    ] {
        let (mut sim, id) = player_in(&level);
        assert_eq!(sim.walker(id).water_level, 3);
        sim.drive(id, input(|input| input.jump = true), 70);
        sim.drive(id, Input::default(), 60);
        assert!(
            (sim.motion(id).velocity.z / MAP_UNIT + 48.0).abs() < 1.0,
            "{}",
            sim.motion(id).velocity
        );
        sim.drive(id, with(|input| input.jump = true), 200);
        assert!(
            units(&sim, id).x > -200.0 && sim.walker(id).water_level == 0,
            "{}",
            units(&sim, id)
        );
    }
}

#[test]
fn a_ladder_is_climbed_held_and_left() {
    let level = room()
        .with([block([-400, -512, 0], [512, 512, 250], "WALL")])
        .entity(
            "func_ladder",
            &[],
            [block([-404, -16, 0], [-400, 16, 250], "AAATRIGGER")],
        );
    let (mut sim, id) = player_in(&level);
    sim.drive(id, ahead(), 45);
    assert!((sim.motion(id).velocity.z / MAP_UNIT - 200.0).abs() < 1e-6);
    let (held, mut jumper) = (units(&sim, id), sim.clone());
    sim.drive(id, Input::default(), 60);
    assert!(units(&sim, id).abs_diff_eq(held, 1e-6));
    sim.drive(id, ahead(), 90);
    assert!(units(&sim, id).x > -400.0 && (units(&sim, id).z - 286.03125).abs() < 1e-4);
    jumper.drive(id, input(|input| input.jump = true), 5);
    jumper.drive(id, Input::default(), 60);
    assert!(units(&jumper, id).x < -490.0 && jumper.walker(id).is_grounded);
}

fn door(keys: &[(&str, &str)]) -> Level {
    room().entity(
        "func_door",
        &[&[("angle", "-1"), ("speed", "400"), ("wait", "1")], keys].concat(),
        [block([-300, -512, 0], [-284, 512, 128], "WALL")],
    )
}

#[test]
fn a_door_opens_on_touch_waits_for_whoever_is_in_it_and_shuts() {
    let (mut sim, id) = player_in(&door(&[]));
    while units(&sim, id).x < -312.0 && sim.tick() < 300 {
        sim.drive(id, input(|input| input.forward = 0.3), 1);
    }
    sim.drive(id, Input::default(), 300);
    assert_eq!(sim.doors()[0][0].travel, 1.0);
    sim.drive(id, ahead(), 150);
    assert!(units(&sim, id).x > 0.0 && sim.doors()[0][0].travel == 0.0);
}

#[test]
fn a_named_door_opens_by_use_or_by_its_trigger() {
    let named = door(&[("targetname", "gate")]);
    let (mut sim, id) = player_in(&named);
    sim.drive(id, ahead(), 90);
    assert!((units(&sim, id).x + 316.03125).abs() < 1e-4);
    sim.drive(id, with(|input| input.activate = true), 60);
    assert!(units(&sim, id).x > -250.0);

    let relayed = named.point(
        "multi_manager",
        [0, 0, 99],
        &[("targetname", "relay"), ("gate#1", "0")],
    );
    let (mut sim, id) = player_in(&relayed.entity(
        "trigger_once",
        &[("target", "relay")],
        [block([-420, -64, 0], [-400, 64, 64], "AAATRIGGER")],
    ));
    sim.drive(id, ahead(), 90);
    assert!(units(&sim, id).x > -250.0);
}

#[test]
fn a_door_swings_away_from_its_opener_and_a_lift_carries_them() {
    let leaf = [
        block([-300, -40, 0], [-296, 40, 128], "WALL"),
        block([-302, 38, 0], [-294, 46, 8], "ORIGIN"),
    ];
    let (mut sim, id) = player_in(&room().entity(
        "func_door_rotating",
        &[("distance", "90"), ("wait", "-1")],
        leaf,
    ));
    sim.drive(id, ahead(), 120);
    let (_, _, turn) = sim
        .universe()
        .brush_entities(0, &sim.doors()[0])
        .next()
        .unwrap();
    assert!(units(&sim, id).x > -200.0 && (turn * DVec3::NEG_Y).abs_diff_eq(DVec3::X, 1e-9));

    let keys = [("angle", "-1"), ("lip", "-198"), ("wait", "-1")];
    let (mut sim, id) = player_in(&room().entity(
        "func_door",
        &keys,
        [block([-510, -64, 0], [-400, 64, 2], "WALL")],
    ));
    sim.run(200);
    assert!(
        (units(&sim, id).z - 238.03).abs() < 0.1,
        "{}",
        units(&sim, id)
    );
}

/// Whether a player who runs along X is stopped before the middle of the room.
fn is_blocked(level: &Level) -> bool {
    let (mut sim, id) = player_in(level);
    sim.drive(id, ahead(), 120);
    units(&sim, id).x < 0.0
}

#[test]
fn a_not_solid_flag_lets_a_player_through() {
    let wall = || [block([-300, -512, 0], [-284, 512, 128], "WALL")];
    for (class, flag) in [
        ("func_conveyor", "2"),
        ("func_rotating", "64"),
        ("func_rot_button", "1"),
        ("func_pendulum", "8"),
        ("func_train", "8"),
    ] {
        assert!(is_blocked(&room().entity(class, &[], wall())), "{class}");
        assert!(
            !is_blocked(&room().entity(class, &[("spawnflags", flag)], wall())),
            "{class}"
        );
    }
}

#[test]
fn a_train_is_solid_at_the_first_stop_of_its_path() {
    let stop_of = |level: Level| {
        let (mut sim, id) = player_in(&level);
        sim.drive(id, ahead(), 120);
        units(&sim, id).x + 16.03125
    };
    let car = || block([200, 300, 0], [400, 340, 128], "WALL");
    let train = room().entity("func_train", &[("target", "a")], [car()]);
    let stop = stop_of(train.point("path_corner", [-100, 0, 64], &[("targetname", "a")]));
    assert!((stop + 200.0).abs() < 1e-3, "{stop}");

    // This one turns to lie along its track, and so shows its long side.
    let brushes = [car(), block([296, 316, 0], [304, 324, 8], "ORIGIN")];
    let tram = room()
        .entity(
            "func_tracktrain",
            &[("target", "a"), ("height", "4")],
            brushes,
        )
        .point(
            "path_track",
            [-100, 0, 1],
            &[("targetname", "a"), ("target", "b")],
        )
        .point("path_track", [-100, 200, 1], &[("targetname", "b")]);
    let stop = stop_of(tram);
    assert!((stop + 120.0).abs() < 1e-3, "{stop}");
}

#[test]
fn players_take_starts_then_deathmatch_then_coop_spawns() {
    let level = room().point("info_player_coop", [200, 0, 40], &[]).point(
        "info_player_deathmatch",
        [100, 0, 40],
        &[],
    );
    let mut sim = start(Plan::of_map("map", bsp(&level, false)));
    let places = [(); 3].map(|()| {
        let id = sim.add_player("a").unwrap();
        units(&sim, id).x.round()
    });
    assert_eq!(places[1..], [100.0, 200.0]);
}

#[test]
fn a_teleport_moves_and_turns_a_player() {
    let level = room().entity(
        "trigger_teleport",
        &[("target", "there")],
        [block([-420, -64, 0], [-400, 64, 64], "AAATRIGGER")],
    );
    let (mut sim, id) = player_in(&level.point(
        "info_teleport_destination",
        [300, 0, 0],
        &[("targetname", "there"), ("angles", "0 90 0")],
    ));
    sim.drive(id, ahead(), 200);
    assert!(units(&sim, id).abs_diff_eq(DVec3::new(300.0, 495.96875, 36.03125), 1e-3));
}

#[test]
fn without_a_start_a_player_takes_the_first_point_entity_with_room() {
    let mut level = room()
        .point("light", [0, 0, 395], &[])
        .point("light", [70, 80, 200], &[]);
    level.entities.remove(1);
    let mut sim = start(Plan::of_map("map", bsp(&level, false)));
    let id = sim.add_player("a").unwrap();
    assert!(units(&sim, id).abs_diff_eq(DVec3::new(70.0, 80.0, 200.0), 1e-6));
    level.entities.pop();
    assert_eq!(
        start(Plan::of_map("map", bsp(&level, false))).add_player("a"),
        Err(SimError::NoSpawn)
    );
}
