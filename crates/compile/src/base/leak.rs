//! A leak, and the files that show it in an editor.

use crate::base::place::{Place, coordinates};
use glam::DVec3;
use std::fmt;

/// A way from an entity to the outside of the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leak {
    /// The first hull, 0 to 3, that is not sealed.
    pub hull: usize,
    /// The entity that is nearest the outside.
    pub entity: Place,
    /// From the entity to beyond every brush, through open space.
    pub path: Vec<DVec3>,
    /// Where the path leaves the map.
    pub exit: DVec3,
    /// The brush nearest to there that the path goes through, as it is no wall of the world.
    pub through: Option<Place>,
    /// The other entities that stand outside the map, each with its position.
    pub(crate) strays: Vec<(Place, DVec3)>,
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let start = self.path.first().copied().unwrap_or(self.exit);
        let (hull, from, exit) = (self.hull, coordinates(start), coordinates(self.exit));
        if start == self.exit {
            write!(
                f,
                "leak in hull {hull}: the entity at {from} is outside the map; move it inside, or seal the space round it"
            )
        } else if let Some(brush) = &self.through {
            write!(
                f,
                "leak in hull {hull}: the path from the entity at {from} leaves the map at {exit}, and goes through {brush}{}; detail, water and entities do not seal, so put a world brush there",
                match brush.line {
                    0 => String::new(),
                    line => format!(" on line {line}"),
                }
            )
        } else {
            write!(
                f,
                "leak in hull {hull}: the path from the entity at {from} leaves the map at {exit}; close that gap with a world brush (detail, water and entities do not seal)"
            )
        }
    }
}

impl Leak {
    /// The path as a `.pts` file: a point on each line, about 2 units apart.
    pub fn point_file(&self) -> String {
        const MOST_POINTS: f64 = 100_000.0;
        let length: f64 = self
            .path
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        let spacing = (length / MOST_POINTS).max(2.0);
        let points = self.path.windows(2).flat_map(|pair| {
            let steps = (pair[0].distance(pair[1]) / spacing).ceil().max(1.0);
            (0..steps as usize).map(move |step| pair[0].lerp(pair[1], step as f64 / steps))
        });
        points
            .chain(self.path.last().copied())
            .map(|point| triple(point) + "\n")
            .collect()
    }

    /// The path as a `.lin` file: `x y z - x y z` for each stretch.
    pub fn line_file(&self) -> String {
        self.path
            .windows(2)
            .map(|pair| format!("{} - {}\n", triple(pair[0]), triple(pair[1])))
            .collect()
    }
}

fn triple(point: DVec3) -> String {
    format!("{:.6} {:.6} {:.6}", point.x, point.y, point.z)
}
