use super::{BLOCK_BYTES, OBJECT_BYTES, VERSION, ZONE_BYTES};
use crate::binary::{Part, ReadError};
use crate::block::Block;
use crate::city::{City, Locations, Object, Route, Zone};
use crate::coords::{Angle, Cube, LEVELS, Point, SIDE, triple};
use crate::region::Region;

/// A file cut into its parts.
struct Parts<'a> {
    style: u8,
    sounds: u8,
    base: Part<'a>,
    columns: Part<'a>,
    blocks: Part<'a>,
    objects: Part<'a>,
    routes: Part<'a>,
    locations: Part<'a>,
    zones: Part<'a>,
}

impl<'a> Parts<'a> {
    fn of(file: &'a [u8]) -> Result<Self, ReadError> {
        let mut rest = Part::file(file, City::MAX_BYTES)?;
        let [version] = rest.numbers("the header")?;
        if version != VERSION {
            let cause = format!(
                "its version is {version}, and a city's is {VERSION}; give a .CMP of the first GTA"
            );
            return Err(ReadError::new(0, cause));
        }
        let [style, sounds, _, _] = rest.array("the header")?;
        let [routes, objects, columns, blocks, zones] = rest.numbers("the header")?;
        Ok(Self {
            style,
            sounds,
            base: rest.take("the table of columns", 4 * SIDE * SIDE)?,
            columns: rest.take("the column data", columns)?,
            blocks: rest.take("the list of blocks", blocks)?,
            objects: rest.take("the list of objects", objects)?,
            routes: rest.take("the list of routes", routes)?,
            locations: rest.take("the list of locations", size_of::<Locations>())?,
            zones: rest.take("the list of zones", zones)?,
        })
    }
}

impl City {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 8 << 20;
    /// The most zones that a file may have. Liberty City has 28.
    pub const MAX_ZONES: usize = 1024;

    /// Reads a `.CMP`.
    pub fn read(file: &[u8]) -> Result<Self, ReadError> {
        let parts = Parts::of(file)?;
        let mut city = Self::default();
        let blocks = parts.blocks.records()?.map(block);
        let blocks = blocks.collect::<Result<Vec<_>, _>>()?;
        for (at, entry) in Region::WORLD.columns().zip(parts.base.records()?) {
            *city.column_mut(at) = column(at, entry, parts.columns, &blocks)?;
        }
        (city.style, city.sounds) = (parts.style, parts.sounds);
        let objects = parts.objects.records()?.map(object);
        city.objects = objects.collect::<Result<_, _>>()?;
        city.routes = routes(parts.routes)?;
        city.locations = locations(parts.locations)?;
        city.zones = parts.zones.records()?.map(|(_, it)| zone(it)).collect();
        if city.zones.len() > Self::MAX_ZONES {
            let (count, most) = (city.zones.len(), Self::MAX_ZONES);
            let cause = format!("it has {count} zones, and at most {most} are read; remove some");
            return Err(ReadError::new(parts.zones.offset, cause));
        }
        Ok(city)
    }

    /// Where a `.CMP` holds the first record of a block, in bytes from its start.
    pub fn offset_of(file: &[u8], block: Block) -> Option<usize> {
        let mut records = Parts::of(file).ok()?.blocks.records().ok()?;
        let (offset, _) = records.find(|&(_, record)| record == block.to_bytes())?;
        Some(offset)
    }
}

fn block((offset, record): (usize, [u8; BLOCK_BYTES])) -> Result<Block, ReadError> {
    Block::from_bytes(record).ok_or_else(|| {
        let cause = format!("a block has slope {}, and the last is 44", record[1] & 63);
        ReadError::damage(offset, cause)
    })
}

fn column(
    [x, y]: [u8; 2],
    (entry_offset, entry): (usize, [u8; 4]),
    data: Part,
    blocks: &[Block],
) -> Result<[Block; LEVELS], ReadError> {
    let fault = |offset, cause| ReadError::damage(offset, format!("column ({x},{y}) {cause}"));
    let start = u32::from_le_bytes(entry) as usize;
    let word = |index: usize| {
        let at = start.saturating_add(2 * index);
        data.word_at(at).ok_or_else(|| {
            let size = data.bytes.len();
            let cause = format!("needs byte {at} of the column data, which has {size}");
            fault(entry_offset, cause)
        })
    };
    let first = word(0)?;
    if first > LEVELS {
        let cause = format!("starts at level {first}, and the world has {LEVELS} levels");
        return Err(fault(data.offset + start, cause));
    }
    let mut column = [Block::default(); LEVELS];
    for (index, block) in (1..).zip(&mut column[first..]) {
        let number = word(index)?;
        *block = *blocks.get(number).ok_or_else(|| {
            let cause = format!("names block {number}, and there are {}", blocks.len());
            fault(data.offset + start + 2 * index, cause)
        })?;
    }
    Ok(column)
}

fn outside(offset: usize, what: &str, numbers: [i64; 3], last: &str) -> ReadError {
    let cause = format!(
        "{what} is at {}, outside the world, which ends at {last}; move it in a map editor",
        triple(numbers)
    );
    ReadError::new(offset, cause)
}

fn cube(offset: usize, what: &str, bytes: [u8; 3]) -> Result<Cube, ReadError> {
    let numbers = bytes.map(i64::from);
    Cube::new(numbers).ok_or_else(|| outside(offset, what, numbers, "(255,255,5)"))
}

fn object((offset, record): (usize, [u8; OBJECT_BYTES])) -> Result<Object, ReadError> {
    let word = |at: usize| u16::from_le_bytes([record[at], record[at + 1]]);
    let numbers = [0, 2, 4].map(|at| word(at).into());
    Ok(Object {
        at: Point::new(numbers)
            .ok_or_else(|| outside(offset, "an object", numbers, "(16383,16383,383)"))?,
        model: record[6],
        remap: record[7],
        rotation: Angle(word(8)),
        pitch: word(10),
        roll: word(12),
    })
}

fn routes(mut rest: Part) -> Result<Vec<Route>, ReadError> {
    let mut routes = Vec::new();
    while !rest.bytes.is_empty() {
        let [count, kind] = rest.array("a route")?;
        let points = rest.take("a route", 3 * usize::from(count))?.records()?;
        let cubes = points.map(|(offset, bytes)| cube(offset, "a point of a route", bytes));
        routes.push(Route {
            kind,
            cubes: cubes.collect::<Result<_, _>>()?,
        });
    }
    Ok(routes)
}

fn locations(part: Part) -> Result<Locations, ReadError> {
    let mut locations = Locations::default();
    for (slot, (offset, bytes)) in part.records()?.enumerate() {
        if let Some((_, name)) = Locations::SERVICES.iter().find(|it| it.0 == slot / 6) {
            cube(offset, &format!("a {name} location"), bytes)?;
        }
        locations.0[slot / 6][slot % 6] = bytes;
    }
    Ok(locations)
}

fn zone([x, y, width, height, sound, name @ ..]: [u8; ZONE_BYTES]) -> Zone {
    Zone {
        corner: [x, y],
        size: [width, height],
        sound,
        name: name.into_iter().take_while(|&byte| byte != 0).collect(),
    }
}
