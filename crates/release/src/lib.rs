//! What a Half-Life map needs in order to play: the names that its entities call each other by, the
//! files that they name, and a check of all that and of the engine's limits.
//!
//! Nothing here opens a file. A [`Game`] answers for the game's folders.

mod check;
mod fgd;
mod finding;
mod links;
mod needs;
pub mod shipping;
mod spelling;

pub use check::{Game, Lack, Options, check};
pub use fgd::{Fgd, FgdError, KeyKind, Outline};
pub use finding::{Finding, Rule, Severity};
pub use links::{Link, Links, Role};
pub use needs::{Asset, Certainty, Need, needs};
