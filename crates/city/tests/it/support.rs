use crate::town;
use farlands_city::*;
use fastrand::Rng;

pub fn harbour() -> (City, Style, Section) {
    let [city, style, missions] = town::files().map(|(_, bytes)| bytes);
    (
        City::read(&city).unwrap(),
        Style::read(&style).unwrap(),
        Missions::read(&missions).unwrap().sections.remove(0),
    )
}

pub fn cube(numbers: [i64; 3]) -> Cube {
    Cube::new(numbers).unwrap()
}

pub fn point(numbers: [i64; 3]) -> Point {
    Point::new(numbers).unwrap()
}

pub fn lid(tile: u8) -> Block {
    Block::default().with_lid(tile, 0)
}

pub fn building() -> Block {
    Block::new(Kind::Building)
}

/// Pavement on columns 0 to 7 both ways. In its map, column (4,4) has its north-west corner at the
/// origin, and the street is at z = 256.
pub fn square() -> City {
    let mut city = City::default();
    for at in Region::new([0; 2], [7; 2]).columns() {
        city.column_mut(at)[3..5].copy_from_slice(&[Block::new(Kind::Pavement), lid(1)]);
    }
    city
}

pub fn frame(city: &City) -> Frame {
    Frame::new(city.extent().unwrap(), Frame::PLAYER_SCALE).unwrap()
}

/// In plain colours.
pub fn built(city: &City, missions: Option<&Section>) -> Built {
    build(
        &Volume::new(city),
        &Style::plain(city),
        missions,
        frame(city),
    )
}

/// A file of one section with these objects, of which the first is on line 4, and one command.
pub fn mission_file(objects: &str) -> String {
    format!("[1]\nTest, 1, a.cmp, 0,\n100 1 1 1 1 0\n{objects}\n-1\n7 DONOWT 0 0 0 0 0\n-1\n")
}

pub fn section(objects: &str) -> Section {
    let file = mission_file(objects);
    Missions::read(file.as_bytes()).unwrap().sections.remove(0)
}

/// Any block at all, with few tiles, so that neighbours merge.
pub fn any_block(random: &mut Rng) -> Block {
    let slope = if random.u8(..4) == 0 {
        random.u8(..=44)
    } else {
        0
    };
    let kind = if random.bool() { 5 } else { random.u8(..8) };
    let low = random.u8(..16) | kind << 4 | u8::from(random.u8(..5) == 0) << 7;
    let mut record = [
        low,
        slope | random.u8(..4) << 6,
        random.u8(..),
        0,
        0,
        0,
        0,
        0,
    ];
    for tile in &mut record[3..] {
        *tile = random.u8(..5).saturating_sub(2);
    }
    Block::from_bytes(record).unwrap()
}

/// Overlapping boxes of any blocks, with a pond.
pub fn any_city(random: &mut Rng, region: Region) -> City {
    let mut city = City::default();
    let any_part = |random: &mut Rng| {
        let corner = [0, 1].map(|i| random.u8(region.first()[i]..=region.last()[i]));
        let far = [0, 1].map(|i| {
            corner[i]
                .saturating_add(random.u8(..3))
                .min(region.last()[i])
        });
        Region::new(corner, far)
    };
    for at in any_part(random).columns().chain(any_part(random).columns()) {
        city.column_mut(at)[4..].copy_from_slice(&[Block::new(Kind::Water), lid(9)]);
    }
    for _ in 0..region.columns().count() / 2 {
        let (part, block, top) = (any_part(random), any_block(random), random.usize(..LEVELS));
        let end = (top + random.usize(1..3)).min(LEVELS);
        part.columns()
            .for_each(|at| city.column_mut(at)[top..end].fill(block));
    }
    city
}

/// Copies of a file, each cut short or with a few of its bytes changed.
pub fn damaged(
    file: &[u8],
    count: usize,
    mut place: impl FnMut(&mut Rng) -> usize,
) -> impl Iterator<Item = Vec<u8>> {
    let mut random = Rng::with_seed(7);
    (0..count).map(move |round| {
        let mut file = file.to_vec();
        for _ in 0..3 {
            file[place(&mut random)] = random.u8(..);
        }
        if round % 5 == 0 {
            file.truncate(place(&mut random));
        }
        file
    })
}
