//! The size of Half-Life's player, in map units.

use crate::bsp::HULL_HALF_SIZES;

/// From the origin to each side of the box, standing or ducked.
pub const HALF_WIDTH: f64 = HULL_HALF_SIZES[1][0];
/// From the floor to a standing player's origin, which is the middle of their box.
pub const ORIGIN_HEIGHT: f64 = HULL_HALF_SIZES[1][2];
/// Of a standing player's box.
pub const HEIGHT: f64 = 2.0 * ORIGIN_HEIGHT;
/// From the floor to a standing player's eyes.
pub const EYE_HEIGHT: f64 = ORIGIN_HEIGHT + 28.0;
/// From the floor to a ducked player's origin.
pub const DUCKED_ORIGIN_HEIGHT: f64 = HULL_HALF_SIZES[3][2];
/// From the floor to a ducked player's eyes.
pub const DUCKED_EYE_HEIGHT: f64 = DUCKED_ORIGIN_HEIGHT + 12.0;
