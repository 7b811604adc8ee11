//! Entities that name each other: targets, masters, managers and paths.

use super::{Build, button, finds, room};
use farlands_release::Rule::*;
use farlands_release::Severity::*;
use farlands_workshop::Level;

#[test]
fn a_dead_target_is_named_with_the_nearest_name() {
    let lamp = [("targetname", "hall_lamp")];
    finds(button("hall_lamp").thing("light", &lamp), &[]);
    for name in ["hall_lmap", "Hall_Lamp", "hall_lamp "] {
        finds(
            button(name).thing("light", &lamp),
            &[(Fault, DeadTarget, "(the nearest is \"hall_lamp\")")],
        );
    }
    finds(
        button("gone").thing("light", &lamp),
        &[(Fault, DeadTarget, "\"gone\", and nothing has that name, so")],
    );
    finds(
        button("spot").thing("info_null", &[("targetname", "spot")]),
        &[(Doubt, DeadTarget, "info_target")],
    );
}

#[test]
fn a_leftover_is_a_doubt_and_a_slip_a_fault() {
    let manager = |name| {
        let level = button("m").thing(
            "multi_manager",
            &[("targetname", "m"), (name, "1"), ("zapper1#2", "2")],
        );
        level.thing("env_spark", &[("targetname", "zapper1")])
    };
    finds(
        manager("zapper2"),
        &[(Doubt, DeadTarget, "it fires \"zapper2\"")],
    );
    finds(
        manager("zaper1"),
        &[(Fault, DeadTarget, "it fires \"zaper1\"")],
    );
    finds(
        room().thing("trigger_relay", &[("killtarget", "gone")]),
        &[(Doubt, DeadTarget, "nothing is removed")],
    );
}

#[test]
fn names_that_only_the_game_or_a_mod_knows_are_no_findings() {
    finds(
        button("brood").thing("monstermaker", &[("netname", "brood")]),
        &[],
    );
    finds(button("!activator"), &[]);
    finds(
        button("wave").thing("mod_spawner", &[("group", "wave")]),
        &[],
    );
    finds(room().brushy("func_wall", &[("target", "gone")]), &[]);
    finds(
        room().thing("monster_barney", &[("TriggerTarget", "gone")]),
        &[],
    );
    finds(
        room().thing("multi_manager", &[("targetname", "game_playerspawn")]),
        &[],
    );
    let script = [("m_iszEntity", "monster_barney")];
    finds(
        room()
            .thing("scripted_sequence", &script)
            .thing("monster_barney", &[]),
        &[],
    );
    finds(
        room().thing("scripted_sequence", &script),
        &[(Doubt, DeadTarget, "nobody plays")],
    );
}

#[test]
fn a_named_door_that_nothing_fires_is_a_doubt_unless_it_is_meant() {
    finds(
        room().brushy("func_door", &[("targetname", "gate")]),
        &[(Doubt, NeverFired, "\"gate\"")],
    );
    finds(
        room().brushy(
            "func_door",
            &[("targetname", "gate"), ("spawnflags", "256")],
        ),
        &[],
    );
    finds(room().brushy("func_door", &[("targetname", "locked")]), &[]);
}

#[test]
fn a_master_that_locks_nothing_is_a_fault() {
    let (locked, name) = (
        |level: Level| level.brushy("func_door", &[("master", "power")]),
        [("targetname", "power")],
    );
    finds(locked(button("power")).thing("multisource", &name), &[]);
    finds(locked(room()), &[(Fault, Master, "nothing has that name")]);
    finds(
        locked(room()).thing("multisource", &name),
        &[(Fault, Master, "nothing targets")],
    );
    finds(
        locked(room()).thing("multisource", &[name[0], ("globalstate", "grid")]),
        &[],
    );
    let shadowed = locked(button("power"))
        .thing("light", &name)
        .thing("multisource", &name);
    finds(
        shadowed,
        &[(Fault, Master, "is a light, which is no master")],
    );
    let inputs = |count| {
        (0..count).fold(room(), |level, _| {
            level.thing("trigger_relay", &[("target", "power")])
        })
    };
    finds(inputs(32).thing("multisource", &name), &[]);
    finds(
        inputs(33).thing("multisource", &name),
        &[(Fault, Master, "33 entities")],
    );
}

#[test]
fn a_manager_fires_sixteen_targets_and_none_that_is_named_like_a_field() {
    let manager = |count: usize, name: &str| {
        let names: Vec<String> = (0..count)
            .map(|number| format!("{name}#{number}"))
            .collect();
        let keys: Vec<(&str, &str)> = names.iter().map(|own| (&own[..], "1")).collect();
        room()
            .thing("multi_manager", &keys)
            .thing("light", &[("targetname", name)])
    };
    finds(manager(16, "lamp"), &[]);
    // The BSP has the keys backwards, so it is the first that is lost.
    finds(
        manager(17, "lamp"),
        &[(Fault, Manager, "never fires \"lamp#0\";")],
    );
    finds(
        manager(17, "lamp").thing("mod_thing", &[]),
        &[(Doubt, Manager, "17 targets")],
    );
    let level = room()
        .thing("multi_manager", &[("speed", "1")])
        .thing("light", &[("targetname", "speed")]);
    finds(level, &[(Fault, Manager, "\"speed\" for a setting")]);
}

#[test]
fn a_path_must_not_break_off_under_a_train() {
    let corner =
        |level: Level, class| level.thing(class, &[("targetname", "one"), ("target", "two")]);
    let train = || room().brushy("func_train", &[("target", "one")]);
    finds(train(), &[(Fault, Path, "world's origin")]);
    finds(
        corner(train(), "path_corner"),
        &[(Fault, Path, "breaks off")],
    );
    finds(
        corner(room(), "path_corner"),
        &[(Doubt, Path, "breaks off")],
    );
    let end = [("targetname", "two"), ("target", "one")];
    finds(
        corner(train(), "path_corner").thing("path_corner", &end),
        &[],
    );
    finds(
        corner(room(), "path_track").thing("path_corner", &end),
        &[(Fault, Path, "only of path_track")],
    );
}
