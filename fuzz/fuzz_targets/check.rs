//! Any BSP that can be read can be checked, and looked through.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::DVec3;
use farlands_goldsrc::bsp::{Bsp, Tally};
use farlands_release::{Options, check, needs};
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(bsp) = accepted(Bsp::read(file)).filter(|own| !own.models.is_empty()) else {
        return;
    };
    for finding in check(&bsp, &Options::default()) {
        assert!(!finding.message.contains(char::is_control), "{finding:?}");
    }
    black_box(needs(&bsp, None));
    let mut tally = Tally::new(&bsp);
    for point in bsp
        .entities
        .iter()
        .filter_map(|own| own.origin())
        .chain([DVec3::ZERO])
    {
        tally.enter(&bsp, bsp.leaf_at(point.as_vec3()));
        black_box((tally.count(&bsp, point), bsp.light_under(point)));
    }
});
