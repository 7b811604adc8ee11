//! What is solid. The game draws only faces, and neither they nor the kinds alone say so.

use crate::city::index;
use crate::{Block, City, Cube, Kind, LEVELS, Point, Region, STEPS, Slope};

/// What fills a cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Open,
    /// All of it, up to its slope: the ground, a building or a ramp.
    Solid,
    /// A slab under its lid, with room beneath.
    Deck,
    /// A see-through sheet under its lid.
    Grating,
    Water,
    /// A building that shows nothing, and only stops those who move.
    Barrier,
}

/// A city, with what fills each of its cubes worked out.
#[derive(Clone, Debug)]
pub struct Volume<'a> {
    city: &'a City,
    fills: Vec<[Fill; LEVELS]>,
}

impl<'a> Volume<'a> {
    /// Works it out.
    pub fn new(city: &'a City) -> Self {
        // Under piers the water has no water cube on it, so it is known by its tile.
        let is_water: Vec<bool> = (city.uses_of_lids().iter())
            .map(|uses| 2 * uses[Kind::Water as usize] > uses.iter().sum())
            .collect();
        let columns = Region::WORLD.columns();
        let fills = columns
            .map(|at| fills(city.column(at), &is_water))
            .collect();
        Self { city, fills }
    }

    /// The city.
    pub fn city(&self) -> &'a City {
        self.city
    }

    pub(crate) fn fill(&self, cube: Cube) -> Fill {
        self.fills[index(cube.column())][usize::from(cube.level().number())]
    }

    /// The tilt of what fills a cube. Under the ground a slope means nothing.
    pub(crate) fn slope(&self, cube: Cube) -> Slope {
        let block = self.city[cube];
        let is_covered = || cube.above().is_some_and(|it| self.fill(it) == Fill::Solid);
        match self.fill(cube) {
            Fill::Solid if block.lid == 0 && is_covered() => Slope::LEVEL,
            _ => block.slope(),
        }
    }

    /// What a thing in cube `home` stands on at a point's x and y, in cubes above the world's
    /// floor; `None` if it is buried or over water.
    pub(crate) fn floor(&self, home: Cube, point: Point) -> Option<f64> {
        let [x, y, _] = point.offset().to_array();
        let across = [x, y].map(|steps| f64::from(steps) / STEPS as f64);
        let below = &Cube::stack(home.column())[usize::from(home.level().number())..];
        for &cube in below {
            let is_overhead = cube == home && self.slope(cube) == Slope::LEVEL;
            match self.fill(cube) {
                Fill::Open => {}
                Fill::Deck | Fill::Grating if is_overhead => {}
                Fill::Water | Fill::Barrier => return None,
                Fill::Solid if is_overhead => return None,
                _ => return Some(floor_of(cube) + self.slope(cube).height(across)),
            }
        }
        Some(0.0)
    }
}

/// Cubes from the world's floor up to a cube's.
pub(crate) fn floor_of(cube: Cube) -> f64 {
    f64::from(LEVELS as u8 - 1 - cube.level().number())
}

/// The lowest lid is the ground, since the game has nothing to stand on or look at under it.
fn fills(blocks: &[Block; LEVELS], is_water: &[bool]) -> [Fill; LEVELS] {
    let ground = blocks.iter().rposition(|block| block.lid != 0);
    let roof = blocks.iter().position(|it| it.lid != 0 && !it.is_flat());
    let mut fills = [Fill::Solid; LEVELS];
    for z in (0..=ground.unwrap_or(LEVELS - 1)).rev() {
        let block = blocks[z];
        let (has_lid, is_level) = (block.lid != 0, block.slope() == Slope::LEVEL);
        let is_building = block.kind() == Kind::Building;
        let has_no_floor = || blocks[z + 1].lid == 0 && fills[z + 1] == Fill::Solid;
        fills[z] = match (has_lid, block.is_flat()) {
            _ if Some(z) == ground && is_level && is_water[usize::from(block.lid)] => Fill::Water,
            _ if Some(z) == ground => Fill::Solid,
            (true, true) => Fill::Grating,
            (true, false) if is_building || !is_level => Fill::Solid,
            (true, false) if block.kind() == Kind::Air && has_no_floor() => Fill::Solid,
            (true, false) => Fill::Deck,
            (false, false) if is_building && roof.is_some_and(|roof| roof < z) => Fill::Solid,
            // A fence stops only at its sheet.
            (false, true) if block.sides != [0; 4] => Fill::Open,
            (false, _) if is_building => Fill::Barrier,
            (false, _) => Fill::Open,
        };
    }
    fills
}
