use crate::support::*;
use farlands_city::*;
use fastrand::Rng;

const COLUMN_DATA: usize = 28 + 4 * 256 * 256;
/// Offsets in [`by_hand`].
const BLOCKS: usize = COLUMN_DATA + 8;
const OBJECTS: usize = BLOCKS + 24;
const ROUTES: usize = OBJECTS + 14;
const LOCATIONS: usize = ROUTES + 5;

/// A file that owes nothing to the writer, with two blocks in column (3,1).
fn by_hand() -> Vec<u8> {
    let mut file = [331, 0x0502, 5, 14, 8, 24, 35]
        .map(u32::to_le_bytes)
        .concat();
    file.resize(COLUMN_DATA, 0);
    file[28 + 4 * (256 + 3)] = 2;
    file.extend([6, 4, 2, 1].map(u16::to_le_bytes).concat());
    file.extend([0; 8]);
    file.extend([0x50, 0x00, 0x40, 0, 0, 0, 0, 9]);
    file.extend([0xa1, 0xc9, 0x30, 1, 2, 3, 4, 5]);
    file.extend(
        [200, 70, 255, 0x811f, 256, 0, 0]
            .map(u16::to_le_bytes)
            .concat(),
    );
    file.extend([1, 255, 3, 1, 3]);
    file.extend([9, 8, 3]);
    file.extend([0; 105]);
    file.extend([2, 1, 250, 255, 7]);
    file.extend(b"Caf\xe9 \0junk");
    file.extend([0; 20]);
    file
}

#[test]
fn each_field_is_read_from_where_the_format_has_it() {
    let city = City::read(&by_hand()).unwrap();
    assert_eq!((city.style, city.sounds), (2, 5));
    assert_eq!(city.extent(), Some(Region::new([3, 1], [3, 1])));
    let [upper, lower] = [4, 5].map(|z| city[cube([3, 1, z])]);
    assert_eq!((upper.kind(), upper.is_flat()), (Kind::Road, true));
    assert_eq!(Some(upper.slope()), Slope::ramp(Compass::North, 8, 0));
    assert_eq!(
        (upper.turns(), upper.shade(), upper.sides, upper.lid),
        (3, 2, [1, 2, 3, 4], 5)
    );
    assert_eq!(
        Compass::ALL.map(|it| upper.is_mirrored(it)),
        [false, false, true, true]
    );
    assert_eq!(
        Compass::ALL.map(|it| lower.is_mirrored(it)),
        [true, true, false, false]
    );
    assert_eq!((lower.kind(), lower.lid), (Kind::Building, 9));
    let car = city.objects[0];
    assert_eq!(
        (car.at, car.model, car.is_car(), car.rotation),
        (point([200, 70, 255]), 31, true, Angle(256))
    );
    assert_eq!(
        (city.routes[0].kind, &city.routes[0].cubes[..]),
        (255, &[cube([3, 1, 3])][..])
    );
    assert_eq!(
        city.locations.services()[0],
        ("police", vec![cube([9, 8, 3])])
    );
    assert_eq!(city.zones[0].title(), "Café");
    assert_eq!(
        city.zones[0].region(),
        Some(Region::new([2, 1], [251, 255]))
    );
    assert_eq!(City::offset_of(&by_hand(), upper), Some(BLOCKS + 16));
}

#[test]
fn any_city_comes_back_from_its_file() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let corner = [random.u8(..), random.u8(..)];
        let mut city = any_city(
            random,
            Region::new(corner, corner.map(|n| n.saturating_add(60))),
        );
        let any_cube = |random: &mut Rng| cube([256, 256, 6].map(|end| random.i64(0..end)));
        (city.style, city.sounds) = (random.u8(..), random.u8(..));
        for _ in 0..random.usize(..40) {
            city.objects.push(Object {
                at: point([16384, 16384, 384].map(|end| random.i64(0..end))),
                model: random.u8(..),
                remap: random.u8(..),
                rotation: Angle(random.u16(..)),
                pitch: random.u16(..),
                roll: random.u16(..),
            });
            city.routes.push(Route {
                kind: random.u8(..),
                cubes: (0..random.u8(..)).map(|_| any_cube(random)).collect(),
            });
            city.zones.push(Zone {
                corner: [random.u8(..), random.u8(..)],
                size: [random.u8(..), random.u8(..)],
                sound: random.u8(..),
                name: (0..random.u8(..=30)).map(|_| random.u8(1..)).collect(),
            });
            city.locations.0[random.usize(..6)][random.usize(..6)] = any_cube(random).to_array();
        }
        let file = city.write().unwrap();
        let back = City::read(&file).unwrap();
        assert!(back == city && back.write().unwrap() == file, "seed {seed}");
    }
}

#[test]
fn each_fault_is_given_with_its_offset() {
    let entry = 28 + 4 * (256 + 3);
    for (at, byte, offset, words) in [
        (0, 0x50, 0, "its version is 336"),
        (entry, 200, entry, "column (3,1) needs byte 200"),
        (
            COLUMN_DATA,
            7,
            COLUMN_DATA,
            "column (0,0) starts at level 7",
        ),
        (
            COLUMN_DATA + 6,
            3,
            COLUMN_DATA + 6,
            "names block 3, and there are 3",
        ),
        (BLOCKS + 9, 45, BLOCKS + 8, "slope 45"),
        (
            OBJECTS + 1,
            64,
            OBJECTS,
            "(16584,70,255), outside the world",
        ),
        (ROUTES, 2, ROUTES + 2, "the list of routes is cut short"),
        (ROUTES + 4, 6, ROUTES + 2, "(3,1,6), outside the world"),
        (LOCATIONS + 2, 9, LOCATIONS, "a police location"),
        (
            24,
            34,
            LOCATIONS + 108,
            "no whole number of 35-byte records",
        ),
        (19, 255, COLUMN_DATA, "the file is cut short"),
    ] {
        let mut file = by_hand();
        file[at] = byte;
        let error = City::read(&file).map(drop).unwrap_err();
        assert!(
            error.offset == offset && error.cause.contains(words),
            "{words}: {error}"
        );
    }
    let huge = City::read(&vec![0; City::MAX_BYTES + 1])
        .map(drop)
        .unwrap_err();
    assert!(huge.cause.contains("8 MiB"));
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let file = by_hand();
    for length in (0..40).chain(COLUMN_DATA - 2..file.len()) {
        let error = City::read(&file[..length]).map(drop).unwrap_err();
        assert!(
            error.offset <= length && error.cause.contains("cut short"),
            "{error}"
        );
    }
}

#[test]
fn a_damaged_file_is_refused_or_read_as_a_city_that_can_be_written() {
    let file = by_hand();
    let place = |random: &mut Rng| random.usize(COLUMN_DATA - 8..file.len());
    let cities: Vec<_> = damaged(&file, 60, place)
        .map(|it| City::read(&it))
        .collect();
    assert!(cities.iter().any(Result::is_err) && cities.iter().any(Result::is_ok));
    assert!(cities.iter().flatten().all(|city| city.write().is_ok()));
}

#[test]
fn what_a_file_cannot_hold_is_refused_with_its_count() {
    let mut city = City::default();
    city.zones.push(Zone {
        name: vec![b'a'; 31],
        ..Zone::default()
    });
    assert_eq!(city.write().unwrap_err().count, 31);
    city.zones = vec![Zone::default(); City::MAX_ZONES + 1];
    assert_eq!(city.write().unwrap_err().what, "zones");
    city.zones.clear();
    for [x, y] in Region::WORLD.columns() {
        city.column_mut([x, y])[5] = building().with_sides([x, y, 0, 0]);
    }
    assert_eq!(city.write().unwrap_err().count, 65537);
}

#[test]
fn the_smallest_zone_wins() {
    let (city, ..) = harbour();
    let title = |column| city.zone_at(column).map(Zone::title);
    assert_eq!(title([125, 130]).unwrap(), "Green");
    assert_eq!(title([121, 130]).unwrap(), "Old Town");
    assert_eq!(title([0, 0]), None);
}
