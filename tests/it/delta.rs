//! What `delta show` says of a `delta.lst`, for each engine.

use crate::support::*;

/// A block with a field on each line. `name[]` stands for three axes, and `name:N` has N bits.
fn block(head: &str, fields: &str) -> String {
    let field = |word: &str| match (word.strip_suffix("[]"), word.split_once(':')) {
        (Some(stem), _) => (0..3)
            .map(|i| format!("DEFINE_DELTA( {stem}[{i}], DT_SIGNED | DT_FLOAT, 20, 8.0 ),\n"))
            .collect(),
        (_, Some((name, bits))) => format!("DEFINE_DELTA( {name}, DT_INTEGER, {bits}, 1.0 ),\n"),
        _ => format!("DEFINE_DELTA( {word}, DT_INTEGER, 8, 1.0 ),\n"),
    };
    let fields: String = fields.split_whitespace().map(field).collect();
    format!("{head} {{\n{fields}}}\n")
}

/// The least that every engine runs with.
pub fn sound_file() -> String {
    [
        ("clientdata_t none", "origin[] iuser2:5 viewmodel:9 m_iId:5"),
        (
            "entity_state_t gamedll E",
            "origin[] angles[] startpos[] endpos[] skin:7 owner:6",
        ),
        ("entity_state_player_t gamedll P", "origin[] gaitsequence"),
        (
            "custom_entity_state_t gamedll C",
            "origin[] angles[] skin:16 sequence:10 animtime",
        ),
        ("usercmd_t none", "msec"),
        ("weapon_data_t none", "iuser2:4"),
        ("event_t none", "origin[] entindex:10"),
    ]
    .map(|(head, fields)| block(head, fields))
    .concat()
}

fn show(text: &str, options: &str) -> Run {
    let desk = Desk::new();
    desk.write("delta.lst", text);
    desk.run(&format!("delta show delta.lst {options}"))
}

/// How a fault on the last line that holds `words` starts.
fn at(label: &str, text: &str, words: &str) -> String {
    let line = text[..text.rfind(words).unwrap()].matches('\n').count() + 1;
    format!("{label}: delta.lst:{line}: ")
}

#[test]
fn a_sound_file_has_no_fault_for_any_engine() {
    let text = sound_file() + &block("movevars_t none", "skyName");
    for target in ["goldsrc", "svencoop", "xash3d"] {
        let run = show(&text, &format!("--range 65536 --target {target}")).ok();
        assert_eq!(run.err, "", "{target}");
        assert!(
            run.out
                .ends_with("all 24 position fields reach ±65536 (131072 across).\n")
        );
    }
}

#[test]
fn a_sound_arrives_as_its_engine_sends_it() {
    for (target, words) in [
        ("goldsrc", "as 4095 in a sound"),
        ("xash3d", "as -3192 in a sound"),
        ("svencoop", "or a sound is not known"),
    ] {
        let out = show(&sound_file(), &format!("--at 5000 --target {target}"))
            .ok()
            .out;
        assert!(out.contains(words), "{out}");
    }
}

#[test]
fn goldsrc_has_room_for_56_fields_in_all_blocks_of_a_name() {
    // With the 14 of the first block, these make 56.
    let more = "mins[] maxs[] velocity[] basevelocity[] vuser1[] vuser2[] vuser3[] vuser4[] iuser1 \
        iuser2 iuser3 iuser4 fuser1 fuser2 fuser3 fuser4 frame scale body solid team health \
        effects eflags friction gravity";
    let full = sound_file() + &block("ENTITY_STATE_T none", more);
    assert_eq!(show(&full, "").ok().err, "");

    let over = sound_file() + &block("ENTITY_STATE_T none", &format!("{more} usehull"));
    let fault = |label| at(label, &over, "usehull") + "entity_state_t has 57 fields in 2 blocks";
    show(&over, "").fails(1, &[&fault("error"), "remove 1 "]);
    show(&over, "--target svencoop").fails(0, &[&fault("warning"), "perhaps Sven Co-op"]);
    let again = at("warning", &over, "ENTITY_STATE_T") + "entity_state_t is described again";
    show(&over, "--target xash3d").fails(0, &[&again, "lacks origin[0]"]);

    let lines = block("", &format!("{more} usehull")).replace(['{', '}'], "");
    let joined = &sound_file().replace("gamedll E {", &format!("gamedll E {{{lines}"));
    show(joined, "").fails(1, &["has 57 fields, and GoldSrc"]);
    assert_eq!(show(joined, "--target xash3d").ok().err, "");
}

#[test]
fn an_unknown_name_is_given_the_nearest() {
    let text = sound_file().replace("viewmodel", "veiwmodel");
    let fault = |label| at(label, &text, "veiwmodel") + "clientdata_t has no field veiwmodel";
    show(&text, "").fails(1, &[&fault("error"), "the nearest is viewmodel"]);
    show(&text, "--target xash3d").fails(0, &[&fault("warning"), "drops it"]);

    let text = sound_file().replace("gaitsequence", "fov");
    show(&text, "").fails(1, &["fov only in Xash3D"]);
    assert_eq!(show(&text, "--target xash3d").ok().err, "");

    let text = sound_file() + &block("events_t none", "anything");
    let fault = |label| at(label, &text, "events_t") + "events_t is no struct";
    show(&text, "").fails(0, &[&fault("warning"), "the nearest is event_t"]);
    show(&text, "--target xash3d").fails(1, &[&fault("error")]);
}

#[test]
fn a_missing_struct_is_named() {
    let whole = sound_file();
    let text = &whole[..whole.find("weapon_data_t").unwrap()];
    for target in ["goldsrc", "xash3d"] {
        let run = show(text, &format!("--range 8192 --target {target}")).fails(
            0,
            &["delta.lst: weapon_data_t is missing", "event_t is missing"],
        );
        assert!(
            run.out.contains("but it lacks 3 of the game's 24"),
            "{run:?}"
        );
    }
}

#[test]
fn a_missing_field_is_an_error_where_the_game_asks_for_it() {
    let without = |head: &str, field: &str| {
        let mut text = sound_file();
        let start = text.find(head).unwrap();
        let line = start
            + text[start..]
                .find(&format!("DEFINE_DELTA( {field}"))
                .unwrap();
        text.insert_str(line, "//");
        text
    };
    for (head, field, status) in [
        ("entity_state_t gamedll E", "origin[2]", 1),
        ("entity_state_t gamedll E", "angles[0]", 1),
        ("entity_state_player_t", "origin[0]", 1),
        ("custom_entity_state_t", "angles[1]", 1),
        ("custom_entity_state_t", "animtime", 1),
        ("entity_state_t gamedll E", "endpos[1]", 0),
        ("clientdata_t", "origin[1]", 0),
        ("event_t", "origin[0]", 0),
    ] {
        let (text, name) = (without(head, field), head.split(' ').next().unwrap());
        let fault = |label| at(label, &text, head) + &format!("{name} lacks {field},");
        show(&text, "").fails(status, &[&fault(["warning", "error"][status as usize])]);
        show(&text, "--target xash3d").fails(0, &[&fault("warning")]);
    }
    let unencoded = without("entity_state_player_t", "origin[0]").replace("gamedll P", "none");
    show(&unencoded, "").fails(0, &["lacks origin[0]"]);
}

#[test]
fn xash3d_minds_letter_case() {
    for (right, wrong, effect) in [
        ("m_iId", "m_iid", "drops clientdata_t.m_iid"),
        (
            "DT_SIGNED",
            "dt_signed",
            "ignores a flag of clientdata_t.origin[0]",
        ),
        (
            "DT_INTEGER",
            "DT_Integer",
            "ignores a flag of clientdata_t.iuser2",
        ),
        (
            "DEFINE_DELTA",
            "Define_Delta",
            "drops clientdata_t.origin[0]",
        ),
    ] {
        let text = sound_file().replacen(right, wrong, 1);
        assert_eq!(show(&text, "").ok().err, "");
        let cure = format!("{effect}; write {wrong} as {right}");
        show(&text, "--target xash3d").fails(0, &[&at("warning", &text, wrong), &cure]);
    }
    let text = sound_file().replace("event_t none", "EVENT_T None");
    assert_eq!(show(&text, "--target xash3d").ok().err, "");
}

#[test]
fn all_faults_are_told_in_one_run() {
    let text = sound_file()
        .replace("viewmodel", "view_model")
        .replace("animtime, DT_INTEGER, 8", "frame, DT_ANGLE, 23")
        .replace("usercmd_t", "user_cmd_t");
    let faults = [
        "usercmd_t is missing",
        "has no field view_model",
        "lacks animtime",
        "frame is an angle of over 22 bits",
        "user_cmd_t is no struct",
        "2 errors for --target goldsrc",
    ];
    let run = show(&text, "").fails(1, &[]);
    let lines: Vec<_> = run.err.lines().collect();
    assert!(
        lines.len() == faults.len()
            && lines
                .iter()
                .zip(faults)
                .all(|(line, words)| line.contains(words)),
        "{lines:#?}"
    );
    assert!(run.out.contains("24 position fields"));
}

#[test]
fn a_field_that_holds_an_index_shows_its_last() {
    let text = sound_file().replace("skin, DT_INTEGER, 7", "skin, DT_SHORT | DT_SIGNED, 9");
    let out = show(&text, "").ok().out;
    let reach = |line: &str| {
        let (_, reach) = line.split_once("ends at ")?;
        Some(format!("{} {reach}", line.split_whitespace().next()?))
    };
    assert_eq!(
        out.lines().filter_map(reach).collect::<Vec<_>>(),
        [
            "iuser2 player 31 of 32",
            "viewmodel model 511",
            "m_iId weapon 31",
            "skin entity 255",
            "owner player 63",
            "gaitsequence sequence 255",
            "skin entity 4095",
            "sequence entity 1023",
            "entindex entity 1023",
        ]
    );
}
