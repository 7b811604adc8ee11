//! What a client and a server assume unless they are told otherwise.

/// The UDP port that is meant when none is named.
pub const PORT: u16 = 27_460;
/// The game of `farlands serve` and `farlands play`.
pub const STOCK_GAME: &str = "farlands";
