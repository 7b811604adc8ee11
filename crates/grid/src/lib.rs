//! Grid worlds: their files, a software raycaster, and brushes.
//!
//! A [`Grid`] lies like a drawing: x runs east, y runs south, and cell (0, 0) is at the top left.
//! Positions are in cells. Heights are in units, of which a cell has [`CELL`]. Angles are degrees
//! anticlockwise from east, as in a map.
//!
//! Nothing here opens a file: a reader takes bytes, and asks its caller for the files they name.
//!
//! ```
//! use farlands_grid::{Camera, MapOptions, Raycaster, read};
//!
//! let text = b"farlands grid 1\nmap\n#####\n#E..#\n#####\nend\n";
//! let grid = read::text(text, &mut |_| Err("no files".into()))?.grid;
//!
//! let mut pixels = vec![[0; 4]; 320 * 200];
//! Raycaster::new(&grid).draw(&Camera::at_spawn(&grid), &[], 320, &mut pixels);
//!
//! let map = grid.to_map(&MapOptions::default()).map;
//! assert_eq!(map.entities[1].keys.class(), b"info_player_start");
//! # Ok::<(), read::GridError>(())
//! ```

mod brushes;
mod census;
mod error;
mod grid;
mod picture;
mod plan;
mod raycast;
pub mod read;
mod relief;
mod sizes;
mod things;
mod write;

pub use brushes::{Brushwork, MapOptions, Placement};
pub use census::Census;
pub use grid::{Ceiling, Cell, Flags, Grid};
pub use picture::{Picture, PictureId};
pub use raycast::{Camera, Hit, Raycaster};
pub use sizes::CELL;
pub use things::{Direction, Door, DoorKind, Light, Object, Spawn, ThinWall};
pub use write::GridText;
