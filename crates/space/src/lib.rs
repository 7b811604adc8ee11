//! Exact positions anywhere in a universe, for any engine.
//!
//! A [`Position`] is three 128-bit integers: metres in steps of 2⁻³² (0.23 nm), out to ±2⁹⁴ m, with
//! Z up. It cannot be turned into floats. Only the *difference* of two positions can, and integer
//! differences are exact, so whatever is computed from them has the same bits wherever the world is.
//!
//! ```
//! use farlands_space::{Anchor, Position};
//!
//! let player: Position = "-7.3e15, 1234567.891, 9.1e24".parse()?;
//! let lamp = player.offset([0.25, 0.0, 2.0])?;
//!
//! // Give the renderer small floats.
//! let anchor = Anchor::at(player);
//! assert_eq!(anchor.local(lamp), [0.25, 0.0, 2.0]);
//! assert_eq!(anchor.y_up().local(lamp), [0.25, 2.0, 0.0]);
//!
//! // A printed position reads back the same.
//! assert_eq!(lamp.to_string().parse(), Ok(lamp));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Vectors are plain arrays, which every maths library converts to and from. The feature `glam`
//! adds conversions for [`Rotation`] and [`Displacement`]. The feature `serde` writes positions as
//! decimal text in formats that people read, and as integers in others.

mod anchor;
mod frame;
#[cfg(feature = "glam")]
mod glam;
mod position;
mod rotation;
#[cfg(feature = "serde")]
mod serde;
mod text;
mod vector;

pub use anchor::Anchor;
pub use frame::Frame;
pub use position::{Displacement, OutOfRange, Position};
pub use rotation::Rotation;
pub use text::ParseError;
pub use vector::{from_y_up, to_y_up};
