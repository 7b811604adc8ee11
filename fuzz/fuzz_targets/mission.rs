//! A `MISSION.INI`, and its check against the example city.

#![no_main]

use farlands_city::{City, Forms, Missions, Volume};
use std::hint::black_box;
use std::sync::LazyLock;

static CITY: LazyLock<City> =
    LazyLock::new(|| City::read(include_bytes!("../../examples/harbour/harbour.cmp")).unwrap());
static VOLUME: LazyLock<Volume> = LazyLock::new(|| Volume::new(&CITY));

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for section in Missions::read(file).iter().flat_map(|read| &read.sections) {
        black_box((section.misplaced(&VOLUME), Forms::of(&section.objects)));
        for object in &section.objects {
            black_box((object.role(), object.angle(), object.home()));
        }
    }
});
