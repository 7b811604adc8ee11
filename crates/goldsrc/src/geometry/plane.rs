use glam::DVec3;

/// Points with `normal · p == dist`. The unit normal points to the front, out of a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Of unit length.
    pub normal: DVec3,
    /// Map units from the origin, along the normal.
    pub dist: f64,
}

impl Plane {
    /// The plane with this unit normal through a point.
    #[inline]
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self {
            normal,
            dist: normal.dot(point),
        }
    }

    /// The plane of three points that run clockwise seen from its front; `None` if in line.
    pub fn from_points([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let (first, second) = (a - b, c - b);
        let across = first.cross(second);
        let in_line =
            across.length_squared() <= 1e-24 * first.length_squared() * second.length_squared();
        (!in_line)
            .then(|| across.try_normalize())
            .flatten()
            .map(|normal| Self::through(a, normal))
    }

    /// How far in front a point is; negative behind.
    #[inline]
    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.dist
    }

    /// The least and the greatest distance of some points.
    #[inline]
    pub fn range(&self, points: impl IntoIterator<Item = DVec3>) -> (f64, f64) {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for point in points {
            // Plain comparisons compile to one instruction; `f64::min` also handles NaN.
            let along = self.normal.dot(point);
            low = if along < low { along } else { low };
            high = if along > high { along } else { high };
        }
        (low - self.dist, high - self.dist)
    }

    /// The same points, facing the other way.
    #[inline]
    pub fn flipped(&self) -> Self {
        Self {
            normal: -self.normal,
            dist: -self.dist,
        }
    }

    /// The parallel plane this far in front.
    pub fn moved(&self, distance: f64) -> Self {
        Self {
            dist: self.dist + distance,
            ..*self
        }
    }

    /// The axis that the normal lies along exactly, if any.
    #[inline]
    pub fn axis(&self) -> Option<usize> {
        match self.normal.to_array().map(|n| n == 0.0) {
            [false, true, true] => Some(0),
            [true, false, true] => Some(1),
            [true, true, false] => Some(2),
            _ => None,
        }
    }

    /// Where the segment between two points, at these distances, meets the plane.
    #[inline]
    pub fn crossing(&self, (a, from): (DVec3, f64), (b, to): (DVec3, f64)) -> DVec3 {
        // Starting at the nearer end keeps the digits that a very long edge would lose.
        let mut point = if from.abs() <= to.abs() {
            a + (b - a) * (from / (from - to))
        } else {
            b + (a - b) * (to / (to - from))
        };
        if let Some(axis) = self.axis() {
            point[axis] = self.dist * self.normal[axis];
        }
        point
    }
}
