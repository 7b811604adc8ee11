//! An `.rmf` or a `.jmf` gives a map whose export can be read, with what is hidden or without.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::map::{Map, is_editor_file};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(mut map) = is_editor_file(file)
        .then(|| accepted(Map::read(file)))
        .flatten()
    else {
        return;
    };
    let brushes = |map: &Map| -> usize { map.entities.iter().map(|own| own.brushes.len()).sum() };
    let (all, (_, hidden)) = (brushes(&map), map.hidden());
    map.drop_hidden();
    assert_eq!(brushes(&map), all - hidden);
    if let Some(again) = accepted(Map::read(&map.write())) {
        assert_eq!(brushes(&again), brushes(&map));
    }
});
