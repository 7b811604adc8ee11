//! Entities that are imported can be read from the BSP again, and a map's text files name safe paths.

#![no_main]

use farlands_compile::{Options, import_entities};
use farlands_fuzz::{accepted, rooms};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::EntityText;
use farlands_release::shipping;
use std::sync::LazyLock;

static ROOMS: LazyLock<Bsp> = LazyLock::new(|| rooms(false));

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let readers = [
        shipping::detail_textures,
        shipping::overview_pictures,
        shipping::res_entries,
    ];
    let named = readers.into_iter().flat_map(|read| read(file));
    for path in named.filter_map(|(_, path)| shipping::inner_path(&path)) {
        assert!(path.split('/').all(|part| !["", ".."].contains(&part)));
        std::hint::black_box(shipping::is_stock(&path));
    }
    let mut options = Options::default();
    options.threads = 1;
    if let Some(written) = accepted(EntityText::read(file))
        && let Some(new) = accepted(import_entities(ROOMS.clone(), &written, &options, |_| {}))
    {
        assert!(Bsp::read(&new.bsp.write().unwrap()).unwrap().entities == new.bsp.entities);
    }
});
