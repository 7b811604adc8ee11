use crate::support::*;
use farlands_city::*;

fn messages(notes: &[MissionNote]) -> Vec<String> {
    notes
        .iter()
        .map(|it| format!("{}: {it}", it.line))
        .collect()
}

#[test]
fn the_keyword_decides_the_form_and_else_the_size() {
    let in_cube = |numbers| Some(Coordinate::Cube(cube(numbers)));
    let in_steps = |numbers| Some(Coordinate::Point(point(numbers)));
    for (line, at, is_ambiguous, warning) in [
        ("(105,119,4) PLAYER 0 0", in_cube([105, 119, 4]), false, ""),
        (
            "(864,14114,192) CRANE 1 0",
            in_steps([864, 14114, 192]),
            false,
            "",
        ),
        ("(0,0,0) CRANE 1 0", Some(Coordinate::Zero(Zero)), false, ""),
        (
            "(13,220,3) CRANE 1 0",
            in_steps([13, 220, 3]),
            true,
            "is ambiguous",
        ),
        ("(13,220,3) DUMMY 0 0", in_cube([13, 220, 3]), true, ""),
        ("(13,220,6) DUMMY 0 0", in_steps([13, 220, 6]), false, ""),
        ("(256,2,3) TARGET 0 0", in_steps([256, 2, 3]), false, ""),
        ("(300,119,4) PARKED 0 0", None, false, "is out of range"),
        (
            "(1,2,3) GIZMO 1 2 3",
            in_cube([1, 2, 3]),
            true,
            "unknown keyword",
        ),
        (
            "(1,2,3) DOOR 1 2",
            in_cube([1, 2, 3]),
            false,
            "should have 3 numbers",
        ),
        ("(1,2,3) TRIGGER 7 0", in_cube([1, 2, 3]), false, ""),
        (
            "(1,2,3) TRIGGER 8 0",
            in_cube([1, 2, 3]),
            false,
            "starts label 8",
        ),
    ] {
        let section = section(&format!("9 {line}"));
        let (object, warnings) = (&section.objects[0], messages(&section.warnings));
        assert_eq!(
            (object.at, object.is_ambiguous),
            (at, is_ambiguous),
            "{line}"
        );
        assert_eq!(
            warnings.len(),
            usize::from(!warning.is_empty()),
            "{warnings:?}"
        );
        assert!(
            warnings
                .iter()
                .all(|it| it.starts_with("4: ") && it.contains(warning)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = mission_file("294 1 (105,119,4) PLAYER 293 256").replace("Test", "Tést, two");
    let utf16: Vec<u8> = "\u{feff}"
        .encode_utf16()
        .chain(clean.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let expected = Missions::read(clean.as_bytes()).unwrap();
    let (section, object) = (&expected.sections[0], &expected.sections[0].objects[0]);
    assert_eq!(
        (&section.title[..], &section.map[..]),
        ("Tést, two", "a.cmp")
    );
    assert_eq!(
        (object.id, object.is_kept, &object.numbers[..]),
        (294, true, &[293, 256][..])
    );
    let texts = [
        clean.replace('\n', " \r\n") + "\x1a",
        clean.replace('\n', "\r"),
        clean.replace(" P", "\tp").replace(",119,", ", 119 , "),
        clean.replace(" 256", "{a (note)}256 {and another}"),
        clean.replace("0,\n", "0\n").trim_end().into(),
        format!("\u{feff}{clean}"),
    ];
    let latin1 = clean.chars().map(|c| c as u8).collect();
    for file in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16, latin1])
    {
        assert_eq!(Missions::read(&file).as_ref(), Ok(&expected));
    }
}

#[test]
fn sections_are_told_apart_by_their_maps() {
    let file = mission_file("")
        + "{two\nlines}\n[1204] London, 3, uk\\UK.cmp, 0,\n-1\n5 WOBBLE 1\n5 END 0 0 0 0 0\n-1\n";
    let sections = Missions::read(file.as_bytes()).unwrap().sections;
    assert!(sections[1].is_for("uk.CMP") && !sections[0].is_for("uk.CMP"));
    assert_eq!(
        (sections[1].number, &sections[1].commands[0].keyword[..]),
        (1204, "WOBBLE")
    );
    assert_eq!(
        messages(&sections[1].warnings),
        [
            "12: WOBBLE 5 has an unknown keyword; it is kept",
            "13: END 5 has the label of line 12; renumber one"
        ]
    );
}

#[test]
fn each_fault_is_given_with_its_line() {
    let good = mission_file("9 (1,2,3) DUMMY 0 0");
    for (from, to, line, words) in [
        ("(1,2,3)", "(16384,2,3)", 4, "outside the world"),
        ("(1,2,3)", "(1,-2,3)", 4, "outside the world"),
        ("(1,2,3)", "(1,2.3)", 4, "`2.3` is no whole number"),
        ("(1,2,3)", "(1,2)", 4, "three numbers"),
        ("(1,2,3)", "(1,2,3", 4, "an object is written like"),
        ("(1,2,3)", "{1,2,3)", 4, "comment has no end"),
        ("DUMMY 0 0", "", 4, "ends before its keyword"),
        (
            "DUMMY",
            "\x1b[2J",
            4,
            "`\\u{1b}[2J` stands where a keyword should",
        ),
        (
            "0\n-1\n7",
            "0\n7",
            5,
            "put a line `-1` before the first command",
        ),
        (
            "7 DONOWT",
            "7 (1,2,3) DONOWT",
            6,
            "stands among the commands",
        ),
        ("0 0 0\n-1\n", "0", 6, "stops here, in its commands"),
        ("0 0 0\n-1\n", "0\n-1\nmore", 8, "follows the `-1`"),
        ("[1]", "[Settings]", 1, "is this GTA's MISSION.INI?"),
        ("[1]", "; notes\n[1]", 1, "only between `{` and `}`"),
        ("[1]\n", "", 1, "a section must start here"),
        ("Test, 1, a.cmp, 0,\n", "", 2, "heading"),
        (&good, "\n", 0, "holds no missions"),
    ] {
        let error = Missions::read(good.replace(from, to).as_bytes()).unwrap_err();
        assert!(
            error.line == line && error.message.contains(words),
            "{words}: {error:?}"
        );
    }
}

#[test]
fn a_damaged_file_gives_only_printable_messages() {
    let [.., (_, file)] = crate::town::files();
    for file in damaged(&file, 2000, |random| random.usize(..file.len())) {
        let notes =
            Missions::read(&file).map_or_else(|it| vec![it], |it| it.sections[0].warnings.clone());
        assert!(
            !messages(&notes).concat().contains(char::is_control),
            "{notes:?}"
        );
    }
}

#[test]
fn objects_are_buried_by_the_sense_of_their_z() {
    let mut city = square();
    city[cube([2, 2, 3])] = building().with_lid(1, 0);
    city[cube([3, 3, 3])] = lid(1).with_slope(Slope::new(41).unwrap());
    // A passage with no lid on its floor.
    (city[cube([5, 5, 1])], city[cube([5, 5, 4])]) = (building().with_lid(1, 0), Block::default());
    let volume = Volume::new(&city);
    for (line, trouble) in [
        ("(1,1,4) TELEPHONE", ""),
        ("(1,1,5) TELEPHONE", "cube (1,1,4) is under the ground"),
        ("(2,2,4) TELEPHONE", "cube (2,2,3) is in a building"),
        ("(2,2,3) TELEPHONE", ""),
        ("(3,3,4) TELEPHONE", ""),
        ("(5,5,4) TELEPHONE", ""),
        ("(130,130,256) FUTUREPED", "is in a building"),
        ("(130,130,200) FUTUREPED", "is in a building"),
        ("(1,1,3) TRIGGER", ""),
        ("(1,1,4) TRIGGER", ""),
        ("(2,2,4) TRIGGER", "cube (2,2,3) is in a building"),
        ("(2,2,3) DOOR", ""),
        ("(8,1,4) POWERUP", "is out of range"),
        ("(0,0,0) POWERUP", ""),
    ] {
        let found = messages(&section(&format!("1 {line} 7 0")).misplaced(&volume)).concat();
        assert!(
            found.contains(trouble) && found.is_empty() == trouble.is_empty(),
            "{line}: {found}"
        );
    }
}
