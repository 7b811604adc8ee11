//! C++ is audited and patched, and the patched source needs no second patch.

#![no_main]

use farlands_modkit::WorldRange;
use farlands_modkit::audit::{PatchOptions, Source, audit};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::PathBuf;

type Tree = BTreeMap<PathBuf, Vec<u8>>;

fn patched(tree: &Tree) -> Tree {
    let files = tree.clone().into_iter();
    let sources: Vec<_> = files.map(|(path, file)| Source::new(path, file)).collect();
    let audit = audit(&sources, WorldRange::new(32768.0).unwrap());
    for finding in &audit.findings {
        black_box(finding.to_string());
    }
    let (mut options, mut after) = (PatchOptions::default(), tree.clone());
    options.trace_lengths = true;
    for change in audit.patch(&options) {
        black_box(change.diff());
        after.insert(change.path, change.new);
    }
    after
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let path = PathBuf::from("dlls/a.cpp");
    let once = patched(&Tree::from([(path.clone(), file.into())]));
    let twice = patched(&once);
    let [first, second] = [&once, &twice].map(|tree| String::from_utf8_lossy(&tree[&path]));
    assert!(twice == once, "{first}\nbecame\n{second}");
});
