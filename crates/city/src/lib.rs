//! The block cities of the first Grand Theft Auto: their coordinates, `.CMP` maps, styles and
//! missions, a plan from above, and brushes.
//!
//! Nothing here opens a file: readers take bytes and writers return them.
//!
//! ```
//! use farlands_city::{Frame, Point, Region};
//!
//! let crane = Point::new([864, 14114, 192]).unwrap();
//! assert_eq!(crane.cube().to_array(), [13, 220, 3]);
//! assert_eq!(crane.offset().to_array(), [32, 34, 0]);
//! let whole = Frame::new(Region::WORLD, Frame::PLAYER_SCALE).unwrap();
//! assert_eq!(whole.to_map(crane).to_array(), [-14656.0, -11844.0, 384.0]);
//! ```

mod binary;
mod block;
mod brushes;
mod city;
mod cmp;
mod coords;
mod mission;
mod plan;
mod region;
mod style;
mod volume;

pub use binary::{ReadError, WriteError};
pub use block::{Block, Compass, Kind, Slope};
pub use brushes::{Built, build};
pub use city::{Census, City, Locations, Object, Route, Zone};
pub use coords::{Angle, Coordinate, Cube, LEVELS, Level, Offset, Point, SIDE, STEPS, Zero};
pub use mission::{Command, Forms, MissionNote, MissionObject, Missions, Role, Section};
pub use plan::Plan;
pub use region::{Frame, Region};
pub use style::{Animation, MissingTile, Palette, Picture, Shelf, Style, Tile};
pub use volume::Volume;
