//! A sprite's frame is no larger than its file.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::Sprite;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for frame in [0, 1, usize::MAX] {
        let sprite = accepted(Sprite::read(file, frame));
        assert!(sprite.is_none_or(|own| own.image.pixels().len() < file.len()));
    }
});
