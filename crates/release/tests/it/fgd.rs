use farlands_release::{Fgd, FgdError, KeyKind};

pub const SAMPLE: &str = include_str!("../../../../fuzz/samples/game.fgd");

pub fn read(file: impl AsRef<[u8]>) -> Fgd {
    let mut fgd = Fgd::default();
    fgd.add(file.as_ref()).unwrap();
    fgd
}

fn keys<'a>(fgd: &'a Fgd, class: &str) -> Vec<&'a str> {
    fgd.keys(class.as_bytes()).unwrap().into_keys().collect()
}

#[test]
fn a_class_has_its_keys_and_those_of_its_bases() {
    let fgd = read(SAMPLE);
    assert_eq!(
        fgd.classes().collect::<Vec<_>>(),
        ["info_player_start", "light", "prop_horn", "worldspawn"]
    );
    assert_eq!(keys(&fgd, "light"), ["_light", "style", "targetname"]);
    assert_eq!(
        keys(&fgd, "prop_horn"),
        [
            "blast",
            "echo",
            "reach",
            "shape",
            "spawnflags",
            "target",
            "targetname"
        ]
    );
    let horn = fgd.keys(b"prop_horn").unwrap();
    assert_eq!(
        [horn["blast"], horn["shape"], horn["echo"]],
        [KeyKind::Sound, KeyKind::Model, KeyKind::Target]
    );
    assert!(fgd.keys(b"Named").is_none() && fgd.keys(b"Light").is_none());
}

#[test]
fn it_reads_alike_however_it_is_saved() {
    let wide: Vec<u8> = format!("\u{feff}{SAMPLE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let ends = ["\r\n", "\r", " \t\n"].map(|end| SAMPLE.replace('\n', end).into_bytes());
    for file in ends
        .into_iter()
        .chain([wide, [b"// caf\xE9\n", SAMPLE.as_bytes(), b"\x1A"].concat()])
    {
        assert_eq!(read(file), read(SAMPLE));
    }
}

#[test]
fn a_slip_costs_no_other_class_or_key() {
    let file = "@PointClass = a : \"never closed [\n x(string) : \"X\"\n y(string) \"no colon\" ]\n\
        //@PointClass = half\n[ z(string) ]\n@PointClass base(a : \"no name\" []\n\
        @PointClass color(1 2 3 = b : \"B\" [ w(choices) = [ 0 : \"zero\" v(integer)\n\
        @include \"more.fgd\"\n@PointClass base(c, b) = c []";
    let mut fgd = Fgd::default();
    let outline = fgd.add(file.as_bytes()).unwrap();
    assert_eq!(
        (outline.broken, outline.includes),
        (vec![6], vec![(8, "more.fgd".into())])
    );
    assert_eq!(fgd.classes().collect::<Vec<_>>(), ["a", "b", "c"]);
    assert!(keys(&fgd, "a").starts_with(&["x", "y"]));
    assert_eq!(keys(&fgd, "c"), ["v", "w"]);
}

#[test]
fn what_is_no_fgd_is_refused() {
    for file in [
        &b""[..],
        b"{ \"classname\" \"worldspawn\" }",
        b"me@example.org",
    ] {
        assert_eq!(Fgd::default().add(file), Err(FgdError::NoClasses));
    }
    assert_eq!(
        Fgd::default().add(&vec![b' '; Fgd::MAX_BYTES + 1]),
        Err(FgdError::TooLarge)
    );
}

#[test]
fn damage_to_one_class_leaves_those_after_it() {
    let (mut random, whole) = (fastrand::Rng::with_seed(3), read(SAMPLE));
    let (first, last) = (
        SAMPLE.find("= light").unwrap(),
        SAMPLE.find("\n@PointClass base(Switch)").unwrap(),
    );
    for _ in 0..3000 {
        let mut file = SAMPLE.as_bytes().to_vec();
        for _ in 0..random.usize(1..5) {
            file[random.usize(first..last)] = *random.choice(b"\"()[]{}:=+/\n x\0\xFF").unwrap();
        }
        assert_eq!(
            read(&file).keys(b"prop_horn"),
            whole.keys(b"prop_horn"),
            "{}",
            file.escape_ascii()
        );
    }
}
