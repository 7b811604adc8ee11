//! What the codes of the two planes mean.

use std::ops::RangeInclusive;

pub const WALLS: RangeInclusive<u16> = 1..=89;
pub const DOORS: RangeInclusive<u16> = 90..=101;
pub const LIFT_SWITCH: u16 = 21;

pub const STARTS: RangeInclusive<u16> = 19..=22;
pub const THINGS: RangeInclusive<u16> = 23..=74;
pub const PUSH_WALL: u16 = 98;
pub const END_OF_EPISODE: u16 = 99;
pub const FIRST_ACTOR: u16 = 108;

/// Indices into the palette. The game's program, not its data, chooses each level's ceiling.
pub const FLOOR_COLOUR: usize = 0x19;
pub const CEILING_COLOUR: usize = 0x1D;

/// Pages before the first sprite at which the pair of each door's pictures starts.
pub const DOOR_FRAME: usize = 6;

/// The pair of pages of a door, counted back from the first sprite, and its lock.
pub fn door(code: u16) -> (usize, Option<&'static str>) {
    match (code - DOORS.start()) / 2 {
        0 => (8, None),
        5 => (4, None),
        key => (
            2,
            Some(["gold", "silver", "third", "fourth"][usize::from(key) - 1]),
        ),
    }
}

pub fn blocks(code: u16) -> bool {
    matches!(code, 24..=26 | 28 | 30 | 31 | 33..=36 | 39..=41 | 45 | 58..=60 | 62 | 63 | 68 | 69)
}

/// The floor lamp, the chandelier and the ceiling lamp.
pub fn shines(code: u16) -> bool {
    matches!(code, 26 | 27 | 37)
}

/// The sprite of a thing, or the first of an actor.
pub fn sprite(code: u16) -> Option<usize> {
    // Each has eight codes for each of three skills, this far apart.
    let soldiers = [
        (108, 36, 50),
        (116, 36, 238),
        (126, 36, 138),
        (134, 36, 99),
        (216, 18, 187),
    ];
    let is_one = |&(first, step, _): &(u16, u16, usize)| {
        code.checked_sub(first)
            .is_some_and(|n| n % step < 8 && n / step < 3)
    };
    Some(match code {
        _ if THINGS.contains(&code) => usize::from(code) - 21,
        124 => 95,
        160 => 321,
        178 => 334,
        179 => 396,
        196 => 307,
        197 => 385,
        214 => 296,
        215 => 360,
        224..=227 => 288 + 2 * usize::from(code - 224),
        _ => soldiers.into_iter().find(is_one)?.2,
    })
}
