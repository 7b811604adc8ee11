//! A `.rad` file gives the same lights when it is listed twice.

#![no_main]

use farlands_compile::TextureLights;
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut lights = TextureLights::default();
    for warning in lights.read(file) {
        black_box(warning.problem.to_string());
    }
    let once = lights.clone();
    lights.read(file);
    assert_eq!(lights, once);
});
