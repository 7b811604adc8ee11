//! A `.map` is read, and written so that every number and all plain text read back the same.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::map::{Map, MapEntity, Side};

/// The writer replaces quotes and some control codes, for which the format has no escape.
fn is_plain(text: &[u8]) -> bool {
    text.iter().all(|&byte| byte >= b' ' && byte != b'"')
}

fn sides(entity: &MapEntity) -> Vec<&Side> {
    entity
        .brushes
        .iter()
        .flat_map(|brush| &brush.sides)
        .collect()
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(mut map) = accepted(Map::read(file)) else {
        return;
    };
    let written = map.write();
    let text = String::from_utf8_lossy(&written);
    let again = Map::read(&written).unwrap_or_else(|error| panic!("{error}\n{text}"));
    map.entities[0].keys.set("mapversion", "220");
    assert_eq!(again.entities.len(), map.entities.len(), "{text}");
    for (old, new) in map.entities.iter().zip(&again.entities) {
        let mut pairs = old.keys.pairs.iter();
        if pairs.all(|(key, value)| is_plain(key) && is_plain(value)) {
            assert_eq!(new.keys, old.keys, "{text}");
        }
        assert_eq!(sides(new).len(), sides(old).len(), "{text}");
        for (old, new) in sides(old).into_iter().zip(sides(new)) {
            assert_eq!((new.points, new.axes), (old.points, old.axes), "{text}");
            assert!(
                !is_plain(&old.texture) || new.texture == old.texture,
                "{text}"
            );
        }
    }
});
