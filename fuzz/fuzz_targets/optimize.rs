//! Any BSP that can be read can be optimized, and no count grows.

#![no_main]

use farlands_compile::{Options, optimize};
use farlands_fuzz::accepted;
use farlands_goldsrc::bsp::{Bsp, BspFile};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(old) = accepted(Bsp::read(file)) else {
        return;
    };
    let mut options = Options::default();
    options.threads = 1;
    if let Some(new) = accepted(optimize(old.clone(), &options, |_| {})) {
        let written = BspFile::read(file).unwrap().with_level(&new.bsp).unwrap();
        let new = Bsp::read(&written).unwrap();
        assert!(new.clipnodes.len() <= old.clipnodes.len() && new.lighting == old.lighting);
    }
});
