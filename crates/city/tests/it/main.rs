//! The library, on cities that are made here.

mod brushes;
mod cmp;
mod coords;
mod entities;
mod missions;
mod plan;
#[path = "../../examples/survey/probe.rs"]
mod probe;
#[path = "../../examples/survey/sight.rs"]
mod sight;
mod styles;
mod support;
#[path = "../../examples/harbour/town/mod.rs"]
mod town;

#[test]
fn the_shipped_city_is_what_its_example_makes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(town::FOLDER);
    for (name, bytes) in town::files() {
        assert!(
            std::fs::read(folder.join(name)).unwrap() == bytes,
            "{name} is stale; run `cargo run -p farlands-city --example harbour`"
        );
    }
}
