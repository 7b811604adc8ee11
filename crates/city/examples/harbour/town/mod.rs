//! Two islands with every sort of block: ramps, a bridge, a passage, fences, signs and water.

mod layout;
mod tiles;

use farlands_city::{Angle, City, Cube, Object, Point, Route, Zone};

/// From this crate's folder.
pub const FOLDER: &str = "../../examples/harbour";

const MISSIONS: &str = "\
[1]
A Day at the Harbour, 1, harbour.cmp, 0,
100 1 1 1 1 0

0 1 (121,122,4) PARKED 4 512
1 1 (122,123,4) PLAYER 0 512
2 1 (111,115,4) TELEPHONE 0 256
3 1 (144,122,4) TELEPHONE 0 768
4 (125,136,4) POWERUP 1 20
5 (114,133,4) POWERUP 2 20
6 (135,127,3) TRIGGER 20 1
7 1 (119,118,3) DOOR 1 11 7
8 1 (9488,8736,192) CRANE 1 512
9 (7968,8480,256) FUTUREPED 0 768
10 (145,134,3) DUMMY 0 0
11 (0,0,0) COUNTER 2 0
-1

0 DONOWT 0 0 0 0 0
10 ANSWER 2 11 -1 20 0
11 ARROW 10 -1 -1 0 0
20 PED_ON 9 21 -1 0 0
21 MISSION_END 0 -1 0 0 1000
-1
";

/// Each file's name and bytes.
pub fn files() -> [(&'static str, Vec<u8>); 3] {
    [
        ("harbour.cmp", city().write().expect("the city fits")),
        (
            "style009.g24",
            tiles::style().write().expect("the style fits"),
        ),
        ("mission.ini", MISSIONS.into()),
    ]
}

fn city() -> City {
    let mut city = layout::blocks();
    city.style = 9;
    let zone = |name: &str, corner, size| Zone {
        corner,
        size,
        sound: 0,
        name: name.into(),
    };
    city.zones = vec![
        zone("Green", [122, 129], [8, 13]),
        zone("Docks", [138, 116], [12, 24]),
        zone("Old Town", [106, 110], [27, 36]),
        zone("Harbour", [104, 108], [48, 40]),
    ];
    let object = |[x, y]: [i64; 2], model, remap, angle| Object {
        at: Point::new([x * 64 + 32, y * 64 + 32, 255]).expect("it is in the world"),
        model,
        remap,
        rotation: Angle(angle),
        pitch: 0,
        roll: 0,
    };
    city.objects = vec![
        object([109, 120], 2, 128, 0),
        object([115, 142], 5, 130, 256),
        object([146, 124], 7, 129, 512),
        object([124, 132], 26, 0, 0),
        object([127, 138], 26, 0, 0),
    ];
    let cube = |numbers| Cube::new(numbers).expect("it is in the world");
    let patrol = [
        [109, 113, 3],
        [109, 142, 3],
        [131, 142, 3],
        [131, 113, 3],
        [0; 3],
    ];
    city.routes = vec![Route {
        kind: 255,
        cubes: patrol.map(cube).into(),
    }];
    city.locations.0[0][0] = [111, 122, 3];
    city.locations.0[1][0] = [119, 132, 3];
    city
}
