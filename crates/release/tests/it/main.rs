//! The check, on small levels that are compiled here, and the FGD reader.

mod check;
mod fgd;
