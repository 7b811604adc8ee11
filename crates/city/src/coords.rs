//! The three forms of a coordinate. In all of them x runs east, y south and z down.

use std::fmt;

/// Columns along each side of the world.
pub const SIDE: usize = 256;
/// Cubes in a column.
pub const LEVELS: usize = 6;
/// 14-bit steps along a cube's edge, and pixels along a tile's.
pub const STEPS: usize = 64;

/// An 8-bit coordinate: one of the world's 256 × 256 × 6 cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cube([u8; 3]);

/// A 14-bit coordinate: one of the world's 16384 × 16384 × 384 small cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point([u16; 3]);

/// The coordinate `(0,0,0)` of a mission object, which means that it has no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Zero;

/// Where a [`Point`] lies in its cube: steps from the top north-west corner, each under 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Offset([u8; 3]);

/// A coordinate in any form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coordinate {
    /// The 8-bit form.
    Cube(Cube),
    /// The 14-bit form.
    Point(Point),
    /// No place.
    Zero(Zero),
}

/// A height level, from 0 at the top to 5 at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

/// A heading: 1024 to a turn, anticlockwise from the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Angle(pub u16);

/// The numbers, if each is from 0 to below its end.
fn below<T: TryFrom<i64>>(numbers: [i64; 3], ends: [usize; 3]) -> Option<[T; 3]> {
    let [x, y, z] = [0, 1, 2].map(|i| {
        let is_inside = (0..ends[i] as i64).contains(&numbers[i]);
        T::try_from(numbers[i]).ok().filter(|_| is_inside)
    });
    Some([x?, y?, z?])
}

impl Cube {
    /// `None` outside the world.
    pub fn new(numbers: [i64; 3]) -> Option<Self> {
        below(numbers, [SIDE, SIDE, LEVELS]).map(Self)
    }

    /// Its x, y and z.
    pub fn to_array(self) -> [u8; 3] {
        self.0
    }

    /// The x and y of its column.
    pub fn column(self) -> [u8; 2] {
        [self.0[0], self.0[1]]
    }

    /// Its height level.
    pub fn level(self) -> Level {
        Level(self.0[2])
    }

    /// The point at an offset in it. The default offset is its top north-west corner.
    pub fn at(self, offset: Offset) -> Point {
        Point([0, 1, 2].map(|i| u16::from(self.0[i]) * STEPS as u16 + u16::from(offset.0[i])))
    }

    /// The cube on top of it, if the world has one.
    pub fn above(self) -> Option<Self> {
        let [x, y, z] = self.0;
        Some(Self([x, y, z.checked_sub(1)?]))
    }

    /// The cubes of a column, from the top.
    pub fn stack([x, y]: [u8; 2]) -> [Self; LEVELS] {
        std::array::from_fn(|z| Self([x, y, z as u8]))
    }
}

impl Point {
    /// `None` outside the world.
    pub fn new(numbers: [i64; 3]) -> Option<Self> {
        below(numbers, [SIDE, SIDE, LEVELS].map(|cubes| cubes * STEPS)).map(Self)
    }

    /// Its x, y and z.
    pub fn to_array(self) -> [u16; 3] {
        self.0
    }

    /// The cube that holds it.
    pub fn cube(self) -> Cube {
        Cube(self.0.map(|n| (n / STEPS as u16) as u8))
    }

    /// Where it lies in that cube.
    pub fn offset(self) -> Offset {
        Offset(self.0.map(|n| (n % STEPS as u16) as u8))
    }
}

impl Offset {
    /// The middle of a cube's lid.
    pub const MIDDLE_OF_LID: Self = Self([32, 32, 0]);

    /// `None` unless each number is from 0 to 63.
    pub fn new(numbers: [i64; 3]) -> Option<Self> {
        below(numbers, [STEPS; 3]).map(Self)
    }

    /// Its x, y and z.
    pub fn to_array(self) -> [u8; 3] {
        self.0
    }
}

impl Coordinate {
    /// The form's name: `8-bit`, `14-bit` or `zero`.
    pub fn form(self) -> &'static str {
        match self {
            Self::Cube(_) => "8-bit",
            Self::Point(_) => "14-bit",
            Self::Zero(_) => "zero",
        }
    }

    /// Where a thing with this coordinate is put: for a cube, on the middle of its lid.
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Cube(cube) => Some(cube.at(Offset::MIDDLE_OF_LID)),
            Self::Point(point) => Some(point),
            Self::Zero(_) => None,
        }
    }
}

impl Level {
    /// From 0 to 5.
    pub fn number(self) -> u8 {
        self.0
    }

    /// What is usually found there.
    pub fn meaning(self) -> &'static str {
        [
            "the highest: above most rooftops",
            "high bridges and upper floors",
            "above the train tracks: stations, trains and most upper floors",
            "above the street: where people walk and cars drive",
            "under the street and above the sea; things placed here stand on the street",
            "below sea level: under water",
        ][usize::from(self.0)]
    }
}

impl Angle {
    /// Degrees anticlockwise from the east, as a map has them.
    pub fn yaw(self) -> f64 {
        f64::from((self.0 % 1024 + 768) % 1024) * 360.0 / 1024.0
    }
}

impl fmt::Display for Cube {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&triple(self.0))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&triple(self.0))
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&triple(self.0))
    }
}

/// Three numbers as a mission file writes them.
pub(crate) fn triple([x, y, z]: [impl fmt::Display; 3]) -> String {
    format!("({x},{y},{z})")
}
