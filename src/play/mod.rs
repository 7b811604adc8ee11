//! `farlands play`.

#[cfg(feature = "viewer")]
mod viewer;

use crate::arguments::{Play, Renderer};
use crate::console::Failure;
use crate::grid;

pub fn run(arguments: &Play) -> Result<(), Failure> {
    match (&arguments.screenshot, arguments.renderer) {
        (Some(picture), Renderer::Raycast) => grid::screenshot(arguments, picture),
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
