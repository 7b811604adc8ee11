//! What a grid has besides its cells.

use crate::picture::PictureId;
use crate::sizes::CELL;
use glam::DVec2;

/// A way along the grid. North is the top of the drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    /// In the order of [`Cell::walls`](crate::Cell::walls).
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }

    /// By its name or its first letter, in any case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|way| {
            word.eq_ignore_ascii_case(way.name()) || word.eq_ignore_ascii_case(&way.name()[..1])
        })
    }

    /// Degrees anticlockwise from east.
    pub fn yaw(self) -> f64 {
        [90.0, 0.0, 270.0, 180.0][self as usize]
    }

    /// The next cell this way.
    pub fn from(self, [x, y]: [i32; 2]) -> [i32; 2] {
        [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]][self as usize]
    }

    pub(crate) fn vector(self) -> DVec2 {
        [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X][self as usize]
    }

    /// 0 for x and 1 for y.
    pub(crate) fn axis(self) -> usize {
        1 - self as usize % 2
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The way that a picture runs on a side that faces this way: to the right of its viewer.
    pub(crate) fn across(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }
}

/// The middle of a cell.
pub(crate) fn middle([x, y]: [i32; 2]) -> DVec2 {
    DVec2::new(x.into(), y.into()) + 0.5
}

/// A wall on the line between two cells. One can see through the holes of its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ThinWall {
    /// Either of the two.
    pub cell: [i32; 2],
    /// The side of that cell.
    pub side: Direction,
    /// On both of its faces.
    pub picture: PictureId,
    /// Units from the ground to its top.
    pub height: u16,
}

impl ThinWall {
    /// One that is a cell high.
    pub fn new(cell: [i32; 2], side: Direction, picture: PictureId) -> Self {
        Self {
            cell,
            side,
            picture,
            height: CELL,
        }
    }
}

/// How a door is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DoorKind {
    /// A panel across the middle of its cell, which slides aside and shuts again.
    Panel,
    /// A block that fills its cell, moves back this many cells and stays there.
    Push(u8),
}

/// Something in a cell that moves when it is touched. It reaches the ceiling, or is a cell high.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// Where it is when shut.
    pub cell: [i32; 2],
    /// A panel or a push wall.
    pub kind: DoorKind,
    /// The way that it opens.
    pub slides: Direction,
    /// By the [`Direction`] that each side faces.
    pub pictures: [PictureId; 4],
    /// The name of its key, for a game to act on. In a map it opens all the same.
    pub lock: Option<String>,
}

impl Door {
    /// An unlocked panel.
    pub fn new(cell: [i32; 2], slides: Direction, picture: PictureId) -> Self {
        Self {
            cell,
            kind: DoorKind::Panel,
            slides,
            pictures: [picture; 4],
            lock: None,
        }
    }

    /// Cells from shut to open.
    pub fn travel(&self) -> f64 {
        match self.kind {
            // An edge stays in sight, so that it never lies in the plane of the frame.
            DoorKind::Panel => 31.0 / 32.0,
            DoorKind::Push(cells) => cells.into(),
        }
    }
}

/// A lamp in the map that a grid becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Light {
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Per cent of a lamp that lights a small room.
    pub brightness: u16,
}

impl Light {
    /// Warm white.
    pub(crate) const LAMP: Self = Self::new([255, 238, 214]);

    /// One that lights a small room.
    pub const fn new(colour: [u8; 3]) -> Self {
        Self {
            colour,
            brightness: 100,
        }
    }
}

/// A sprite, a light, an entity of the game, or all of these.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// What its file calls it; may be empty.
    pub name: String,
    /// Cells. It stands on the ground or on the wall there.
    pub position: DVec2,
    /// It always faces the eye.
    pub picture: Option<PictureId>,
    /// Units: the picture's width and height.
    pub size: [u16; 2],
    /// Whether a player bumps into it.
    pub blocks: bool,
    /// The light that it gives.
    pub light: Option<Light>,
    /// The class of a point entity that takes the picture's place in a map.
    pub entity: Option<String>,
}

impl Object {
    /// Units. The greatest width or height.
    pub const MAX_SIZE: u16 = 4 * CELL;

    /// One of a cell's size in the middle of a cell, with no picture yet.
    pub fn new(cell: [i32; 2]) -> Self {
        Self {
            name: String::new(),
            position: middle(cell),
            picture: None,
            size: [CELL; 2],
            blocks: false,
            light: None,
            entity: None,
        }
    }

    /// The cell that it stands in.
    pub fn cell(&self) -> [i32; 2] {
        self.position.floor().as_ivec2().into()
    }
}

/// Where the player starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The player stands in the middle of it.
    pub cell: [i32; 2],
    /// Degrees anticlockwise from east.
    pub yaw: f64,
}

impl Spawn {
    /// In a cell, facing one way.
    pub fn new(cell: [i32; 2], yaw: f64) -> Self {
        Self { cell, yaw }
    }
}
