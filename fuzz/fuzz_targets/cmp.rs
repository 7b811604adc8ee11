//! A `.CMP` is read, and written so that it reads back the same.

#![no_main]

use farlands_city::City;
use farlands_fuzz::{CMP_PATTERN, CMP_TABLE, accepted};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The table of columns is 99% of a small city, and would draw as many of the mutations.
    let (start, length) = CMP_TABLE;
    let file = match input.get(start..start + CMP_PATTERN) {
        Some(pattern) => {
            let table = pattern.repeat(length / CMP_PATTERN);
            [&input[..start], &table, &input[start + CMP_PATTERN..]].concat()
        }
        None => input.into(),
    };
    let Some(city) = accepted(City::read(&file)) else {
        return;
    };
    std::hint::black_box((city.named_zones().count(), city.locations.services()));
    if let Some(written) = accepted(city.write()) {
        assert!(City::read(&written).unwrap() == city);
    }
});
