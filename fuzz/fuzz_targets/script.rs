//! An input script that is accepted can be run.

#![no_main]

use farlands_fuzz::{accepted, scratch_file, sim, step_briefly};
use farlands_load::load_script;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut sim = sim();
    if let Some(script) = accepted(load_script(&scratch_file("script.toml", file), &sim)) {
        script.direct(&mut sim);
        step_briefly(&mut sim);
    }
});
