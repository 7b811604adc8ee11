use crate::{damaged, range, savings};
use farlands_modkit::audit::{Kind, PatchOptions, Source, audit};

pub const PROBE: &str = include_str!("probe.cpp");

pub fn source(path: &str, file: impl Into<Vec<u8>>) -> Source {
    Source::new(path.into(), file.into())
}

pub fn found(sources: &[Source], units: u64, kind: Kind) -> Vec<String> {
    let findings = audit(sources, range(units)).findings.into_iter();
    findings
        .filter(|finding| finding.kind == kind)
        .map(|finding| finding.to_string())
        .collect()
}

#[test]
fn every_marked_line_is_found_as_its_kind_and_no_other_however_the_file_is_saved() {
    let marked: Vec<(u32, &str)> = (1..)
        .zip(PROBE.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("//@ ")?.1)))
        .collect();
    for file in savings(PROBE) {
        let sources = [source("probe.cpp", file)];
        let audit = audit(&sources, range(32768));
        let mut lines: Vec<(u32, &str)> = audit
            .findings
            .iter()
            .map(|own| (own.line, own.kind.name()))
            .collect();
        lines.sort();
        let odd: Vec<_> = lines
            .iter()
            .chain(&marked)
            .filter(|own| !lines.contains(own) || !marked.contains(own))
            .collect();
        assert!(
            lines == marked && audit.faults.is_empty(),
            "{odd:?} {:?}",
            audit.faults
        );
    }
}

#[test]
fn only_what_is_short_of_the_range_is_found() {
    let sources = [source(
        "a.cpp",
        "void f() { if (origin.x > 16384) Trace(a, a + dir * 8192); WRITE_COORD(x); }",
    )];
    let counts = |units| {
        [Kind::WorldBound, Kind::TraceLength, Kind::NetworkCoord]
            .map(|kind| found(&sources, units, kind).len())
    };
    assert_eq!(
        [4096, 16384, 20_000].map(counts),
        [[0, 0, 0], [0, 1, 1], [1, 1, 1]]
    );
}

#[test]
fn narrow_coordinates_are_grouped_by_message_and_effects_are_pointed_to_the_relay() {
    let sources = [source("b.cpp", PROBE), source("sub/a.cpp", PROBE)];
    let lines = found(&sources, 32768, Kind::NetworkCoord);
    let first = lines
        .iter()
        .position(|line| line.contains("TE_EXPLOSION"))
        .unwrap();
    assert!(
        lines[first].starts_with("b.cpp:73: network-coord: TE_EXPLOSION: its coordinates (2) wrap"),
        "{}",
        lines[first]
    );
    assert!(
        lines[first + 1].starts_with("sub/a.cpp:73: ") && lines[first].contains("--far-effects")
    );
}

#[test]
fn a_constant_is_taken_from_the_nearest_header() {
    let test = "void f() { if (origin.x > EDGE) Die(); }";
    let sources = [
        source("big/a.cpp", test),
        source("big/limits.h", "const int EDGE = 1 << 16;"),
        source("small/a.cpp", test),
        source("small/b.cpp", "#define EDGE 99999"),
        source("small/limits.h", "#define EDGE 4096 // units"),
    ];
    let lines = found(&sources, 32768, Kind::WorldBound);
    assert!(
        lines.len() == 1
            && lines[0].starts_with("small/a.cpp:1: world-bound: the world ends at ±4096 (EDGE)"),
        "{lines:?}"
    );
}

#[test]
fn a_file_that_does_not_parse_is_named_and_still_audited() {
    for (start, line, cause) in [
        ("void a() {\n Call(1, 2;\n}", 3, "does not match"),
        ("\nvoid a() {\n", 2, "never closed"),
        ("\n\nchar *a = \"open;", 3, "string"),
        ("#ifdef X\n\n", 1, "#endif"),
        ("\n#endif\n", 2, "no #if"),
    ] {
        let sources = [source(
            "a.cpp",
            format!("{start}\nvoid b() {{ if (origin.x > 4096) Die(); }}"),
        )];
        let audit = audit(&sources, range(8192));
        assert_eq!(audit.findings.len(), 1, "{start}");
        assert!(
            audit.faults[0].line == line && audit.faults[0].cause.contains(cause),
            "{:?}",
            audit.faults
        );
    }
}

#[test]
fn damaged_and_absurd_files_are_audited_and_patched_without_a_fault() {
    let (mut random, mut options, mut findings) =
        (fastrand::Rng::with_seed(2), PatchOptions::default(), 0);
    options.trace_lengths = true;
    let absurd = [
        "(",
        "{",
        "origin.x>4096||",
        "f(4096,",
        "x=4096;",
        "4096*",
        "#if 1\n{",
        "/*",
        "R\"(",
        "#define A A*A\nA;",
    ];
    let files = (0..1500)
        .map(|_| damaged(PROBE, &mut random))
        .chain(absurd.map(|part| format!("void f() {{{}", part.repeat(5000)).into()));
    for file in files {
        let sources = [source("a.cpp", file)];
        let audit = audit(&sources, range(32768));
        findings += audit.findings.len();
        assert!(
            audit
                .patch(&options)
                .iter()
                .all(|change| change.diff().starts_with(b"--- "))
        );
    }
    assert!(findings > 10_000);
}
