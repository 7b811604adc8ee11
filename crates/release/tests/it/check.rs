use crate::fgd;
use farlands_compile::{ListedWad, compile};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Entity, Wad};
use farlands_release::Rule::{self, *};
use farlands_release::Severity::{self, *};
use farlands_release::{Asset, Finding, Game, Lack, Options, check};
use farlands_workshop::Level;
use farlands_workshop::brushes::block;

type Keys<'a> = &'a [(&'a str, &'a str)];

/// A room with a pillar from (100 100) to (164 164).
fn room() -> Level {
    Level::room(256, 128).with([block([100, 100, 0], [164, 164, 128], "WALL")])
}

trait Build: Sized {
    fn brushy(self, class: &str, keys: Keys) -> Self;
    fn thing(self, class: &str, keys: Keys) -> Self;
}

impl Build for Level {
    fn brushy(self, class: &str, keys: Keys) -> Self {
        self.entity(class, keys, [block([-100, 64, 0], [-64, 100, 64], "WALL")])
    }

    fn thing(self, class: &str, keys: Keys) -> Self {
        self.point(class, [0, 0, 40], keys)
    }
}

fn built(level: &Level) -> Bsp {
    let mut options = farlands_compile::Options::default();
    (options.no_vis, options.no_light, options.threads) = (true, true, 1);
    let wad = ListedWad::new("level.wad".into(), Wad::read(level.wad()).ok());
    compile(&level.map(), &[wad], &options, |_| {}).unwrap().bsp
}

#[track_caller]
fn assert_findings(found: &[Finding], expected: &[(Severity, Rule, &str)]) {
    let fits = |(own, (severity, rule, words)): (&Finding, &(Severity, Rule, &str))| {
        (own.severity, own.rule) == (*severity, *rule)
            && own.message.contains(words)
            && own.message.contains("; ")
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(fits),
        "{found:#?}"
    );
}

#[track_caller]
fn finds(level: Level, expected: &[(Severity, Rule, &str)]) {
    assert_findings(&check(&built(&level), &Options::default()), expected);
}

fn button(target: &str) -> Level {
    room().brushy("func_button", &[("target", target)])
}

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
fn what_turns_needs_an_origin_unless_it_stands_at_the_worlds() {
    let (fan, hinge) = (
        block([-100, 64, 0], [-64, 100, 64], "WALL"),
        block([-90, 70, 0], [-80, 80, 8], "ORIGIN"),
    );
    for class in [
        "func_rotating",
        "func_door_rotating",
        "func_tanklaser",
        "momentary_rot_button",
    ] {
        finds(room().brushy(class, &[]), &[(Fault, NoOrigin, "ORIGIN")]);
        finds(room().entity(class, &[], [fan.clone(), hinge.clone()]), &[]);
    }
    finds(
        room().entity(
            "func_rotating",
            &[],
            [block([-32, -32, 0], [32, 32, 8], "WALL")],
        ),
        &[],
    );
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

#[test]
fn things_in_solid_are_found_by_their_own_boxes() {
    let at = |class, place| room().point(class, place, &[]);
    for (class, place) in [
        ("monster_barney", [84, 130, 0]),
        ("monster_headcrab", [80, 130, 0]),
        ("weapon_rpg", [99, 130, 0]),
    ] {
        finds(at(class, place), &[]);
    }
    finds(
        at("monster_barney", [130, 130, 0]),
        &[(Fault, InSolid, "inside a wall")],
    );
    finds(
        at("monster_barney", [90, 130, 0]),
        &[(Fault, InSolid, "partly")],
    );
    finds(
        at("monster_bullchicken", [80, 130, 0]),
        &[(Fault, InSolid, "partly")],
    );
    finds(
        at("item_battery", [130, 130, 8]),
        &[(Fault, InSolid, "the item")],
    );
    finds(at("light", [130, 130, 8]), &[(Doubt, InSolid, "the light")]);
    finds(
        at("info_player_deathmatch", [0, 0, 20]),
        &[(Fault, InSolid, "stuck")],
    );
    finds(
        at("info_player_deathmatch", [0, 0, 32]),
        &[(Doubt, InSolid, "stuck")],
    );
    finds(
        at("info_player_deathmatch", [-80, 80, 40]).brushy("func_wall", &[]),
        &[(Fault, InSolid, "stuck")],
    );
}

#[test]
fn a_map_needs_a_spawn_and_entities_their_makings() {
    let mut bare = room().thing("light", &[]);
    bare.entities.remove(1);
    finds(bare.clone(), &[(Fault, NoSpawn, "info_player_start")]);
    finds(bare.thing("info_player_allies", &[]), &[]);
    finds(
        room().thing("ambient_generic", &[]),
        &[(Fault, Incomplete, "\"message\"")],
    );
    finds(
        room().entity("trigger_once", &[], []),
        &[(Fault, Incomplete, "no brushes")],
    );
}

/// It has the files whose names start with `a`, and a map `next` with one landmark.
struct Folder;

impl Game for Folder {
    fn lack(&self, _: Asset, path: &str) -> Option<Lack> {
        let name = path.rsplit('/').next()?;
        (!name.starts_with('a') && name != "level.wad").then(|| Lack::Absent(path.into()))
    }

    fn entities_of(&self, map: &str) -> Option<Vec<Entity>> {
        (map == "next")
            .then(|| built(&room().thing("info_landmark", &[("targetname", "gate")])).entities)
    }
}

fn in_game(level: Level) -> Vec<Finding> {
    let (mut options, fgd) = (Options::default(), fgd::read(fgd::SAMPLE));
    options.game = Some(&Folder);
    options.fgd = level
        .entities
        .iter()
        .any(|own| own.keys.class() == b"prop_horn")
        .then_some(&fgd);
    check(&built(&level), &options)
}

#[test]
fn a_change_of_level_needs_its_landmark_in_both_maps() {
    let exit =
        |map, name| room().brushy("trigger_changelevel", &[("map", map), ("landmark", name)]);
    let marked = |map, name| exit(map, name).thing("info_landmark", &[("targetname", name)]);
    assert_findings(&in_game(marked("next", "gate")), &[]);
    assert_findings(
        &in_game(exit("next", "gate")),
        &[(Fault, Transition, "this map has no info_landmark")],
    );
    assert_findings(
        &in_game(marked("next", "gait")),
        &[(Fault, Transition, "the next map, \"next\", has no")],
    );
    assert_findings(
        &in_game(marked("other", "gate")),
        &[(Doubt, Transition, "compile it")],
    );
    finds(
        marked(&"m".repeat(32), "gate"),
        &[(Fault, Transition, "32 bytes")],
    );
    finds(
        room().brushy("trigger_changelevel", &[]),
        &[(Fault, Transition, "no \"map\"")],
    );
}

#[test]
fn a_missing_file_is_named_by_its_path_in_the_game() {
    let sound = |name| room().thing("ambient_generic", &[("message", name)]);
    for name in ["doors\\a.wav", "*a.wav", "!SENTENCE"] {
        assert_findings(&in_game(sound(name)), &[]);
    }
    assert_findings(
        &in_game(sound("*x\\b.wav")),
        &[(Fault, MissingFile, "sound/x/b.wav is not")],
    );
    assert_findings(
        &in_game(room().key("skyname", "night")),
        &[(Fault, MissingFile, "gfx/env/nightrt")],
    );
    assert_findings(
        &in_game(room().thing("cycler", &[("model", "b.mdl")])),
        &[(Fault, MissingFile, "server stops")],
    );
    assert_findings(
        &in_game(room().thing("mod_prop", &[("mdl", "b.mdl")])),
        &[(Doubt, MissingFile, "b.mdl")],
    );
    // The game's own monsters pay no heed to the key.
    assert_findings(
        &in_game(room().thing("monster_barney", &[("model", "b.mdl")])),
        &[],
    );
}

#[test]
fn an_fgd_knows_classes_keys_and_what_those_name() {
    let horn = |keys| room().thing("prop_horn", keys);
    assert_findings(
        &in_game(horn(&[
            ("reach", "5"),
            ("_note", "x"),
            ("ANGLES", "0 0 0"),
            ("old", "0"),
        ])),
        &[],
    );
    assert_findings(
        &in_game(horn(&[("raech", "5")])),
        &[(Doubt, UnknownKey, "(the nearest is \"reach\")")],
    );
    assert_findings(
        &in_game(horn(&[("blast", "b.wav")])),
        &[(Fault, MissingFile, "sound/b.wav")],
    );
    assert_findings(
        &in_game(horn(&[("echo", "gone")])),
        &[(Doubt, DeadTarget, "\"gone\"")],
    );
    assert_findings(
        &in_game(horn(&[]).thing("prop_drum", &[])),
        &[(Fault, UnknownClass, "\"prop_drum\"")],
    );
    assert_findings(
        &in_game(horn(&[]).thing("info_texlights", &[("LAMP", "9")])),
        &[],
    );
    finds(
        room().thing("lihgt", &[]),
        &[(Doubt, UnknownClass, "\"light\"")],
    );
    finds(
        room().thing("monster_barney", &[("Triggertarget", "x")]),
        &[(Fault, UnknownKey, "\"TriggerTarget\"")],
    );
}

#[test]
fn anyones_bsp_is_held_to_the_engines_limits() {
    let sound = built(&room().thing("game_text", &[]));
    type Damage = fn(&mut Bsp);
    let cases: [(Damage, &str); 5] = [
        (
            |bsp| bsp.entities[2].set("message", "x".repeat(1023)),
            "1023 bytes",
        ),
        (|bsp| bsp.entities[2].set("model", "*9"), "no such model"),
        (
            |bsp| bsp.textures[0].as_mut().unwrap().width = 24,
            "multiple of 16",
        ),
        (
            |bsp| bsp.textures[0].as_mut().unwrap().name = b"+1a".into(),
            "the frame before",
        ),
        (
            |bsp| bsp.models = vec![bsp.models[0].clone(); 512],
            "512 models are over the 511",
        ),
    ];
    for (damage, words) in cases {
        let mut bsp = sound.clone();
        damage(&mut bsp);
        assert_findings(&check(&bsp, &Options::default()), &[(Fault, Limit, words)]);
    }
}

#[test]
fn any_keys_give_findings_that_are_safe_to_print() {
    let (sound, mut random) = (built(&button("a")), fastrand::Rng::with_seed(4));
    let classes: Vec<&[u8]> = farlands_goldsrc::classes::known().collect();
    let keys = [
        "target",
        "targetname",
        "master",
        "origin",
        "model",
        "landmark",
        "map",
        "altpath",
        "message",
        "a#1",
        "",
    ];
    let values = [
        "",
        "a",
        "b\x1b[2J",
        "*1",
        "*99999999999",
        "nan inf 1e999",
        "130 130 9",
        "\u{e9}\n",
    ];
    for _ in 0..300 {
        let mut bsp = sound.clone();
        bsp.entities.extend((0..20).map(|_| {
            let mut entity: Entity = (0..4)
                .map(|_| (keys[random.usize(..11)], values[random.usize(..8)]))
                .collect();
            entity.set("classname", *random.choice(&classes).unwrap());
            entity
        }));
        for finding in check(&bsp, &Options::default()) {
            assert!(
                !finding.message.contains(char::is_control) && finding.entity < bsp.entities.len(),
                "{finding:?}"
            );
            assert!(
                finding.position.is_none_or(|own| own.is_finite()),
                "{finding:?}"
            );
        }
    }
}
