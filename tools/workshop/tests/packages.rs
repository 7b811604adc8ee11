//! What each crate's package carries beside its code.

use std::fs;
use std::path::Path;

#[test]
fn every_crate_has_its_own_readme_and_the_licences_of_the_root() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for entry in fs::read_dir(root.join("crates")).unwrap() {
        let folder = entry.unwrap().path();
        if !folder.is_dir() {
            continue;
        }
        let name = folder.file_name().unwrap().to_str().unwrap();
        let text = |file: &str| fs::read_to_string(folder.join(file)).unwrap_or_default();
        let title = format!("# farlands-{name}");
        assert!(
            text("README.md").lines().next() == Some(&title),
            "crates/{name} needs a README.md that starts with `{title}`"
        );
        // Copies, since Git on Windows checks a link out as a file that holds its target's path.
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            assert!(
                text(licence) == fs::read_to_string(root.join(licence)).unwrap(),
                "crates/{name}/{licence} is missing or stale; copy the root's"
            );
        }
    }
}
