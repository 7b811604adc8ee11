//! Each block of a `wad.cfg` can be found by its name.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::wad_config::WadConfig;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Some(config) = accepted(WadConfig::read(file)) {
        assert!(config.names().all(|name| config.list(Some(name)).is_some()));
    }
});
