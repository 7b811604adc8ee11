//! A city as values.

use crate::block::{Block, Kind, Slope};
use crate::coords::{Angle, Cube, LEVELS, Point, SIDE};
use crate::region::Region;
use std::ops::{Index, IndexMut};

/// All that a `.CMP` holds. Index it by [`Cube`] for its blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct City {
    /// Its tiles are in `STYLEnnn.G24` or `STYLEnnn.GRY`.
    pub style: u8,
    /// The number of its bank of sounds.
    pub sounds: u8,
    columns: Vec<[Block; LEVELS]>,
    /// Street furniture and parked cars.
    pub objects: Vec<Object>,
    /// Patrols and roadblocks.
    pub routes: Vec<Route>,
    /// Where the services are.
    pub locations: Locations,
    /// With the empty records, which a file keeps.
    pub zones: Vec<Zone>,
}

/// A piece of street furniture, or a parked car.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    /// Things on the street have z = 255, one step above it.
    pub at: Point,
    /// Its type, or a car's model.
    pub model: u8,
    /// Its colour; 128 is added for a car.
    pub remap: u8,
    /// Its heading.
    pub rotation: Angle,
    /// 1024 to a turn.
    pub pitch: u16,
    /// 1024 to a turn.
    pub roll: u16,
}

/// A path through the city.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// Up to 253 a roadblock's number; 255 for a police patrol.
    pub kind: u8,
    /// At most 255. A patrol ends in `(0,0,0)`.
    pub cubes: Vec<Cube>,
}

/// Six groups of six places. Three groups are unused and hold any bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locations(pub [[[u8; 3]; 6]; 6]);

/// A named part of the city. Zones overlap, and the smallest wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Zone {
    /// Its north-west column.
    pub corner: [u8; 2],
    /// Columns east and south; 0 in an empty record.
    pub size: [u8; 2],
    /// The sound that names it on the radio.
    pub sound: u8,
    /// At most 30 bytes, none of them NUL.
    pub name: Vec<u8>,
}

/// How many cubes of each sort a city has, among those that its file stores: in each column,
/// those from the highest that is not empty down.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// In the order of [`Kind::ALL`].
    pub kinds: [usize; Kind::ALL.len()],
    /// Flats.
    pub flat: usize,
    /// Those with a slope.
    pub sloped: usize,
    /// Side faces, in the order of [`Compass`](crate::Compass).
    pub sides: [usize; 4],
    /// Lids.
    pub lids: usize,
}

impl Object {
    /// Whether it is a parked car.
    pub fn is_car(&self) -> bool {
        self.remap >= 128
    }
}

impl Locations {
    /// The groups that the game uses, each with its name.
    pub(crate) const SERVICES: [(usize, &str); 3] = [(0, "police"), (1, "hospital"), (4, "fire")];

    /// `police`, `hospital` and `fire`, each with its places.
    pub fn services(&self) -> [(&'static str, Vec<Cube>); 3] {
        Self::SERVICES.map(|(group, name)| {
            let filled = self.0[group].into_iter().filter(|&slot| slot != [0; 3]);
            let cubes = filled.filter_map(|slot| Cube::new(slot.map(i64::from)));
            (name, cubes.collect())
        })
    }
}

impl Zone {
    /// Its columns, cut off at the world's edge; `None` for an empty record.
    pub fn region(&self) -> Option<Region> {
        let last = |i: usize| Some(self.corner[i].saturating_add(self.size[i].checked_sub(1)?));
        Some(Region::new(self.corner, [last(0)?, last(1)?]))
    }

    /// Its name without spaces round it. Bytes that are not UTF-8 are taken as Latin-1.
    pub fn title(&self) -> String {
        farlands_goldsrc::decode_text(self.name.trim_ascii()).into()
    }
}

impl Default for City {
    /// An empty world in style 1.
    fn default() -> Self {
        Self {
            style: 1,
            sounds: 1,
            columns: vec![Default::default(); SIDE * SIDE],
            objects: Vec::new(),
            routes: Vec::new(),
            locations: Locations::default(),
            zones: Vec::new(),
        }
    }
}

impl City {
    /// A column's blocks, from the top.
    pub fn column(&self, column: [u8; 2]) -> &[Block; LEVELS] {
        &self.columns[index(column)]
    }

    /// The same, to be changed.
    pub fn column_mut(&mut self, column: [u8; 2]) -> &mut [Block; LEVELS] {
        &mut self.columns[index(column)]
    }

    /// A column's blocks from the highest that is not empty down.
    pub(crate) fn stored(&self, column: [u8; 2]) -> &[Block] {
        let blocks = self.column(column);
        let first = blocks.iter().position(|&block| block != Block::default());
        &blocks[first.unwrap_or(LEVELS)..]
    }

    /// Whether any of a region's cubes is not empty.
    pub fn has_blocks_in(&self, region: Region) -> bool {
        region.columns().any(|at| !self.stored(at).is_empty())
    }

    /// The least region that holds every block; `None` if there is none.
    pub fn extent(&self) -> Option<Region> {
        let built = Region::WORLD
            .columns()
            .filter(|&column| !self.stored(column).is_empty());
        built
            .map(|column| (column, column))
            .reduce(|(low, high), ([x, y], _)| {
                (
                    [low[0].min(x), low[1].min(y)],
                    [high[0].max(x), high[1].max(y)],
                )
            })
            .map(|(low, high)| Region::new(low, high))
    }

    /// The zones that are not empty records, each with its columns.
    pub fn named_zones(&self) -> impl Iterator<Item = (&Zone, Region)> {
        let zones = self.zones.iter();
        zones.filter_map(|zone| Some((zone, zone.region()?)))
    }

    /// The smallest zone that holds a column.
    pub fn zone_at(&self, column: [u8; 2]) -> Option<&Zone> {
        self.named_zones()
            .filter(|(_, region)| region.contains(column))
            .min_by_key(|(_, region)| region.size().iter().product::<usize>())
            .map(|(zone, _)| zone)
    }

    /// Counts its cubes and faces.
    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for block in Region::WORLD.columns().flat_map(|at| self.stored(at)) {
            census.kinds[block.kind() as usize] += 1;
            census.flat += usize::from(block.is_flat());
            census.sloped += usize::from(block.slope() != Slope::LEVEL);
            census.lids += usize::from(block.lid != 0);
            for (count, tile) in census.sides.iter_mut().zip(block.sides) {
                *count += usize::from(tile != 0);
            }
        }
        census
    }

    /// For each lid tile, how often each kind of cube lies on it.
    pub(crate) fn uses_of_lids(&self) -> Vec<[usize; Kind::ALL.len()]> {
        let mut uses = vec![[0; Kind::ALL.len()]; 256];
        for blocks in &self.columns {
            let mut above = Kind::Air;
            for block in blocks {
                // A ramp holds its kind and its lid in one cube.
                let is_level = block.slope() == Slope::LEVEL;
                let kind = if is_level { above } else { block.kind() };
                uses[usize::from(block.lid)][kind as usize] += 1;
                above = block.kind();
            }
        }
        uses
    }
}

/// A column's number, row by row from the north.
pub(crate) fn index([x, y]: [u8; 2]) -> usize {
    usize::from(y) * SIDE + usize::from(x)
}

impl Index<Cube> for City {
    type Output = Block;

    fn index(&self, cube: Cube) -> &Block {
        &self.column(cube.column())[usize::from(cube.level().number())]
    }
}

impl IndexMut<Cube> for City {
    fn index_mut(&mut self, cube: Cube) -> &mut Block {
        &mut self.column_mut(cube.column())[usize::from(cube.level().number())]
    }
}
