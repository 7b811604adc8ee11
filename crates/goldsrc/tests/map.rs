//! Reading and writing `.map` files.

use farlands_goldsrc::DVec3;
use farlands_goldsrc::map::{Map, SyntaxProblem};

const CLEAN: &str = r#"// Game: Half-Life
{
"classname" "worldspawn"
"wad" "\half-life\valve\halflife.wad"
{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) {fence [ 0 1 0 8 ] [ 0 0 -1 -4.5 ] 0 0.5 2
( 6.12323e-017 -0 2e-007 ) ( 1 0 0 ) ( 0 1 0 ) +0~a [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1
}
}
{
"classname" "light"
"origin" "1 2 3"
}
"#;

fn read(text: &str) -> Map {
    Map::read(text.as_bytes()).unwrap()
}

#[test]
fn valve_faces_need_no_mapversion() {
    let map = read(CLEAN);
    let side = &map.entities[0].brushes[0].sides[0];
    assert_eq!((&side.texture[..], side.line), (&b"{fence"[..], 6));
    assert_eq!(
        side.axes.map(|axis| axis.gradient()),
        [DVec3::new(0.0, 2.0, 0.0), DVec3::new(0.0, 0.0, -0.5)]
    );
    assert_eq!(side.axes.map(|axis| axis.shift), [8.0, -4.5]);
    assert_eq!(
        map.entities[1].keys.vector("origin"),
        Some(DVec3::new(1.0, 2.0, 3.0))
    );
}

#[test]
fn a_standard_face_is_projected_and_turned() {
    for extra in ["", " 0 0 0"] {
        let map = read(&format!(
            "{{\n{{\n( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) *water 3 4 90 2 0{extra}\n}}\n}}"
        ));
        let axes = map.entities[0].brushes[0].sides[0].axes;
        assert_eq!(
            axes.map(|axis| axis.gradient()),
            [DVec3::new(0.0, 0.5, 0.0), DVec3::X]
        );
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(' ', "\t"),
        CLEAN.trim_end().into(),
    ];
    for file in saved.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            Map::read(&file).unwrap().entities[0],
            read(CLEAN).entities[0],
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn values_keep_their_bytes_quotes_and_last_backslash() {
    let map = Map::read(b"{\n\"a\" \"caf\xE9\"\n\"b\" \"say \\\"hi\\\" now\"\n\"c\" \"C:\\maps\\\"\n\"d\" \"1\"\n\"d\" \"2\"\n}").unwrap();
    let values = ["a", "b", "c", "d"].map(|key| map.entities[0].keys.get(key).unwrap());
    assert_eq!(
        values,
        [&b"caf\xE9"[..], b"say \"hi\" now", b"C:\\maps\\", b"2"]
    );
}

#[test]
fn a_written_map_reads_back_the_same() {
    let written = read(CLEAN).write();
    let again = Map::read(&written).unwrap();
    assert_eq!(again.write(), written);
    assert_eq!(
        again.entities[0].brushes[0].sides[1].points,
        read(CLEAN).entities[0].brushes[0].sides[1].points
    );
}

#[test]
fn a_fault_gives_its_line() {
    let faults = [
        ("( 0 1 0 )", "( 0 nan 0 )", 6),
        ("( 1 0 0 )", "( 1e30 0 0 )", 7),
        ("+0~a [", "+0~a (", 7),
        ("\"1 2 3\"", "\"1 2 3", 12),
        ("\"origin\" ", "\"origin\n0\"\n", 12),
    ];
    for (good, bad, line) in faults {
        assert_eq!(
            Map::read(CLEAN.replacen(good, bad, 1).as_bytes())
                .unwrap_err()
                .line,
            line,
            "{bad}"
        );
    }
    assert_eq!(Map::read(b"").unwrap_err().problem, SyntaxProblem::Empty);
    assert!(
        Map::read(b"JHMF\x79\0\0\0")
            .unwrap_err()
            .to_string()
            .contains("damaged")
    );
}

#[test]
fn a_file_cut_inside_an_entity_is_refused() {
    let (first, last) = (CLEAN.find('{').unwrap(), CLEAN.find("}\n}").unwrap() + 2);
    for length in first..=last {
        assert!(
            Map::read(&CLEAN.as_bytes()[..length]).is_err(),
            "{length} bytes"
        );
    }
}
