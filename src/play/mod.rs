//! `farlands play`.

use crate::arguments::{Play, Renderer};
use crate::console::Failure;
use crate::grid;

pub fn run(arguments: &Play) -> Result<(), Failure> {
    match (&arguments.screenshot, arguments.renderer) {
        (Some(picture), Renderer::Raycast) => grid::screenshot(arguments, picture),
        _ => Err(Failure::call("give --renderer raycast and --screenshot")),
    }
}
