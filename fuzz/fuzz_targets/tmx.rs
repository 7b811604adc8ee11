//! A `.tmx`, then its tileset, then its template, with a zero byte between them.

#![no_main]

use farlands_fuzz::{any_picture, check_grid};
use farlands_grid::read;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(3, |&byte| byte == 0);
    let [map, tileset, template] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let files = &mut |name: &str| match name.rsplit('.').next() {
        Some("tsx") => Ok(tileset.into()),
        Some("tx") => Ok(template.into()),
        _ => any_picture(name),
    };
    check_grid(read::tmx(map, &[], files));
});
