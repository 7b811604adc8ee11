//! The protocol's number.

/// The version of the protocol. Both ends must have the same.
pub const VERSION: u16 = 4;
