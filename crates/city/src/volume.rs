//! What is solid. The game draws only faces, and neither they nor the kinds alone say so.

use crate::block::{Block, Kind, Slope};
use crate::city::{City, index};
use crate::coords::{Cube, LEVELS, Point, STEPS};
use crate::region::Region;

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
    blocks: Vec<[Block; LEVELS]>,
    fills: Vec<[Fill; LEVELS]>,
}

impl<'a> Volume<'a> {
    /// Works it out.
    pub fn new(city: &'a City) -> Self {
        let uses = city.uses_of_lids();
        // Under piers the water has no water cube on it, so it is known by its tile.
        let is_water: Vec<bool> = (uses.iter())
            .map(|uses| 2 * uses[Kind::Water as usize] > uses.iter().sum())
            .collect();
        let usual_lids = Kind::ALL.map(|kind| {
            let count = |&tile: &u8| uses[usize::from(tile)][kind as usize];
            (1..=u8::MAX)
                .filter(|tile| count(tile) > 0)
                .max_by_key(count)
        });
        let column = |at| {
            let blocks = floored(*city.column(at), &usual_lids);
            (blocks, fills(&blocks, &is_water))
        };
        let (blocks, fills) = Region::WORLD.columns().map(column).unzip();
        Self {
            city,
            blocks,
            fills,
        }
    }

    /// The city.
    pub fn city(&self) -> &'a City {
        self.city
    }

    /// A cube's block, with a lid if it is the floor of a passage.
    pub(crate) fn block(&self, cube: Cube) -> Block {
        self.blocks[index(cube.column())][usize::from(cube.level().number())]
    }

    pub(crate) fn fill(&self, cube: Cube) -> Fill {
        self.fills[index(cube.column())][usize::from(cube.level().number())]
    }

    /// The tilt of what fills a cube. Under the ground a slope means nothing.
    pub(crate) fn slope(&self, cube: Cube) -> Slope {
        let block = self.block(cube);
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

/// A passage under a building often has no lid for its floor, as the game never shows it. Here it
/// gets the one that its kind usually has.
fn floored(mut blocks: [Block; LEVELS], usual_lids: &[Option<u8>]) -> [Block; LEVELS] {
    let Some(roof) = roof(&blocks) else {
        return blocks;
    };
    for z in roof + 1..LEVELS {
        let above = blocks[z - 1];
        let is_ramp = above.lid != 0 && above.slope() != Slope::LEVEL;
        let is_passage = matches!(
            above.kind(),
            Kind::Water | Kind::Road | Kind::Pavement | Kind::Field
        );
        if is_passage && !is_ramp && blocks[z].lid == 0 {
            blocks[z].lid = usual_lids[above.kind() as usize].unwrap_or(blocks[roof].lid);
        }
    }
    blocks
}

/// The level of the highest lid that hides what is under it.
fn roof(blocks: &[Block; LEVELS]) -> Option<usize> {
    blocks.iter().position(|it| it.lid != 0 && !it.is_flat())
}

/// The lowest lid is the ground, since the game has nothing to stand on or look at under it.
fn fills(blocks: &[Block; LEVELS], is_water: &[bool]) -> [Fill; LEVELS] {
    let ground = blocks.iter().rposition(|block| block.lid != 0);
    let roof = roof(blocks);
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
