//! A picture, as a WAD's texture.

#![no_main]

use farlands_fuzz::scratch_file;
use farlands_goldsrc::Wad;
use farlands_load::WadSource;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let path = scratch_file("{a.tga", file);
    for texture in WadSource::load(path.parent().unwrap()).unwrap().textures {
        let wad = Wad::read(Wad::write(std::slice::from_ref(&texture))).unwrap();
        assert!(wad.texture(b"{a").unwrap() == Some(texture));
    }
});
