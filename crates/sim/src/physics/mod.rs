//! Contact between rigid bodies, and between them and scenery, in metres from one anchor.

mod boxes;
mod facet;
mod heap;
mod island;
mod links;
mod manifold;
mod neighbours;
mod pair;
mod patch;
mod rigid;
mod scenery;
mod sets;
mod solver;
mod stepper;

pub use links::Link;
pub use manifold::{Manifold, Point};
pub use neighbours::{Neighbours, Sweep, comes_within};
pub use patch::{Impulses, Patch, Role, Touch};
pub use rigid::Rigid;
pub use scenery::Scenery;
pub use sets::Sets;
pub use stepper::{CRASH_SPEED, Candidate, Stepper};
