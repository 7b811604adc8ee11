//! Pictures from a real adapter. `.ci/run` runs these on lavapipe.

mod maps;
mod planets;
mod shoreline;

use farlands_view::{Depth, Options, Studio};

/// Without smoothed edges, so that every pixel is of one surface.
fn studio(depth: Depth) -> Studio {
    let mut options = Options::default();
    (options.depth, options.is_fine) = (depth, Some(false));
    Studio::new(options).unwrap()
}
