//! Rectangles of columns, and where they lie in a map.

use crate::coords::{LEVELS, Point, STEPS};
use farlands_goldsrc::DVec3;
use std::fmt;

/// A rectangle of one or more columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    first: [u8; 2],
    last: [u8; 2],
}

impl Region {
    /// Every column.
    pub const WORLD: Self = Self {
        first: [0; 2],
        last: [u8::MAX; 2],
    };

    /// From any two opposite corners, both of which belong to it.
    pub fn new(a: [u8; 2], b: [u8; 2]) -> Self {
        Self {
            first: [0, 1].map(|i| a[i].min(b[i])),
            last: [0, 1].map(|i| a[i].max(b[i])),
        }
    }

    /// Its north-west column.
    pub fn first(self) -> [u8; 2] {
        self.first
    }

    /// Its south-east column.
    pub fn last(self) -> [u8; 2] {
        self.last
    }

    /// Columns from west to east, and from north to south.
    pub fn size(self) -> [usize; 2] {
        [0, 1].map(|i| usize::from(self.last[i] - self.first[i]) + 1)
    }

    /// The column whose north-west corner is nearest its middle.
    pub fn middle(self) -> [u8; 2] {
        [0, 1].map(|i| self.first[i] + (self.size()[i] / 2) as u8)
    }

    /// Whether a column belongs to it.
    pub fn contains(self, column: [u8; 2]) -> bool {
        (0..2).all(|i| (self.first[i]..=self.last[i]).contains(&column[i]))
    }

    /// Its columns, row by row from the north.
    pub fn columns(self) -> impl Iterator<Item = [u8; 2]> {
        (self.first[1]..=self.last[1])
            .flat_map(move |y| (self.first[0]..=self.last[0]).map(move |x| [x, y]))
    }

    /// The fewest parts of nearly equal size that are at most this wide and this long.
    pub fn parts(self, largest: [usize; 2]) -> Vec<Self> {
        let [across, down] = [0, 1].map(|i| {
            let length = self.size()[i];
            let count = length.div_ceil(largest[i].max(1));
            let start = |part: usize| usize::from(self.first[i]) + part * length / count;
            (0..count)
                .map(|part| (start(part) as u8, (start(part + 1) - 1) as u8))
                .collect::<Vec<_>>()
        });
        down.iter()
            .flat_map(|y| across.iter().map(|x| Self::new([x.0, y.0], [x.1, y.1])))
            .collect()
    }
}

/// `X0,Y0,X1,Y1`.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ([x0, y0], [x1, y1]) = (self.first, self.last);
        f.pad(&format!("{x0},{y0},{x1},{y1}"))
    }
}

/// Where a region lies in its map: centred, with +x east, +y north and z = 0 under level 5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    region: Region,
    scale: f64,
}

impl Frame {
    /// Map units to a cube at which doors, streets and tunnels fit a Half-Life player.
    pub const PLAYER_SCALE: f64 = 128.0;

    /// With `scale` map units to a cube. `None` unless that is from 16 to 1024.
    pub fn new(region: Region, scale: f64) -> Option<Self> {
        (16.0..=1024.0)
            .contains(&scale)
            .then_some(Self { region, scale })
    }

    /// Another region at the same scale.
    pub fn of(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// The columns that the map holds.
    pub fn region(self) -> Region {
        self.region
    }

    /// Map units to a cube.
    pub fn scale(self) -> f64 {
        self.scale
    }

    /// The map position of a point's top north-west corner.
    pub fn to_map(self, point: Point) -> DVec3 {
        let [x, y, z] = point.to_array().map(|n| f64::from(n) / STEPS as f64);
        self.place([x, y], LEVELS as f64 - z)
    }

    /// The point that holds a map position; `None` outside the world.
    pub fn to_point(self, position: DVec3) -> Option<Point> {
        /// Steps. Rounding must not tip a corner into the small cube before it.
        const SLACK: f64 = 1e-6;
        let corner = self.place([0.0; 2], LEVELS as f64);
        let steps = (position - corner) * DVec3::new(1.0, -1.0, -1.0) / self.scale * STEPS as f64;
        let numbers = (steps + SLACK).floor().to_array().map(|n| n as i64);
        Point::new(numbers).filter(|_| steps.is_finite())
    }

    /// The map position that is so many cubes east and south of the world's corner, and above
    /// its floor.
    pub(crate) fn place(self, [x, y]: [f64; 2], height: f64) -> DVec3 {
        let [middle_x, middle_y] = self.region.middle().map(f64::from);
        DVec3::new(x - middle_x, middle_y - y, height) * self.scale
    }
}
