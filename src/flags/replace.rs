//! The option of every command that writes a file.

use clap::Args;
use farlands_load::Guard;

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct Replace {
    /// Also replace a file of another kind, or one that Farlands did not write; never an input
    #[arg(long)]
    pub force: bool,
}

impl Replace {
    pub fn guard(self) -> Guard {
        Guard::new(self.force)
    }
}
