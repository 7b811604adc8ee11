//! A city's style is read, and written so that it reads back the same.

#![no_main]

use farlands_city::{Shelf, Style};
use farlands_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(style) = accepted(Style::read(file)) else {
        return;
    };
    for shelf in [Shelf::Side, Shelf::Lid] {
        for (tile, shade) in (0..=255).flat_map(|tile| (0..4).map(move |shade| (tile, shade))) {
            let picture = style.picture(shelf, tile, shade);
            std::hint::black_box(picture.map(|picture| picture.colour([63, 63])));
        }
    }
    if let Some(written) = accepted(style.write()) {
        let again = Style::read(&written).unwrap();
        assert!(again.shelves == style.shelves && again.animations == style.animations);
        // Reading a `.G24` drops the palettes after the last that a tile uses.
        assert!(style.palettes.starts_with(&again.palettes));
    }
});
