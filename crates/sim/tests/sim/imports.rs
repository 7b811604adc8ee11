//! The crate's modules form no circle.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use those before it.
const ORDER: &str = "units math table id bytes code error check motion input gravity shape mesh plan joint \
    collider probe terrain globe level universe moment zones placing surroundings physics rays walker controller \
    craft body span moves group alone entry sim sensor script";

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| files(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn imports_point_one_way_and_never_through_the_root() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |name: &str| ORDER.split(' ').position(|own| own == name);
    for file in files(source.clone())
        .into_iter()
        .filter(|file| !file.ends_with("lib.rs"))
    {
        let module = file.strip_prefix(&source).unwrap().iter().next().unwrap();
        let own = rank(module.to_str().unwrap().trim_end_matches(".rs"));
        assert!(own.is_some(), "{file:?} has no place in the order");
        let text = fs::read_to_string(&file).unwrap();
        for path in text
            .lines()
            .filter_map(|line| line.strip_prefix("use crate::"))
        {
            let mut modules = path
                .split("::")
                .next()
                .unwrap()
                .trim_matches(['{', '}', ';'])
                .split(", ");
            let is_below = |name| rank(name).is_some_and(|used| Some(used) <= own);
            assert!(modules.all(is_below), "{file:?} uses {path}");
        }
    }
}
