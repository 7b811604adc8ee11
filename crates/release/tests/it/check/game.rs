//! What takes a game to know: its other maps, its files and its FGD.

use super::{Build, assert_findings, built, finds, room};
use crate::fgd;
use farlands_goldsrc::Entity;
use farlands_release::Rule::*;
use farlands_release::Severity::*;
use farlands_release::{Asset, Finding, Game, Lack, Options, check};
use farlands_workshop::Level;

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
