//! A position is printed so that it reads back the same.

#![no_main]

use farlands_fuzz::accepted;
use farlands_sim::{Displacement, Position};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(position) = accepted(text.parse::<Position>()) {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
    if let Some(way) = accepted(text.parse::<Displacement>()) {
        assert_eq!(way.to_string().parse(), Ok(way));
    }
});
