//! A `.cub`.

#![no_main]

use farlands_fuzz::{any_picture, check_grid};
use farlands_grid::read;

libfuzzer_sys::fuzz_target!(|file: &[u8]| check_grid(read::cub(file, &mut any_picture)));
