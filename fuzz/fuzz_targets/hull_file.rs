//! A hull file.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    farlands_fuzz::accepted(farlands_compile::HullSizes::read(file).map_err(|fault| fault.problem));
});
