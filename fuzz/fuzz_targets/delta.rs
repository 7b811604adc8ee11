//! A `delta.lst` is kept byte for byte, and reaches the range that it is widened to.

#![no_main]

use farlands_fuzz::accepted;
use farlands_modkit::WorldRange;
use farlands_modkit::delta::{DeltaFile, Dialect};
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(delta) = accepted(DeltaFile::read(file.into())) else {
        return;
    };
    assert_eq!(delta.bytes(), file);
    for dialect in [Dialect::GoldSrc, Dialect::Xash3d, Dialect::SvenCoop] {
        for fault in delta.faults(dialect) {
            black_box(fault.to_string());
        }
        for field in delta.tables().iter().flat_map(|table| &table.fields) {
            black_box((field.ends(), field.last_index()));
            black_box(field.received(-5000.5, dialect));
        }
    }
    let range = WorldRange::new(32768.0).unwrap();
    if let Some(wide) = accepted(delta.widened(range, &[])) {
        assert_eq!(wide.positions().count(), delta.positions().count());
        assert!(wide.positions().all(|(_, field)| field.reaches(range)));
        assert_eq!(wide.widened(range, &[]).unwrap().bytes(), wide.bytes());
    }
});
