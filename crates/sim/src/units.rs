//! The step, a walker's measures, and how a map's units become metres.

use farlands_goldsrc::player;
use farlands_goldsrc::trace::MARGIN;

/// Seconds in one step.
pub const TICK: f64 = 1.0 / 60.0;
/// Metres in one unit of a map.
pub const MAP_UNIT: f64 = 0.0254;
/// Map units a second squared.
pub const MAP_GRAVITY: f64 = 800.0;
/// Metres from the ground to a standing walker's centre, with the gap that a trace leaves.
pub const HALF_HEIGHT: f64 = (player::ORIGIN_HEIGHT + MARGIN) * MAP_UNIT;
/// Map units by which ducking lowers the centre.
pub const DUCK_DROP: f64 = player::ORIGIN_HEIGHT - player::DUCKED_ORIGIN_HEIGHT;
/// Kilograms.
pub const WALKER_MASS: f64 = 80.0;
/// After this many ticks at rest a prop or a craft sleeps: it costs nothing, and cannot creep.
pub const SLEEP_TICKS: u8 = 20;
