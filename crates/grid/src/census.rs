//! Counts of what a grid holds.

use crate::grid::Grid;
use crate::picture::PictureId;
use crate::relief::{Relief, openings};
use crate::things::DoorKind;
use std::collections::{BTreeMap, BTreeSet};

/// What a grid holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Cells with a wall of any height, push walls included.
    pub walls: usize,
    /// Cells without one, those of doors included.
    pub floors: usize,
    /// Cells that are no part of the level.
    pub void: usize,
    /// Door panels.
    pub doors: usize,
    /// Those of them with a lock.
    pub locked_doors: usize,
    /// Push walls.
    pub push_walls: usize,
    /// How many objects have each name.
    pub objects: BTreeMap<String, usize>,
    /// Pictures that something names.
    pub pictures: usize,
    /// Units from the ground to the highest wall.
    pub tallest_wall: u16,
    /// Whether the sky shows anywhere.
    pub has_sky: bool,
    /// Whether a cell at the edge leads out of the grid.
    pub has_open_border: bool,
}

impl Grid {
    /// Counts what it holds.
    pub fn census(&self) -> Census {
        let has_sky = Relief::of(self).has_sky;
        let mut census = Census {
            pictures: self.named_pictures().len(),
            tallest_wall: self.distinct().map(|cell| cell.height).max().unwrap_or(0),
            has_sky,
            has_open_border: openings(self, has_sky).next().is_some(),
            ..Census::default()
        };
        for (cell, count) in self.kinds() {
            *match cell.height {
                _ if cell.flags.void => &mut census.void,
                0 => &mut census.floors,
                _ => &mut census.walls,
            } += *count as usize;
        }
        for door in self.doors() {
            if door.kind == DoorKind::Panel {
                census.doors += 1;
                census.locked_doors += usize::from(door.lock.is_some());
                continue;
            }
            census.push_walls += 1;
            let cell = self.cell(door.cell);
            if cell.is_some_and(|cell| cell.height == 0 && !cell.flags.void) {
                census.walls += 1;
                census.floors -= 1;
            }
        }
        for object in self.objects() {
            *census.objects.entry(object.name.clone()).or_default() += 1;
        }
        census
    }

    pub(crate) fn named_pictures(&self) -> BTreeSet<PictureId> {
        let mut named: BTreeSet<PictureId> = self.sky.into_iter().collect();
        for cell in self.distinct().chain(&self.outside) {
            named.extend(cell.walls.into_iter().chain([cell.floor]));
            named.extend(cell.ceiling.map(|ceiling| ceiling.picture));
        }
        named.extend(self.doors().iter().flat_map(|door| door.pictures));
        named.extend(self.thin_walls().iter().map(|wall| wall.picture));
        named.extend(self.objects().iter().filter_map(|object| object.picture));
        named
    }
}
