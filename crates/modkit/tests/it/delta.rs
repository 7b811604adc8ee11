use crate::{damaged, range, savings};
use farlands_modkit::delta::{
    Cause, DeltaFile, Dialect, Severity, received_in_message, received_in_sound,
};

/// A file of our own with the stock precisions, whose position fields have these bits.
fn file([player, entity, shot, other, beam, event]: [u32; 6]) -> String {
    let axes = |name: &str, bits: u32, multiplier: u32| -> String {
        (0..3).map(|axis| format!("\tDEFINE_DELTA( {name}[{axis}], DT_SIGNED | DT_FLOAT,  {bits}, {multiplier}.0 ), \n")).collect()
    };
    format!(
        "// café\nclientdata_t none\n{{\n{}{}\t//DEFINE_DELTA( origin[0], DT_SIGNED | DT_FLOAT, 16, 8.0 ),\n}}\n\
         entity_state_t gamedll Encode\n{{\n{}{}{}{}\tDEFINE_DELTA( angles[1], DT_ANGLE, 16, 1.0 )\n\tDEFINE_DELTA( skin, DT_SHORT | DT_SIGNED, 9, 1.0 )\n}}\n\
         entity_state_player_t gamedll Encode\n{{\n{}}}\n\
         custom_entity_state_t gamedll Encode\n{{\n{}{}\tDEFINE_DELTA_POST( scale, DT_FLOAT, 8, 1.0, 0.1 )\n}}\n\
         movevars_t none {{ DEFINE_DELTA( skyName, DT_STRING, 1, 1.0 ) }}\n\
         event_t none\n{{\n{}{}}}",
        axes("origin", player, 128),
        axes("velocity", 16, 8),
        axes("origin", entity, 8),
        axes("startpos", shot, 1),
        axes("endpos", shot, 1),
        axes("vuser1", 16, 8),
        axes("origin", other, 32),
        axes("origin", beam, 8),
        axes("angles", beam, 8),
        axes("origin", event, 8),
        axes("angles", 16, 8),
    )
}

const STOCK: [u32; 6] = [21, 16, 13, 18, 17, 16];

fn read(text: &str) -> DeltaFile {
    DeltaFile::read(text.into()).unwrap()
}

fn widened(text: &str, units: u64) -> String {
    String::from_utf8(
        read(text)
            .widened(range(units), &[])
            .unwrap()
            .bytes()
            .into(),
    )
    .unwrap()
}

#[test]
fn widening_gives_the_fewest_bits_and_changes_nothing_else() {
    assert_eq!(read(&file(STOCK)).positions().count(), 24);
    for (units, bits) in [
        (4096, STOCK),
        (8192, [21, 17, 14, 19, 17, 17]),
        (16384, [22, 18, 15, 20, 18, 18]),
        (32768, [23, 19, 16, 21, 19, 19]),
        (32769, [24, 20, 17, 22, 20, 20]),
        (65536, [24, 20, 17, 22, 20, 20]),
        (131_072, [25, 21, 18, 23, 21, 21]),
    ] {
        assert_eq!(widened(&file(STOCK), units), file(bits), "{units}");
        assert_eq!(widened(&file(bits), units), file(bits), "{units}");
    }
    assert_eq!(
        widened(&file([32, 32, 9, 32, 17, 32]), 32768),
        file([32, 32, 16, 32, 19, 32])
    );
}

#[test]
fn encodings_line_ends_and_case_are_kept() {
    let (old, new) = (file(STOCK), file([23, 19, 16, 21, 19, 19]));
    for (old, new) in savings(&old).into_iter().zip(savings(&new)) {
        assert_eq!(
            DeltaFile::read(old)
                .unwrap()
                .widened(range(32768), &[])
                .unwrap()
                .bytes(),
            new
        );
    }
    assert_eq!(widened(&old.to_uppercase(), 32768), new.to_uppercase());
    assert_eq!(widened(&old.to_lowercase(), 32768), new.to_lowercase());
}

#[test]
fn a_mods_own_positions_are_widened_on_request() {
    let with = |name: &str| read(&file(STOCK)).widened(range(32768), &[name.into()]);
    let bits = |file: DeltaFile| {
        file.tables()[1]
            .fields
            .iter()
            .find(|field| field.name == "vuser1[2]")
            .unwrap()
            .bits
    };
    assert_eq!(
        ["vuser1", "entity_state_t.VUSER1", "vuser1[0]"].map(|name| bits(with(name).unwrap())),
        [19, 19, 16]
    );
    assert!(
        with("event_t.vuser1")
            .unwrap_err()
            .to_string()
            .contains("no struct has")
    );
    assert!(with("scale").unwrap_err().to_string().contains("DT_SIGNED"));
}

#[test]
fn a_range_that_cannot_fit_is_refused_with_what_would() {
    assert_eq!(
        widened(&file(STOCK), 1 << 24),
        file([32, 28, 25, 30, 28, 28])
    );
    let error = read(&file(STOCK))
        .widened(range(100_000_000), &[])
        .unwrap_err();
    let text = error.to_string();
    assert!(
        error.line == 4
            && text.contains("±16777216 (33554432 across)")
            && text.contains("above 16 "),
        "{text}"
    );
}

#[test]
fn a_client_receives_what_the_wire_can_hold() {
    let file = read(&file(STOCK));
    let received = |table: usize, name: &str, value: f32| {
        let field = file.tables()[table]
            .fields
            .iter()
            .find(|field| field.name == name)
            .unwrap();
        [Dialect::GoldSrc, Dialect::Xash3d].map(|dialect| field.received(value, dialect).unwrap())
    };
    assert_eq!(received(1, "origin[0]", 100.2), [100.125; 2]);
    assert_eq!(received(1, "origin[0]", 5000.0), [4095.875; 2]);
    assert_eq!(received(1, "origin[0]", -5000.0), [-4095.875, -4096.0]);
    assert_eq!(received(0, "origin[2]", 5000.0), [5000.0; 2]);
    assert_eq!(received(1, "angles[1]", -90.0), [270.0, -90.0]);
    assert_eq!(received(1, "skin", 300.0), [255.0; 2]);
    assert_eq!(received(3, "scale", 300.0), [25.5; 2]);
    assert_eq!([4095.0, 5000.0].map(received_in_message), [4095.0, -3192.0]);
    assert_eq!([4000.0, -5000.0].map(received_in_sound), [4000.0, -4095.0]);
}

#[test]
fn a_faults_severity_depends_on_the_engine() {
    let file = read(&file(STOCK).replace("velocity[1]", "velocty[1]"));
    let unknown = |dialect| {
        let mut faults = file.faults(dialect).into_iter();
        faults.find_map(|fault| match &fault.cause {
            Cause::UnknownField { nearest, .. } => {
                Some((fault.line, nearest.clone(), fault.severity()))
            }
            _ => None,
        })
    };
    assert_eq!(
        [Dialect::GoldSrc, Dialect::Xash3d, Dialect::SvenCoop].map(unknown),
        [Severity::Error, Severity::Warning, Severity::Warning].map(|severity| Some((
            8,
            "velocity[1]".into(),
            severity
        )))
    );
}

#[test]
fn a_malformed_file_is_answered_with_its_line() {
    for (old, new, line, words) in [
        (
            "DT_SIGNED | DT_FLOAT,  21",
            "DT_SIGNED|DT_FLOAT, 21",
            4,
            "spaces",
        ),
        ("21, 128.0", "33, 128.0", 4, "1 to 32"),
        ("21, 128.0", "21, 0", 4, "multiplier"),
        ("21, 128.0 )", "21, 128.0", 4, "`)`"),
        ("DT_ANGLE", "DT_ANGEL", 26, "DT_ANGEL"),
        ("// café", "/* old */", 1, "only // comments"),
        ("clientdata_t none", "clientdata_t", 3, "`none`"),
    ] {
        let error = DeltaFile::read(file(STOCK).replacen(old, new, 1).into()).unwrap_err();
        assert!(
            error.line == line && error.to_string().contains(words),
            "{new}: {}: {error}",
            error.line
        );
    }
    let cut = DeltaFile::read(b"event_t none\n{\n\n".into()).unwrap_err();
    assert!(cut.line == 2 && cut.to_string().contains("the file ends"));
    assert!(DeltaFile::read(b"// nothing".into()).is_err());
    assert!(
        DeltaFile::read(vec![b' '; DeltaFile::MAX_BYTES + 1])
            .unwrap_err()
            .to_string()
            .contains("4 MiB")
    );
}

#[test]
fn a_damaged_file_is_refused_or_widened_once() {
    let (mut random, text, mut read) = (fastrand::Rng::with_seed(1), file(STOCK), 0);
    for _ in 0..3000 {
        let widened = DeltaFile::read(damaged(&text, &mut random))
            .and_then(|file| file.widened(range(50_000), &[]));
        if let Ok(file) = widened {
            assert!(
                file.positions()
                    .all(|(_, field)| field.reaches(range(50_000)))
            );
            assert_eq!(
                file.widened(range(50_000), &[]).unwrap().bytes(),
                file.bytes()
            );
            read += 1;
        }
    }
    assert!(read > 20);
}
