//! Wolfenstein 3D: `MAPHEAD`, `GAMEMAPS`, and perhaps `VSWAP`, as the parts of one input.

#![no_main]

use farlands_fuzz::{accepted, check_grid, parts};
use farlands_grid::read::wolf::Levels;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = parts(input);
    let (Some(head), Some(maps), vswap) = (files.next(), files.next(), files.next()) else {
        return;
    };
    let Some(levels) = accepted(Levels::read(head, maps)) else {
        return;
    };
    for (number, _) in levels.list().into_iter().take(2) {
        let level = levels.level(Some(&number.to_string()));
        check_grid(level.and_then(|level| level.to_grid(vswap, None)));
    }
});
