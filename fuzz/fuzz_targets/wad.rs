//! A WAD's textures are read, and written so that they read back the same.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::Wad;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(wad) = accepted(Wad::read(file.into())) else {
        return;
    };
    for name in wad.names() {
        wad.quirk(name);
        let Some(texture) = accepted(wad.texture(name)).flatten() else {
            continue;
        };
        let again = Wad::read(Wad::write(std::slice::from_ref(&texture))).unwrap();
        let name = again.names().next().unwrap();
        let read = again.texture(name).unwrap().unwrap();
        assert_eq!((read.width, read.height), (texture.width, texture.height));
        assert!(read.pixels == texture.pixels);
    }
});
