//! `farlands play`.

mod arguments;
mod raycast;
#[cfg(feature = "viewer")]
mod viewer;

pub use arguments::Play;

use crate::console::Failure;
use arguments::Renderer;

pub fn run(arguments: &Play) -> Result<(), Failure> {
    let flags = &arguments.flags;
    flags.note_unused(
        "play",
        &[
            ("--json", flags.json),
            ("--strict", flags.strict),
            ("--split", arguments.split),
        ],
    );
    match (&arguments.screenshot, arguments.renderer) {
        (Some(picture), Renderer::Raycast) => raycast::screenshot(arguments, picture),
        #[cfg(feature = "viewer")]
        (Some(picture), Renderer::Gpu) => viewer::screenshot(arguments, picture),
        #[cfg(feature = "viewer")]
        (None, _) => viewer::play(arguments),
        #[cfg(not(feature = "viewer"))]
        _ => Err(Failure::call(
            "this build has no window and no GPU; build it with the feature `viewer`, or draw a grid with --renderer raycast --screenshot",
        )),
    }
}
