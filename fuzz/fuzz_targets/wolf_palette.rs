//! A palette for Wolfenstein 3D.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    farlands_fuzz::accepted(farlands_grid::read::wolf::Palette::read(file));
});
