//! Every write of a file: the guard that says what may be replaced, and the safe way to do it.

mod draft;
mod guard;
mod output;
pub(crate) mod seal;
mod temporary;

pub use draft::Draft;
pub use guard::Guard;
pub use output::Output;
