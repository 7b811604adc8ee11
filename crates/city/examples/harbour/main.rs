//! Writes the example city anew: `cargo run -p farlands-city --example harbour`.

mod town;

use std::path::Path;

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(town::FOLDER);
    std::fs::create_dir_all(&folder)?;
    for (name, bytes) in town::files() {
        std::fs::write(folder.join(name), bytes)?;
        println!("examples/harbour/{name}");
    }
    Ok(())
}
