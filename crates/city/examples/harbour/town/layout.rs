//! The town's blocks. Columns here count from its north-west corner.

use super::tiles::{Lid, Wall};
use farlands_city::{Block, City, Compass, Kind, LEVELS, Region, Slope};

/// The first and the last column of a rectangle.
type Area = [u8; 4];

/// It puts the town's middle on the world's, so that `farlands coords` needs no region.
const CORNER: [u8; 2] = [104, 108];
const SEA: Area = [0, 0, 47, 39];
const ISLANDS: [Area; 2] = [[2, 2, 28, 37], [34, 8, 45, 31]];
/// Each is two lanes wide.
const ROADS: [Area; 8] = [
    [5, 5, 6, 34],
    [16, 5, 17, 34],
    [26, 5, 27, 34],
    [41, 11, 42, 28],
    [5, 5, 27, 6],
    [5, 33, 27, 34],
    [5, 19, 17, 20],
    [38, 19, 42, 20],
];
const GREEN: Area = [19, 23, 24, 31];
/// Each with its storeys, and its upper walls.
const BUILDINGS: [(Area, usize, Wall); 9] = [
    ([8, 8, 14, 11], 3, Wall::Brick),
    ([8, 13, 11, 17], 2, Wall::Plaster),
    ([12, 13, 14, 17], 4, Wall::Glass),
    ([19, 8, 24, 11], 2, Wall::Plaster),
    ([20, 13, 24, 16], 3, Wall::Brick),
    ([8, 22, 14, 24], 3, Wall::Glass),
    ([8, 27, 14, 31], 2, Wall::Brick),
    ([35, 10, 39, 16], 2, Wall::Shed),
    ([35, 24, 38, 29], 1, Wall::Shed),
];
const STREET: usize = 3;

struct Town(City);

fn columns([x0, y0, x1, y1]: Area) -> impl Iterator<Item = [u8; 2]> {
    Region::new([x0, y0], [x1, y1]).columns()
}

fn holds([x0, y0, x1, y1]: Area, at: [u8; 2]) -> bool {
    Region::new([x0, y0], [x1, y1]).contains(at)
}

fn beside(at: [u8; 2], side: Compass) -> [u8; 2] {
    [0, 1].map(|i| at[i].wrapping_add_signed(side.step()[i] as i8))
}

/// The turns that bring a lid's north edge to this side.
fn facing(side: Compass) -> u8 {
    [3, 1, 0, 2][side as usize]
}

/// The tile on each side that looks out of an area.
fn rim(area: Area, at: [u8; 2], wall: Wall) -> [u8; 4] {
    Compass::ALL.map(|side| {
        if holds(area, beside(at, side)) {
            0
        } else {
            wall as u8
        }
    })
}

fn lid(tile: Lid, turns: u8) -> Block {
    Block::default().with_lid(tile as u8, turns)
}

/// The kind of the street in a column, and the block under it.
fn street(at: [u8; 2]) -> (Kind, Block) {
    let roads = |at| ROADS.into_iter().filter(move |&road| holds(road, at));
    let kerb = Compass::ALL
        .into_iter()
        .find(|&side| roads(beside(at, side)).count() > 0);
    match (&roads(at).collect::<Vec<_>>()[..], kerb) {
        (&[road @ [x0, _, x1, _]], _) => {
            let across = &Compass::ALL[if x1 - x0 == 1 { 0..2 } else { 2..4 }];
            let middle = across[usize::from(!holds(road, beside(at, across[0])))];
            let tile = if (at[0] + at[1]) % 9 == 4 {
                Lid::Arrow
            } else {
                Lid::Lane
            };
            (Kind::Road, lid(tile, facing(middle)))
        }
        ([_, ..], _) => (Kind::Road, lid(Lid::Asphalt, 0)),
        (_, Some(side)) => (Kind::Pavement, lid(Lid::Kerb, facing(side))),
        _ if holds(GREEN, at) => (Kind::Field, lid(Lid::Grass, 0)),
        _ => (Kind::Pavement, lid(Lid::Slabs, 0)),
    }
}

pub fn blocks() -> City {
    let mut town = Town(City::default());
    for at in columns(SEA) {
        town.column(at)[4..].copy_from_slice(&[Block::new(Kind::Water), lid(Lid::Water, 0)]);
    }
    for (island, at) in ISLANDS
        .into_iter()
        .flat_map(|it| columns(it).map(move |at| (it, at)))
    {
        let (kind, ground) = street(at);
        let quay = ground
            .with_kind(Kind::Building)
            .with_sides(rim(island, at, Wall::Quay));
        town.column(at)[STREET..].copy_from_slice(&[Block::new(kind), quay, Block::default()]);
    }
    BUILDINGS.into_iter().for_each(|it| town.add_building(it));
    town.add_bridge();
    town.add_details();
    town.0
}

impl Town {
    fn column(&mut self, at: [u8; 2]) -> &mut [Block; LEVELS] {
        self.0.column_mut([0, 1].map(|i| CORNER[i] + at[i]))
    }

    fn add_building(&mut self, (area, storeys, wall): (Area, usize, Wall)) {
        for at in columns(area) {
            let (column, top) = (self.column(at), STREET + 1 - storeys);
            for (z, block) in column.iter_mut().enumerate().take(STREET + 1).skip(top) {
                let is_shop = z == STREET && wall != Wall::Shed;
                *block = Block::new(Kind::Building).with_sides(rim(
                    area,
                    at,
                    if is_shop { Wall::Shop } else { wall },
                ));
            }
            let roof = if wall == Wall::Brick {
                Lid::Tiles
            } else {
                Lid::Roof
            };
            column[top] = column[top].with_lid(roof as u8, 0);
            column[STREET + 1] = Block::default();
        }
    }

    /// A long ramp up, a deck over a road and the channel, and a short ramp down.
    fn add_bridge(&mut self) {
        let area = [18, 19, 37, 20];
        for at in columns(area) {
            let middle = if at[1] == 19 {
                Compass::South
            } else {
                Compass::North
            };
            let slope = match at[0] {
                x @ ..26 => Slope::ramp(Compass::East, 8, x - 18),
                x @ 36.. => Slope::ramp(Compass::West, 2, 37 - x),
                _ => None,
            };
            let column = self.column(at);
            if let Some(slope) = slope {
                let ramp = lid(Lid::Lane, facing(middle))
                    .with_kind(Kind::Road)
                    .with_slope(slope);
                column[STREET] = ramp.with_sides(rim(area, at, Wall::Quay));
                column[STREET + 1].lid = 0;
                continue;
            }
            column[STREET] = column[STREET].with_lid(Lid::Lane as u8, facing(middle));
            column[STREET - 1] = Block::new(Kind::Road);
            column[STREET + 1] = column[STREET + 1].with_shade(2);
            self.add_sheet(at, STREET - 1, middle.opposite(), Wall::Railing);
        }
    }

    /// A flat has sheets only on its west and north planes, so the others belong to a neighbour.
    fn add_sheet(&mut self, at: [u8; 2], level: usize, side: Compass, wall: Wall) {
        let is_own = matches!(side, Compass::West | Compass::North);
        let block = &mut self.column(if is_own { at } else { beside(at, side) })[level];
        *block = block.flattened();
        if wall == Wall::Railing {
            *block = block.with_kind(Kind::Building);
        }
        block.sides[side as usize] = wall as u8;
        block.sides[side.opposite() as usize] = wall as u8;
    }

    fn add_details(&mut self) {
        for at in columns(GREEN).filter(|at| at[1] != 27) {
            for side in Compass::ALL
                .into_iter()
                .filter(|&it| !holds(GREEN, beside(at, it)))
            {
                self.add_sheet(at, STREET, side, Wall::Railing);
            }
        }
        // The name, in two tiles, read from the east and from the south.
        for (wall, along) in [(Wall::Far, 0), (Wall::Lands, 1)] {
            self.column([14, 10 - along])[2].sides[Compass::East as usize] = wall as u8;
            self.column([21 + along, 16])[2].sides[Compass::South as usize] = wall as u8;
        }
        self.column([14, 14])[2].sides[Compass::East as usize] = Wall::Lamp as u8;
        // Mirrored, so that it reads from the south.
        self.add_sheet([15, 9], 2, Compass::North, Wall::Inn);
        let sign = &mut self.column([15, 9])[2];
        *sign = sign.mirrored(Compass::North);
        // A passage whose floor, as in the game, has no lid.
        for at in columns([11, 27, 11, 31]) {
            self.column(at)[STREET] = Block::new(Kind::Pavement);
        }
        // Stairs to a shed's roof, and from there a grating over the road.
        let stairs = Slope::ramp(Compass::North, 1, 0).unwrap_or_default();
        let stairs = lid(Lid::Slabs, 0)
            .with_kind(Kind::Pavement)
            .with_slope(stairs);
        self.column([36, 30])[STREET] = stairs.with_sides([Wall::Quay as u8; 4]);
        for at in columns([39, 25, 45, 25]) {
            let column = self.column(at);
            column[STREET] = column[STREET].flattened().with_lid(Lid::Grating as u8, 0);
        }
    }
}
